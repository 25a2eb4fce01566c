#include "spaces/cases.h"

color random_color(rng *r, double low, double high)
{
    color x;
    for (int c = 0; c < 3; c++)
        x.at[c] = (float)rng_uniform(r, low, high);
    return x;
}

lg_look *look_of(formula f)
{
    lg_error error;
    lg_look *look;
    assert_ok(lg_look_create(&look, &error));
    formula_add(look, &f, 1);
    return look;
}

void grade_picture(const lg_look *look, picture *p)
{
    const lg_plan_options how = {sizeof how, .device = test_target.device,
                                 .cpu_level = test_target.cpu_level};
    lg_error error;
    lg_plan *plan;
    assert_ok(lg_plan_create(look, &p->format, &p->format, &how, &plan, &error));
    assert_ok(picture_apply(&test_target, plan, p, p, NULL, &error));
    lg_plan_destroy(plan);
}

void grade_colors(lg_look *look, color *colors, int count)
{
    const lg_format format = {.layout = LG_LAYOUT_RGB, .sample = LG_SAMPLE_F32};
    picture p = picture_create(&format, count, 1, NULL);
    memcpy(p.memory, colors, count * sizeof *colors);
    grade_picture(look, &p);
    memcpy(colors, p.memory, count * sizeof *colors);
    picture_free(&p);
    lg_look_destroy(look);
}

color graded(lg_look *look, color x)
{
    grade_colors(look, &x, 1);
    return x;
}

color converted(const char *from, const char *to, color x)
{
    return graded(look_of(formula_conversion(from, to)), x);
}

double nits_of(double pq)
{
    double rgb[3] = {pq, pq, pq};
    oracle_to_light(oracle_space_named("pq"), rgb);
    return 203 * rgb[0];
}

double pq_of(double nits)
{
    double rgb[3] = {nits / 203, nits / 203, nits / 203};
    oracle_to_signal(oracle_space_named("pq"), rgb);
    return rgb[0];
}

Suite *make_suite(void)
{
    Suite *suite = suite_create("spaces");
    add_name_tests(suite);
    add_conversion_tests(suite);
    add_correction_tests(suite);
    add_within_tests(suite);
    add_stage_tests(suite);
    return suite;
}
