/* Conversions between the kinds of space. */
#include "spaces/cases.h"
#include "support/frame_grader.h"

enum {
    STEPS = 256,
    FIRST_SCENE = 7 /* in oracle_spaces */
};

static const char *const hdr[] = {"pq", "hlg"};

static void convert_all(const char *from, const char *to, color colors[STEPS])
{
    grade_colors(look_of(formula_conversion(from, to)), colors, STEPS);
}

START_TEST(scenes_meet_unclamped)
{
    const color wild = RGB(900, -2, 30);
    const color there = converted("linear-709", "log3g10", wild);
    ck_assert_float_gt(there.at[0], 1);
    assert_color(converted("log3g10", "linear-709", there), wild, 0.01);
    assert_color(converted("slog3", "acescct", GREY(420 / 1023.)), GREY(0.413588), 2e-6);
    assert_color(converted("slog3", "acescg", GREY(0)), GREY(-0.0140237), 1e-6);
}
END_TEST

START_TEST(wide_colors_stay_outside_a_narrow_display)
{
    assert_color(converted("display-p3", "srgb", RGB(1, 0, 0)), RGB(1.0931, -0.2267, -0.1501),
                 1e-4);
}
END_TEST

/* A table is exact at its nodes, which multiples of 1/32 are. */
START_TEST(a_rendering_is_that_of_the_built_in_look)
{
    static const char *const names[][2] = {{"slog3", "slog3-to-709"},
                                           {"vlog", "vlog-to-709"},
                                           {"clog3", "clog3-to-709"},
                                           {"logc3", "logc3-to-709"},
                                           {"apple-log", "apple-log-to-709"}};
    rng r = rng_start(_i);
    color by_formula[STEPS], by_table[STEPS];
    for (int i = 0; i < 3 * STEPS; i++)
        by_formula[i / 3].at[i % 3] = by_table[i / 3].at[i % 3] = (float)rng_int(&r, 0, 32) / 32;
    convert_all(names[_i][0], "bt709", by_formula);
    grade_colors(look_named(names[_i][1], 1), by_table, STEPS);
    for (int i = 0; i < STEPS; i++)
        assert_color(by_formula[i], by_table[i], 5e-4);
}
END_TEST

START_TEST(a_rendering_places_black_grey_and_the_peak)
{
    const oracle_space *scene = &oracle_spaces[_i];
    const color black = converted("linear-709", scene->name, GREY(0));
    const color grey = converted("linear-709", scene->name, GREY(0.18));
    const color peak = GREY(scene->curve == LINEAR_LIGHT ? 222.861 : 1);
    assert_color(converted(scene->name, "bt709", black), GREY(0), 1e-5);
    assert_color(converted(scene->name, "bt709", grey), GREY(0.409), 1e-4);
    assert_color(converted(scene->name, "srgb", grey), GREY(0.4614), 1e-4);
    assert_color(converted(scene->name, "pq", grey), GREY(pq_of(26)), 1e-5);
    assert_color(converted(scene->name, "hlg", grey), GREY(0.3786), 1e-4);
    assert_color(converted(scene->name, "bt709", peak), GREY(1), 1e-5);
    /* A camera that clips under 1,000 nits is not stretched. */
    const double clipping = converted(scene->name, "linear-709", peak).at[1] * 26 / 0.18;
    assert_color(converted(scene->name, "pq", peak), GREY(pq_of(fmin(clipping, 1000))), 1e-5);
}
END_TEST

START_TEST(a_display_returns_to_the_scene_that_it_came_from)
{
    static const char *const displays[] = {"bt709", "srgb", "display-p3", "pq", "hlg"};
    const char *scene = oracle_spaces[_i].name, *display = displays[_i % COUNT(displays)];
    rng r = rng_start(_i);
    color light[STEPS], x[STEPS];
    for (int i = 0; i < STEPS; i++) {
        const double level = exp2(rng_uniform(&r, -5, 1));
        x[i] = light[i] = random_color(&r, 0.01 * level, level);
    }
    convert_all("linear-709", scene, x);
    convert_all(scene, display, x);
    convert_all(display, scene, x);
    convert_all(scene, "linear-709", x);
    for (int i = 0; i < STEPS; i++)
        assert_color(x[i], light[i], 5e-4);
}
END_TEST

/* A sky with a clipped blue, and a primary, which no scene renders to. */
START_TEST(a_clipped_color_keeps_its_look_through_a_scene)
{
    const color sky = RGB(0.6, 0.8, 1), red = RGB(1, 0, 0);
    assert_color(converted("acescct", "bt709", converted("bt709", "acescct", sky)), sky, 0.004);
    assert_color(converted("acescct", "bt709", converted("bt709", "acescct", red)), red, 0.08);
}
END_TEST

/* BT.2408's levels. */
START_TEST(hdr_has_sdr_white_at_203_nits)
{
    assert_color(converted("srgb", "pq", GREY(1)), GREY(0.58069), 2e-5);
    assert_color(converted("bt709", "hlg", GREY(1)), GREY(0.74988), 2e-5);
    assert_color(converted("hlg", "pq", GREY(1)), GREY(0.75183), 2e-5);
    assert_color(converted("pq", "hlg", GREY(0.58069)), GREY(0.74988), 4e-5);
    /* HLG's gamma is on luminance, so its red has 1,000 * 0.2627^0.2 nits. */
    assert_color(converted("hlg", "pq", RGB(1, 0, 0)), RGB(pq_of(765.41), 0, 0), 2e-5);
    assert_color(converted("pq", "hlg", RGB(0.751827, 0, 0)), RGB(1.0407, 0, 0), 1e-4);
}
END_TEST

START_TEST(tone_mapping_places_grey_white_and_the_peak)
{
    const double nits[] = {0, 26, 203, 1000}, signals[] = {0, 0.4247, 0.8952, 1};
    for (int i = 0; i < COUNT(nits); i++) {
        const color x = converted("pq", hdr[_i], GREY(pq_of(nits[i])));
        assert_color(converted(hdr[_i], "bt709", x), GREY(signals[i]), 1e-3);
    }
}
END_TEST

START_TEST(tone_mapping_follows_the_peak_of_the_source)
{
    formula f = formula_conversion("pq", "bt709");
    f.peak_nits = 4000;
    ck_assert_float_lt(graded(look_of(f), GREY(pq_of(1000))).at[0], 0.99f);
    assert_color(graded(look_of(f), GREY(pq_of(4000))), GREY(1), 1e-5);
    assert_color(graded(look_of(f), GREY(1)), GREY(1), 1e-5);
    f.peak_nits = 100;
    assert_color(graded(look_of(f), GREY(pq_of(100))), GREY(pow(100 / 203., 1 / 2.4)), 1e-5);
    f = formula_conversion("pq", "hlg");
    f.peak_nits = 4000;
    assert_color(graded(look_of(f), GREY(pq_of(203))), GREY(0.74988), 2e-5);
    assert_color(graded(look_of(f), GREY(pq_of(4000))), GREY(1), 1e-5);
}
END_TEST

/* The angle about the grey axis. */
static double hue_of(const double light[3])
{
    return atan2(sqrt(3) * (light[1] - light[2]), 2 * light[0] - light[1] - light[2]);
}

/* Takes a colour of BT.2020 from 1 nit to 2,000. */
START_TEST(tone_mapping_is_monotone_and_keeps_the_hue)
{
    const formula f = formula_conversion(hdr[_i % 2], "bt709");
    rng r = rng_start(_i);
    double tint[3] = {1, 1, 1};
    tint[_i % 3] = rng_uniform(&r, 0.01, 0.5);
    tint[(_i + rng_int(&r, 1, 2)) % 3] = rng_uniform(&r, 0.01, 1);
    color ramp[STEPS];
    for (int i = 0; i < STEPS; i++) {
        const double level = pow(2000, i / (STEPS - 1.)) / 203;
        double x[3] = {level * tint[0], level * tint[1], level * tint[2]};
        oracle_to_signal(f.from, x);
        ramp[i] = RGB(x[0], x[1], x[2]);
    }
    grade_colors(look_of(f), ramp, STEPS);
    oracle_multiply(&f.forth, tint);
    double before[3] = {0};
    for (int i = 0; i < STEPS; i++) {
        double light[3] = {ramp[i].at[0], ramp[i].at[1], ramp[i].at[2]};
        oracle_to_light(f.to, light);
        ck_assert_double_eq_tol(remainder(hue_of(light) - hue_of(tint), 2 * M_PI), 0, 1e-3);
        for (int c = 0; c < 3; c++) {
            ck_assert(light[c] >= 0 && light[c] >= before[c] - 3e-5 && light[c] <= 1 + 1e-5);
            before[c] = light[c];
        }
    }
}
END_TEST

START_TEST(an_infinite_highlight_is_white)
{
    assert_color(converted("linear-709", "bt709", GREY(INFINITY)), GREY(1), 1e-5);
    assert_color(converted("acescg", "srgb", GREY(INFINITY)), GREY(1), 1e-5);
    assert_color(converted("acescg", "srgb", GREY(NAN)), GREY(0), 1e-5);
}
END_TEST

void add_conversion_tests(Suite *suite)
{
    TCase *tests = add_case(suite, "conversions");
    tcase_add_test(tests, scenes_meet_unclamped);
    tcase_add_test(tests, wide_colors_stay_outside_a_narrow_display);
    tcase_add_loop_test(tests, a_rendering_is_that_of_the_built_in_look, 0, 5);
    tcase_add_loop_test(tests, a_rendering_places_black_grey_and_the_peak, FIRST_SCENE,
                        oracle_space_count);
    tcase_add_loop_test(tests, a_display_returns_to_the_scene_that_it_came_from, FIRST_SCENE,
                        oracle_space_count);
    tcase_add_test(tests, a_clipped_color_keeps_its_look_through_a_scene);
    tcase_add_test(tests, hdr_has_sdr_white_at_203_nits);
    tcase_add_loop_test(tests, tone_mapping_places_grey_white_and_the_peak, 0, 2);
    tcase_add_test(tests, tone_mapping_follows_the_peak_of_the_source);
    tcase_add_loop_test(tests, tone_mapping_is_monotone_and_keeps_the_hue, 0, 24);
    tcase_add_test(tests, an_infinite_highlight_is_white);
}
