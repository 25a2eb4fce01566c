/* The stages and parameters that only a CLF or an inverse asks for, on every target. */
#include "color/stage.h"
#include "look/formula.h"
#include "look/sequence.h"
#include "spaces/cases.h"
#include "support/half.h"

enum {
    SAMPLES = 1024
};

static lg_look *look_of_stage(lg_stage stage)
{
    lg_error error;
    lg_look *look;
    assert_ok(lg_look_create(&look, &error));
    assert_ok(lg_look_add_formulas(look, &stage, 1, 1, &error));
    return look;
}

/* Over the whole range of magnitudes, with one exponent or three. */
START_TEST(a_power_is_exact_at_any_magnitude)
{
    static const lg_exponent_style styles[] = {LG_EXPONENT_BASIC, LG_EXPONENT_BASIC_MIRROR,
                                               LG_EXPONENT_BASIC_PASS_THROUGH};
    rng r = rng_start(_i);
    const float first = (float)rng_uniform(&r, 0.2, 3.2);
    const double g[3] = {first, first, _i % 4 ? first : 1.5};
    color x[SAMPLES], y[SAMPLES];
    for (int i = 0; i < 3 * SAMPLES; i++)
        x[i / 3].at[i % 3] = y[i / 3].at[i % 3] =
            (float)(rng_int(&r, -1, 1) * exp2(rng_uniform(&r, -70, 19)));
    grade_colors(look_of_stage(lg_exponent_stage(styles[_i % 3], g, NULL)), y, SAMPLES);
    for (int i = 0; i < 3 * SAMPLES; i++) {
        const double in = x[i / 3].at[i % 3], size = pow(fabs(in), g[i % 3]);
        const double want = in >= 0 ? size : (double[]){0, -size, in}[_i % 3];
        ck_assert_double_eq_tol(y[i / 3].at[i % 3], want, 1e-5 * fmax(fabs(want), 1));
    }
}
END_TEST

START_TEST(each_channel_has_its_own_logarithm)
{
    const lg_log_params channels[3] = {
        {10, 1, 0, .lin_slope = 1}, {2, 0.5, 1, 4, .lin_offset = 2}, {2, 1, 0, 1, 0, true, 1, 3}};
    lg_stage stage = lg_log_stage(channels);
    assert_color(graded(look_of_stage(stage), RGB(1000, 1.5, 0.5)), RGB(3, 2.5, -1.5), 1e-5);
    ck_assert(lg_stage_invert(&stage, &stage));
    assert_color(graded(look_of_stage(stage), RGB(3, 2.5, -1.5)), RGB(1000, 1.5, 0.5), 1e-3);
}
END_TEST

START_TEST(a_cdl_runs_in_reverse)
{
    const lg_cdl cdl = {{2, 1, 0.5f}, {0.5f, -0.2f, 0}, {2, 3, 0.5f}, 2};
    const color y = RGB(7.18502, -1.01498, 0.18502);
    lg_stage stage = lg_cdl_stage_of(&cdl, false);
    ck_assert(lg_stage_invert(&stage, &stage));
    assert_color(graded(look_of_stage(stage), y), RGB(0.75, 0.1, 0.5), 1e-5);
    stage.cdl.clamp = true;
    assert_color(graded(look_of_stage(stage), RGB(2, 1, 1)), RGB(0.25, 1, 1), 1e-5);
}
END_TEST

START_TEST(a_clamp_may_have_one_end)
{
    const color x = RGB(-3, 0.5, 1000);
    assert_color(graded(look_of_stage(lg_clamp_stage_of(-1, 2)), x), RGB(-1, 0.5, 2), 0);
    assert_color(graded(look_of_stage(lg_clamp_stage_of(0, INFINITY)), x), RGB(0, 0.5, 1000), 0);
}
END_TEST

START_TEST(a_half_table_interpolates_between_halves)
{
    float *values = must_alloc(65536, sizeof(float[3]));
    for (int i = 0; i < 3 * 65536; i++) {
        const int bits = i / 3, c = i % 3;
        values[i] = (bits & 0x7fff) < 0x7c00 ? (float)(decode_half(bits) * (c + 1)) : 0;
    }
    lg_error error;
    lg_sequence sequence = {0};
    lg_look *look;
    assert_ok(lg_look_create(&look, &error));
    assert_ok(lg_sequence_add_half_table(&sequence, values, &error));
    assert_ok(lg_look_add_sequence(look, &sequence, 1, &error));
    free(values);
    color x[] = {RGB(0.3333, -1.00007, 2e-5), RGB(INFINITY, NAN, -1e9)};
    grade_colors(look, x, 2);
    assert_color(x[0], RGB(0.3333, -2.00014, 6e-5), 1e-6);
    assert_color(x[1], RGB(65504, 0, -3 * 65504), 0);
}
END_TEST

void add_stage_tests(Suite *suite)
{
    TCase *tests = add_case(suite, "stages");
    tcase_add_loop_test(tests, a_power_is_exact_at_any_magnitude, 0, 24);
    tcase_add_test(tests, each_channel_has_its_own_logarithm);
    tcase_add_test(tests, a_cdl_runs_in_reverse);
    tcase_add_test(tests, a_clamp_may_have_one_end);
    tcase_add_test(tests, a_half_table_interpolates_between_halves);
}
