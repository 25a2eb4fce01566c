/* Grades a frame: 4K on CUDA, 1080p on the CPU. */
#include "bench/bench.h"

#include <stdio.h>
#include <stdlib.h>

#include "support/grade_cases.h"
#include "support/oracle.h"

enum {
    FRAMES = 6, /* together larger than any cache */
    COMPARED_BAND = 11
};

typedef struct workload {
    const target *target;
    lg_plan *plan;
    lg_image in[FRAMES], out[FRAMES];
} workload;

static void grade_frame(void *context, int round)
{
    workload *w = context;
    const lg_apply_options options = {sizeof options, .stream = w->target->stream};
    if (lg_plan_apply(w->plan, &w->in[round % FRAMES], &w->out[round % FRAMES], &options, NULL))
        abort();
}

typedef struct slider {
    const target *target;
    const lg_format *format;
    lg_lut *lut;
    float strength;
} slider;

static void plan_again(void *context, int round)
{
    (void)round;
    const slider *s = context;
    const lg_plan_options options = {sizeof options, .device = s->target->device,
                                     .cpu_level = s->target->cpu_level};
    lg_look *look;
    lg_plan *plan;
    if (lg_look_create(&look, NULL) || lg_look_add_lut(look, s->lut, s->strength, NULL) ||
        lg_plan_create(look, s->format, s->format, &options, &plan, NULL))
        abort();
    lg_plan_destroy(plan);
    lg_look_destroy(look);
}

/* What a host pays when a slider moves. At full strength the table is folded. */
static void run_sliders(bench *b)
{
    static const float strengths[] = {0.6f, 1};
    slider s = {&b->target, .format = &grade_cases[0].format};
    if (lg_lut_create_builtin("teal-orange", &s.lut, NULL))
        abort();
    for (int i = 0; i < 2; i++) {
        char name[80];
        snprintf(name, sizeof name, "plan %s, strength %g", grade_cases[0].name, strengths[i]);
        s.strength = strengths[i];
        if (bench_wants(b, name))
            bench_report(b, name, true, 2 * sizeof(float[33][33][33][4]), plan_again, &s);
    }
    lg_lut_destroy(s.lut);
}

static void run_case(bench *b, const char *name, const grade_case *c, picture *in)
{
    rng r = rng_start(0);
    recipe look = grade_case_recipe(c, &r);
    picture out = picture_create(&c->format, in->width, in->height, NULL);
    workload w = {&b->target, .plan = recipe_plan(&look, &b->target, &c->format, &c->format)};

    bool correct = picture_apply(&b->target, w.plan, in, &out, NULL, NULL) == LG_OK;
    const comparison v = oracle_compare(&look, in, &out, COMPARED_BAND);
    correct = correct && v.worst <= 1 && v.bias <= 0.05;

    void *memory[2 * FRAMES];
    for (int i = 0; i < 2 * FRAMES; i++) {
        memory[i] = target_clone(&b->target, in->memory, in->bytes);
        (i % 2 ? w.out : w.in)[i / 2] = picture_image(in, memory[i]);
    }
    bench_report(b, name, correct, 2 * in->bytes, grade_frame, &w);

    for (int i = 0; i < 2 * FRAMES; i++)
        target_free(&b->target, memory[i]);
    lg_plan_destroy(w.plan);
    picture_free(&out);
    recipe_free(&look);
}

void bench_grade(bench *b)
{
    const int height = b->target.device == LG_DEVICE_CUDA ? 2160 : 1080, width = height * 16 / 9;
    float *scenes[2] = {NULL, NULL};
    for (const grade_case *c = grade_cases; c < grade_cases + grade_case_count; c++) {
        char name[80];
        snprintf(name, sizeof name, "grade %s, %dp", c->name, height);
        if (!bench_wants(b, name))
            continue;
        if (!scenes[c->noise])
            scenes[c->noise] = bench_picture(b, width, height, c->noise);
        picture in = picture_create(&c->format, width, height, NULL);
        picture_paint(&in, scenes[c->noise]);
        run_case(b, name, c, &in);
        picture_free(&in);
    }
    free(scenes[0]);
    free(scenes[1]);
    run_sliders(b);
}
