/* What the headers promise about bad arguments, ownership and versions. */
#include <math.h>
#include <stdio.h>

#include "grade/cases.h"

static const lg_format nv12 = {sizeof nv12, LG_LAYOUT_Y_CBCR, LG_SAMPLE_U8, .chroma = LG_CHROMA_420,
                               .matrix = LG_MATRIX_BT709};
static const lg_format floats = {sizeof floats, .layout = LG_LAYOUT_RGB, .sample = LG_SAMPLE_F32};

static lg_error error;
static lg_look *look;

static void create_look(void)
{
    assert_ok(lg_look_create(&look, &error));
}

static void destroy_look(void)
{
    lg_look_destroy(look);
}

static const struct {
    lg_format format;
    const char *words;
} bad_formats[] = {
    {{.layout = 0, .sample = LG_SAMPLE_U8}, "layout"},
    {{.layout = 99, .sample = LG_SAMPLE_U8}, "layout"},
    {{.layout = LG_LAYOUT_RGB}, "sample"},
    {{.layout = LG_LAYOUT_RGB, .sample = LG_SAMPLE_U8, .depth = 10}, "depth"},
    {{.layout = LG_LAYOUT_RGB, .sample = LG_SAMPLE_U16, .depth = 12, .shift = 6}, "shift"},
    {{.layout = LG_LAYOUT_RGB, .sample = LG_SAMPLE_U8, .chroma = LG_CHROMA_420}, "subsampled"},
    {{.layout = LG_LAYOUT_RGB, .sample = LG_SAMPLE_F32, .range = LG_RANGE_LIMITED}, "limited"},
    {{.layout = LG_LAYOUT_Y_CBCR, .sample = LG_SAMPLE_U8}, "matrix"},
    {{.layout = LG_LAYOUT_Y_CBCR, .sample = LG_SAMPLE_F32, .matrix = LG_MATRIX_BT709}, "integer"},
};

START_TEST(impossible_formats_are_refused)
{
    lg_format format = bad_formats[_i].format;
    format.struct_size = sizeof format;
    lg_plan *plan = (lg_plan *)&format;
    assert_refused(lg_plan_create(look, &nv12, &format, NULL, &plan, &error), LG_ERROR_ARGUMENT,
                   bad_formats[_i].words);
    ck_assert_ptr_null(plan);
}
END_TEST

START_TEST(bad_images_and_windows_are_refused)
{
    lg_plan *plan = recipe_plan(&(recipe){0}, &test_target, &nv12, &nv12);
    char pixels[96];
    const lg_image good = {8, 8, {pixels, pixels + 64}, {8, 8}};
    lg_image bad = good;
    bad.height = 6;
    assert_refused(lg_plan_apply(plan, &good, &bad, NULL, &error), LG_ERROR_ARGUMENT, "8x6");
    bad = good, bad.planes[1] = NULL;
    assert_refused(lg_plan_apply(plan, &bad, &good, NULL, &error), LG_ERROR_ARGUMENT, "plane 1");
    bad = good, bad.strides[0] = -7;
    assert_refused(lg_plan_apply(plan, &good, &bad, NULL, &error), LG_ERROR_ARGUMENT, "stride");
    bad = good, bad.width = LG_MAX_IMAGE_SIDE + 1;
    assert_refused(lg_plan_apply(plan, &bad, &bad, NULL, &error), LG_ERROR_LIMIT, "131073");

    lg_window window = {4, 4, 6, 2};
    const lg_apply_options options = {sizeof options, .window = &window};
    assert_refused(lg_plan_apply(plan, &good, &good, &options, &error), LG_ERROR_ARGUMENT,
                   "outside");
    window = (lg_window){0, 1, 8, 2};
    assert_refused(lg_plan_apply(plan, &good, &good, &options, &error), LG_ERROR_ARGUMENT,
                   "splits");
    window = (lg_window){2, 2, 0, 0};
    assert_ok(lg_plan_apply(plan, &good, &good, &options, &error));
    lg_plan_destroy(plan);
}
END_TEST

START_TEST(a_look_checks_strength_and_length)
{
    lg_lut *lut;
    assert_ok(lg_lut_create_builtin("identity", &lut, &error));
    assert_refused(lg_look_add_lut(look, lut, NAN, &error), LG_ERROR_ARGUMENT, "strength");
    assert_refused(lg_look_add_lut(look, lut, 1.01f, &error), LG_ERROR_ARGUMENT, "strength");
    assert_refused(lg_look_add_lut(look, NULL, 1, &error), LG_ERROR_ARGUMENT, "NULL");
    assert_refused(lg_look_set_strength(look, 0, 1, &error), LG_ERROR_ARGUMENT, "no step 0");
    for (int i = 0; i < LG_MAX_STEPS; i++)
        assert_ok(lg_look_add_lut(look, lut, 1, &error));
    assert_refused(lg_look_add_lut(look, lut, 1, &error), LG_ERROR_LIMIT, "16 steps");
    lg_lut_destroy(lut);
}
END_TEST

static const float halve[12] = {0.5f, 0, 0, 0, 0, 0.5f, 0, 0, 0, 0, 0.5f, 0};

START_TEST(bad_matrices_and_interpolations_are_refused)
{
    const float infinite[12] = {[7] = INFINITY};
    assert_refused(lg_look_add_matrix(look, infinite, 1, &error), LG_ERROR_ARGUMENT, "entry 7");
    assert_refused(lg_look_add_matrix(look, NULL, 1, &error), LG_ERROR_ARGUMENT, "NULL");
    assert_refused(lg_look_add_matrix(look, halve, 2, &error), LG_ERROR_ARGUMENT, "strength");
    assert_refused(lg_look_set_interpolation(look, 0, LG_INTERPOLATION_TRILINEAR, &error),
                   LG_ERROR_ARGUMENT, "no step 0");
    assert_ok(lg_look_add_matrix(look, halve, 1, &error));
    assert_refused(lg_look_set_interpolation(look, 0, 2, &error), LG_ERROR_ARGUMENT,
                   "lg_interpolation");
}
END_TEST

START_TEST(joining_has_its_own_limit)
{
    lg_look *joined, *refused = look;
    for (int i = 0; i < LG_MAX_STEPS; i++)
        assert_ok(lg_look_add_matrix(look, halve, 1, &error));
    const lg_look *parts[] = {look, look, look, look, look};
    assert_refused(lg_look_join(parts, 5, &refused, &error), LG_ERROR_LIMIT, "64 steps");
    ck_assert_ptr_null(refused);
    assert_ok(lg_look_join(parts, 4, &joined, &error));
    assert_refused(lg_look_add_matrix(joined, halve, 1, &error), LG_ERROR_LIMIT, "16 steps");
    assert_refused(lg_look_join(parts, -1, &refused, &error), LG_ERROR_ARGUMENT, "-1");
    parts[1] = NULL;
    assert_refused(lg_look_join(parts, 2, &refused, &error), LG_ERROR_ARGUMENT, "NULL");
    lg_look_destroy(joined);
}
END_TEST

static double grade_white(const lg_look *with)
{
    const lg_plan_options options = {sizeof options, .device = test_target.device,
                                     .cpu_level = test_target.cpu_level};
    lg_plan *plan;
    picture p = picture_create(&floats, 1, 1, NULL);
    picture_set(&p, 0, 0, 0, 1);
    assert_ok(lg_plan_create(with, &floats, &floats, &options, &plan, &error));
    assert_ok(picture_apply(&test_target, plan, &p, &p, NULL, &error));
    const double red = picture_get(&p, 0, 0, 0);
    picture_free(&p);
    lg_plan_destroy(plan);
    return red;
}

START_TEST(a_joined_look_has_strengths_of_its_own)
{
    lg_look *joined;
    for (int i = 0; i < 10; i++)
        assert_ok(lg_look_add_matrix(look, halve, 1, &error));
    assert_ok(lg_look_join((const lg_look *[]){look, look}, 2, &joined, &error));
    assert_ok(lg_look_set_strength(joined, 19, 0.5f, &error));
    assert_ok(lg_look_set_strength(look, 0, 0, &error));
    ck_assert_double_eq(grade_white(joined), 0.75 * 0x1p-19);
    ck_assert_double_eq(grade_white(look), 0x1p-9);
    lg_look_destroy(joined);
}
END_TEST

START_TEST(a_plan_keeps_the_strength_that_it_was_made_with)
{
    const lg_table invert = {sizeof invert, 1, {2}, .values = (float[]){1, 1, 1, 0, 0, 0}};
    const lg_plan_options options = {sizeof options, .device = test_target.device,
                                     .cpu_level = test_target.cpu_level};
    lg_lut *lut;
    lg_plan *plans[2];
    assert_ok(lg_lut_create(NULL, &invert, &lut, &error));
    assert_ok(lg_look_add_lut(look, lut, 1, &error));
    lg_lut_destroy(lut);
    assert_ok(lg_plan_create(look, &floats, &floats, &options, &plans[0], &error));
    assert_ok(lg_look_set_strength(look, 0, 0.25f, &error));
    assert_ok(lg_plan_create(look, &floats, &floats, &options, &plans[1], &error));
    lg_look_destroy(look);
    look = NULL;

    for (int i = 0; i < 2; i++) {
        picture p = picture_create(&floats, 1, 1, NULL);
        picture_set(&p, 0, 0, 0, 0.25);
        assert_ok(picture_apply(&test_target, plans[i], &p, &p, NULL, &error));
        ck_assert_double_eq(picture_get(&p, 0, 0, 0), i ? 0.375 : 0.75);
        picture_free(&p);
        lg_plan_destroy(plans[i]);
    }
}
END_TEST

START_TEST(structs_of_other_versions_are_understood)
{
    lg_plan *plan;
    lg_plan_options older;
    memset(&older, 0xee, sizeof older);
    older.struct_size = offsetof(lg_plan_options, cpu_level);
    older.device = LG_DEVICE_CPU;
    assert_ok(lg_plan_create(look, &nv12, &nv12, &older, &plan, &error));
    lg_plan_destroy(plan);

    struct {
        lg_plan_options known;
        long added;
    } newer = {{.struct_size = sizeof newer}, 0};
    assert_ok(lg_plan_create(look, &nv12, &nv12, &newer.known, &plan, &error));
    lg_plan_destroy(plan);
    newer.added = 1;
    assert_refused(lg_plan_create(look, &nv12, &nv12, &newer.known, &plan, &error),
                   LG_ERROR_UNAVAILABLE, "lacks");
    newer.known.struct_size = 0;
    assert_refused(lg_plan_create(look, &nv12, &nv12, &newer.known, &plan, &error),
                   LG_ERROR_ARGUMENT, "struct_size");
}
END_TEST

START_TEST(cuda_works_or_says_why_not)
{
    const lg_plan_options options = {sizeof options, .device = LG_DEVICE_CUDA};
    int count;
    lg_plan *plan;
    lg_error why = {0};
    const lg_status status = lg_cuda_count(&count, &why);
    ck_assert_int_eq(status == LG_OK, count > 0);
    ck_assert_int_eq(lg_plan_create(look, &nv12, &nv12, &options, &plan, &error), status);
    if (status != LG_OK)
        ck_assert_str_eq(error.message, why.message);
    lg_plan_destroy(plan);
}
END_TEST

START_TEST(the_version_matches_the_header)
{
    char expected[32];
    snprintf(expected, sizeof expected, "%d.%d.%d", LG_VERSION_MAJOR, LG_VERSION_MINOR,
             LG_VERSION_PATCH);
    ck_assert_str_eq(lg_version(), expected);
}
END_TEST

void add_contract_tests(Suite *suite)
{
    TCase *tests = add_case(suite, "contract");
    tcase_add_checked_fixture(tests, create_look, destroy_look);
    tcase_add_loop_test(tests, impossible_formats_are_refused, 0, COUNT(bad_formats));
    tcase_add_test(tests, bad_images_and_windows_are_refused);
    tcase_add_test(tests, a_look_checks_strength_and_length);
    tcase_add_test(tests, bad_matrices_and_interpolations_are_refused);
    tcase_add_test(tests, joining_has_its_own_limit);
    tcase_add_test(tests, a_joined_look_has_strengths_of_its_own);
    tcase_add_test(tests, a_plan_keeps_the_strength_that_it_was_made_with);
    tcase_add_test(tests, structs_of_other_versions_are_understood);
    tcase_add_test(tests, cuda_works_or_says_why_not);
    tcase_add_test(tests, the_version_matches_the_header);
}
