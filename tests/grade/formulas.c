/* The steps of <lutgrade/color.h> against the float64 oracle. */
#include <math.h>

#include "grade/cases.h"

/* Random codes include colours whose result no float32 arithmetic could pin down: a channel near
 * zero beside bright ones, under a curve that is steep at black. docs/spaces.md has the bound. */
#define INPUT_ERROR 2e-6

static const lg_format floats = {.layout = LG_LAYOUT_RGB, .sample = LG_SAMPLE_F32};

static const oracle_space *random_space(rng *r)
{
    return &oracle_spaces[rng_int(r, 0, rng_int(r, 0, 1) ? 6 : oracle_space_count - 1)];
}

static formula random_correction(rng *r, const oracle_space *space)
{
    const int kind = rng_int(r, CDL, SATURATION);
    const double amount = kind == EXPOSURE        ? rng_uniform(r, -2, 2)
                          : kind == WHITE_BALANCE ? rng_uniform(r, -100, 100)
                                                  : rng_uniform(r, 0.5, 1.5);
    formula f = formula_correction(kind, space->name, (float)amount, (float)rng_int(r, -100, 100));
    for (int c = 0; c < 3; c++) {
        f.cdl.slope[c] = (float)rng_uniform(r, 0.7, 1.3);
        f.cdl.offset[c] = (float)rng_uniform(r, -0.1, 0.1);
        f.cdl.power[c] = (float)rng_uniform(r, 0.7, 1.4);
    }
    f.cdl.saturation = (float)amount;
    f.clamp = rng_int(r, 0, 1);
    return f;
}

START_TEST(every_space_converts_to_every_other)
{
    rng r = rng_start(_i);
    for (const oracle_space *to = oracle_spaces; to < oracle_spaces + oracle_space_count; to++) {
        recipe look = {.input_error = INPUT_ERROR};
        recipe_add_formula(&look, formula_conversion(oracle_spaces[_i].name, to->name), 1);
        assert_grades(&look, &floats, &floats, 40, &r);
    }
}
END_TEST

static void assert_grades_any_format(recipe *look, rng *r)
{
    lg_format from = random_format(r), to = rng_int(r, 0, 1) ? from : random_format(r);
    from.interlaced = to.interlaced = rng_int(r, 0, 3) == 0;
    look->input_error = INPUT_ERROR;
    look->dither = rng_int(r, 0, 7) == 0;
    assert_grades(look, &from, &to, rng_int(r, 1, rng_int(r, 0, 3) ? 70 : 600), r);
}

START_TEST(any_format_meets_a_conversion_a_correction_and_a_table)
{
    rng r = rng_start(_i);
    const oracle_space *from = random_space(&r), *to = _i & 1 ? random_space(&r) : from;
    recipe look = {0};
    if (from != to) {
        formula conversion = formula_conversion(from->name, to->name);
        conversion.peak_nits = (float)(rng_int(&r, 0, 1) * rng_int(&r, 100, 4000));
        recipe_add_formula(&look, conversion, 1);
    }
    if (from == to || _i & 2)
        recipe_add_formula(&look, random_correction(&r, to), rng_int(&r, 0, 2) ? 1 : 0.6f);
    if (_i & 4)
        recipe_add(&look, table_random(&r, 3, 9, 9, 9), 1);
    assert_grades_any_format(&look, &r);
}
END_TEST

START_TEST(any_format_goes_there_and_back)
{
    rng r = rng_start(_i);
    recipe look = {.within = formula_conversion(oracle_spaces[_i % 7].name,
                                                rng_int(&r, 0, 2) ? "srgb" : "bt709")};
    look.within.peak_nits = (float)(rng_int(&r, 0, 1) * rng_int(&r, 100, 4000));
    recipe_add(&look, table_random(&r, 3, 17, 17, 17), rng_int(&r, 0, 1) ? 1 : 0.6f);
    assert_grades_any_format(&look, &r);
}
END_TEST

/* The jobs that take polynomials, with nothing allowed for the input, and tables up to steep. */
START_TEST(coarse_output_is_within_a_code)
{
    static const lg_format formats[] = {
        {.layout = LG_LAYOUT_RGB, .sample = LG_SAMPLE_U8},
        {.layout = LG_LAYOUT_RGB, .sample = LG_SAMPLE_U16, .depth = 10},
        {.layout = LG_LAYOUT_Y_CB_CR, .sample = LG_SAMPLE_U8, .matrix = LG_MATRIX_BT601}};
    rng r = rng_start(_i);
    recipe look = {.within = formula_conversion(_i % 2 ? "prophoto" : "display-p3", "srgb")};
    float *values = (float *)recipe_add(&look, table_random(&r, 3, 17, 17, 17), 1)->table.values;
    for (int i = 0; i < 3 * 17 * 17 * 17; i++)
        values[i] = fminf(fmaxf((values[i] - 0.5f) * (float)(1 << _i / 6) + 0.5f, 0), 1);
    assert_grades(&look, &formats[_i % 3], &formats[_i % 3], 2000, &r);
}
END_TEST

START_TEST(wild_floats_leave_a_display_finite)
{
    static const double wild[] = {NAN, INFINITY, -INFINITY, 3e38, -3e38, 1, 0, 1e-42};
    rng r = rng_start(_i);
    recipe look = {0};
    const formula conversion = formula_conversion(oracle_spaces[_i].name, _i % 2 ? "hlg" : "srgb");
    recipe_add_formula(&look, conversion, 1);
    if (_i % 2 == 0)
        recipe_add_formula(&look, random_correction(&r, conversion.to), 1);
    picture p = picture_create(&floats, 512, 1, NULL);
    for (int i = 0; i < 3 * 512; i++)
        picture_set(&p, i % 3, i / 3, 0, wild[i / 3 >> 3 * (i % 3) & 7]);
    grade(&look, &p, &p);
    for (int i = 0; i < 3 * 512; i++)
        ck_assert(isfinite(picture_get(&p, i % 3, i / 3, 0)));
    picture_free(&p);
    recipe_free(&look);
}
END_TEST

void add_formula_tests(Suite *suite)
{
    TCase *tests = add_case(suite, "formulas");
    tcase_add_loop_test(tests, every_space_converts_to_every_other, 0, oracle_space_count);
    tcase_add_loop_test(tests, any_format_meets_a_conversion_a_correction_and_a_table, 0, 400);
    tcase_add_loop_test(tests, any_format_goes_there_and_back, 0, 140);
    tcase_add_loop_test(tests, coarse_output_is_within_a_code, 0, 24);
    tcase_add_loop_test(tests, wild_floats_leave_a_display_finite, 0, oracle_space_count);
}
