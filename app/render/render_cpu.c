/* Shares a picture among the run's threads, in bands of rows. */
#include <stdatomic.h>

#include "render/devices.h"

enum {
    BAND_ROWS = 32
};

typedef struct band_loop {
    const renderer *renderer;
    const lg_image *in, *out;
    atomic_bool failed;
    lg_error *error;
} band_loop;

static void render_band(void *context, int index)
{
    band_loop *loop = context;
    const int top = index * BAND_ROWS, rest = loop->in->height - top;
    const lg_window window = {0, top, loop->in->width, rest < BAND_ROWS ? rest : BAND_ROWS};
    const lg_apply_options how = {sizeof how, &window, .predictor = loop->renderer->predictor};
    lg_error error;
    if (lg_plan_apply(loop->renderer->plan, loop->in, loop->out, &how, &error) != LG_OK &&
        !atomic_exchange(&loop->failed, true))
        *loop->error = error;
}

bool render_on_cpu(renderer *r, const picture *in, const picture *out, lg_error *error)
{
    if (!picture_wait(in, error) ||
        lg_predictor_update(r->predictor, &in->image, NULL, error) != LG_OK)
        return false;
    band_loop loop = {r, &in->image, &out->image, false, error};
    run_parallel(r->run, render_band, &loop, (in->image.height + BAND_ROWS - 1) / BAND_ROWS);
    return !loop.failed;
}
