#ifndef APP_LUT_DESCRIBE_H
#define APP_LUT_DESCRIBE_H

#include <lutgrade/lutgrade.h>

#include "base/json.h"

/* What `lutgrade info` says about a LUT. NULL on failure. */
cJSON *describe_lut(const lg_lut *lut, const char *name, const lg_plan_options *how,
                    lg_error *error);

#endif
