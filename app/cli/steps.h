/* Turns the steps on the command line into a look. */
#ifndef APP_CLI_STEPS_H
#define APP_CLI_STEPS_H

#include "cli/options.h"

/* A file of that name if there is one, else a built-in LUT. Warnings go to stderr. */
bool load_lut(const char *name, lg_lut **lut, lg_error *error);

/* NULL after an error message. */
lg_look *load_look(const options *o);

#endif
