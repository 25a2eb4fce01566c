/* Grades a frame: 4K on CUDA, 1080p on the CPU. */
#include "bench/bench.h"

#include <stdio.h>
#include <stdlib.h>

#include "support/grade_cases.h"
#include "support/oracle.h"

enum {
    FRAMES = 6, /* together larger than any cache */
    JUDGED_BAND = 11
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

static void run_case(bench *b, const char *name, const grade_case *c, picture *in)
{
    rng r = rng_start(0);
    recipe look = grade_case_recipe(c, &r);
    picture out = picture_create(&c->format, in->width, in->height, NULL);
    workload w = {&b->target, .plan = recipe_plan(&look, &b->target, &c->format, &c->format)};

    bool correct = picture_apply(&b->target, w.plan, in, &out, NULL, NULL) == LG_OK;
    const verdict v = oracle_judge(&look, in, &out, JUDGED_BAND);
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
}
