#ifndef APP_LUT_DESCRIBE_H
#define APP_LUT_DESCRIBE_H

#include "cli/json.h"
#include "cli/options.h"

/* What `lutgrade info` says about a LUT. NULL on failure. */
cJSON *describe_lut(const lg_lut *lut, const char *name, const options *o, lg_error *error);

#endif
