#ifndef LG_LOOK_LUT_H
#define LG_LOOK_LUT_H

#include "look/look.h"

/* Makes an existing step apply `lut`, to which it keeps its own reference. */
lg_status lg_step_set_lut(lg_step *step, const lg_lut *lut, lg_error *error);

#endif
