/* A look as an editor's user changes it, loads into it, and exports it. */
#include <stdio.h>

#include <lutgrade/color.h>

#include "host/cases.h"

static float grade_grey(const lg_look *look, float grey)
{
    const lg_format floats = {sizeof floats, .layout = LG_LAYOUT_RGB, .sample = LG_SAMPLE_F32};
    const float in[3] = {grey, grey, grey};
    float out[3] = {0};
    const lg_image from = lg_image_packed(1, 1, in, 0), to = lg_image_packed(1, 1, out, 0);
    lg_plan *plan;
    assert_ok(lg_plan_create(look, &floats, &floats, NULL, &plan, &error));
    assert_ok(lg_plan_apply(plan, &from, &to, NULL, &error));
    lg_plan_destroy(plan);
    return out[1];
}

/* Each step appends a decimal digit, so grading 0 spells out their order. */
static lg_look *look_of_digits(const char *digits)
{
    lg_look *look;
    assert_ok(lg_look_create(&look, &error));
    for (; *digits; digits++) {
        const float matrix[12] = {[5] = 10, [7] = (float)(*digits - '0')};
        assert_ok(lg_look_add_matrix(look, matrix, 1, &error));
    }
    return look;
}

START_TEST(steps_are_moved_replaced_and_removed)
{
    lg_look *look = look_of_digits("1234"), *other = look_of_digits("89");
    assert_ok(lg_look_move_step(look, 0, 2, &error));
    ck_assert_float_eq(grade_grey(look, 0), 2314);
    assert_ok(lg_look_move_step(look, 3, 1, &error));
    ck_assert_float_eq(grade_grey(look, 0), 2431);
    assert_ok(lg_look_replace_step(look, 2, other, 1, &error));
    assert_ok(lg_look_replace_step(look, 2, look, 2, &error));
    lg_look_destroy(other);
    ck_assert_float_eq(grade_grey(look, 0), 2491);
    assert_ok(lg_look_set_strength(look, 3, 0, &error));
    assert_ok(lg_look_remove_step(look, 1, &error));
    ck_assert_int_eq(lg_look_step_count(look), 3);
    float strength = 1;
    assert_ok(lg_look_get_strength(look, 2, &strength, &error));
    ck_assert_float_eq(strength, 0);

    assert_refused(lg_look_remove_step(look, 3, &error), LG_ERROR_ARGUMENT, "no step 3");
    assert_refused(lg_look_move_step(look, 0, -1, &error), LG_ERROR_ARGUMENT, "no step -1");
    assert_refused(lg_look_replace_step(look, 0, look, 7, &error), LG_ERROR_ARGUMENT, "no step 7");
    ck_assert_float_eq(grade_grey(look, 0), 29);
    lg_look_destroy(look);
}
END_TEST

static void keep_warning(void *opaque, const char *message)
{
    snprintf(opaque, sizeof error.message, "%s", message);
}

START_TEST(a_guessed_depth_is_a_warning)
{
    must("{ echo 0 1023; for r in 0 600; do for g in 0 600; do for b in 0 600; do"
         " echo $r $g $b; done; done; done; } > dim.3dl");
    char warning[sizeof error.message] = "";
    lg_read_options options = {sizeof options, keep_warning, .opaque = warning};
    lg_look *look = look_of_digits("");
    assert_ok(lg_look_load_file(look, "dim.3dl", &options, 1, NULL, &error));
    assert_contains(warning, "dim.3dl");
    ck_assert_float_eq_tol(grade_grey(look, 1), 600 / 1023.f, 1e-6);

    options.bits = 12;
    *warning = 0;
    assert_ok(lg_look_remove_step(look, 0, &error));
    assert_ok(lg_look_load_file(look, "dim.3dl", &options, 1, NULL, &error));
    ck_assert_str_eq(warning, "");
    ck_assert_float_eq_tol(grade_grey(look, 1), 600 / 4095.f, 1e-6);
    lg_look_destroy(look);
}
END_TEST

START_TEST(a_baked_look_is_written_and_read_back)
{
    lg_color_space from = {.struct_size = sizeof from}, to = from;
    assert_ok(lg_color_space_from_name(_i ? "acescg" : "slog3", &from, &error));
    assert_ok(lg_color_space_from_name("bt709", &to, &error));
    lg_look *look = look_of_digits(""), *read = look_of_digits("");
    assert_ok(lg_look_add_conversion(look, &from, &to, &error));
    const lg_bake_options options = {sizeof options, .size = 33, .linear_input = _i};
    lg_lut *lut;
    assert_ok(lg_look_bake(look, &options, &lut, &error));
    FILE *file = fopen("baked.cube", "wb");
    assert_ok(lg_lut_write(lut, LG_LUT_CUBE, append_to_file, file, &error));
    ck_assert_int_eq(fclose(file), 0);
    assert_ok(lg_look_add_file(read, "baked.cube", 1, &error));
    ck_assert_float_eq_tol(grade_grey(read, _i ? 0.18f : 420 / 1023.f), 0.409, 0.005);
    ck_assert_float_eq_tol(grade_grey(read, _i ? 4 : 0.75f), grade_grey(look, _i ? 4 : 0.75f),
                           0.005);
    lg_lut_destroy(lut);
    lg_look_destroy(look);
    lg_look_destroy(read);
}
END_TEST

START_TEST(looks_are_compared_in_codes)
{
    lg_look *plain = look_of_digits(""), *redder = look_of_digits("");
    const float matrix[12] = {1.1f, [5] = 1, [10] = 1};
    assert_ok(lg_look_add_matrix(redder, matrix, 1, &error));
    lg_deviation deviation;
    assert_ok(lg_look_compare(plain, redder, NULL, &deviation, &error));
    ck_assert_double_eq_tol(deviation.worst, 25.5, 0.01);
    ck_assert_double_eq_tol(deviation.mean, 25.5 / 6, 0.01);
    lg_look_destroy(plain);
    lg_look_destroy(redder);
}
END_TEST

START_TEST(baking_refuses_a_model_and_an_impossible_size)
{
    lg_look *model = look_named("auto", 1), *plain = look_of_digits("");
    lg_lut *lut;
    lg_bake_options options = {sizeof options, .size = 1};
    assert_refused(lg_look_bake(model, NULL, &lut, &error), LG_ERROR_ARGUMENT, "freeze");
    assert_refused(lg_look_bake(plain, &options, &lut, &error), LG_ERROR_ARGUMENT, "at least 2");
    options.size = LG_MAX_3D_SIZE + 1;
    assert_refused(lg_look_bake(plain, &options, &lut, &error), LG_ERROR_LIMIT, "at most 256");
    lg_look_destroy(model);
    lg_look_destroy(plain);
}
END_TEST

void add_editing_tests(Suite *suite)
{
    TCase *tests = add_shell_case(suite, "editing");
    tcase_add_test(tests, steps_are_moved_replaced_and_removed);
    tcase_add_test(tests, a_guessed_depth_is_a_warning);
    tcase_add_loop_test(tests, a_baked_look_is_written_and_read_back, 0, 2);
    tcase_add_test(tests, looks_are_compared_in_codes);
    tcase_add_test(tests, baking_refuses_a_model_and_an_impossible_size);
}
