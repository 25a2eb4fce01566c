#include "cases.h"

#include "learn/model.h"

const lg_format planar_floats = {sizeof(lg_format), LG_LAYOUT_R_G_B, .sample = LG_SAMPLE_F32};

picture make_scene(const lg_format *format, int width, int height, int number, int shift,
                   float gain)
{
    rng r = rng_start(100 + number);
    double waves[4][3];
    for (int w = 0; w < 4; w++) {
        const double angle = rng_uniform(&r, 0, 2 * M_PI), rate = rng_uniform(&r, 6, 14);
        waves[w][0] = rate * cos(angle) / width;
        waves[w][1] = rate * sin(angle) / height;
        waves[w][2] = rng_uniform(&r, 0, 2 * M_PI);
    }
    const int count = width * height;
    float *planes = must_alloc(count, sizeof(float[3]));
    for (int i = 0; i < count; i++) {
        const int x = i % width + shift, y = i / width;
        double level[4];
        for (int w = 0; w < 4; w++)
            level[w] = sin(waves[w][0] * x + waves[w][1] * y + waves[w][2]);
        for (int c = 0; c < 3; c++)
            planes[c * count + i] =
                gain * (float)fmin(fmax(0.5 + 0.42 * level[3] + 0.15 * level[c], 0), 1);
    }
    picture p = picture_create(format, width, height, NULL);
    picture_paint(&p, planes);
    free(planes);
    return p;
}

static void known_look(const double in[3], double out[3])
{
    for (int c = 0; c < 3; c++) {
        const double x = 0.8 * in[c] + 0.2 * in[(c + 1) % 3];
        out[c] = 0.04 * (3 - c) + 0.8 * (x + 0.05 * sin(2 * M_PI * x + c));
    }
}

picture with_known_look(const picture *p)
{
    picture edit = picture_clone(p);
    for (int i = 0; i < p->width * p->height; i++) {
        double in[3], out[3];
        for (int c = 0; c < 3; c++)
            in[c] = picture_get(p, c, i % p->width, i / p->width);
        known_look(in, out);
        for (int c = 0; c < 3; c++)
            picture_set(&edit, c, i % p->width, i / p->width, out[c]);
    }
    return edit;
}

lg_status try_example(const picture *before, const picture *after, lg_example **example)
{
    const lg_image from = picture_image(before, before->memory);
    const lg_image to = after ? picture_image(after, after->memory) : from;
    const lg_example_source source = {sizeof source, &before->format, after ? &after->format : NULL,
                                      &from, .after = after ? &to : NULL};
    return lg_example_create(&source, example, &error);
}

void make_examples(lg_example **examples, int count, bool edited)
{
    for (int i = 0; i < count; i++) {
        picture before = make_scene(&planar_floats, 96, 80, i, 0, 1);
        picture after = with_known_look(&before);
        assert_ok(try_example(&before, edited ? &after : NULL, &examples[i]));
        picture_free(&before);
        picture_free(&after);
    }
}

void free_examples(lg_example **examples, int count)
{
    for (int i = 0; i < count; i++)
        lg_example_destroy(examples[i]);
}

float *control_biases(lg_model *model)
{
    return model->weights + lg_parameter_offset(LG_TO_CONTROLS + 1) - LG_CONTROLS;
}

lg_model *perturbed_model(int base_size)
{
    lg_model *model = lg_model_allocate(base_size);
    ck_assert_ptr_nonnull(model);
    lg_model_initialize(model, 1);
    rng r = rng_start(1);
    for (int id = 0; id < LG_PARAMETERS; id++) {
        const double spread = id == LG_CONTROL_TAPS || id == LG_CONTEXT_TAPS ? 1 : 0.01;
        for (int i = lg_parameter_offset(id); i < lg_parameter_offset(id + 1); i++)
            model->weights[i] +=
                (float)(rng_normal(&r) * (lg_parameters[id].size ? 0.002 : spread));
    }
    /* Strong local weights, and a 3D table that turns back in places. */
    float *bias = control_biases(model);
    bias[LG_CONTROLS - LG_LOCAL_BASES] = 0.5f;
    bias[LG_TONE_CONTROLS + LG_GLOBAL_BASES - 1] = 2.4f;
    return model;
}

lg_look *look_of(lg_model *model, float strength)
{
    lg_look *look;
    assert_ok(lg_look_create(&look, &error));
    assert_ok(lg_look_add_model(look, model, strength, &error));
    lg_model_destroy(model);
    return look;
}

picture grade_alone(const lg_look *look, const picture *in)
{
    frame_grader v = frame_grader_open(&test_target, look, &in->format);
    const picture out = frame_grader_grade(&v, in);
    frame_grader_close(&v);
    return out;
}
