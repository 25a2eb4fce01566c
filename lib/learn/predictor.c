/* Predicts each frame's tables by evaluating the network at their nodes. The nodes of the base, the
 * 3D table and the 4D table all lie on the finest grid, so merging the three is exact. */
#include "learn/predictor.h"

#include <stdlib.h>
#include <string.h>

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
    state->grid = lg_tape_constant(t, values, 1, 3 * nodes);
    for (int i = 0; i < nodes; i++)
        values[i] = (float)(i - i % slice) / (float)(nodes - slice);
    state->depths = lg_tape_constant(t, values, 1, nodes);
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
    lg_network_bind(n, lg_engine_take_copy(e, model->weights, lg_model_bytes(model)), NULL,
                    model->base_size);
    const int size = state->size = lg_model_table_size(model);
    make_grids(state);
    if (!lg_engine_ok(e))
        return;
    state->taps = lg_network_taps(n);
    state->past_controls = lg_engine_take(e, sizeof(float[LG_CONTROLS][LG_TAPS - 1]));
    state->past_context = lg_engine_take(e, sizeof(float[LG_TOKENS][LG_TAPS - 1]));
    state->context = lg_engine_take(e, sizeof(float[LG_TOKENS]));
    state->shot = lg_engine_take_zeros(e, sizeof *state->shot);
    /* Both are padded as lg_lattice demands. */
    state->curves = lg_engine_take_zeros(e, sizeof(lg_node[LG_TONE_NODES + 3]));
    state->table = lg_engine_take_zeros(
        e, sizeof(lg_node) * (LG_CONTEXT_SLICES * size * size * size + size * size + size + 1));
    lg_tape_keep(&n->tape);
    lg_engine_wait(e);
}

/* Lists the plan's models, and the step that each is. Their order is that of the slots. */
static void find_models(const lg_plan *plan, const lg_model **models, int *steps)
{
    for (int s = 0, m = 0; s < plan->look->step_count; s++) {
        const lg_model *model = lg_step_model(&plan->look->steps[s]);
        if (model) {
            models[m] = model;
            steps[m++] = s;
        }
    }
}

static lg_status set_up(lg_predictor *p, lg_error *error)
{
    const lg_plan *plan = p->prediction.plan;
    find_models(plan, p->models, p->steps);
    for (int m = 0; m < plan->program.model_count; m++) {
        lg_model_state *state = p->states[m] = calloc(1, sizeof *state);
        if (!state)
            return lg_fail_memory(error);
        open_state(state, p->models[m], plan);
        LG_TRY(lg_engine_status(&state->network.tape.engine, error));
        p->prediction.program.models[m] =
            (lg_model_slot){state->curves, state->table, state->context};
    }
    lg_engine_open(&p->host, LG_DEVICE_CPU, plan->cpu_level);
    lg_engine_open(&p->engine, plan->device, plan->cpu_level);
    p->view = lg_engine_take(&p->engine, sizeof(float[3][LG_VIEW_AREA]));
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
    p->prediction = (lg_prediction){plan, plan->program, .ready = false};
    const lg_status status = plan->program.model_count ? set_up(p, error) : LG_OK;
    if (status == LG_OK)
        *predictor = p;
    else
        lg_predictor_destroy(p);
    return status;
}

lg_status lg_predictor_set_plan(lg_predictor *p, const lg_plan *plan, lg_error *error)
{
    LG_REQUIRE(p, error);
    LG_REQUIRE(plan, error);
    if (plan->device != p->prediction.plan->device)
        return lg_fail(error, LG_ERROR_ARGUMENT,
                       "the plan is on another device than the predictor");
    const lg_model *models[LG_MODEL_SLOTS] = {NULL};
    int steps[LG_MODEL_SLOTS] = {0};
    find_models(plan, models, steps);
    if (memcmp(models, p->models, sizeof models) != 0)
        return lg_fail(error, LG_ERROR_ARGUMENT, "the plan has other models than the predictor");
    memcpy(p->steps, steps, sizeof steps);
    lg_program program = plan->program;
    memcpy(program.models, p->prediction.program.models, sizeof program.models);
    p->prediction.plan = plan;
    p->prediction.program = program;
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
        p->continues = false;
}

static void predict_tables(lg_model_state *state, const float *view, bool first)
{
    lg_network *n = &state->network;
    lg_tape *t = &n->tape;
    lg_engine *e = &t->engine;
    lg_tape_begin(t, false);
    const lg_var tokens = lg_tape_result(t, LG_TOKENS, LG_TOKEN_FEATURES);
    const lg_var statistics = lg_tape_result(t, 1, LG_STATISTICS);
    lg_extract_features(e, view, tokens.value, statistics.value);
    lg_engine_run(e, cut, 1, 1, state->shot, tokens.value, statistics.value, first);

    lg_network_output v = lg_network_predict(n, tokens, statistics);
    v.controls =
        lg_smooth_next(t, v.controls, state->taps.controls, state->past_controls, state->shot);
    v.context = lg_smooth_next(t, v.context, state->taps.context, state->past_context, state->shot);

    lg_var global;
    const lg_var curves = lg_network_tone(n, v.controls, state->ramp);
    const lg_var table = lg_network_grade(n, v.controls, state->grid, state->depths, &global);
    lg_engine_run(e, pack, 1, LG_TONE_NODES, state->curves, curves.value);
    lg_engine_run(e, pack, 1, table.columns / 3, state->table, table.value);
    lg_engine_run(e, sum, 1, LG_TOKENS, state->context, .a = v.context.value);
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

static lg_status take_view(lg_predictor *p, const lg_image *frame, const lg_plan *reader,
                           lg_error *error)
{
    const lg_plan *plan = reader ? reader : p->prediction.plan;
    const bool elsewhere = plan->device != p->prediction.plan->device;
    lg_frame pixels = {{NULL}, {0}};
    LG_TRY(lg_plan_take_input(plan, frame, &pixels, error));
    lg_engine *e = elsewhere ? &p->host : &p->engine;
    p->host.taken = 0;
    float *view = elsewhere ? lg_engine_take(e, sizeof(float[3][LG_VIEW_AREA])) : p->view;
    lg_engine_run(e, downsample, LG_VIEW_SIDE, LG_VIEW_SIDE, view, plan->program.in, pixels,
                  frame->width, frame->height);
    if (reader)
        grade_view(e, reader, NULL, 0, reader->look->step_count, view);
    LG_TRY(lg_engine_status(e, error));
    if (elsewhere)
        lg_engine_copy(&p->engine, p->view, view, sizeof(float[3][LG_VIEW_AREA]));
    return lg_engine_status(&p->engine, error);
}

/* Each model sees the view as the steps before it leave it. */
static lg_status predict(lg_predictor *p, lg_error *error)
{
    const lg_plan *plan = p->prediction.plan;
    for (int m = 0; m < plan->program.model_count; m++) {
        lg_engine *e = &p->states[m]->network.tape.engine;
        grade_view(&p->engine, plan, &p->prediction, m ? p->steps[m - 1] : 0, p->steps[m], p->view);
        e->on.stream = p->engine.on.stream;
        predict_tables(p->states[m], p->view, !p->continues);
        LG_TRY(lg_engine_status(e, error));
    }
    p->prediction.ready = p->continues = true;
    return lg_engine_status(&p->engine, error);
}

lg_status lg_predictor_update(lg_predictor *p, const lg_image *frame,
                              const lg_predict_options *options, lg_error *error)
{
    LG_REQUIRE(p, error);
    LG_REQUIRE(frame, error);
    lg_predict_options how;
    LG_TRY(lg_sized_read(&how, sizeof how, options, "lg_predict_options", error));
    if (!p->prediction.program.model_count)
        return LG_OK;
    if (how.reader &&
        (how.reader->program.model_count ||
         (how.reader->device != LG_DEVICE_CPU && p->prediction.plan->device == LG_DEVICE_CPU)))
        return lg_fail(error, LG_ERROR_ARGUMENT,
                       "a reader has no model, and is on the CPU or the predictor's device");
    p->engine.on.stream = how.stream;
    LG_TRY(take_view(p, frame, how.reader, error));
    return predict(p, error);
}
