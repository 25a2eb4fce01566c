/* Stages are moved down one at a time, and each is compared with the last ones that were kept. So
 * a pair that cancels lays bare the pair around it. */
#include "plan/simplify.h"

#include <math.h>

#include "color/chain.h"
#include "color/stage.h"
#include "look/formula.h"

/* The difference that a few roundings to float can make, relative to 1. */
#define ROUNDING 1e-6f

static bool near(float a, float b)
{
    return a == b || (isfinite(b) && fabsf(a - b) <= ROUNDING * fabsf(b));
}

static bool is_identity_matrix(const lg_stage *stage, float tolerance)
{
    for (int i = 0; i < 12; i++)
        if (!(fabsf(stage->matrix.rows[i / 4][i % 4] - (i % 5 ? 0.f : 1.f)) <= tolerance))
            return false;
    return true;
}

static lg_stage multiply(const lg_stage *first, const lg_stage *second)
{
    lg_mat3 a, b;
    lg_vec3 offset, more;
    lg_matrix_stage_parts(first, &a, &offset);
    lg_matrix_stage_parts(second, &b, &more);
    offset = lg_mat3_apply(b, offset);
    for (int c = 0; c < 3; c++)
        offset.at[c] += more.at[c];
    return lg_matrix_stage(lg_mat3_then(a, b), offset);
}

/* A curve loses values if its toe is flat, or if a logarithm or a power meets its floor. */
static bool channel_keeps_all(const lg_curve_stage *curve, const lg_curve_channel *c)
{
    const float lowest = curve->mirror ? fmaxf(c->toe_end, 0) : c->toe_end;
    const float argument = c->in_scale * lowest + c->in_offset;
    return c->in_scale > 0 && (c->toe_slope > 0 || c->toe_end == -INFINITY) &&
           (curve->function == LG_CURVE_EXP2 || argument > 0 ||
            (curve->function == LG_CURVE_POWER && argument == 0));
}

static bool curve_undoes(const lg_curve_stage *first, const lg_curve_stage *inverse,
                         const lg_curve_stage *second)
{
    bool undoes = inverse->function == second->function && inverse->mirror == second->mirror;
    for (int c = 0; c < 3; c++) {
        const lg_curve_channel *a = &inverse->channels[c], *b = &second->channels[c];
        undoes &= channel_keeps_all(first, &first->channels[c]) && near(a->in_scale, b->in_scale) &&
                  near(a->in_offset, b->in_offset) && near(a->out_scale, b->out_scale) &&
                  near(a->out_offset, b->out_offset) && near(a->toe_end, b->toe_end) &&
                  near(a->toe_slope, b->toe_slope) && near(a->toe_offset, b->toe_offset) &&
                  near(a->exponent, b->exponent);
    }
    return undoes;
}

static bool carry_undone(const lg_carry_stage *first, const lg_carry_stage *second)
{
    lg_mat3 a, b;
    for (int i = 0; i < 9; i++) {
        a.at[i / 3][i % 3] = first->matrix[i / 3][i % 3];
        b.at[i / 3][i % 3] = second->matrix[i / 3][i % 3];
    }
    return lg_mat3_is_identity(lg_mat3_then(a, b), ROUNDING);
}

/* Whether the two in a row do nothing. */
static bool cancel(const lg_stage *first, const lg_stage *second)
{
    if (first->type == LG_STAGE_SAVE)
        return second->type == LG_STAGE_MIX;
    lg_stage inverse;
    if (!lg_stage_invert(first, &inverse) || inverse.type != second->type)
        return false;
    switch (first->type) {
    case LG_STAGE_CURVE:
        return curve_undoes(&first->curve, &inverse.curve, &second->curve);
    case LG_STAGE_TRANSFER: /* Apple Log and ACEScc have a floor */
        return first->transfer.curve != LG_FIXED_APPLE_LOG &&
               first->transfer.curve != LG_FIXED_ACESCC &&
               inverse.transfer.curve == second->transfer.curve &&
               inverse.transfer.encode == second->transfer.encode;
    case LG_STAGE_OOTF:
        return fabsf(inverse.ootf.exponent - second->ootf.exponent) <= ROUNDING &&
               near(first->ootf.weights[0], second->ootf.weights[0]) &&
               near(first->ootf.weights[1], second->ootf.weights[1]) &&
               near(first->ootf.weights[2], second->ootf.weights[2]);
    case LG_STAGE_CARRY:
        return carry_undone(&first->carry, &second->carry);
    default:
        return false;
    }
}

static bool keeps_black_and_white(const lg_stage *stage)
{
    bool keeps = stage->type == LG_STAGE_CURVE;
    for (int c = 0; c < 3 && keeps; c++) {
        const lg_curve_stage *curve = &stage->curve;
        const lg_chain one = {1,
                              {lg_uniform_curve_stage(curve->function, curve->channels[c], false)}};
        /* An ICC profile's numbers have 16 bits after the point. */
        keeps =
            fabsf(lg_chain_apply(&one, 0)) < 1e-4f && fabsf(lg_chain_apply(&one, 1) - 1) < 1e-4f;
    }
    return keeps;
}

/* Whether values are within 0..1 after these stages, because a CARRY has just put them there. */
static bool ends_in_carry(const lg_stage *stages, int count)
{
    if (count > 0 && stages[count - 1].type == LG_STAGE_SAVE)
        count--;
    if (count > 0 && keeps_black_and_white(&stages[count - 1]))
        count--;
    return count > 0 && stages[count - 1].type == LG_STAGE_CARRY;
}

/* Whether a table returns 0..1 as it is, to the six decimals that files have. */
static bool is_identity_table(const lg_stored_table *table)
{
    const int *size = table->size;
    for (int c = 0; c < 3; c++)
        if (table->positions || table->domain_min[c] != 0 || table->domain_max[c] != 1)
            return false;
    for (int i = 0; i < size[0] * size[1] * size[2]; i++) {
        const int at[3] = {i % size[0], i / size[0] % size[1], i / size[0] / size[1]};
        for (int c = 0; c < 3; c++) {
            const int axis = table->dimensions == 3 ? c : 0;
            if (fabsf(table->nodes[i].rgb[c] - (float)at[axis] / (float)(size[axis] - 1)) >
                ROUNDING)
                return false;
        }
    }
    return true;
}

/* Puts a stage after the `kept` first ones, and returns how many there are then. */
static int keep(lg_stage_list *list, int kept, lg_stage stage, lg_stage_info info)
{
    lg_stage *stages = list->stages;
    if (stage.type == LG_STAGE_MATRIX && is_identity_matrix(&stage, 0))
        return kept;
    /* Without the table, the whole way there and back cancels. Rounding on that way would move the
     * dark channels of a bright primary by several codes of PQ. */
    if (stage.type == LG_STAGE_TABLE && ends_in_carry(stages, kept) &&
        is_identity_table(info.table))
        return kept;
    if (kept > 0 && stage.type == LG_STAGE_MATRIX && stages[kept - 1].type == LG_STAGE_MATRIX) {
        const lg_stage product = multiply(&stages[kept - 1], &stage);
        if (is_identity_matrix(&product, ROUNDING))
            return kept - 1;
        if (lg_stage_is_finite(&product)) {
            stage = product;
            info = lg_formula_info(&product);
            kept--;
        }
    } else if (kept > 0 && cancel(&stages[kept - 1], &stage)) {
        return kept - 1;
    }
    stages[kept] = stage;
    list->infos[kept] = info;
    return kept + 1;
}

void lg_simplify(lg_stage_list *list, int step_count)
{
    int kept = 0;
    for (int step = 0, s = 0; step < step_count; step++) {
        for (; s < list->step_starts[step + 1]; s++)
            kept = keep(list, kept, list->stages[s], list->infos[s]);
        list->step_starts[step + 1] = kept;
    }
    list->count = kept;
}
