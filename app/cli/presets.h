/* The options that apply to clips and photos alike, and the defaults that --for brings. */
#ifndef APP_CLI_PRESETS_H
#define APP_CLI_PRESETS_H

#include "cli/options.h"

/* Fills in the settings of both from o->media. A setting that was given stays as it is. */
void apply_media_options(options *o);

#endif
