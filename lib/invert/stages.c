/* The inverse of each kind of stage. */
#include "invert/stages.h"

#include <math.h>

#include "base/error.h"
#include "color/matrix.h"
#include "color/stage.h"
#include "invert/tables.h"
#include "resample/resample.h"

static lg_status add_owned_lut(lg_sequence *sequence, lg_lut *lut, lg_error *error)
{
    const lg_status status = lg_sequence_add_lut(sequence, lut, LG_LOOKUP_TETRAHEDRAL, error);
    lg_lut_destroy(lut);
    return status;
}

static lg_status undo_curves(lg_sequence *sequence, const lg_stage_list *list, int s,
                             lg_error *error)
{
    lg_lut *inverse;
    LG_TRY(lg_invert_curves(list->infos[s].table, list->stages[s].type == LG_STAGE_HALF_TABLE,
                            &inverse, error));
    return add_owned_lut(sequence, inverse, error);
}

/* Whether stage `s` is curves that only space the nodes of `table`, the next stage's, unevenly. */
static bool spaces_nodes(const lg_stage_list *list, int s, const lg_stored_table *table)
{
    const lg_stored_table *curves = s >= 0 ? list->infos[s].table : NULL;
    bool spaces = curves && curves->positions;
    for (int c = 0; spaces && c < 3; c++) {
        const int n = table->size[c];
        spaces = curves->size[0] == n && table->domain_min[c] == 0 && table->domain_max[c] == 1;
        for (int i = 0; spaces && i < n; i++)
            spaces = curves->nodes[i].rgb[c] == (float)i / (float)(n - 1);
    }
    return spaces;
}

static lg_status add_clamp(lg_sequence *sequence, const lg_uneven_table *table, lg_error *error)
{
    float ends[2][3];
    for (int c = 0; c < 3; c++) {
        ends[0][c] = table->inputs[c][0];
        ends[1][c] = table->inputs[c][(int)table->lattice.last[c]];
    }
    bool alike = true;
    for (int c = 1; c < 3; c++)
        alike &= ends[0][c] == ends[0][0] && ends[1][c] == ends[1][0];
    if (alike)
        return lg_sequence_add_formula(sequence, lg_clamp_stage_of(ends[0][0], ends[1][0]), error);
    const lg_table line = {sizeof line, 1, {2}, *ends, .positions = *ends};
    lg_lut *lut;
    LG_TRY(lg_lut_create(NULL, &line, &lut, error));
    return add_owned_lut(sequence, lut, error);
}

/* A table g only approximates the inverse of f. But f(g(y)) shows by how much it misses y, and
 * aiming that far to the other side, at 2y - f(g(y)), leaves an error of the second order. */
static lg_status add_refined(lg_sequence *sequence, const lg_lut *g, const lg_stage_list *list,
                             int first, int last, lg_error *error)
{
    LG_TRY(lg_sequence_add_formula(sequence, (lg_stage){.type = LG_STAGE_SAVE}, error));
    LG_TRY(lg_sequence_add_lut(sequence, g, LG_LOOKUP_TETRAHEDRAL, error));
    for (int s = first; s <= last; s++)
        LG_TRY(lg_sequence_add_stage(sequence, list, s, error));
    LG_TRY(
        lg_sequence_add_formula(sequence, (lg_stage){.type = LG_STAGE_MIX, .strength = -1}, error));
    return lg_sequence_add_lut(sequence, g, LG_LOOKUP_TETRAHEDRAL, error);
}

/* Undoes stage *s, and moves *s back to the first stage that it has dealt with. */
static lg_status undo_table(lg_sequence *sequence, const lg_stage_list *list, int *s,
                            lg_error *error)
{
    const int last = *s;
    const lg_stored_table *stored = list->infos[last].table;
    *s -= spaces_nodes(list, last - 1, stored);
    lg_uneven_table table = {.lattice = list->stages[last].table.lattice};
    for (int c = 0; c < 3; c++)
        for (int i = 0; i < stored->size[c]; i++)
            table.inputs[c][i] = lg_table_input(list->infos[*s].table, c, i);
    lg_lut *inverse;
    LG_TRY(lg_invert_table(&table, &inverse, error));
    const lg_status status = add_refined(sequence, inverse, list, *s, last, error);
    lg_lut_destroy(inverse);
    return status == LG_OK ? add_clamp(sequence, &table, error) : status;
}

static lg_mat3 sum(lg_mat3 a, lg_mat3 b, double factor)
{
    for (int i = 0; i < 9; i++)
        a.at[i / 3][i % 3] += factor * b.at[i / 3][i % 3];
    return a;
}

/* Newton and Schulz's iteration. So many rounds leave alone what is singular in floats. */
static lg_mat3 pseudoinverse(lg_mat3 m)
{
    lg_mat3 x;
    double norm = 1e-60;
    for (int i = 0; i < 9; i++) {
        x.at[i / 3][i % 3] = m.at[i % 3][i / 3];
        norm += x.at[i / 3][i % 3] * x.at[i / 3][i % 3];
    }
    x = lg_mat3_scaled(x, 1 / norm);
    for (int round = 0; round < 16; round++)
        x = sum(lg_mat3_scaled(x, 2), lg_mat3_then(lg_mat3_then(x, m), x), -1);
    return x;
}

/* Of all the inputs that come nearest to a colour, this gives the one most like it. So the inverse
 * of a matrix that makes everything grey leaves greys alone. */
static lg_status undo_matrix(lg_sequence *sequence, const lg_stage *stage, lg_error *error)
{
    lg_stage inverse;
    if (lg_stage_invert(stage, &inverse))
        return lg_sequence_add_formula(sequence, inverse, error);
    lg_mat3 m;
    lg_vec3 offset;
    lg_matrix_stage_parts(stage, &m, &offset);
    const lg_mat3 identity = lg_mat3_diagonal((lg_vec3){{1, 1, 1}}), back = pseudoinverse(m);
    inverse = lg_matrix_stage(sum(identity, lg_mat3_then(sum(identity, m, -1), back), 1),
                              lg_mat3_apply(lg_mat3_scaled(back, -1), offset));
    if (!lg_stage_is_finite(&inverse))
        return lg_fail(error, LG_ERROR_ARGUMENT, "the inverse of a matrix is too large for floats");
    return lg_sequence_add_formula(sequence, inverse, error);
}

/* A CDL with no saturation, or with a slope of 0, is undone a part at a time. */
static lg_status undo_flat_cdl(lg_sequence *sequence, const lg_cdl_stage *cdl, lg_error *error)
{
    static const double luma[3] = {0.2126, 0.7152, 0.0722};
    lg_stage saturation = {.type = LG_STAGE_MATRIX}, scale = saturation;
    const lg_cdl power = {{1, 1, 1}, {0}, {cdl->power[0], cdl->power[1], cdl->power[2]}, 1};
    for (int c = 0; c < 3; c++) {
        scale.matrix.rows[c][c] = cdl->slope[c];
        scale.matrix.rows[c][3] = cdl->offset[c];
        for (int i = 0; i < 3; i++)
            saturation.matrix.rows[c][i] =
                (float)((1.0 - cdl->saturation) * luma[i] + (i == c ? cdl->saturation : 0));
    }
    lg_stage root = lg_cdl_stage_of(&power, cdl->clamp);
    root.cdl.reverse = true;
    LG_TRY(undo_matrix(sequence, &saturation, error));
    LG_TRY(lg_sequence_add_formula(sequence, root, error));
    return undo_matrix(sequence, &scale, error);
}

/* Only a curve whose numbers are too extreme to invert gets here. */
static lg_status undo_by_sampling(lg_sequence *sequence, const lg_stage_list *list, int s,
                                  lg_error *error)
{
    lg_sequence sampled = {0};
    lg_status status = lg_sequence_add_resampled_stages(&sampled, list, s, 1, error);
    if (status == LG_OK)
        status = undo_curves(sequence, &sampled.list, 0, error);
    lg_sequence_free(&sampled);
    return status;
}

static lg_status undo_formula(lg_sequence *sequence, const lg_stage_list *list, int s,
                              lg_error *error)
{
    const lg_stage *stage = &list->stages[s];
    lg_stage inverse;
    if (stage->type == LG_STAGE_MATRIX)
        return undo_matrix(sequence, stage, error);
    if (lg_stage_invert(stage, &inverse))
        return lg_sequence_add_formula(sequence, inverse, error);
    return stage->type == LG_STAGE_CDL ? undo_flat_cdl(sequence, &stage->cdl, error)
                                       : undo_by_sampling(sequence, list, s, error);
}

lg_status lg_sequence_add_inverse(lg_sequence *sequence, const lg_stage_list *list, lg_error *error)
{
    for (int s = list->count - 1; s >= 0; s--) {
        const lg_stored_table *table = list->infos[s].table;
        LG_TRY(!table                   ? undo_formula(sequence, list, s, error)
               : table->dimensions == 1 ? undo_curves(sequence, list, s, error)
                                        : undo_table(sequence, list, &s, error));
    }
    return LG_OK;
}
