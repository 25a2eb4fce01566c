#ifndef LG_PLAN_SIMPLIFY_H
#define LG_PLAN_SIMPLIFY_H

#include "look/stages.h"

/* Merges and drops stages where that changes nothing but rounding. Afterwards `step_starts` is
 * exact only at a model's step and at the end, since stages of other steps may have merged. */
void lg_simplify(lg_stage_list *list, int step_count);

#endif
