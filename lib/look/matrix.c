/* A matrix with an offset as a step. */
#include <math.h>

#include "base/error.h"
#include "look/look.h"

static lg_status lower(const void *data, lg_interpolation interpolation, lg_stage_list *list,
                       lg_error *error)
{
    (void)interpolation;
    const lg_stage stage = {.type = LG_STAGE_MATRIX, .matrix = *(const lg_affine *)data};
    lg_stage_info info = {.gain = 0};
    for (int c = 0; c < 3; c++) {
        const float *row = stage.matrix.rows[c];
        info.gain = lg_max(info.gain, fabsf(row[0]) + fabsf(row[1]) + fabsf(row[2]));
    }
    return lg_stage_list_add(list, stage, info, error);
}

static const lg_step_kind matrix_kind = {.lower = lower};

lg_status lg_look_add_matrix(lg_look *look, const float matrix[12], float strength, lg_error *error)
{
    LG_REQUIRE(look, error);
    LG_REQUIRE(matrix, error);
    for (int i = 0; i < 12; i++)
        if (!isfinite(matrix[i]))
            return lg_fail(error, LG_ERROR_ARGUMENT, "entry %d of the matrix is not finite", i);
    return lg_look_add_step(look, &matrix_kind, matrix, sizeof(lg_affine), strength, error);
}
