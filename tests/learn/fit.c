#include "cases.h"

#include "fit/difference.h"
#include "learn/engine.h"
#include "learn/example.h"
#include "learn/random.h"
#include "math/network.h"

/* Takes over the examples. */
static lg_look *fit(lg_example **examples, int count, lg_fit_report *report)
{
    const lg_fit_options how = {sizeof how, test_target.device, test_target.cpu_level, .size = 9};
    lg_lut *lut;
    lg_look *look;
    assert_ok(lg_fit(examples, count, &how, &lut, report, &error));
    assert_ok(lg_look_create(&look, &error));
    assert_ok(lg_look_add_lut(look, lut, 1, &error));
    lg_lut_destroy(lut);
    free_examples(examples, count);
    return look;
}

START_TEST(recovers_a_look_on_an_unseen_picture)
{
    lg_example *examples[4];
    lg_fit_report report = {.struct_size = sizeof report};
    make_examples(examples, COUNT(examples), true);
    lg_look *look = fit(examples, COUNT(examples), &report);
    picture in = make_scene(&planar_floats, 64, 64, 9, 0, 1);
    picture got = grade_in_c(look, &in), wanted = with_known_look(&in);
    ck_assert_double_lt(255 * picture_distance(&got, &wanted), 2);
    ck_assert(report.psnr > 50 && report.untouched_psnr < 30);
    ck_assert(report.delta_e > 0 && report.delta_e < report.delta_e_95 && report.delta_e_95 < 1);
    ck_assert(report.coverage > 0.05 && report.coverage < 0.5);
    picture_free(&in);
    picture_free(&got);
    picture_free(&wanted);
    lg_look_destroy(look);
}
END_TEST

/* The one example has only dark colours, and its edit has a dip. */
START_TEST(greys_never_turn_back)
{
    picture in = make_scene(&planar_floats, 64, 64, 0, 0, 0.5f), edit = picture_clone(&in);
    picture ramp = picture_create(&planar_floats, 256, 1, NULL);
    for (int i = 0; i < 3 * 64 * 64; i++) {
        const double x = picture_get(&in, i % 3, i / 3 % 64, i / 192);
        picture_set(&edit, i % 3, i / 3 % 64, i / 192, x + 0.13 * sin(12 * x));
    }
    for (int i = 0; i < 3 * 256; i++)
        picture_set(&ramp, i / 256, i % 256, 0, i % 256 / 255.0);
    lg_example *example;
    assert_ok(try_example(&in, &edit, &example));
    lg_look *look = fit(&example, 1, NULL);
    picture out = grade_in_c(look, &ramp);
    for (int i = 0; i < 3 * 255; i++) {
        const double rise =
            picture_get(&out, i % 3, i / 3 + 1, 0) - picture_get(&out, i % 3, i / 3, 0);
        ck_assert_msg(rise > -1e-6 && rise < 3.0 / 255, "a step of %g at %d", 255 * rise, i / 3);
    }
    picture_free(&in);
    picture_free(&edit);
    picture_free(&ramp);
    picture_free(&out);
    lg_look_destroy(look);
}
END_TEST

START_TEST(lines_up_an_edit_that_was_turned_and_resized)
{
    picture in = make_scene(&planar_floats, 64, 64, 0, 0, 1);
    picture edit = picture_create(&planar_floats, 128, 128, NULL);
    for (int i = 0; i < 3 * 128 * 128; i++) {
        const int c = i % 3, x = i / 3 % 128, y = i / 3 / 128,
                  to = lg_oriented_index(x, y, 128, _i);
        picture_set(&edit, c, to % 128, to / 128, picture_get(&in, c, x / 2, y / 2) / 2);
    }
    lg_example *e;
    assert_ok(try_example(&in, &edit, &e));
    for (int i = 0; i < 64 * 64; i++)
        ck_assert_int_le(abs(e->before[i].rgb[i % 3] - 2 * e->after[i].rgb[i % 3]), 2);
    lg_example_destroy(e);
    picture_free(&in);
    picture_free(&edit);
}
END_TEST

START_TEST(refuses_what_is_no_pair)
{
    picture in = make_scene(&planar_floats, 64, 64, 0, 0, 1), other = picture_clone(&in);
    rng r = rng_start(0);
    picture_randomize(&other, &r);
    lg_example *examples[2];
    lg_lut *lut;
    assert_refused(try_example(&in, &other, examples), LG_ERROR_DATA, "do not line up");
    assert_ok(try_example(&in, NULL, &examples[0]));
    assert_ok(try_example(&in, &in, &examples[1]));
    assert_refused(lg_fit(examples, 0, NULL, &lut, NULL, &error), LG_ERROR_ARGUMENT, "no examples");
    assert_refused(lg_fit(examples, 1, NULL, &lut, NULL, &error), LG_ERROR_ARGUMENT, "edit");
    assert_refused(lg_fit(examples, 2, NULL, &lut, NULL, &error), LG_ERROR_ARGUMENT, "only some");
    free_examples(examples, 2);
    picture_free(&in);
    picture_free(&other);
}
END_TEST

static double expose(double x, double stops)
{
    const double linear = exp2(stops) * (x <= 0.04045 ? x / 12.92 : pow((x + 0.055) / 1.055, 2.4));
    return fmin(linear <= 0.0031308 ? 12.92 * linear : 1.055 * pow(linear, 1 / 2.4) - 0.055, 1);
}

/* An edit that begins with these gains, and in which every channel may then be green's. */
static lg_example *edit_of_scene(int number, const double stops[3], bool is_grey)
{
    picture in = make_scene(&planar_floats, 48, 48, number, 0, 0.8f), exposed = picture_clone(&in);
    for (int i = 0; i < 3 * 48 * 48; i++) {
        const int c = i % 3, x = i / 3 % 48, y = i / 3 / 48;
        picture_set(&exposed, c, x, y, expose(picture_get(&in, is_grey ? 1 : c, x, y), stops[c]));
    }
    picture edit = with_known_look(&exposed);
    for (int i = 0; number == 2 && i < 20 * 4; i++) /* a watermark */
        picture_set(&edit, 0, 4 + i % 20, 40 + i / 20, 1);
    lg_example *example;
    assert_ok(try_example(&in, &edit, &example));
    picture_free(&in);
    picture_free(&exposed);
    picture_free(&edit);
    return example;
}

/* The second run has no gains, and must find none. */
START_TEST(keeps_each_edits_exposure_out_of_the_look)
{
    const double by = !_i, stops[4][3] = {{0.6 * by, 0.6 * by, 0.6 * by},
                                          {-0.6 * by, -0.6 * by, -0.6 * by},
                                          {0.3 * by, 0, -0.3 * by},
                                          {-0.3 * by, 0, 0.3 * by}};
    lg_example *examples[4];
    lg_balance found[4];
    for (int i = 0; i < 4; i++)
        examples[i] = edit_of_scene(i, stops[i], false);
    const lg_fit_options how = {sizeof how, test_target.device, test_target.cpu_level, .size = 9,
                                .balances = found};
    lg_fit_report report = {.struct_size = sizeof report};
    lg_lut *lut;
    assert_ok(lg_fit(examples, 4, &how, &lut, &report, &error));
    ck_assert_int_eq(report.balanced, !_i);
    ck_assert_float_gt(report.balanced_psnr, 38);
    for (int i = 1; i < 4; i++) { /* only the differences are settled, and the first has no cast */
        ck_assert_double_eq_tol(found[i].exposure - found->exposure, stops[i][1] - stops[0][1],
                                0.06);
        ck_assert_double_eq_tol(found[i].red - found->red, stops[i][0] - stops[i][1], 0.06);
        ck_assert_double_eq_tol(found[i].blue - found->blue, stops[i][2] - stops[i][1], 0.06);
    }
    ck_assert_double_eq_tol(found->exposure, stops[0][1], 0.15);
    lg_lut_destroy(lut);
    free_examples(examples, 4);
}
END_TEST

START_TEST(an_edit_in_grey_is_an_outlier_and_a_dark_one_is_not)
{
    lg_example *examples[5];
    int outliers[5];
    for (int i = 0; i < 5; i++) {
        const double stops = i == 1 ? -1.5 : 0;
        examples[i] = edit_of_scene(i, (double[]){stops, stops, stops}, i == 3);
    }
    assert_ok(lg_examples_find_outliers(examples, 5, outliers, &error));
    for (int i = 0; i < 5; i++)
        ck_assert_int_eq(outliers[i], i == 3);
    assert_ok(lg_examples_find_outliers(examples + 2, 2, outliers, &error));
    ck_assert(!outliers[0] && !outliers[1]);
    free_examples(examples, 5);
}
END_TEST

/* Scales each pixel's distance from grey by `gain`, over that distance plus `offset`. */
static void scale_chroma(picture *p, double gain, double offset)
{
    for (int i = 0; i < p->width * p->height; i++) {
        const int x = i % p->width, y = i / p->width;
        const double rgb[3] = {picture_get(p, 0, x, y), picture_get(p, 1, x, y),
                               picture_get(p, 2, x, y)};
        const double grey = (rgb[0] + rgb[1] + rgb[2]) / 3;
        const double distance = hypot(hypot(rgb[0] - grey, rgb[1] - grey), rgb[2] - grey);
        for (int c = 0; c < 3; c++)
            picture_set(p, c, x, y, grey + (rgb[c] - grey) * gain / (distance + offset));
    }
}

/* One look gives all colours about the same chroma, so the only colourful scene loses most. */
START_TEST(a_look_that_mutes_strong_colors_makes_no_outlier)
{
    lg_example *examples[3];
    int outliers[3];
    for (int i = 0; i < 3; i++) {
        picture in = make_scene(&planar_floats, 48, 48, i, 0, 0.8f);
        scale_chroma(&in, i ? 0.2 : 1, 1);
        picture edit = picture_clone(&in);
        scale_chroma(&edit, 0.045, 0.005);
        assert_ok(try_example(&in, &edit, &examples[i]));
        picture_free(&in);
        picture_free(&edit);
    }
    assert_ok(lg_examples_find_outliers(examples, 3, outliers, &error));
    ck_assert(!outliers[0] && !outliers[1] && !outliers[2]);
    free_examples(examples, 3);
}
END_TEST

/* Those of -1.5 stops or less were exposed wrongly, and mended in the edit. */
START_TEST(a_few_wrong_exposures_do_not_shift_the_look)
{
    static const struct {
        int count;
        double stops[5];
    } sets[] = {{3, {-1.5, 0, 0}}, {5, {-1.5, -1.5, 0, 0, 0}}, {5, {-2, 0.3, -0.3, 0.15, -0.15}}};
    const int count = sets[_i].count;
    const double *stops = sets[_i].stops;
    lg_example *examples[5] = {NULL};
    lg_balance found[5];
    for (int i = 0; i < count; i++)
        examples[i] = edit_of_scene(i, (double[]){stops[i], stops[i], stops[i]}, false);
    const lg_fit_options how = {sizeof how, test_target.device, test_target.cpu_level, .size = 9,
                                .balances = found};
    lg_lut *lut;
    assert_ok(lg_fit(examples, count, &how, &lut, NULL, &error));
    for (int i = 0; i < count; i++)
        ck_assert_double_eq_tol(found[i].exposure, stops[i], 0.12);
    ck_assert_double_eq_tol(found[count - 1].red, 0, 0.04);
    ck_assert_double_eq_tol(found[count - 1].blue, 0, 0.04);
    lg_lut_destroy(lut);
    free_examples(examples, count);
}
END_TEST

/* The first original is too bright, and its edit has the highlights that it clipped. */
START_TEST(clipped_highlights_do_not_bend_the_look)
{
    lg_example *examples[4];
    lg_balance found[4];
    picture scene = make_scene(&planar_floats, 48, 48, 0, 0, 1), bright = picture_clone(&scene);
    for (int i = 0; i < 3 * 48 * 48; i++)
        picture_set(&bright, i % 3, i / 3 % 48, i / 3 / 48,
                    expose(picture_get(&scene, i % 3, i / 3 % 48, i / 3 / 48), 1.5));
    picture edit = with_known_look(&scene);
    assert_ok(try_example(&bright, &edit, &examples[0]));
    for (int i = 1; i < 4; i++)
        examples[i] = edit_of_scene(2 + i, (double[3]){0}, false);
    const lg_fit_options how = {sizeof how, test_target.device, test_target.cpu_level, .size = 9,
                                .balances = found};
    lg_lut *lut;
    assert_ok(lg_fit(examples, 4, &how, &lut, NULL, &error));
    ck_assert_double_eq_tol(found[0].exposure, -1.5, 0.05);
    lg_lut_destroy(lut);
    free_examples(examples, 4);
    picture_free(&scene);
    picture_free(&bright);
    picture_free(&edit);
}
END_TEST

START_TEST(the_stiffness_of_a_line_is_that_of_its_nodes)
{
    enum {
        MOST = 7,
        VALUES = 2 * MOST * MOST * MOST
    };
    const int size = _i, rows = 2 * size * size;
    float x[VALUES], got[VALUES], wanted[VALUES];
    lg_random random = lg_random_stream(size, 0);
    for (int i = 0; i < VALUES; i++) {
        x[i] = lg_random_within(&random, 1);
        got[i] = wanted[i] = lg_random_within(&random, 1);
    }
    lg_engine host;
    lg_engine_open(&host, LG_DEVICE_CPU, LG_CPU_C);
    lg_engine_run(&host, stiffness, rows, size, got, x, 0.7f, 0.2f);
    lg_engine_close(&host);
    for (int i = 0; i < rows * size; i++)
        lg_stiffness_at(&(lg_stiffness_job){rows, size, wanted, x, 0.7f, 0.2f}, i / size, i % size);
    for (int i = 0; i < VALUES; i++)
        ck_assert_float_eq_tol(got[i], wanted[i], 1e-4f);
}
END_TEST

/* From the test data of Sharma, Wu and Dalal (2005). */
START_TEST(delta_e_matches_published_values)
{
    static const double cases[][7] = {{50, 2.6772, -79.7751, 50, 0, -82.7485, 2.0425},
                                      {50, 0, 0, 50, -1, 2, 2.3669},
                                      {50, 2.5, 0, 73, 25, -18, 27.1492},
                                      {50, 2.5, 0, 56, -27, -3, 31.9030}};
    for (int i = 0; i < COUNT(cases); i++)
        ck_assert_double_eq_tol(lg_delta_e_lab(cases[i], cases[i] + 3), cases[i][6], 1e-4);
    ck_assert_double_eq_tol(lg_delta_e((lg_rgb){0, 0, 0}, (lg_rgb){1, 1, 1}), 100, 1e-3);
}
END_TEST

void add_fit_tests(Suite *suite)
{
    TCase *tests = add_case(suite, "fit");
    tcase_add_test(tests, recovers_a_look_on_an_unseen_picture);
    tcase_add_test(tests, greys_never_turn_back);
    tcase_add_loop_test(tests, lines_up_an_edit_that_was_turned_and_resized, 0, 8);
    tcase_add_test(tests, refuses_what_is_no_pair);
    tcase_add_loop_test(tests, keeps_each_edits_exposure_out_of_the_look, 0, 2);
    tcase_add_test(tests, an_edit_in_grey_is_an_outlier_and_a_dark_one_is_not);
    tcase_add_test(tests, a_look_that_mutes_strong_colors_makes_no_outlier);
    tcase_add_loop_test(tests, a_few_wrong_exposures_do_not_shift_the_look, 0, 3);
    tcase_add_test(tests, clipped_highlights_do_not_bend_the_look);
    tcase_add_loop_test(tests, the_stiffness_of_a_line_is_that_of_its_nodes, 2, 8);
    tcase_add_test(tests, delta_e_matches_published_values);
}
