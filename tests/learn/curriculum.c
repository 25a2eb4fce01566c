/* The scenes that a model learns from when there are no edits. */
#include "cases.h"

#include "learn/curriculum.h"

typedef struct rendering {
    float view[3 * LG_VIEW_AREA], before[3 * LG_PROBES], wanted[3 * LG_PROBES];
} rendering;

static lg_example *example_at(float gain)
{
    picture photo = make_scene(&planar_floats, 96, 96, 0, 0, gain);
    lg_example *example;
    assert_ok(try_example(&photo, NULL, &example));
    picture_free(&photo);
    return example;
}

START_TEST(a_target_eases_into_white)
{
    static rendering got;
    lg_example *example = example_at(1);
    lg_random random = lg_random_stream(_i, 0);
    int whites = 0;
    float excess = 0;
    for (int n = 0; n < 30; n++) {
        lg_scene scene = lg_scene_plain(example);
        lg_scene_spoil(&scene, LG_FAULT_BRIGHT_BRACKET, &random);
        scene.rounded = false;
        lg_scene_render(&scene, got.view, got.before, got.wanted);
        for (int k = 0; k < 3 * LG_PROBES; k++) {
            const float *red = got.before + k % LG_PROBES;
            const float least = fminf(fminf(red[0], red[LG_PROBES]), red[2 * LG_PROBES]);
            const float reach = 3.5f * fmaxf(LG_WHITE - least, 0);
            excess = fmaxf(excess, fabsf(got.wanted[k] - got.before[k]) - reach);
            whites += reach == 0;
        }
    }
    ck_assert_int_gt(whites, LG_PROBES);
    ck_assert_float_lt(excess, 1e-5f);
    lg_example_destroy(example);
}
END_TEST

/* With the best of three, a night is drawn 7 times in 8 as it is, and once in 8 for a bracket. */
START_TEST(a_night_is_mostly_good_and_seldom_in_a_bracket)
{
    lg_example *examples[2] = {example_at(1), example_at(0.2f)};
    lg_random random = lg_random_stream(_i, 0);
    int good[2] = {0}, bracketed[2] = {0};
    for (int n = 0; n < 3000; n++) {
        const lg_scene scene = lg_draw_scene(examples, 2, true, &random);
        const bool night = scene.example == examples[1];
        const lg_variation *v = &scene.variation;
        good[night] += !scene.faulty && v->key == 0 && v->tan == 0 && v->overcast.ramp == 0 &&
                       v->backdrop.width == 0;
        bracketed[night] += scene.faulty && scene.fault.right_mean > 0;
    }
    ck_assert_int_gt(good[true], 4 * good[false]);
    ck_assert_int_gt(bracketed[false], 4 * bracketed[true]);
    free_examples(examples, 2);
}
END_TEST

/* Unlike overexposure, they whiten part of a picture and leave the shadows of the rest. */
START_TEST(a_white_sky_or_sweep_spares_the_subject)
{
    static rendering plain, got;
    lg_example *example = example_at(1);
    lg_random random = lg_random_stream(_i, 0);
    lg_scene scene = lg_scene_plain(example);
    lg_scene_render(&scene, plain.view, plain.before, plain.wanted);
    scene.varied = true;
    int whitened = 0, spared = 0;
    for (int n = 0; n < 10; n++) {
        scene.variation = (lg_variation){.saturation = 1};
        (_i ? lg_variation_make_overcast : lg_variation_make_product_shot)(&scene.variation,
                                                                           &random);
        scene.variation.saturation = 1;
        scene.variation.key = 0;
        lg_scene_render(&scene, got.view, got.before, got.wanted);
        ck_assert_mem_eq(got.wanted, got.before, sizeof got.before);
        for (int k = LG_PROBES; k < 2 * LG_PROBES; k++) {
            ck_assert_float_le(got.before[k], 1);
            whitened += plain.before[k] < 0.8f && got.before[k] > 0.8f;
            spared += plain.before[k] < 0.4f && fabsf(got.before[k] - plain.before[k]) < 1e-5f;
        }
    }
    ck_assert_int_gt(whitened, LG_PROBES);
    ck_assert_int_gt(spared, LG_PROBES);
    lg_example_destroy(example);
}
END_TEST

/* The second photo is bright and smooth, so with the best of five it nearly always gets the sky. */
START_TEST(good_scenes_include_white_skies_and_sweeps)
{
    lg_example *examples[2] = {example_at(0.5f), example_at(1)};
    for (int i = 0; i < examples[1]->side * examples[1]->side; i++)
        examples[1]->before[i] = (lg_pixel){{40000, 45000, 55000}};
    lg_random random = lg_random_stream(0, 0);
    int skies[2] = {0}, sweeps = 0;
    for (int n = 0; n < 3000; n++) {
        const lg_scene scene = lg_draw_scene(examples, 2, true, &random);
        const bool sky = scene.variation.overcast.ramp > 0,
                   sweep = scene.variation.backdrop.texture > 0;
        ck_assert(!scene.faulty || !(sky || sweep));
        skies[scene.example == examples[1]] += sky;
        sweeps += sweep;
    }
    ck_assert_int_gt(skies[1], 30 + 4 * skies[0]);
    ck_assert_int_gt(sweeps, 30);
    free_examples(examples, 2);
}
END_TEST

void add_curriculum_tests(Suite *suite)
{
    TCase *tests = add_case(suite, "curriculum");
    tcase_add_loop_test(tests, a_target_eases_into_white, 0, 2);
    tcase_add_loop_test(tests, a_night_is_mostly_good_and_seldom_in_a_bracket, 0, 2);
    tcase_add_loop_test(tests, a_white_sky_or_sweep_spares_the_subject, 0, 2);
    tcase_add_test(tests, good_scenes_include_white_skies_and_sweeps);
}
