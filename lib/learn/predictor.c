/* A frame's tables are the trained computation itself, evaluated at their nodes. The base, the 3D
 * table and the 4D one all have nodes on the finest grid, so merging them into one is exact. */
#include "learn/predictor.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/sized.h"
#include "grade/format.h"

static void make_grids(lg_follower *f)
{
    lg_tape *t = &f->network.tape;
    const int slice = f->size * f->size * f->size, nodes = LG_CONTEXT_SLICES * slice;
    float *values = malloc(3 * sizeof *values * nodes);
    if (!values) {
        (void)lg_fail_memory(&t->engine.error);
        return;
    }
    lg_cube_colours(values, f->size, LG_CONTEXT_SLICES);
    f->grid = lg_tape_constant(t, values, 1, 3 * nodes);
    for (int i = 0; i < nodes; i++)
        values[i] = (float)(i - i % slice) / (float)(nodes - slice);
    f->depths = lg_tape_constant(t, values, 1, nodes);
    for (int i = 0; i < 3 * LG_TONE_NODES; i++)
        values[i] = (float)(i % LG_TONE_NODES) / (LG_TONE_NODES - 1);
    f->ramp = lg_tape_constant(t, values, 1, 3 * LG_TONE_NODES);
    free(values);
}

static void open_follower(lg_follower *f, const lg_model *model, const lg_plan *plan)
{
    lg_network *n = &f->network;
    lg_engine *e = &n->tape.engine;
    lg_network_open(n, plan->device, plan->cpu_level, 1);
    lg_network_bind(n, lg_engine_take_copy(e, model->weights, lg_model_bytes(model)), NULL,
                    model->base_size);
    const int size = f->size =
        model->base_size > LG_GLOBAL_SIZE ? model->base_size : LG_GLOBAL_SIZE;
    make_grids(f);
    if (!lg_engine_ok(e))
        return;
    f->taps = lg_network_taps(n);
    f->past_controls = lg_engine_take(e, sizeof(float[LG_CONTROLS][LG_TAPS - 1]));
    f->past_context = lg_engine_take(e, sizeof(float[LG_TOKENS][LG_TAPS - 1]));
    f->context = lg_engine_take(e, sizeof(float[LG_TOKENS]));
    f->shot = lg_engine_take_zeros(e, sizeof *f->shot);
    /* Both are padded as lg_lattice demands. */
    f->curves = lg_engine_take_zeros(e, sizeof(lg_node[LG_TONE_NODES + 3]));
    f->table = lg_engine_take_zeros(
        e, sizeof(lg_node) * (LG_CONTEXT_SLICES * size * size * size + size * size + size + 1));
    lg_tape_keep(&n->tape);
    lg_engine_wait(e);
}

static lg_lattice lattice_of(const lg_node *nodes, int size, lg_lookup lookup)
{
    const float last = (float)(size - 1);
    const int side = lookup == LG_LOOKUP_CURVES ? 1 : size;
    return (lg_lattice){nodes, .scale = {1, 1, 1}, .last = {last, last, last},
                        .stride = {1, side, side * side}, .lookup = lookup};
}

static void lend_tables(const lg_follower *f, lg_step *step)
{
    step->tables[0] = lattice_of(f->curves, LG_TONE_NODES, LG_LOOKUP_CURVES);
    step->tables[1] = lattice_of(f->table, f->size, LG_LOOKUP_TRILINEAR);
    step->table_count = 1;
    step->context = f->context;
}

static lg_status add_follower(lg_predictor *p, int index, lg_error *error)
{
    lg_follower *f = p->followers[index] = calloc(1, sizeof *f);
    if (!f)
        return lg_fail_memory(error);
    open_follower(f, p->plan->models[index], p->plan);
    lend_tables(f, &p->program.steps[index]);
    return lg_engine_status(&f->network.tape.engine, error);
}

static lg_status set_up(lg_predictor *p, lg_error *error)
{
    for (int s = 0; s < p->program.step_count; s++)
        if (p->plan->models[s])
            LG_TRY(add_follower(p, s, error));
    lg_engine_open(&p->host, LG_DEVICE_CPU, p->plan->cpu_level);
    lg_engine_open(&p->engine, p->plan->device, p->plan->cpu_level);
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
    p->plan = plan;
    p->program = plan->program;
    const lg_status status = plan->program.adaptive ? set_up(p, error) : LG_OK;
    if (status == LG_OK)
        *predictor = p;
    else
        lg_predictor_destroy(p);
    return status;
}

/* The first step from `step` on that is a model, or LG_MAX_STEPS. */
static int next_model(const lg_plan *plan, int step)
{
    while (step < LG_MAX_STEPS && !plan->models[step])
        step++;
    return step;
}

/* Models are matched by their order, since the LUTs among them come and go with their strength. */
lg_status lg_predictor_set_plan(lg_predictor *p, const lg_plan *plan, lg_error *error)
{
    LG_REQUIRE(p, error);
    LG_REQUIRE(plan, error);
    if (plan->device != p->plan->device)
        return lg_fail(error, LG_ERROR_ARGUMENT,
                       "the plan is on another device than the predictor");
    lg_predictor moved = *p;
    moved.plan = plan;
    moved.program = plan->program;
    memset(moved.followers, 0, sizeof moved.followers);
    int from = next_model(p->plan, 0), to = next_model(plan, 0);
    while (from < LG_MAX_STEPS && to < LG_MAX_STEPS && p->plan->models[from] == plan->models[to]) {
        moved.followers[to] = p->followers[from];
        lend_tables(moved.followers[to], &moved.program.steps[to]);
        from = next_model(p->plan, from + 1);
        to = next_model(plan, to + 1);
    }
    if (from < LG_MAX_STEPS || to < LG_MAX_STEPS)
        return lg_fail(error, LG_ERROR_ARGUMENT, "the plan has other models than the predictor");
    *p = moved;
    return LG_OK;
}

void lg_predictor_destroy(lg_predictor *p)
{
    if (!p)
        return;
    for (int s = 0; s < LG_MAX_STEPS; s++) {
        if (p->followers[s])
            lg_network_close(&p->followers[s]->network);
        free(p->followers[s]);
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

static void follow(lg_follower *f, const float *view, bool first)
{
    lg_network *n = &f->network;
    lg_tape *t = &n->tape;
    lg_engine *e = &t->engine;
    lg_tape_begin(t, false);
    const lg_var tokens = lg_tape_result(t, LG_TOKENS, LG_TOKEN_FEATURES);
    const lg_var statistics = lg_tape_result(t, 1, LG_STATISTICS);
    lg_describe(e, view, tokens.value, statistics.value);
    lg_engine_run(e, cut, 1, 1, f->shot, tokens.value, statistics.value, first);

    lg_verdict v = lg_network_read(n, tokens, statistics);
    v.controls = lg_steady_next(t, v.controls, f->taps.controls, f->past_controls, f->shot);
    v.context = lg_steady_next(t, v.context, f->taps.context, f->past_context, f->shot);

    lg_var global;
    const lg_var curves = lg_network_tone(n, v.controls, f->ramp);
    const lg_var table = lg_network_grade(n, v.controls, f->grid, f->depths, &global);
    lg_engine_run(e, pack, 1, LG_TONE_NODES, f->curves, curves.value);
    lg_engine_run(e, pack, 1, table.columns / 3, f->table, table.value);
    lg_engine_run(e, sum, 1, LG_TOKENS, f->context, .a = v.context.value);
}

/* Takes a view, in place, through one step of `plan`. */
static void grade_view(lg_engine *e, const lg_plan *plan, const lg_step *step, float *view)
{
    const lg_format planes = {sizeof planes, .layout = LG_LAYOUT_R_G_B, .sample = LG_SAMPLE_F32};
    lg_program program = {.step_count = 1, .steps = {*step}, .adaptive = step->context != NULL};
    if (!lg_engine_ok(e) || lg_format_compile(&planes, &program.in, &e->error) != LG_OK)
        return;
    program.out = program.in;
    lg_job job = {.right = LG_VIEW_SIDE, .bottom = LG_VIEW_SIDE, .height = LG_VIEW_SIDE};
    lg_job_place(&job, (lg_window){0, 0, LG_VIEW_SIDE, LG_VIEW_SIDE});
    for (int c = 0; c < 3; c++) {
        job.in.planes[c] = (uint8_t *)&view[c * LG_VIEW_AREA];
        job.in.strides[c] = sizeof(float[LG_VIEW_SIDE]);
    }
    job.out = job.in;
    lg_plan_run(plan, &program, &job, e->on.stream, &e->error);
}

static lg_status take_view(lg_predictor *p, const lg_image *frame, const lg_plan *reader,
                           lg_error *error)
{
    const lg_plan *plan = reader ? reader : p->plan;
    const bool elsewhere = plan->device != p->plan->device;
    lg_frame pixels = {{NULL}, {0}};
    LG_TRY(lg_plan_take_input(plan, frame, &pixels, error));
    lg_engine *e = elsewhere ? &p->host : &p->engine;
    p->host.taken = 0;
    float *view = elsewhere ? lg_engine_take(e, sizeof(float[3][LG_VIEW_AREA])) : p->view;
    lg_engine_run(e, glance, LG_VIEW_SIDE, LG_VIEW_SIDE, view, plan->program.in, pixels,
                  frame->width, frame->height);
    for (int s = 0; reader && s < reader->program.step_count; s++)
        grade_view(e, reader, &reader->program.steps[s], view);
    LG_TRY(lg_engine_status(e, error));
    if (elsewhere)
        lg_engine_copy(&p->engine, p->view, view, sizeof(float[3][LG_VIEW_AREA]));
    return lg_engine_status(&p->engine, error);
}

static lg_status predict(lg_predictor *p, lg_error *error)
{
    int last = p->program.step_count - 1;
    while (!p->followers[last])
        last--;
    for (int s = 0; s <= last; s++) {
        lg_follower *f = p->followers[s];
        if (f) {
            f->network.tape.engine.on.stream = p->engine.on.stream;
            follow(f, p->view, !p->continues);
            LG_TRY(lg_engine_status(&f->network.tape.engine, error));
        }
        if (s < last)
            grade_view(&p->engine, p->plan, &p->program.steps[s], p->view);
    }
    p->has_frame = p->continues = true;
    return lg_engine_status(&p->engine, error);
}

lg_status lg_predictor_update(lg_predictor *p, const lg_image *frame,
                              const lg_predict_options *options, lg_error *error)
{
    LG_REQUIRE(p, error);
    LG_REQUIRE(frame, error);
    lg_predict_options how;
    LG_TRY(lg_sized_read(&how, sizeof how, options, "lg_predict_options", error));
    if (!p->program.adaptive)
        return LG_OK;
    if (how.reader && (how.reader->program.adaptive ||
                       (how.reader->device != LG_DEVICE_CPU && p->plan->device == LG_DEVICE_CPU)))
        return lg_fail(error, LG_ERROR_ARGUMENT,
                       "a reader has no model, and is on the CPU or the predictor's device");
    p->engine.on.stream = how.stream;
    LG_TRY(take_view(p, frame, how.reader, error));
    return predict(p, error);
}
