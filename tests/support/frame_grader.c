#include "support/frame_grader.h"

lg_look *look_named(const char *name, float strength)
{
    lg_look *look;
    lg_error error;
    must_succeed(lg_look_create(&look, &error), &error);
    must_succeed(lg_look_add_builtin(look, name, strength, &error), &error);
    return look;
}

frame_grader frame_grader_open(const target *t, const lg_look *look, const lg_format *format)
{
    const lg_plan_options how = {sizeof how, .device = t->device, .cpu_level = t->cpu_level};
    frame_grader v = {.target = t};
    lg_error error;
    must_succeed(lg_plan_create(look, format, format, &how, &v.plan, &error), &error);
    must_succeed(lg_predictor_create(v.plan, &v.predictor, &error), &error);
    return v;
}

void frame_grader_close(frame_grader *v)
{
    lg_predictor_destroy(v->predictor);
    lg_plan_destroy(v->plan);
}

void frame_grader_run(const frame_grader *v, const lg_image *in, const lg_image *out)
{
    const lg_predict_options looking = {sizeof looking, .stream = v->target->stream};
    const lg_apply_options how = {sizeof how, .stream = looking.stream, .predictor = v->predictor};
    lg_error error;
    must_succeed(lg_predictor_update(v->predictor, in, &looking, &error), &error);
    must_succeed(lg_plan_apply(v->plan, in, out, &how, &error), &error);
}

picture frame_grader_grade(const frame_grader *v, const picture *in)
{
    picture out = picture_clone(in);
    void *memory = target_clone(v->target, in->memory, in->bytes);
    const lg_image image = picture_image(in, memory);
    frame_grader_run(v, &image, &image);
    target_copy(v->target, out.memory, memory, in->bytes);
    target_free(v->target, memory);
    return out;
}

picture grade_in_c(const lg_look *look, const picture *in)
{
    const target c = {"c", LG_DEVICE_CPU, LG_CPU_C, NULL};
    frame_grader v = frame_grader_open(&c, look, &in->format);
    const picture out = frame_grader_grade(&v, in);
    frame_grader_close(&v);
    return out;
}
