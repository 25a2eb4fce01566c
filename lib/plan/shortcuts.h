/* Shares one budget of error among the CPU's shortcuts: edges for tables, polynomials for curves.
 */
#ifndef LG_PLAN_SHORTCUTS_H
#define LG_PLAN_SHORTCUTS_H

#include "plan/plan.h"

/* The largest error that shortcuts may add, in output codes. Being under one code, it keeps the
 * result within one code of the rounded reference. */
#define LG_ERROR_BUDGET 0.5f

/* Gives its shortcut to each stage whose error fits the budget. */
lg_status lg_plan_use_shortcuts(lg_plan *plan, lg_error *error);

/* Makes the edges that a plan might need for these stages and the program's formats. */
lg_status lg_prepare_shortcuts(const lg_program *program, const lg_stage_list *list,
                               lg_error *error);

#endif
