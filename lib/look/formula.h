#ifndef LG_LOOK_FORMULA_H
#define LG_LOOK_FORMULA_H

#include "look/look.h"

enum {
    LG_MAX_FORMULA_STAGES = 12
};

/* Appends one step that is a list of matrices and formulas, with no table. An empty list changes
 * nothing. */
lg_status lg_look_add_formulas(lg_look *look, const lg_stage *stages, int count, float strength,
                               lg_error *error);

/* What a plan needs to know about a matrix or a formula. */
lg_stage_info lg_formula_info(const lg_stage *stage);

#endif
