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

#endif
