#include "photo/chain.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "cli/report.h"
#include "learn/freeze.h"
#include "system/crew.h"

enum {
    BAND_ROWS = 16,
    LEAST_BANDS_A_THREAD = 8
};

static bool add_plan(chain *c, const lg_look *look, const lg_format *in, const lg_format *out,
                     const lg_plan_options *how, lg_error *error)
{
    return lg_plan_create(look, in, out, how, &c->plans[c->count++], error) == LG_OK;
}

bool chain_prepare(chain *c, const treatment *t, const lg_format *in, const lg_format *out,
                   lg_device device, lg_error *error)
{
    if (c->count && c->space == t->space && formats_match(&c->in, in) &&
        formats_match(&c->out, out))
        return true;
    chain_free(c);
    *c = (chain){.in = *in,
                 .between = rgb_format(LG_SAMPLE_F32, has_alpha(in)),
                 .out = *out,
                 .space = t->space};
    const lg_plan_options grading = options_for_plan(t->options, device);
    lg_plan_options converting = grading;
    converting.interpolation = LG_INTERPOLATION_TETRAHEDRAL;
    const lg_format *between = &c->between;
    bool ok = t->into ? add_plan(c, t->into, in, between, &converting, error) &&
                            add_plan(c, t->look, between, between, &grading, error) &&
                            add_plan(c, t->back, between, out, &converting, error)
                      : add_plan(c, t->look, in, out, &grading, error);
    ok = ok && lg_predictor_create(c->plans[t->into ? 1 : 0], &c->predictor, error) == LG_OK;
    if (!ok)
        chain_free(c);
    return ok;
}

void chain_free(chain *c)
{
    lg_predictor_destroy(c->predictor);
    lg_plan_destroy(c->readers[LG_DEVICE_CPU]);
    lg_plan_destroy(c->readers[LG_DEVICE_CUDA]);
    for (int i = 0; i < c->count; i++)
        lg_plan_destroy(c->plans[i]);
    *c = (chain){0};
}

static bool make_reader(chain *c, const treatment *t, lg_device device, lg_error *error)
{
    const lg_plan_options how = options_for_plan(t->options, device);
    lg_look *nothing = NULL;
    const bool ok = lg_look_create(&nothing, error) == LG_OK &&
                    lg_plan_create(t->into ? t->into : nothing, &c->in, &c->between, &how,
                                   &c->readers[device], error) == LG_OK;
    lg_look_destroy(nothing);
    return ok;
}

bool chain_predict(chain *c, const treatment *t, const lg_image *photo, lg_device device,
                   void *stream, lg_error *error)
{
    if (!has_model(t->options))
        return true;
    if (!c->readers[device] && !make_reader(c, t, device, error))
        return false;
    const lg_predict_options how = {sizeof how, stream, c->readers[device]};
    lg_predictor_reset(c->predictor);
    return lg_predictor_update(c->predictor, photo, &how, error) == LG_OK;
}

size_t chain_scratch_bytes(const chain *c, int width, int rows)
{
    lg_image unused;
    return c->count > 1 ? lay_out_image(&unused, &c->between, width, rows, NULL) : 0;
}

bool chain_apply(const chain *c, const lg_image *in, const lg_image *out, int top, int rows,
                 const lg_window *whole, void *scratch, void *stream, lg_error *error)
{
    rows = rows < in->height - top ? rows : in->height - top;
    const lg_image from = image_rows(in, &c->in, top, rows),
                   to = image_rows(out, &c->out, top, rows);
    lg_window frame = whole ? *whole : (lg_window){0, 0, in->width, in->height};
    frame.y -= top;
    const lg_apply_options how = {sizeof how, .stream = stream, .predictor = c->predictor,
                                  .frame = &frame};
    lg_image between;
    lay_out_image(&between, &c->between, in->width, rows, scratch);
    for (int i = 0; i < c->count; i++)
        if (lg_plan_apply(c->plans[i], i == 0 ? &from : &between,
                          i == c->count - 1 ? &to : &between, &how, error) != LG_OK)
            return false;
    return true;
}

typedef struct shared_work {
    chain chain;
    const lg_image *in, *out;
    atomic_int next_row;
    atomic_bool failed;
    lg_error *error;
} shared_work;

static void take_bands(void *context, int thread)
{
    (void)thread;
    shared_work *w = context;
    lg_error error;
    void *scratch = malloc(1 + chain_scratch_bytes(&w->chain, w->in->width, BAND_ROWS));
    bool ok = scratch || fail(&error, "out of memory");
    for (int top; ok && (top = atomic_fetch_add(&w->next_row, BAND_ROWS)) < w->in->height;)
        ok = chain_apply(&w->chain, w->in, w->out, top, BAND_ROWS, NULL, scratch, NULL, &error);
    if (!ok && !atomic_exchange(&w->failed, true))
        *w->error = error;
    free(scratch);
}

bool grade_on_cores(const treatment *t, const picture *in, const picture *out, int threads,
                    lg_error *error)
{
    const int useful = 1 + in->image.height / (BAND_ROWS * LEAST_BANDS_A_THREAD);
    threads = threads < useful ? threads : useful;
    shared_work w = {.in = &in->image, .out = &out->image, .error = error};
    crew *hands = crew_create(threads);
    const bool ready =
        hands ? chain_prepare(&w.chain, t, &in->format, &out->format, LG_DEVICE_CPU, error) &&
                    chain_predict(&w.chain, t, &in->image, LG_DEVICE_CPU, NULL, error)
              : fail(error, "out of memory");
    if (ready)
        crew_run(hands, take_bands, &w, threads);
    chain_free(&w.chain);
    crew_destroy(hands);
    return ready && !w.failed;
}
