/* Tall pictures of 8-bit 4:2:0 and 4:2:2 through formulas, which the CPU grades by cached ramps. */
#include "plan/ramps.h"
#include "grade/cases.h"
#include "ramp_cache.h"

static lg_format random_subsampled(rng *r, lg_chroma chroma, bool interlaced)
{
    lg_format format = {sizeof format, .sample = LG_SAMPLE_U8, .chroma = chroma,
                        .interlaced = interlaced};
    format.layout = rng_int(r, 0, 1) ? LG_LAYOUT_Y_CB_CR : LG_LAYOUT_Y_CBCR;
    format.matrix = rng_int(r, LG_MATRIX_BT601, LG_MATRIX_FCC);
    format.range = rng_int(r, LG_RANGE_LIMITED, LG_RANGE_FULL);
    return format;
}

/* Any luma, with 36 pairs of chroma that reach the extremes. */
static picture few_chromas(const lg_format *format, int width, int height, rng *r)
{
    picture p = picture_create(format, width, height, r);
    picture_randomize(&p, r);
    for (int c = 1; c < 3; c++)
        for (int y = 0; y < picture_rows(&p, c); y++)
            for (int x = 0; x < picture_columns(&p, c); x++)
                picture_set(&p, c, x, y, 51 * rng_int(r, 0, 5));
    return p;
}

static int count_ramps(const lg_plan *plan)
{
    int count = 0;
    for (int pair = 0; plan->ramps && pair < 1 << 16; pair++)
        count += plan->ramps->states[pair] != 0;
    return count;
}

/* The exposure takes chroma far beyond its codes, where only the mean may be clamped. */
START_TEST(ramps_give_each_pixel_its_own_grade)
{
    lg_error error;
    rng r = rng_start(_i);
    recipe look = {.input_error = 2e-6};
    if (_i % 3) {
        look.within = formula_conversion(_i % 3 == 1 ? "display-p3" : "hlg", "srgb");
        recipe_add(&look, table_random(&r, 3, 17, 17, 17), 1);
    } else {
        recipe_add_formula(&look, formula_correction(EXPOSURE, "bt709", 5, 0), 1);
    }
    const lg_chroma chroma = _i % 2 ? LG_CHROMA_420 : LG_CHROMA_422;
    const lg_format from = random_subsampled(&r, chroma, _i % 4 == 1),
                    to = random_subsampled(&r, chroma, from.interlaced);
    const int width = rng_int(&r, 3, 8), height = LG_RAMPS_LEAST_HEIGHT + rng_int(&r, 0, 3);
    picture in = few_chromas(&from, width, height, &r),
            out = picture_create(&to, width, height, &r);
    lg_plan *plan = recipe_plan(&look, &test_target, &from, &to);
    const lg_window tiles[] = {{2, 0, width - 2, height}, {0, 8, 2, height - 8}, {0, 0, 2, 8}};
    for (int i = 0; i < COUNT(tiles); i++)
        assert_ok(picture_apply(&test_target, plan, &in, &out, &tiles[i], &error));
    ck_assert_double_le(oracle_compare(&look, &in, &out, 1).worst, 1);
    ck_assert_int_eq(count_ramps(plan), test_target.device == LG_DEVICE_CPU ? 36 : 0);
    lg_plan_destroy(plan);
    picture_free(&in);
    picture_free(&out);
    recipe_free(&look);
}
END_TEST

void add_ramp_tests(Suite *suite)
{
    tcase_add_loop_test(add_case(suite, "ramps"), ramps_give_each_pixel_its_own_grade, 0, 24);
}
