/* Layers: glows, and cut-outs that a model grades. */
#include <math.h>

#include "host/cases.h"

static picture grade(const lg_look *look, const picture *in)
{
    frame_grader v = frame_grader_open(&test_target, look, &in->format);
    const picture out = frame_grader_grade(&v, in);
    frame_grader_close(&v);
    return out;
}

/* Nothing, a glow, and the same glow under the least alpha of 8 bits. */
static picture glows(lg_sample sample)
{
    const lg_format format = {sizeof format, LG_LAYOUT_RGBA, sample, .premultiplied = 1};
    const double pixels[3][4] = {{0, 0, 0, 0}, {0.8, 0.4, 0.2, 0}, {0.8, 0.4, 0.2, 1 / 255.0}};
    picture p = picture_create(&format, format_is_float(&format) ? 2 : 3, 1, NULL);
    for (int i = 0; i < 4 * p.width; i++)
        picture_set(&p, i % 4, i / 4, 0, pixels[i / 4][i % 4] * format_top(&format));
    return p;
}

START_TEST(a_glow_is_kept_and_graded)
{
    lg_look *look;
    assert_ok(lg_look_create(&look, &error));
    picture in = glows(_i);
    ck_assert_double_le(distance_freeing(grade(look, &in), glows(_i)), 1e-7);

    /* Swaps red and blue, and lifts black to 0.5. The glow is 0.8 of the colour 1, 0.5, 0.25. */
    const float matrix[12] = {0, 0, 0.5f, 0.5f, 0, 0.5f, 0, 0.5f, 0.5f, 0, 0, 0.5f};
    const double wanted[3] = {0.5, 0.6, 0.8};
    assert_ok(lg_look_add_matrix(look, matrix, 1, &error));
    picture out = grade(look, &in);
    for (int x = 0; x < in.width; x++) {
        for (int c = 0; c < 3; c++)
            ck_assert_double_eq_tol(picture_get(&out, c, x, 0) / format_top(&in.format),
                                    x ? wanted[c] : 0, 0.003);
        ck_assert_double_eq(picture_get(&out, 3, x, 0), picture_get(&in, 3, x, 0));
    }
    picture_free(&in);
    picture_free(&out);
    lg_look_destroy(look);
}
END_TEST

static bool is_inside(int x, int y, int side)
{
    return hypot(x - 0.4 * side, y - 0.5 * side) < 0.3 * side;
}

/* A disc of a dark texture, on a hidden grey. If that is negative, the texture is opaque all over.
 */
static picture cut_out(int side, int hidden)
{
    picture p = picture_create(&rgba8, side, side, NULL);
    for (int i = 0; i < 4 * side * side; i++) {
        const int c = i % 4, x = i / 4 % side, y = i / 4 / side;
        const double texture = 55 + 30 * sin(70.0 * x / side + c) + 20 * sin(45.0 * y / side);
        const bool shown = hidden < 0 || is_inside(x, y, side);
        picture_set(&p, c, x, y, c == 3 ? 255 * shown : shown ? texture : hidden);
    }
    return p;
}

static double distance_inside(const picture *a, const picture *b)
{
    double most = 0;
    for (int i = 0; i < 3 * a->width * a->height; i++) {
        const int c = i % 3, x = i / 3 % a->width, y = i / 3 / a->width;
        if (is_inside(x, y, a->width))
            most = fmax(most, fabs(picture_get(a, c, x, y) - picture_get(b, c, x, y)));
    }
    return most;
}

/* The larger picture is read with several taps for each sample. */
START_TEST(a_model_sees_only_what_shows)
{
    const int side = _i ? 384 : 96, hidden[3] = {0, 255, -1};
    lg_look *look = look_named("auto", 1);
    picture in[3], out[3];
    for (int i = 0; i < 3; i++) {
        in[i] = cut_out(side, hidden[i]);
        out[i] = grade(look, &in[i]);
    }
    ck_assert_double_eq(distance_inside(&out[0], &out[1]), 0);
    ck_assert_double_lt(distance_inside(&out[0], &out[2]), distance_inside(&in[2], &out[2]) / 4);
    for (int i = 0; i < 3; i++) {
        picture_free(&in[i]);
        picture_free(&out[i]);
    }
    lg_look_destroy(look);
}
END_TEST

START_TEST(padding_of_zeros_hides_nothing)
{
    lg_look *look = look_named("auto", 1);
    picture opaque = cut_out(96, -1), padded = picture_clone(&opaque);
    for (int i = 0; i < 96 * 96; i++)
        picture_set(&padded, 3, i % 96, i / 96, 0);
    picture wanted = grade(look, &opaque), out = grade(look, &padded);
    ck_assert_double_eq(distance_inside(&out, &wanted), 0);
    picture_free(&opaque);
    picture_free(&padded);
    picture_free(&wanted);
    picture_free(&out);
    lg_look_destroy(look);
}
END_TEST

void add_alpha_tests(Suite *suite)
{
    TCase *tests = add_case(suite, "alpha");
    tcase_add_loop_test(tests, a_glow_is_kept_and_graded, LG_SAMPLE_U8, LG_SAMPLE_F32 + 1);
    tcase_add_loop_test(tests, a_model_sees_only_what_shows, 0, 2);
    tcase_add_test(tests, padding_of_zeros_hides_nothing);
}
