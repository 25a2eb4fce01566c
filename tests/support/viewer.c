#include "support/viewer.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static void insist(lg_status status, const lg_error *error)
{
    if (status == LG_OK)
        return;
    fprintf(stderr, "%s\n", error->message);
    exit(EXIT_FAILURE);
}

viewer viewer_open(const target *t, const lg_look *look, const lg_format *format)
{
    const lg_plan_options how = {sizeof how, .device = t->device, .cpu_level = t->cpu_level};
    viewer v = {.target = t};
    lg_error error;
    insist(lg_plan_create(look, format, format, &how, &v.plan, &error), &error);
    insist(lg_predictor_create(v.plan, &v.predictor, &error), &error);
    return v;
}

void viewer_close(viewer *v)
{
    lg_predictor_destroy(v->predictor);
    lg_plan_destroy(v->plan);
}

void viewer_run(const viewer *v, const lg_image *in, const lg_image *out)
{
    const lg_predict_options looking = {sizeof looking, .stream = v->target->stream};
    const lg_apply_options how = {sizeof how, .stream = looking.stream, .predictor = v->predictor};
    lg_error error;
    insist(lg_predictor_update(v->predictor, in, &looking, &error), &error);
    insist(lg_plan_apply(v->plan, in, out, &how, &error), &error);
}

picture viewer_grade(const viewer *v, const picture *in)
{
    picture out = picture_clone(in);
    void *memory = target_clone(v->target, in->memory, in->bytes);
    const lg_image image = picture_image(in, memory);
    viewer_run(v, &image, &image);
    target_copy(v->target, out.memory, memory, in->bytes);
    target_free(v->target, memory);
    return out;
}

picture grade_in_c(const lg_look *look, const picture *in)
{
    const target c = {"c", LG_DEVICE_CPU, LG_CPU_C, NULL};
    viewer v = viewer_open(&c, look, &in->format);
    const picture out = viewer_grade(&v, in);
    viewer_close(&v);
    return out;
}

double picture_distance(const picture *a, const picture *b)
{
    double worst = 0;
    for (int c = 0; c < a->channels; c++) {
        for (int y = 0; y < picture_rows(a, c); y++) {
            for (int x = 0; x < picture_columns(a, c); x++) {
                const double gap = fabs(picture_get(a, c, x, y) - picture_get(b, c, x, y));
                worst = gap > worst || isnan(gap) ? gap : worst;
            }
        }
    }
    return worst;
}
