/* A look and then its inverse give the colour back. */
#include <math.h>
#include <stdlib.h>

#include "interchange/cases.h"
#include "support/must.h"

enum {
    COLORS = 5000,
    SIZE = 17
};

#define TOLERANCE 0.002

static const lg_cdl cdl = {{1.2f, 0.9f, 1.1f}, {0.03f, -0.02f, 0}, {0.9f, 1.1f, 1.2f}, 1.2f};

static lg_look *invert(const lg_look *look)
{
    lg_look *inverse;
    warning[0] = '\0';
    assert_ok(lg_look_invert(look, &listening, &inverse, &error));
    return inverse;
}

/* Of `first` and then `second`. */
static double round_trip_error(const lg_look *first, const lg_look *second, double low, double high)
{
    float *want = random_colors(COLORS, low, high), *got = random_colors(COLORS, low, high);
    grade(first, got, COLORS);
    grade(second, got, COLORS);
    const double worst = worst_error(got, want, COLORS);
    free(want);
    free(got);
    return worst;
}

/* Destroys the look. */
static void assert_undone(lg_look *look, double low, double high, double tolerance)
{
    lg_look *inverse = invert(look);
    ck_assert_double_le(round_trip_error(look, inverse, low, high), tolerance);
    ck_assert_str_eq(warning, "");
    lg_look_destroy(inverse);
    lg_look_destroy(look);
}

typedef double channel_function(const double rgb[3], int c);

static double filmic(const double x[3], int c)
{
    const double mixed = 0.8 * x[c] + 0.15 * x[(c + 1) % 3] + 0.05 * x[0] * x[2];
    return 0.02 * c + 0.9 * (0.5 * mixed + 0.5 * mixed * mixed * (3 - 2 * mixed));
}

static double dark(const double x[3], int c)
{
    return pow(x[c], 2.2 + 0.1 * c);
}

static double turned_negative(const double x[3], int c)
{
    return 1 - filmic(x, (c + 1) % 3);
}

static double clipped(const double x[3], int c)
{
    return fmin(x[c], 0.75);
}

static double rendered(const double x[3], int c)
{
    const double light = 1.5 * exp2(10 * x[c] - 7) - 0.3 * exp2(10 * x[(c + 1) % 3] - 7) -
                         0.2 * exp2(10 * x[(c + 2) % 3] - 7);
    return pow(fmax(light, 0) / (fmax(light, 0) + 1), 1 / 2.4);
}

static double grey(const double x[3], int c)
{
    (void)c;
    return 0.3 * x[0] + 0.6 * x[1] + 0.1 * x[2];
}

static lg_look *table_look(channel_function *f, float domain_max, float strength)
{
    static float values[SIZE * SIZE * SIZE][3];
    for (int i = 0; i < COUNT(values); i++) {
        double x[3];
        for (int c = 0, rest = i; c < 3; c++, rest /= SIZE)
            x[c] = (double)(rest % SIZE) / (SIZE - 1);
        for (int c = 0; c < 3; c++)
            values[i][c] = (float)f(x, c);
    }
    const lg_table table = {
        sizeof table, 3, {SIZE, SIZE, SIZE}, *values, .domain_max = {domain_max, 1, 1}};
    lg_lut *lut;
    lg_look *look = empty_look();
    assert_ok(lg_lut_create(NULL, &table, &lut, &error));
    assert_ok(lg_look_add_lut(look, lut, strength, &error));
    lg_lut_destroy(lut);
    return look;
}

static const struct {
    channel_function *f;
    float domain_max, strength;
    lg_interpolation interpolation;
    double low, high;
} tables[] = {
    {filmic, 1, 1, LG_INTERPOLATION_TETRAHEDRAL, 0, 1},
    {dark, 1, 1, LG_INTERPOLATION_TETRAHEDRAL, 0, 1},
    {turned_negative, 2, 1, LG_INTERPOLATION_TRILINEAR, 0, 1},
    {filmic, 1, 0.5f, LG_INTERPOLATION_TETRAHEDRAL, 0.1, 0.9},
};

START_TEST(a_table_is_undone)
{
    lg_look *look = table_look(tables[_i].f, tables[_i].domain_max, tables[_i].strength);
    assert_ok(lg_look_set_interpolation(look, 0, tables[_i].interpolation, &error));
    assert_undone(look, tables[_i].low, tables[_i].high, TOLERANCE);
}
END_TEST

START_TEST(a_clipped_table_gives_the_nearest_color_and_a_warning)
{
    lg_look *look = table_look(clipped, 1, 1), *inverse = invert(look);
    assert_contains(warning, "% of colours cannot be undone");
    ck_assert_double_eq_tol(strtod(warning, NULL), 100 * (1 - pow(0.75 + 2.0 / 255, 3)), 0.5);
    ck_assert_double_le(round_trip_error(look, inverse, 0, 0.75), TOLERANCE);
    assert_maps(inverse, RGB(0.3f, 0.9f, -1), RGB(0.3f, 0.75f, 0));

    /* An inverse may itself be blended. */
    assert_ok(lg_look_set_strength(inverse, 0, 0.5f, &error));
    assert_maps(inverse, RGB(0.3f, 0.95f, -1), RGB(0.3f, 0.85f, -0.5f));
    lg_look_destroy(inverse);
    lg_look_destroy(look);
}
END_TEST

/* Many of a camera's codes give nearly the same colour, and the inverse must find one of them. */
START_TEST(a_rendering_table_gives_back_the_colors_that_it_makes)
{
    lg_look *look = table_look(rendered, 1, 1), *inverse = invert(look);
    float *want = random_colors(COLORS, 0, 1), *got = must_alloc(COLORS, sizeof(float[3]));
    grade(look, want, COLORS);
    memcpy(got, want, sizeof(float[3]) * COLORS);
    grade(inverse, got, COLORS);
    grade(look, got, COLORS);
    int off = 0;
    for (int i = 0; i < 3 * COLORS; i++)
        off += !(fabsf(got[i] - want[i]) <= 2.0f / 255);
    ck_assert_int_le(off, COLORS / 100);
    free(want);
    free(got);
    lg_look_destroy(inverse);
    lg_look_destroy(look);
}
END_TEST

START_TEST(the_inverse_of_black_and_white_keeps_greys)
{
    lg_look *look = _i == 0 ? table_look(grey, 1, 1) : empty_look();
    if (_i == 1)
        assert_ok(lg_look_add_saturation(look, 0, 1, &error));
    if (_i == 2)
        assert_ok(lg_look_add_cdl(look, &(lg_cdl){{1, 1, 1}, {0}, {1, 1, 1}, 0}, false, 1, &error));
    lg_look *inverse = invert(look);
    assert_contains(warning, "cannot be undone");
    assert_maps(inverse, RGB(0.4f, 0.4f, 0.4f), RGB(0.4f, 0.4f, 0.4f));
    lg_look_destroy(inverse);
    lg_look_destroy(look);
}
END_TEST

START_TEST(curves_may_fall_level_off_and_dip)
{
    lg_look *look;
    assert_ok(
        load("a.cube", "LUT_1D_SIZE 5\n1 .2 0\n.5 .2 .6\n.4 .6 .2\n.1 .8 1\n0 .8 .9\n", &look));
    lg_look *inverse = invert(look);
    assert_maps(inverse, RGB(0.75f, 0.4f, 0.3f), RGB(0.125f, 0.375f, 0.125f));
    assert_maps(inverse, RGB(2, 0, 0.8f), RGB(0, 0.25f, 0.6875f));
    assert_maps(inverse, RGB(-1, 0.8f, 2), RGB(1, 0.75f, 0.75f));
    lg_look_destroy(inverse);
    lg_look_destroy(look);
}
END_TEST

START_TEST(formulas_are_undone_in_reverse_order)
{
    const lg_color_space slog3 = space("slog3"), acescct = space("acescct");
    lg_look *look = empty_look();
    assert_ok(lg_look_add_conversion(look, &slog3, &acescct, &error));
    assert_ok(lg_look_add_cdl(look, &cdl, false, 1, &error));
    assert_ok(lg_look_add_saturation(look, 0.2f, 0.5f, &error));
    assert_ok(lg_look_add_exposure(look, &acescct, 1, 0.5f, &error));
    assert_ok(lg_look_add_builtin(look, "mono", 0, &error));
    assert_undone(look, 0.2, 0.7, 1e-4);
}
END_TEST

START_TEST(a_cdl_below_full_strength_is_undone)
{
    lg_look *look = empty_look();
    assert_ok(lg_look_add_cdl(look, &cdl, false, 0.5f, &error));
    /* The corner of its power curve, near black, lies between the inverse's nodes. */
    if (_i)
        assert_undone(look, 0.1, 1, TOLERANCE);
    else
        assert_undone(look, 0, 1, 0.02);
}
END_TEST

START_TEST(a_model_is_refused)
{
    lg_look *look = empty_look(), *inverse;
    assert_ok(lg_look_add_builtin(look, "auto", 1, &error));
    assert_refused(lg_look_invert(look, NULL, &inverse, &error), LG_ERROR_ARGUMENT, "model");
    ck_assert_ptr_null(inverse);
    lg_look_destroy(look);
}
END_TEST

void add_invert_tests(Suite *suite)
{
    TCase *tests = add_case(suite, "invert");
    tcase_add_loop_test(tests, a_table_is_undone, 0, COUNT(tables));
    tcase_add_test(tests, a_clipped_table_gives_the_nearest_color_and_a_warning);
    tcase_add_test(tests, a_rendering_table_gives_back_the_colors_that_it_makes);
    tcase_add_loop_test(tests, the_inverse_of_black_and_white_keeps_greys, 0, 3);
    tcase_add_test(tests, curves_may_fall_level_off_and_dip);
    tcase_add_test(tests, formulas_are_undone_in_reverse_order);
    tcase_add_loop_test(tests, a_cdl_below_full_strength_is_undone, 0, 2);
    tcase_add_test(tests, a_model_is_refused);
}
