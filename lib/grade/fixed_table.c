#include "grade/fixed_table.h"

#include <math.h>
#include <stdlib.h>

#include "base/error.h"

/* In output codes for each input code. Coordinates are off by up to 0.025 code, along each of three
 * axes, so this keeps the error under half a code. Steeper tables are left to floats. */
#define STEEPEST 6

static bool is_planar_420(const lg_coding *coding)
{
    return coding->storage == LG_STORAGE_U8 && coding->shift_y && coding->plane_count == 3 &&
           !coding->alpha;
}

static bool suits(const lg_program *program)
{
    const lg_lattice *table = &program->steps[0].tables[0];
    for (int c = 0; c < 3; c++)
        if (table->scale[c] != 1 || table->offset[c] != 0 || table->last[c] != table->last[0])
            return false;
    return table->last[0] < LG_FIXED_LARGEST_SIZE && !program->dither &&
           is_planar_420(&program->in) && is_planar_420(&program->out);
}

static void fold_input(const lg_coding *in, lg_fixed *fixed)
{
    const float one = 1 << LG_FIXED_UNIT_BITS, chroma = in->levels[1].inverse * one * 128;
    const lg_rgb cb = lg_chroma_share(&in->matrix, chroma, 0),
                 cr = lg_chroma_share(&in->matrix, 0, chroma);
    const float shares[2][3] = {{cb.r, cb.g, cb.b}, {cr.r, cr.g, cr.b}};
    fixed->luma = (int16_t)lroundf(in->levels[0].inverse * one * 256);
    fixed->offset = (int16_t)lroundf(-in->levels[0].offset * in->levels[0].inverse * one);
    for (int c = 0; c < 3; c++) {
        fixed->cb[c] = (int16_t)lroundf(shares[0][c]);
        fixed->cr[c] = (int16_t)lroundf(shares[1][c]);
    }
}

/* Goes backwards, so that each edge's far end is done. False if a value is too large or too steep.
 */
static bool fold_output(const lg_coding *out, const lg_lattice *table, const lg_fixed *fixed)
{
    const int n = fixed->size, steepest = (STEEPEST * 255 << LG_FIXED_CODE_BITS) / (n - 1);
    for (int i = n * n * n - 1; i >= 0; i--) {
        const lg_rgb x = lg_node_at(table->nodes, i);
        const float values[3] = {lg_luma(&out->matrix, x), lg_cb(&out->matrix, x),
                                 lg_cr(&out->matrix, x)};
        const bool has_edge[3] = {i % n < n - 1, i / n % n < n - 1, i / n / n < n - 1};
        for (int c = 0; c < 3; c++) {
            const float code = values[c] * out->levels[c].scale + out->levels[c].offset - 128;
            if (!(fabsf(code) <= LG_FIXED_FARTHEST))
                return false;
            const int16_t near = (int16_t)lrintf(code * (1 << LG_FIXED_CODE_BITS));
            for (int axis = 0; axis < 3; axis++) {
                int16_t *ends = fixed->edges[3 * i + axis].ends[c];
                ends[0] = ends[1] = near;
                if (has_edge[axis])
                    ends[1] = fixed->edges[3 * (i + table->stride[axis])].ends[c][0];
                if (abs(ends[1] - near) > steepest)
                    return false;
            }
        }
    }
    return true;
}

lg_status lg_fixed_compile(const lg_program *program, lg_fixed *fixed, lg_error *error)
{
    if (!suits(program))
        return LG_OK;
    const lg_lattice *table = &program->steps[0].tables[0];
    const int n = fixed->size = (int)table->last[0] + 1;
    fixed->edges = calloc((size_t)3 * n * n * n, sizeof(lg_edge));
    if (!fixed->edges)
        return lg_fail_memory(error);
    fold_input(&program->in, fixed);
    if (!fold_output(&program->out, table, fixed)) {
        free(fixed->edges);
        fixed->edges = NULL;
    }
    return LG_OK;
}
