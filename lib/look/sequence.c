#include "look/sequence.h"

#include <math.h>

#include "base/error.h"
#include "look/formula.h"

static lg_status add(lg_sequence *sequence, lg_stage stage, lg_stage_info info, lg_error *error)
{
    LG_TRY(lg_stage_list_add(&sequence->list, stage, info, error));
    if (info.table)
        lg_lut_share(info.table->owner);
    return LG_OK;
}

lg_status lg_sequence_add_formula(lg_sequence *sequence, lg_stage stage, lg_error *error)
{
    return add(sequence, stage, lg_formula_info(&stage), error);
}

lg_status lg_sequence_add_stage(lg_sequence *sequence, const lg_stage_list *list, int stage,
                                lg_error *error)
{
    return add(sequence, list->stages[stage], list->infos[stage], error);
}

static lg_status add_table(lg_sequence *sequence, lg_stage_type type, const lg_stored_table *table,
                           lg_lookup lookup_3d, lg_error *error)
{
    const lg_stage stage = {.type = type, .table = {.lattice = lg_table_lattice(table, lookup_3d)}};
    return add(sequence, stage, (lg_stage_info){INFINITY, (lg_stored_table *)table}, error);
}

lg_status lg_sequence_add_lut(lg_sequence *sequence, const lg_lut *lut, lg_lookup lookup_3d,
                              lg_error *error)
{
    for (int t = 0; t < lut->table_count; t++)
        LG_TRY(add_table(sequence, LG_STAGE_TABLE, &lut->tables[t], lookup_3d, error));
    return LG_OK;
}

lg_status lg_sequence_add_half_table(lg_sequence *sequence, const float *rgb, lg_error *error)
{
    const lg_table table = {sizeof table, 1, {LG_MAX_1D_SIZE}, .values = rgb};
    lg_lut *lut;
    LG_TRY(lg_lut_create(NULL, &table, &lut, error));
    const lg_status status =
        add_table(sequence, LG_STAGE_HALF_TABLE, lut->tables, LG_LOOKUP_CURVES, error);
    lg_lut_destroy(lut);
    return status;
}

void lg_sequence_free(lg_sequence *sequence)
{
    for (int s = 0; s < sequence->list.count; s++)
        if (sequence->list.infos[s].table)
            lg_lut_destroy(sequence->list.infos[s].table->owner);
    lg_stage_list_free(&sequence->list);
    *sequence = (lg_sequence){0};
}

/* Stage `s`, or the one after the refinement that begins there. */
static int skip_refinement(const lg_stage_list *list, int s)
{
    if (s < list->count && list->stages[s].type == LG_STAGE_SAVE)
        while (list->stages[s++].type != LG_STAGE_MIX)
            continue;
    return s;
}

static lg_status lower(const void *data, lg_interpolation interpolation, lg_stage_list *list,
                       lg_error *error)
{
    (void)interpolation;
    const lg_stage_list *own = &((const lg_sequence *)data)->list;
    const bool blended = list->count && list->stages[list->count - 1].type == LG_STAGE_SAVE;
    for (int s = 0; (s = blended ? skip_refinement(own, s) : s) < own->count; s++)
        LG_TRY(lg_stage_list_add(list, own->stages[s], own->infos[s], error));
    return LG_OK;
}

static void release(const void *data)
{
    lg_sequence sequence = *(const lg_sequence *)data;
    lg_sequence_free(&sequence);
}

static const lg_step_kind sequence_kind = {.lower = lower, .release = release};

lg_status lg_look_add_sequence(lg_look *look, lg_sequence *sequence, float strength,
                               lg_error *error)
{
    const lg_sequence moved = *sequence;
    *sequence = (lg_sequence){0};
    return lg_look_add_step(look, &sequence_kind, &moved, sizeof moved, strength, error);
}

lg_status lg_step_set_sequence(lg_step *step, lg_sequence *sequence, lg_error *error)
{
    const lg_sequence moved = *sequence;
    *sequence = (lg_sequence){0};
    return lg_step_set(step, &sequence_kind, &moved, sizeof moved, error);
}

lg_status lg_sequence_add_step(lg_sequence *sequence, const lg_step *step, lg_error *error)
{
    const lg_interpolation interpolation =
        step->has_interpolation ? step->interpolation : LG_INTERPOLATION_TETRAHEDRAL;
    lg_stage_list list = {0};
    lg_status status = step->kind->lower(step->data, interpolation, &list, error);
    for (int s = 0; status == LG_OK && (s = skip_refinement(&list, s)) < list.count; s++)
        status = lg_sequence_add_stage(sequence, &list, s, error);
    lg_stage_list_free(&list);
    return status;
}
