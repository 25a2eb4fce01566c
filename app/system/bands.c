#include "system/bands.h"

#include <stdatomic.h>

enum {
    BAND_ROWS = 32
};

typedef struct banding {
    const lg_plan *plan;
    const lg_predictor *predictor;
    const lg_image *in, *out;
    atomic_bool failed;
    lg_error *error;
} banding;

static void grade_band(void *context, int index)
{
    banding *b = context;
    const int top = index * BAND_ROWS, rest = b->in->height - top;
    const lg_window window = {0, top, b->in->width, rest < BAND_ROWS ? rest : BAND_ROWS};
    const lg_apply_options options = {sizeof options, .window = &window, .predictor = b->predictor};
    lg_error error;
    if (lg_plan_apply(b->plan, b->in, b->out, &options, &error) != LG_OK &&
        !atomic_exchange(&b->failed, true))
        *b->error = error;
}

bool grade_in_bands(crew *c, const lg_plan *plan, const lg_predictor *predictor, const lg_image *in,
                    const lg_image *out, lg_error *error)
{
    banding b = {plan, predictor, in, out, false, error};
    crew_run(c, grade_band, &b, (in->height + BAND_ROWS - 1) / BAND_ROWS);
    return !b.failed;
}
