#include "plan/shortcuts.h"

#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "color/stage.h"
#include "plan/edges.h"
#include "plan/polynomial.h"

/* The largest output codes that each shortcut is precise enough for. */
enum {
    FINEST_FOR_EDGES = 4095,
    FINEST_FOR_POLYNOMIALS = 1023
};

/* An estimate for CARRY and RESTORE together. They undo each other, but for what leaks from a
 * bright channel into a dark one, and that grows with the distance between the two gamuts. */
static float round_trip_gain(const lg_stage *restore)
{
    lg_stage carry;
    lg_stage_invert(restore, &carry);
    float gain = 1;
    for (int c = 0; c < 3; c++) {
        const float *row = carry.carry.matrix[c];
        gain = lg_max(gain, fabsf(row[0]) + fabsf(row[1]) + fabsf(row[2]));
    }
    return gain;
}

static bool is_coarse(const lg_coding *out)
{
    return out->storage <= LG_STORAGE_U16 && out->levels[0].top <= FINEST_FOR_EDGES;
}

lg_status lg_prepare_shortcuts(const lg_program *program, const lg_stage_list *list,
                               lg_error *error)
{
    for (int s = 0; is_coarse(&program->out) && s < list->count; s++) {
        const lg_stage *stage = &list->stages[s];
        if (stage->type == LG_STAGE_TABLE && lg_edges_supported(&stage->table.lattice) &&
            !lg_edges_of(list->infos[s].table, &stage->table.lattice))
            return lg_fail_memory(error);
    }
    return LG_OK;
}

/* Walks back from the output, until the budget is spent or a stage's gain is unknown.
 *
 * Curves come in pairs, to linear light and back, whose slopes cancel at every level. So a curve's
 * gain is taken at black, where an error in light shows most. */
lg_status lg_plan_use_shortcuts(lg_plan *plan, lg_error *error)
{
    const lg_coding *out = &plan->program.out;
    const float top = out->levels[0].top;
    if (!is_coarse(out))
        return LG_OK;
    if (plan->program.has_formulas) {
        plan->polynomials = calloc(plan->lowered.count, sizeof *plan->polynomials);
        if (!plan->polynomials)
            return lg_fail_memory(error);
    }
    float budget = plan->program.dither ? 0.5f - LG_DITHER_REACH : LG_ERROR_BUDGET;
    float codes = top;     /* how far an error of 1 at this point moves the output */
    float saved_codes = 0; /* the same for the colour that a MIX blends back in */
    for (int s = plan->lowered.count - 1; s >= 0 && isfinite(codes); s--) {
        lg_stage *stage = &plan->lowered.stages[s];
        const lg_stage_info *info = &plan->lowered.infos[s];
        if (stage->type == LG_STAGE_MIX) {
            saved_codes = codes * (1 - stage->strength);
            codes *= stage->strength;
        } else if (stage->type == LG_STAGE_SAVE) {
            codes += saved_codes;
        } else if (stage->type == LG_STAGE_TABLE && lg_edges_supported(&stage->table.lattice)) {
            const lg_edge_table *edges = lg_edges_of(info->table, &stage->table.lattice);
            if (!edges)
                return lg_fail_memory(error);
            budget -= edges->error * codes;
            if (!(budget >= 0))
                break;
            stage->table.edges = edges;
            codes *= edges->gain;
        } else if (top <= FINEST_FOR_POLYNOMIALS && lg_polynomial_supported(stage)) {
            budget -= lg_polynomial_fit(stage->curve.channels, &plan->polynomials[s]) * codes;
            if (!(budget >= 0))
                break;
            stage->curve.polynomial = &plan->polynomials[s];
            codes = lg_max(codes * stage->curve.channels[0].toe_slope, top);
        } else if (stage->type == LG_STAGE_RESTORE) {
            codes *= round_trip_gain(stage);
        } else if (stage->type != LG_STAGE_CARRY) {
            codes *= info->gain;
        }
    }
    return LG_OK;
}
