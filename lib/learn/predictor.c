/* Predicts each frame's tables by evaluating the network at their nodes. The nodes of the base, the
 * 3D table and the 4D table all lie on the finest grid, so merging the three is exact. */
#include "learn/predictor.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/sized.h"
#include "learn/step.h"

static void make_grids(lg_model_state *state)
{
    lg_tape *t = &state->network.tape;
    const int slice = state->size * state->size * state->size, nodes = LG_CONTEXT_SLICES * slice;
    float *values = malloc(3 * sizeof *values * nodes);
    if (!values) {
        (void)lg_fail_memory(&t->engine.error);
        return;
    }
    lg_cube_colors(values, state->size, LG_CONTEXT_SLICES);
    const lg_var grid = lg_tape_constant(t, values, 1, 3 * nodes);
    for (int i = 0; i < nodes; i++)
        values[i] = (float)(i - i % slice) / (float)(nodes - slice);
    state->responses =
        lg_network_look_up(&state->network, grid, lg_tape_constant(t, values, 1, nodes));
    for (int i = 0; i < 3 * LG_TONE_NODES; i++)
        values[i] = (float)(i % LG_TONE_NODES) / (LG_TONE_NODES - 1);
    state->ramp = lg_tape_constant(t, values, 1, 3 * LG_TONE_NODES);
    free(values);
}

static void open_state(lg_model_state *state, const lg_model *model, const lg_plan *plan)
{
    lg_network *n = &state->network;
    lg_engine *e = &n->tape.engine;
    lg_network_open(n, plan->device, plan->cpu_level, 1);
    lg_network_bind(n, model, lg_engine_take_copy(e, model->weights, lg_model_bytes(model)), NULL);
    state->size = lg_model_table_size(model);
    make_grids(state);
    if (!lg_engine_ok(e))
        return;
    state->taps = lg_network_taps(n);
    state->history = lg_engine_take_zeros(e, sizeof *state->history);
    state->earlier = lg_engine_take(e, sizeof *state->earlier);
    void *slot = lg_engine_take_zeros(e, lg_slot_bytes(model));
    if (slot)
        state->slot = lg_slot_at(slot, model);
    state->reach = lg_model_reach(model);
    lg_tape_keep(&n->tape);
    lg_engine_wait(e);
}

static void attach(lg_predictor *p, const lg_plan *plan)
{
    p->plan = plan;
    for (int s = 0, m = 0; s < plan->look->step_count; s++)
        if (lg_step_model(&plan->look->steps[s]))
            p->steps[m++] = s;
}

static int ring_size(const lg_predictor *p)
{
    return lg_look_preroll(p->plan->look) + 1;
}

static lg_status set_up(lg_predictor *p, lg_error *error)
{
    const lg_plan *plan = p->plan;
    for (int m = 0; m < plan->program.model_count; m++) {
        const lg_model *model = p->prediction.models[m] = plan->lowered.models[m];
        lg_model_state *state = p->states[m] = calloc(1, sizeof *state);
        if (!state)
            return lg_fail_memory(error);
        open_state(state, model, plan);
        LG_TRY(lg_engine_status(&state->network.tape.engine, error));
        p->prediction.slots[m] = state->slot;
    }
    lg_engine_open(&p->host, LG_DEVICE_CPU, plan->cpu_level);
    lg_engine_open(&p->engine, plan->device, plan->cpu_level);
    p->views = lg_engine_take(&p->engine, ring_size(p) * sizeof(lg_view));
    p->graded = lg_engine_take(&p->engine, sizeof(lg_view));
    p->has_alpha = lg_engine_take(&p->engine, sizeof *p->has_alpha);
    lg_engine_wait(&p->engine);
    return lg_engine_status(&p->engine, error);
}

lg_status lg_predictor_create(const lg_plan *plan, lg_predictor **predictor, lg_error *error)
{
    LG_CLEAR_OUTPUT(predictor, error);
    LG_REQUIRE(plan, error);
    lg_predictor *p = calloc(1, sizeof *p);
    if (!p)
        return lg_fail_memory(error);
    p->prediction.device = plan->device;
    attach(p, plan);
    const lg_status status = plan->program.model_count ? set_up(p, error) : LG_OK;
    if (status == LG_OK)
        *predictor = p;
    else
        lg_predictor_destroy(p);
    return status;
}

static lg_interpolation interpolation_of(const lg_plan *plan, const lg_step *step)
{
    return step->has_interpolation ? step->interpolation : plan->interpolation;
}

/* Whether the models would see a frame in `plan`, which has the same ones, as they do now. */
static bool sees_the_same(const lg_predictor *p, const lg_plan *plan)
{
    const int models = plan->program.model_count, last = models ? p->steps[models - 1] : 0;
    for (int s = 0; s < last; s++) {
        const lg_step *a = &p->plan->look->steps[s], *b = &plan->look->steps[s];
        if (a->data != b->data || a->strength != b->strength ||
            interpolation_of(p->plan, a) != interpolation_of(plan, b))
            return false;
    }
    return !models || lg_step_model(&plan->look->steps[last]);
}

lg_status lg_predictor_set_plan(lg_predictor *p, const lg_plan *plan, lg_error *error)
{
    LG_REQUIRE(p, error);
    LG_REQUIRE(plan, error);
    LG_TRY(lg_plan_check_models(plan, &p->prediction, "predictor", error));
    p->stale |= !sees_the_same(p, plan);
    attach(p, plan);
    return LG_OK;
}

void lg_predictor_destroy(lg_predictor *p)
{
    if (!p)
        return;
    for (int m = 0; m < LG_MODEL_SLOTS && p->states[m]; m++) {
        lg_network_close(&p->states[m]->network);
        free(p->states[m]);
    }
    lg_engine_close(&p->engine);
    lg_engine_close(&p->host);
    free(p);
}

void lg_predictor_reset(lg_predictor *p)
{
    if (p)
        p->view_count = 0;
}

/* Adds the view to the model's history, and returns what it predicts then. The context is ready
 * after a join. */
static lg_network_output observe(lg_model_state *state)
{
    lg_network *n = &state->network;
    lg_tape *t = &n->tape;
    lg_engine *e = &t->engine;
    lg_history *past = state->history;
    lg_tape_begin(t, false);
    const lg_var tokens = lg_tape_result(t, LG_TOKENS, LG_TOKEN_FEATURES);
    const lg_var statistics = lg_tape_result(t, 1, LG_STATISTICS);
    lg_extract_tokens(e, state->view, tokens.value);
    lg_engine_fork(e);
    lg_engine_move(e, state->earlier, past, sizeof *past);
    lg_extract_statistics(e, n->guards, state->view, statistics.value);
    lg_engine_run(e, cut, 1, 1, &past->shot, tokens.value, statistics.value, n->guards);
    lg_engine_end_fork(e);

    lg_network_output v = lg_network_predict(n, tokens, statistics);
    lg_engine_fork(e);
    v.context = lg_smooth_next(t, v.context, state->taps.context, past->context, &past->shot.state);
    lg_engine_end_fork(e);
    v.controls =
        lg_smooth_next(t, v.controls, state->taps.controls, past->controls, &past->shot.state);
    return v;
}

/* The colours that the curves take to the table's nodes, or NULL if skin is not to be spared. A
 * base may recolour it on purpose. */
static const float *untone(lg_model_state *state, lg_var curves)
{
    lg_network *n = &state->network;
    if (!(n->guards & LG_GUARD_MENDING) || n->base_size == LG_BASE_SIZE)
        return NULL;
    const lg_var untoned = lg_tape_result(&n->tape, 3, state->size);
    lg_engine_run(&n->tape.engine, untone, 3, state->size, untoned.value, curves.value);
    return untoned.value;
}

static void predict_frame(void *context)
{
    lg_model_state *state = context;
    lg_network *n = &state->network;
    lg_engine *e = &n->tape.engine;
    const lg_network_output v = observe(state);
    lg_engine_fork(e);
    const lg_var curves = lg_network_tone(n, v, state->ramp);
    const float *untoned = untone(state, curves);
    lg_engine_end_fork(e);
    const lg_var table = lg_network_grade(n, v, state->responses);
    lg_engine_join(e);
    lg_engine_run(e, fill_slot, 1, table.columns / 3, state->slot, curves.value, table.value,
                  v.context.value, state->reach, state->size, untoned);
}

/* Grades a view in place with the plan's steps from `first` up to `end`. */
static void grade_view(lg_engine *e, const lg_plan *plan, const lg_prediction *prediction,
                       int first, int end, float *view)
{
    if (!lg_engine_ok(e))
        return;
    lg_image planes = {.width = LG_VIEW_SIDE, .height = LG_VIEW_SIDE};
    for (int c = 0; c < 3; c++) {
        planes.planes[c] = &view[c * LG_VIEW_AREA];
        planes.strides[c] = sizeof(float[LG_VIEW_SIDE]);
    }
    lg_plan_apply_steps(plan, prediction, first, end, &planes, e->on.stream, &e->error);
}

static lg_status take_view(lg_predictor *p, float *to, const lg_image *frame, const lg_plan *reader,
                           lg_error *error)
{
    const lg_plan *plan = reader ? reader : p->plan;
    const bool elsewhere = plan->device != p->plan->device;
    lg_frame pixels = {{NULL}, {0}};
    LG_TRY(lg_plan_take_input(plan, frame, &pixels, error));
    lg_engine *e = elsewhere ? &p->host : &p->engine;
    p->host.taken = 0;
    float *view = elsewhere ? lg_engine_take(e, sizeof(lg_view)) : to;
    int on_host;
    const lg_downsample_job job = {
        LG_VIEW_SIDE, LG_VIEW_SIDE, view,          plan->program.in,
        pixels,       frame->width, frame->height, elsewhere ? &on_host : p->has_alpha};
    if (job.coding.alpha) {
        lg_engine_zero(e, job.has_alpha, sizeof *job.has_alpha);
        lg_engine_launch(e, LG_KERNEL_PAIR(opacity), &job);
    }
    lg_engine_launch(e, LG_KERNEL_PAIR(downsample), &job);
    if (reader)
        grade_view(e, reader, NULL, 0, reader->look->step_count, view);
    LG_TRY(lg_engine_status(e, error));
    if (elsewhere)
        lg_engine_copy(&p->engine, to, view, sizeof(lg_view));
    return lg_engine_status(&p->engine, error);
}

/* Shows the models the frame that came `age` frames before the latest. Each sees it as the steps
 * before it leave it. */
static lg_status predict(lg_predictor *p, int age, lg_error *error)
{
    const int models = p->plan->program.model_count;
    const float *view = p->views[(p->newest + ring_size(p) - age) % ring_size(p)];
    lg_engine_move(&p->engine, p->graded, view, sizeof(lg_view));
    for (int m = 0; m < models; m++) {
        lg_model_state *state = p->states[m];
        lg_engine *e = &state->network.tape.engine;
        grade_view(&p->engine, p->plan, &p->prediction, m ? p->steps[m - 1] : 0, p->steps[m],
                   p->graded);
        e->on.stream = p->engine.on.stream;
        state->view = p->graded;
        if (age == p->view_count - 1)
            lg_engine_zero(e, &state->history->shot, sizeof(lg_shot));
        lg_engine_repeat(e, predict_frame, state);
        LG_TRY(lg_engine_status(e, error));
    }
    return lg_engine_status(&p->engine, error);
}

/* Takes the latest frame out of the models' history, or if that is stale, makes it anew. */
static lg_status step_back(lg_predictor *p, lg_error *error)
{
    for (int m = 0; m < p->plan->program.model_count; m++)
        lg_engine_move(&p->engine, p->states[m]->history, p->states[m]->earlier,
                       sizeof(lg_history));
    for (int age = p->view_count - 1; p->stale && age > 0; age--)
        LG_TRY(predict(p, age, error));
    return LG_OK;
}

static lg_status read_frame(lg_predictor *p, const lg_image *frame, bool again,
                            const lg_predict_options *options, lg_error *error)
{
    lg_predict_options how;
    LG_TRY(lg_sized_read(&how, sizeof how, options, "lg_predict_options", error));
    if (!p->plan->program.model_count)
        return LG_OK;
    if (how.reader && (how.reader->program.model_count ||
                       (how.reader->device != LG_DEVICE_CPU && p->plan->device == LG_DEVICE_CPU)))
        return lg_fail(error, LG_ERROR_ARGUMENT,
                       "a reader has no model, and is on the CPU or the predictor's device");
    p->engine.on.stream = how.stream;
    const int place = again ? p->newest : p->view_count ? (p->newest + 1) % ring_size(p) : 0;
    LG_TRY(take_view(p, p->views[place], frame, how.reader, error));
    p->newest = place;
    if (again)
        LG_TRY(step_back(p, error));
    else if (p->view_count < ring_size(p))
        p->view_count++;
    LG_TRY(predict(p, 0, error));
    p->stale = false;
    p->prediction.ready = true;
    return LG_OK;
}

lg_status lg_predictor_update(lg_predictor *p, const lg_image *frame,
                              const lg_predict_options *options, lg_error *error)
{
    LG_REQUIRE(p, error);
    LG_REQUIRE(frame, error);
    return read_frame(p, frame, false, options, error);
}

lg_status lg_predictor_repeat(lg_predictor *p, const lg_image *frame,
                              const lg_predict_options *options, lg_error *error)
{
    LG_REQUIRE(p, error);
    LG_REQUIRE(frame, error);
    return read_frame(p, frame, p->view_count > 0, options, error);
}
