/* A list of matrices and formulas as a step. */
#include "look/formula.h"

#include <math.h>
#include <string.h>

#include "base/error.h"
#include "color/stage.h"

typedef struct formula_step {
    int count;
    lg_stage stages[LG_MAX_FORMULA_STAGES];
} formula_step;

lg_stage_info lg_formula_info(const lg_stage *stage)
{
    if (stage->type != LG_STAGE_MATRIX)
        return (lg_stage_info){.gain = stage->type == LG_STAGE_CLAMP ? 1 : INFINITY};
    lg_stage_info info = {.gain = 0};
    for (int c = 0; c < 3; c++) {
        const float *row = stage->matrix.rows[c];
        info.gain = lg_max(info.gain, fabsf(row[0]) + fabsf(row[1]) + fabsf(row[2]));
    }
    return info;
}

static lg_status lower(const void *data, lg_interpolation interpolation, lg_stage_list *list,
                       lg_error *error)
{
    (void)interpolation;
    const formula_step *step = data;
    for (const lg_stage *stage = step->stages; stage < step->stages + step->count; stage++)
        LG_TRY(lg_stage_list_add(list, *stage, lg_formula_info(stage), error));
    return LG_OK;
}

static const lg_step_kind formula_kind = {.lower = lower};

lg_status lg_look_add_formulas(lg_look *look, const lg_stage *stages, int count, float strength,
                               lg_error *error)
{
    if (count > LG_MAX_FORMULA_STAGES)
        return lg_fail(error, LG_ERROR_LIMIT, "a step has at most %d formulas",
                       LG_MAX_FORMULA_STAGES);
    formula_step step = {1, {lg_scale_stage(1, 0)}};
    for (int s = 0; s < count; s++) {
        if (!lg_stage_is_finite(&stages[s]))
            return lg_fail(error, LG_ERROR_ARGUMENT, "the step's numbers are too large");
        step.stages[s] = stages[s];
        step.count = s + 1;
    }
    return lg_look_add_step(look, &formula_kind, &step, sizeof step, strength, error);
}

lg_status lg_look_add_matrix(lg_look *look, const float matrix[12], float strength, lg_error *error)
{
    LG_REQUIRE(look, error);
    LG_REQUIRE(matrix, error);
    for (int i = 0; i < 12; i++)
        if (!isfinite(matrix[i]))
            return lg_fail(error, LG_ERROR_ARGUMENT, "entry %d of the matrix is not finite", i);
    lg_stage stage = {.type = LG_STAGE_MATRIX};
    memcpy(stage.matrix.rows, matrix, sizeof stage.matrix.rows);
    return lg_look_add_formulas(look, &stage, 1, strength, error);
}
