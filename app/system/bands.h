#ifndef APP_SYSTEM_BANDS_H
#define APP_SYSTEM_BANDS_H

#include <stdbool.h>

#include <lutgrade/lutgrade.h>

#include "system/crew.h"

/* lg_plan_apply for a CPU plan, with the picture's rows shared among the crew. */
bool grade_in_bands(crew *c, const lg_plan *plan, const lg_predictor *predictor, const lg_image *in,
                    const lg_image *out, lg_error *error);

#endif
