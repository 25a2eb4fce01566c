#ifndef LG_PLAN_FOLDED_H
#define LG_PLAN_FOLDED_H

#include "plan/plan.h"

/* Sets program.folded if the whole program can be folded within the error budget. On CUDA, the
 * plan's tables must have been uploaded. */
lg_status lg_plan_fold(lg_plan *plan, lg_error *error);

/* Makes the copy that a plan on the CPU would need for these stages and the program's formats. */
lg_status lg_prepare_folding(const lg_program *program, const lg_stage_list *list, lg_error *error);

#endif
