/* The primary corrections. */
#include "spaces/cases.h"

static color corrected(int kind, const char *space, float amount, color x)
{
    return graded(look_of(formula_correction(kind, space, amount, 0)), x);
}

START_TEST(exposure_is_a_gain_in_linear_light)
{
    assert_color(corrected(EXPOSURE, "acescg", 2, RGB(0.18, -1, 5)), RGB(0.72, -4, 20), 1e-6);
    assert_color(corrected(EXPOSURE, "srgb", -1, RGB(1, 0, 1)), RGB(0.73536, 0, 0.73536), 2e-5);
    assert_color(corrected(EXPOSURE, "bt709", 2.4f, RGB(0.1, 0.3, 0.8)), RGB(0.2, 0.6, 1.6), 1e-5);
    assert_color(corrected(EXPOSURE, "acescc", 1.752f, GREY(0.4)), GREY(0.5), 1e-6);
    assert_color(corrected(EXPOSURE, "slog3", log2f(5), GREY(420 / 1023.)), GREY(0.58445), 1e-5);
    assert_color(corrected(EXPOSURE, "pq", 1, GREY(pq_of(500))), GREY(0.75183), 1e-5);
    assert_color(corrected(EXPOSURE, "hlg", log2f(0.203f), GREY(1)), GREY(0.74988), 1e-5);
}
END_TEST

static color balanced(const char *space, float temperature, float tint, color x)
{
    return graded(look_of(formula_correction(WHITE_BALANCE, space, temperature, tint)), x);
}

START_TEST(white_balance_keeps_the_luminance_of_grey)
{
    const oracle_space *space = &oracle_spaces[_i];
    rng r = rng_start(_i);
    double light[3] = {0.2, 0.2, 0.2};
    oracle_to_signal(space, light);
    const color x = balanced(space->name, (float)rng_uniform(&r, -100, 100),
                             (float)rng_uniform(&r, -100, 100), GREY(light[0]));
    for (int c = 0; c < 3; c++)
        light[c] = x.at[c];
    oracle_to_light(space, light);
    const oracle_matrix to_xyz = oracle_to_xyz(space);
    oracle_multiply(&to_xyz, light);
    /* A space with another white weighs the adapted colour a little differently. */
    ck_assert_double_eq_tol(light[1], 0.2, fabs(space->xy[6] - 0.3127) < 1e-3 ? 2e-5 : 5e-3);
}
END_TEST

START_TEST(positive_balance_is_warmer_and_more_magenta)
{
    assert_color(balanced("linear-709", 100, 0, GREY(1)), RGB(1.4048, 0.9268, 0.5323), 1e-4);
    assert_color(balanced("linear-709", 0, 100, GREY(1)), RGB(1.2650, 0.8945, 1.2650), 1e-4);
    assert_color(balanced("srgb", -60, 30, GREY(0)), GREY(0), 0);
}
END_TEST

START_TEST(contrast_turns_about_grey)
{
    static const struct {
        const char *name;
        double grey;
    } pivots[] = {{"bt709", 0.40901},   {"srgb", 0.46136}, {"slog3", 420 / 1023.},
                  {"acescct", 0.41359}, {"pq", 0.38003},   {"hlg", 0.37856}};
    for (int i = 0; i < COUNT(pivots); i++) {
        const double grey = pivots[i].grey;
        assert_color(corrected(CONTRAST, pivots[i].name, 2, RGB(grey, grey + 0.4, grey - 0.3)),
                     RGB(grey, grey + 0.8, grey - 0.6), 1e-4);
    }
    assert_color(corrected(CONTRAST, "acescg", 2, RGB(0.18, 0.36, -0.09)), RGB(0.18, 0.72, -0.045),
                 1e-5);
}
END_TEST

START_TEST(saturation_turns_about_luma)
{
    assert_color(corrected(SATURATION, "srgb", 0, RGB(1, 0, 0)), GREY(0.2126), 1e-6);
    assert_color(corrected(SATURATION, "srgb", 2, RGB(0, 1, 0)), RGB(-0.7152, 1.2848, -0.7152),
                 1e-6);
}
END_TEST

START_TEST(a_neutral_correction_changes_no_bit)
{
    const color x = RGB(-0.3, 0.123, 1.7);
    const char *space = oracle_spaces[_i].name;
    assert_color(corrected(EXPOSURE, space, 0, x), x, 0);
    assert_color(balanced(space, 0, 0, x), x, 0);
    assert_color(corrected(CONTRAST, space, 1, x), x, 0);
    assert_color(corrected(SATURATION, space, 1, x), x, 0);
}
END_TEST

/* Slope and offset take the input to 2, -0.1 and 0.25. */
START_TEST(a_cdl_clamps_only_if_asked)
{
    const color x = RGB(0.75, 0.1, 0.5);
    formula f = {CDL, .cdl = {{2, 1, 0.5f}, {0.5f, -0.2f, 0}, {2, 3, 0.5f}, 1}};
    assert_color(graded(look_of(f), x), RGB(4, -0.1, 0.5), 1e-5);
    f.cdl.saturation = 2;
    assert_color(graded(look_of(f), x), RGB(7.18502, -1.01498, 0.18502), 1e-5);
    f.clamp = true;
    assert_color(graded(look_of(f), x), RGB(1, 0, 0.7513), 1e-5);
}
END_TEST

START_TEST(numbers_out_of_range_are_refused)
{
    const lg_color_space srgb = space_named("srgb", 0);
    const lg_status bad = LG_ERROR_ARGUMENT;
    lg_error error;
    lg_look *look;
    assert_ok(lg_look_create(&look, &error));
    assert_refused(lg_look_add_exposure(look, &srgb, 33, 1, &error), bad, "exposure");
    assert_refused(lg_look_add_white_balance(look, &srgb, NAN, 0, 1, &error), bad, "temperature");
    assert_refused(lg_look_add_white_balance(look, &srgb, 0, -101, 1, &error), bad, "tint");
    assert_refused(lg_look_add_contrast(look, &srgb, 0, 1, &error), bad, "contrast");
    assert_refused(lg_look_add_saturation(look, -1, 1, &error), bad, "saturation");
    lg_cdl cdl = {{1, 1, -1}, {0, INFINITY, 0}, {0, 1, 1}, NAN};
    assert_refused(lg_look_add_cdl(look, &cdl, 0, 1, &error), bad, "power");
    cdl.power[0] = 1;
    assert_refused(lg_look_add_cdl(look, &cdl, 0, 1, &error), bad, "offset");
    cdl.offset[1] = 0;
    assert_refused(lg_look_add_cdl(look, &cdl, 0, 1, &error), bad, "slope");
    cdl.slope[2] = 0;
    assert_refused(lg_look_add_cdl(look, &cdl, 0, 1, &error), bad, "saturation");
    assert_color(graded(look, GREY(0.3)), GREY(0.3), 0);
}
END_TEST

void add_correction_tests(Suite *suite)
{
    TCase *tests = add_case(suite, "corrections");
    tcase_add_test(tests, exposure_is_a_gain_in_linear_light);
    tcase_add_loop_test(tests, white_balance_keeps_the_luminance_of_grey, 0, oracle_space_count);
    tcase_add_test(tests, positive_balance_is_warmer_and_more_magenta);
    tcase_add_test(tests, contrast_turns_about_grey);
    tcase_add_test(tests, saturation_turns_about_luma);
    tcase_add_loop_test(tests, a_neutral_correction_changes_no_bit, 0, oracle_space_count);
    tcase_add_test(tests, a_cdl_clamps_only_if_asked);
    tcase_add_test(tests, numbers_out_of_range_are_refused);
}
