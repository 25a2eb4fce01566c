#include "plan/ramps.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "plan/format.h"
#include "ramp_cache.h"

static bool is_subsampled_bytes(const lg_coding *coding)
{
    return coding->storage == LG_STORAGE_U8 && coding->shift_x && !coding->alpha;
}

/* Tables alone are as quick without. A model's result depends on the pixel's place. */
static bool suits(const lg_program *program)
{
    return program->has_formulas && !program->model_count && !program->dither &&
           is_subsampled_bytes(&program->in) && is_subsampled_bytes(&program->out) &&
           program->in.shift_y == program->out.shift_y;
}

/* Lays out a coding's Y', Cb and Cr as `layout` does R, G and B. */
static lg_status rearrange(lg_coding *coding, lg_layout layout, lg_sample sample, lg_error *error)
{
    const lg_format format = {sizeof format, .layout = layout, .sample = sample};
    const lg_coding was = *coding;
    LG_TRY(lg_format_compile(&format, coding, error));
    coding->ycbcr = true;
    coding->matrix = was.matrix;
    for (int c = 0; c < 3; c++)
        coding->levels[c] = was.levels[c];
    return LG_OK;
}

lg_status lg_plan_use_ramps(lg_plan *plan, lg_error *error)
{
    if (!suits(&plan->program))
        return LG_OK;
    plan->ramps = malloc(sizeof *plan->ramps);
    if (!plan->ramps)
        return lg_fail_memory(error);
    memset(plan->ramps->states, 0, sizeof plan->ramps->states);
    lg_program *program = &plan->ramps->program;
    *program = plan->program;
    LG_TRY(rearrange(&program->in, LG_LAYOUT_R_G_B, LG_SAMPLE_U8, error));
    LG_TRY(rearrange(&program->out, LG_LAYOUT_RGB, LG_SAMPLE_U16, error));
    const float scale = program->out.levels[1].scale * LG_RAMP_CHROMA_UNIT;
    program->out.levels[1] = program->out.levels[2] = (lg_levels){
        scale, LG_RAMP_CHROMA_NEUTRAL, 1 / scale, .top = 2 * LG_RAMP_CHROMA_NEUTRAL - 1};
    return LG_OK;
}
