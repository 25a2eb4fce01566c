#ifndef LG_GRADE_FOLDED_H
#define LG_GRADE_FOLDED_H

#include "grade/plan.h"

/* Sets program.folded if the plan's whole program can be folded exactly enough. `lut` is the LUT of
 * its last step. */
lg_status lg_plan_fold(lg_plan *plan, lg_lut *lut, lg_error *error);

#endif
