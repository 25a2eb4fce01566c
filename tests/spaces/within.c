/* There and back round a look that expects sRGB. */
#include "spaces/cases.h"
#include "support/frame_grader.h"

enum {
    STEPS = 512
};

static const char *const spaces[] = {"display-p3", "adobe-rgb", "prophoto", "pq", "hlg"};
static const char *const looks[] = {"teal-orange", "golden", "faded", "bleach-bypass", "mono"};

/* Destroys `inner`. */
static lg_look *within(lg_look *inner, const char *space, float peak_nits)
{
    const lg_color_space srgb = space_named("srgb", 0), current = space_named(space, peak_nits);
    lg_error error;
    lg_look *wrapped;
    assert_ok(lg_look_within(inner, &srgb, &current, &wrapped, &error));
    lg_look_destroy(inner);
    return wrapped;
}

/* Destroys the table. */
static lg_look *look_of_table(lg_table table)
{
    lg_error error;
    lg_lut *lut;
    lg_look *look;
    assert_ok(lg_lut_create(NULL, &table, &lut, &error));
    assert_ok(lg_look_create(&look, &error));
    assert_ok(lg_look_add_lut(look, lut, 1, &error));
    lg_lut_destroy(lut);
    free((void *)table.values);
    return look;
}

START_TEST(an_identity_changes_no_code)
{
    static const lg_format formats[] = {
        {.layout = LG_LAYOUT_RGB, .sample = LG_SAMPLE_U8},
        {.layout = LG_LAYOUT_RGB, .sample = LG_SAMPLE_U16},
        {.layout = LG_LAYOUT_Y_CBCR,
         .sample = LG_SAMPLE_U16,
         .depth = 10,
         .chroma = LG_CHROMA_420,
         .matrix = LG_MATRIX_BT2020},
    };
    rng r = rng_start(_i);
    picture in = picture_create(&formats[_i % 3], 256, 32, NULL);
    picture_randomize(&in, &r);
    picture out = picture_clone(&in);
    lg_look *inner =
        _i % 2 ? look_of_table(table_identity(3, 17, 17, 17)) : look_named("golden", 0);
    lg_look *look = within(inner, spaces[_i % 5], 0);
    grade_picture(look, &out);
    ck_assert_double_eq(distance_freeing(in, out), 0);
    lg_look_destroy(look);
}
END_TEST

/* A plan cannot tell that this clamp is idle, so every stage of the trip runs. */
START_TEST(the_whole_trip_brings_back_what_the_look_cannot_hold)
{
    const oracle_space *space = oracle_space_named(spaces[_i]);
    const formula clamp = {CDL, .cdl = {{1, 1, 1}, {0}, {1, 1, 1}, 1}, .clamp = true};
    rng r = rng_start(_i);
    color before[STEPS], after[STEPS];
    for (int i = 0; i < STEPS; i++)
        before[i] = after[i] = random_color(&r, 0.15, 0.85);
    grade_colors(within(look_of(clamp), space->name, 0), after, STEPS);
    for (int i = 0; i < STEPS; i++)
        assert_color(after[i], before[i], 4e-4);
}
END_TEST

START_TEST(sdr_colors_get_what_the_sdr_picture_would)
{
    const char *space = spaces[_i % 5], *name = looks[_i / 5];
    rng r = rng_start(_i);
    color plain[STEPS], wrapped[STEPS];
    for (int i = 0; i < STEPS; i++)
        plain[i] = wrapped[i] = random_color(&r, 0, 1);
    grade_colors(look_named(name, 1), plain, STEPS);
    grade_colors(look_of(formula_conversion("srgb", space)), plain, STEPS);
    grade_colors(look_of(formula_conversion("srgb", space)), wrapped, STEPS);
    grade_colors(within(look_named(name, 1), space, 0), wrapped, STEPS);
    for (int i = 0; i < STEPS; i++)
        assert_color(wrapped[i], plain[i], 2e-4);
}
END_TEST

START_TEST(the_result_stays_within_the_peak)
{
    const char *space = spaces[_i % 5];
    const double top = strcmp(space, "pq") == 0 ? pq_of(600) : 1;
    rng r = rng_start(_i);
    color x[STEPS];
    for (int i = 0; i < STEPS; i++)
        x[i] = random_color(&r, i % 2 * 0.8 * top, top);
    lg_look *brighter = look_of(formula_correction(EXPOSURE, "srgb", 1, 0));
    assert_color(graded(within(brighter, space, top < 1 ? 600 : 0), GREY(0.95 * top)), GREY(top),
                 1e-5);
    grade_colors(within(look_named(looks[_i / 5], 1), space, top < 1 ? 600 : 0), x, STEPS);
    for (int i = 0; i < STEPS; i++) {
        double light[3] = {x[i].at[0], x[i].at[1], x[i].at[2]}, peak[3] = {top, top, top};
        oracle_to_light(oracle_space_named(space), light);
        oracle_to_light(oracle_space_named(space), peak);
        for (int c = 0; c < 3; c++)
            ck_assert(light[c] >= 0 && light[c] <= peak[c] * 1.0001);
    }
}
END_TEST

/* A blue sky from 50 nits to 1,000, in steps of half a percent. */
START_TEST(a_bright_sky_stays_blue_and_smooth)
{
    color sky[STEPS];
    for (int i = 0; i < STEPS; i++) {
        const double nits = 50 * pow(20, i / (STEPS - 1.));
        sky[i] = RGB(pq_of(0.45 * nits), pq_of(0.6 * nits), pq_of(nits));
    }
    grade_colors(within(look_named(looks[_i], 1), "pq", 0), sky, STEPS);
    for (int i = 1; i < STEPS; i++) {
        ck_assert_float_ge(sky[i].at[2], sky[i].at[0] - 1e-5f);
        for (int c = 0; c < 3; c++) {
            const double rise = nits_of(sky[i].at[c]) / nits_of(sky[i - 1].at[c]);
            ck_assert(rise > 0.9999 && rise < 1.02);
        }
    }
}
END_TEST

START_TEST(black_and_white_leaves_no_color)
{
    rng r = rng_start(_i);
    color x[STEPS];
    for (int i = 0; i < STEPS; i++)
        x[i] = random_color(&r, 0, 0.75);
    grade_colors(within(look_named("mono", 1), spaces[_i], 0), x, STEPS);
    for (int i = 0; i < STEPS; i++)
        assert_color(x[i], GREY(x[i].at[1]), 1e-4);
}
END_TEST

START_TEST(floats_above_one_pass_a_look)
{
    const color y = graded(within(look_named("mono", 1), "srgb", 0), GREY(3));
    assert_color(y, GREY(3), 1e-4);
}
END_TEST

START_TEST(only_a_display_takes_one_trip_to_sdr)
{
    const lg_color_space srgb = space_named("srgb", 0), pq = space_named("pq", 0),
                         slog3 = space_named("slog3", 0);
    lg_error error;
    lg_look *look = look_named("golden", 1), *wrapped;
    assert_refused(lg_look_within(look, &pq, &srgb, &wrapped, &error), LG_ERROR_ARGUMENT, "SDR");
    assert_refused(lg_look_within(look, &srgb, &slog3, &wrapped, &error), LG_ERROR_ARGUMENT,
                   "display");
    look = within(look, "pq", 0);
    assert_refused(lg_look_within(look, &srgb, &pq, &wrapped, &error), LG_ERROR_ARGUMENT,
                   "already");
    ck_assert_ptr_null(wrapped);
    lg_look_destroy(look);
}
END_TEST

void add_within_tests(Suite *suite)
{
    TCase *tests = add_case(suite, "within");
    tcase_add_loop_test(tests, an_identity_changes_no_code, 0, 30);
    tcase_add_loop_test(tests, the_whole_trip_brings_back_what_the_look_cannot_hold, 0, 5);
    tcase_add_loop_test(tests, sdr_colors_get_what_the_sdr_picture_would, 0, 25);
    tcase_add_loop_test(tests, the_result_stays_within_the_peak, 0, 25);
    tcase_add_loop_test(tests, a_bright_sky_stays_blue_and_smooth, 0, 5);
    tcase_add_loop_test(tests, black_and_white_leaves_no_color, 0, 5);
    tcase_add_test(tests, floats_above_one_pass_a_look);
    tcase_add_test(tests, only_a_display_takes_one_trip_to_sdr);
}
