#include "views.h"

enum {
    SET = 16
};

static const view usual = {120, 90, .span = 1};

typedef struct match_outcome {
    lg_match_report report;
    double error, untouched, moved; /* mean distances on a source, in codes of 255 */
} match_outcome;

/* The references wear the known look, and the first source is of scene 0. Takes over both. */
static match_outcome match(lg_thumbnail **sources, lg_thumbnail **references, int count)
{
    const lg_match_options how = {sizeof how, test_target.device, LG_CPU_BEST, .size = 9};
    match_outcome m = {.report.struct_size = sizeof m.report};
    lg_lut *lut;
    lg_look *look;
    assert_ok(lg_match(sources, count, references, count, &how, &lut, &m.report, &error));
    assert_ok(lg_look_create(&look, &error));
    assert_ok(lg_look_add_lut(look, lut, 1, &error));
    picture in = draw_view(0, (view){40, 30, .span = 1});
    picture got = grade_in_c(look, &in), wanted = with_known_look(&in);
    for (int i = 0; i < 3 * 40 * 30; i++) {
        const int c = i % 3, x = i / 3 % 40, y = i / 120;
        const double from = picture_get(&in, c, x, y), to = picture_get(&got, c, x, y),
                     truth = picture_get(&wanted, c, x, y), share = 255.0 / (3 * 40 * 30);
        m.error += share * fabs(to - truth);
        m.untouched += share * fabs(from - truth);
        m.moved += share * fabs(to - from);
    }
    for (int i = 0; i < count; i++) {
        lg_thumbnail_destroy(sources[i]);
        lg_thumbnail_destroy(references[i]);
    }
    picture_free(&in);
    picture_free(&got);
    picture_free(&wanted);
    lg_look_destroy(look);
    lg_lut_destroy(lut);
    return m;
}

static picture graded_view(int scene, view v)
{
    picture plain = draw_view(scene, v), graded = with_known_look(&plain);
    picture_free(&plain);
    return graded;
}

static void fill(picture *p, int left, int top, int width, int height, const double color[3])
{
    for (int i = 0; i < 3 * width * height; i++)
        picture_set(p, i % 3, left + i / 3 % width, top + i / 3 / width, color[i % 3]);
}

/* For a picture of the usual size. */
static void set_levels(picture *p, double gain, double offset)
{
    for (int i = 0; i < 3 * 120 * 90; i++) {
        const int c = i % 3, x = i / 3 % 120, y = i / 360;
        picture_set(p, c, x, y, fmax(gain * picture_get(p, c, x, y) + offset, 0));
    }
}

START_TEST(finds_the_look_in_an_overlap_past_something_that_moved)
{
    picture other = graded_view(0, (view){120, 90, 0.2, 0.05, 0.85, 3});
    fill(&other, 30, 30, 20, 40, (double[]){0.9, 0.1, 0.1});
    lg_thumbnail *source = thumbnail_of(draw_view(0, usual)), *reference = thumbnail_of(other);
    const match_outcome m = match(&source, &reference, 1);
    ck_assert_int_eq(m.report.overlaps, 1);
    ck_assert_double_gt(m.untouched, 8);
    ck_assert_double_lt(m.error, 1);
    ck_assert_float_gt(m.report.trust, 0.7f);
    ck_assert_float_gt(m.report.coverage, 0.7f);
}
END_TEST

/* No patch has the contrast to prove the view alone. */
START_TEST(finds_an_overlap_in_a_flat_picture)
{
    picture flat = draw_view(0, usual);
    set_levels(&flat, 0.25, 0.35);
    lg_thumbnail *source = thumbnail_of(flat),
                 *reference = thumbnail_of(draw_view(0, (view){120, 90, 0.1, 0.05, .span = 1}));
    ck_assert_int_eq(match(&source, &reference, 1).report.overlaps, 1);
}
END_TEST

/* The last two references are fading, to black or to white. */
START_TEST(leaves_out_the_frames_of_a_fade)
{
    lg_thumbnail *sources[5], *references[5];
    for (int n = 0; n < 5; n++) {
        picture frame = graded_view(n, usual);
        if (n > 2)
            set_levels(&frame, (5 - n) / 3.0, _i * (n - 2) / 3.0);
        sources[n] = thumbnail_of(draw_view(n, usual));
        references[n] = thumbnail_of(frame);
    }
    const match_outcome m = match(sources, references, 5);
    ck_assert_int_eq(m.report.overlaps, 3);
    ck_assert_double_lt(m.error, 1);
    ck_assert_float_gt(m.report.trust, 0.7f);
}
END_TEST

/* The last source is two stops dark. Others outvote it, but one alone cannot. */
START_TEST(a_dark_view_is_outvoted_or_costs_the_trust)
{
    const int count = _i;
    lg_thumbnail *sources[4], *references[4];
    for (int n = 0; n < count; n++) {
        picture frame = draw_view(n, usual);
        if (n == count - 1)
            set_levels(&frame, 0.56, -0.024);
        sources[n] = thumbnail_of(frame);
        references[n] = thumbnail_of(graded_view(n, usual));
    }
    const match_outcome m = match(sources, references, count);
    ck_assert_int_eq(m.report.overlaps, count > 2 ? count - 1 : 2);
    ck_assert(count > 2 ? m.report.trust > 0.7f && m.error < 1 : m.report.trust < 0.3f);
}
END_TEST

/* The two share only their black bars and a logo. */
START_TEST(moves_little_towards_another_scene)
{
    picture pictures[2] = {draw_view(0, usual), graded_view(1, usual)};
    lg_thumbnail *sides[2];
    for (int i = 0; i < 2; i++) {
        fill(&pictures[i], 0, 0, 120, 14, (double[3]){0});
        fill(&pictures[i], 0, 76, 120, 14, (double[3]){0});
        fill(&pictures[i], 95, 55, 15, 12, (double[]){1, 1, 1});
        sides[i] = thumbnail_of(pictures[i]);
    }
    const match_outcome m = match(&sides[0], &sides[1], 1);
    ck_assert(!m.report.overlaps && m.report.source_scenes == 1 && m.report.trust < 0.3f);
    ck_assert_double_lt(m.moved, m.untouched / 3);
}
END_TEST

/* A scene under a sky that grows lighter towards the horizon. */
static lg_thumbnail *landscape(int scene, int horizon, const double zenith[3])
{
    picture p = draw_view(scene, (view){120, 90, .span = 4});
    for (int i = 0; i < 3 * 120 * 90; i++) {
        const int c = i % 3, x = i / 3 % 120, y = i / 360;
        const double sky = zenith[c] + (0.9 - zenith[c]) * y / horizon;
        picture_set(&p, c, x, y, y < horizon ? sky : 0.6 * picture_get(&p, c, x, y));
    }
    return thumbnail_of(p);
}

START_TEST(two_skies_are_no_shared_view)
{
    lg_thumbnail *noon = landscape(0, 44 + 6 * _i, (double[]){0.1, 0.3, 0.6}),
                 *dusk = landscape(1, 44 + 6 * _i, (double[]){0.5, 0.2, 0.3});
    const match_outcome m = match(&noon, &dusk, 1);
    ck_assert_int_eq(m.report.overlaps, 0);
    ck_assert_float_lt(m.report.trust, 0.3f);
}
END_TEST

/* Close views, which differ as much as photos do. In the second run each side repeats one. */
START_TEST(trusts_statistics_by_the_number_of_scenes)
{
    const view close = {32, 24, .span = 0.25};
    lg_thumbnail *sources[SET], *references[SET];
    for (int i = 0; i < SET; i++) {
        sources[i] = thumbnail_of(draw_view(_i ? 0 : i, close));
        references[i] = thumbnail_of(graded_view(SET + (_i ? 0 : i), close));
    }
    const match_outcome m = match(sources, references, SET);
    ck_assert_int_eq(m.report.overlaps, 0);
    if (_i) {
        ck_assert(m.report.source_scenes == 1 && m.report.trust < 0.15f);
    } else {
        ck_assert_int_ge(m.report.source_scenes, 5);
        ck_assert_float_gt(m.report.trust, 0.15f);
        ck_assert_double_lt(m.error, 0.8 * m.untouched);
    }
}
END_TEST

/* A view in two opposite hues, mixed so finely and evenly that its mean colour is grey. */
static lg_thumbnail *two_tone_view(int scene, double degrees)
{
    picture p = draw_view(scene, usual);
    rng r = rng_start(scene);
    for (int i = 0; i < 120 * 90; i++) {
        const int x = i % 120, y = i / 120;
        const double level = 0.2 + 0.6 * picture_get(&p, 1, x, y);
        const double chroma = rng_uniform(&r, -1, 1) < 0 ? -0.15 : 0.15;
        for (int c = 0; c < 3; c++)
            picture_set(&p, c, x, y, level + chroma * cos((degrees + 120 * c) * M_PI / 180));
    }
    return thumbnail_of(p);
}

START_TEST(counts_scenes_that_differ_only_in_palette)
{
    lg_thumbnail *sources[4], *references[4];
    for (int n = 0; n < 4; n++) {
        sources[n] = two_tone_view(0, 45 * n);
        references[n] = two_tone_view(1, 0);
    }
    const match_outcome m = match(sources, references, 4);
    ck_assert_int_eq(m.report.source_scenes, 4);
    ck_assert_int_eq(m.report.reference_scenes, 1);
}
END_TEST

START_TEST(refuses_what_is_no_set)
{
    lg_thumbnail *some[2] = {thumbnail_of(draw_view(0, (view){8, 8, .span = 1})), NULL};
    lg_lut *lut;
    assert_refused(lg_match(some, 1, some, 0, NULL, &lut, NULL, &error), LG_ERROR_ARGUMENT,
                   "needs a reference");
    assert_refused(lg_match(some, 2, some, 1, NULL, &lut, NULL, &error), LG_ERROR_ARGUMENT,
                   "source 1 is NULL");
    assert_refused(lg_match(some, LG_MAX_MATCH_PICTURES + 1, some, 1, NULL, &lut, NULL, &error),
                   LG_ERROR_LIMIT, "the limit is 1000");
    assert_refused(lg_thumbnail_create(&planar_floats, &(lg_image){0}, NAN, &some[1], &error),
                   LG_ERROR_ARGUMENT, "aspect");
    lg_thumbnail_destroy(some[0]);
}
END_TEST

void add_match_tests(Suite *suite)
{
    TCase *tests = add_case(suite, "match");
    tcase_add_test(tests, finds_the_look_in_an_overlap_past_something_that_moved);
    tcase_add_test(tests, finds_an_overlap_in_a_flat_picture);
    tcase_add_loop_test(tests, leaves_out_the_frames_of_a_fade, 0, 2);
    tcase_add_loop_test(tests, a_dark_view_is_outvoted_or_costs_the_trust, 2, 5);
    tcase_add_test(tests, moves_little_towards_another_scene);
    tcase_add_loop_test(tests, two_skies_are_no_shared_view, 0, 4);
    tcase_add_loop_test(tests, trusts_statistics_by_the_number_of_scenes, 0, 2);
    tcase_add_test(tests, counts_scenes_that_differ_only_in_palette);
    tcase_add_test(tests, refuses_what_is_no_set);
}
