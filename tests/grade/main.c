#include "grade/cases.h"

lg_format random_format(rng *r)
{
    lg_format format = {sizeof format, .layout = rng_int(r, LG_LAYOUT_RGB, LG_LAYOUT_Y_CBCR_A)};
    if (rng_int(r, 0, 2) == 0) /* the layouts with kernels of their own */
        format.layout = rng_int(r, 0, 1) ? LG_LAYOUT_Y_CB_CR : LG_LAYOUT_Y_CBCR;
    const bool ycbcr = format_is_ycbcr(&format);
    format.sample = rng_int(r, LG_SAMPLE_U8, ycbcr ? LG_SAMPLE_U16 : LG_SAMPLE_F32);
    if (format.sample == LG_SAMPLE_U16) {
        format.depth = rng_int(r, 8, 16);
        format.shift = rng_int(r, 0, 1) * (16 - format.depth);
    }
    if (!format_is_float(&format))
        format.range = rng_int(r, LG_RANGE_USUAL, LG_RANGE_FULL);
    if (ycbcr) {
        format.chroma = rng_int(r, LG_CHROMA_444, LG_CHROMA_420);
        format.matrix = rng_int(r, LG_MATRIX_BT601, LG_MATRIX_FCC);
    }
    return format;
}

static lg_table random_table(rng *r, int dimensions)
{
    const int red = rng_int(r, 2, dimensions == 1 ? 300 : 12), green = rng_int(r, 2, 12),
              blue = rng_int(r, 2, 12);
    lg_table table = table_random(r, dimensions, red, green, blue);
    const int kind = rng_int(r, 0, 2);
    for (int c = 0; c < 3 && kind == 1; c++) {
        table.domain_min[c] = (float)rng_uniform(r, -0.3, 0.1);
        table.domain_max[c] = (float)rng_uniform(r, 0.9, 1.5);
    }
    if (kind == 2 && dimensions == 1) {
        float *positions = must_alloc(red, sizeof(float[3]));
        for (int i = 3; i < 3 * red; i++)
            positions[i] = positions[i - 3] + (float)rng_uniform(r, 0.5, 1.5) / (float)(red - 1);
        table.positions = positions;
    }
    return table;
}

recipe random_recipe(rng *r)
{
    recipe look = {.interpolation = rng_int(r, 0, 1), .dither = rng_int(r, 0, 5) == 0};
    for (int count = rng_int(r, 0, 3); count > 0; count--) {
        const float strength = rng_int(r, 0, 1) ? 1 : (float)rng_int(r, 0, 9) / 10;
        recipe_step *step =
            rng_int(r, 0, 4)
                ? recipe_add(&look, random_table(r, rng_int(r, 0, 3) ? 3 : 1), strength)
                : recipe_add_matrix(&look, r, strength);
        if (step->table.values && rng_int(r, 0, 3) == 0)
            step->shaper = random_table(r, 1);
        step->has_interpolation = rng_int(r, 0, 3) == 0;
        step->interpolation = rng_int(r, 0, 1);
    }
    return look;
}

void grade(const recipe *look, const picture *in, picture *out)
{
    lg_error error;
    lg_plan *plan = recipe_plan(look, &test_target, &in->format, &out->format);
    assert_ok(picture_apply(&test_target, plan, in, out, NULL, &error));
    lg_plan_destroy(plan);
}

Suite *make_suite(void)
{
    Suite *suite = suite_create("grade");
    add_accuracy_tests(suite);
    add_color_tests(suite);
    add_contract_tests(suite);
    add_formula_tests(suite);
    add_ramp_tests(suite);
    add_shortcut_tests(suite);
    add_window_tests(suite);
    return suite;
}
