/* A LUT as a step: one stage for its shaper, if it has one, and one for its table. */
#include "look/lut.h"

#include <math.h>

#include "base/error.h"

typedef struct lut_step {
    lg_lut *lut;
} lut_step;

static lg_status lower(const void *data, lg_interpolation interpolation, lg_stage_list *list,
                       lg_error *error)
{
    lg_lut *lut = ((const lut_step *)data)->lut;
    const lg_lookup lookup_3d =
        interpolation == LG_INTERPOLATION_TRILINEAR ? LG_LOOKUP_TRILINEAR : LG_LOOKUP_TETRAHEDRAL;
    for (lg_stored_table *table = lut->tables; table < lut->tables + lut->table_count; table++) {
        const lg_stage stage = {.type = LG_STAGE_TABLE,
                                .table = {.lattice = lg_table_lattice(table, lookup_3d)}};
        /* Finding a table's gain takes a pass over its nodes, so a plan does that only on need. */
        LG_TRY(lg_stage_list_add(list, stage, (lg_stage_info){INFINITY, table}, error));
    }
    return LG_OK;
}

static void release(const void *data)
{
    lg_lut_destroy(((const lut_step *)data)->lut);
}

static const lg_step_kind lut_kind = {.lower = lower, .release = release};

lg_status lg_look_add_lut(lg_look *look, const lg_lut *lut, float strength, lg_error *error)
{
    LG_REQUIRE(look, error);
    LG_REQUIRE(lut, error);
    const lut_step data = {lg_lut_share(lut)};
    return lg_look_add_step(look, &lut_kind, &data, sizeof data, strength, error);
}

const lg_lut *lg_look_lut(const lg_look *look, int step)
{
    if (!look || step < 0 || step >= look->step_count || look->steps[step].kind != &lut_kind)
        return NULL;
    return ((const lut_step *)look->steps[step].data)->lut;
}

lg_status lg_step_set_lut(lg_step *step, const lg_lut *lut, lg_error *error)
{
    const lut_step data = {lg_lut_share(lut)};
    return lg_step_set(step, &lut_kind, &data, sizeof data, error);
}
