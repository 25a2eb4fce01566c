/* What `lutgrade info` says about a look's file. */
#ifndef APP_LUT_DESCRIBE_H
#define APP_LUT_DESCRIBE_H

#include <lutgrade/cdl.h>

#include "base/json.h"

/* `step` is a LUT, a matrix, a CLF or one CDL. NULL on failure. */
cJSON *describe_lut(const lg_look *step, const lg_look_notes *notes, const char *name,
                    const lg_plan_options *how, lg_error *error);

/* NULL if memory runs out. */
cJSON *describe_cdl_list(const lg_cdl_list *list, const char *name);

#endif
