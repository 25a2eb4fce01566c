/* Looks from whatever an editor's user picks, in whatever locale the editor has set. */
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>

#include "host/cases.h"
#include "support/files.h"

static void save_auto_model(const char *path)
{
    lg_model *model;
    assert_ok(lg_model_create_builtin("auto", &model, &error));
    const size_t size = lg_model_write_memory(model, NULL, 0);
    void *bytes = must_alloc(size, 1);
    lg_model_write_memory(model, bytes, size);
    FILE *file = fopen(path, "wb");
    ck_assert(file && fwrite(bytes, size, 1, file) && fclose(file) == 0);
    free(bytes);
    lg_model_destroy(model);
}

static void assert_file_is_builtin(const char *path, const char *name, double tolerance)
{
    lg_look *builtin = look_named(name, 0.5f), *read;
    assert_ok(lg_look_create(&read, &error));
    assert_ok(lg_look_add_file(read, path, 0.5f, &error));
    ck_assert_int_eq(lg_look_has_model(read) != 0, strcmp(name, "auto") == 0);
    picture in = flickering_frame(0), wanted = grade_in_c(builtin, &in),
            out = grade_in_c(read, &in);
    ck_assert_double_le(picture_distance(&out, &wanted), tolerance);
    ck_assert_double_gt(picture_distance(&out, &in), tolerance);
    picture_free(&in);
    picture_free(&wanted);
    picture_free(&out);
    lg_look_destroy(builtin);
    lg_look_destroy(read);
}

START_TEST(a_model_is_known_by_its_content)
{
    save_auto_model("model.cube");
    assert_file_is_builtin("model.cube", "auto", 0);
}
END_TEST

START_TEST(a_failure_leaves_the_look_as_it_was)
{
    lg_look *look;
    assert_ok(lg_look_create(&look, &error));
    save_auto_model("model");
    must("head -c 999 model > cut; : > empty");
    assert_refused(lg_look_add_file(look, "cut", 1, &error), LG_ERROR_DATA, "cut short");
    assert_refused(lg_look_add_file(look, "empty", 1, &error), LG_ERROR_DATA, "is empty");
    assert_refused(lg_look_add_file(look, "absent", 1, &error), LG_ERROR_FILE, "absent");
    assert_refused(lg_look_add_file(look, "model", 2, &error), LG_ERROR_ARGUMENT, "strength");
    assert_refused(lg_look_add_builtin(look, "sepia!", 1, &error), LG_ERROR_ARGUMENT, "sepia!");
    assert_refused(lg_look_set_strength(look, 0, 1, &error), LG_ERROR_ARGUMENT, "no step");
    lg_look_destroy(look);
}
END_TEST

static void save_teal_orange(const char *path)
{
    lg_lut *lut;
    FILE *file = fopen(path, "wb");
    ck_assert_ptr_nonnull(file);
    assert_ok(lg_lut_create_builtin("teal-orange", &lut, &error));
    assert_ok(lg_lut_write(lut, LG_LUT_CUBE, append_to_file, file, &error));
    ck_assert_int_eq(fclose(file), 0);
    lg_lut_destroy(lut);
}

/* Turkish has a decimal comma, and a capital of i that is not I. */
START_TEST(the_locale_changes_nothing)
{
    save_teal_orange("c.cube");
    save_auto_model("c.model");
    must("localedef -i tr_TR -f ISO-8859-9 ./comma; tr A-Z a-z < c.cube > lower.cube");
    setenv("LOCPATH", must("pwd"), 1);
    const char *set = setlocale(LC_ALL, "comma");
    unsetenv("LOCPATH");
    ck_assert_ptr_nonnull(set);
    ck_assert_str_eq(localeconv()->decimal_point, ",");

    save_teal_orange("turkish.cube");
    save_auto_model("turkish.model");
    ck_assert_int_eq(file_distance("c.cube", "turkish.cube"), 0);
    ck_assert_int_eq(file_distance("c.model", "turkish.model"), 0);
    assert_file_is_builtin("lower.cube", "teal-orange", 1);
    assert_file_is_builtin("c.model", "auto", 0);
    ck_assert_str_eq(localeconv()->decimal_point, ",");
    setlocale(LC_ALL, "C");
}
END_TEST

void add_loading_tests(Suite *suite)
{
    TCase *tests = add_shell_case(suite, "loading");
    tcase_add_test(tests, a_model_is_known_by_its_content);
    tcase_add_test(tests, a_failure_leaves_the_look_as_it_was);
    tcase_add_test(tests, the_locale_changes_nothing);
}
