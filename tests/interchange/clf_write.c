/* A written CLF reads back as the look that it was written from. */
#include <stdio.h>
#include <stdlib.h>

#include <lutgrade/learn.h>

#include "interchange/cases.h"

enum {
    COLORS = 2000
};

/* Returns the file, which the caller frees, and destroys the look. */
static char *assert_survives(lg_look *look, const lg_look_notes *with, double low, double high,
                             double tolerance)
{
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    assert_ok(lg_look_write_clf(look, with, write_to_stream, stream, &error));
    fclose(stream);
    lg_look *read;
    assert_ok(load("a.clf", text, &read));
    ck_assert_str_eq(warning, "");
    float *want = random_colors(COLORS, low, high), *got = random_colors(COLORS, low, high);
    grade(look, want, COLORS);
    grade(read, got, COLORS);
    ck_assert_double_le(worst_error(got, want, COLORS), tolerance);
    free(want);
    free(got);
    lg_look_destroy(read);
    lg_look_destroy(look);
    return text;
}

static lg_look *conversion(const char *from_name, const char *to_name)
{
    const lg_color_space from = space(from_name), to = space(to_name);
    lg_look *look = empty_look();
    assert_ok(lg_look_add_conversion(look, &from, &to, &error));
    return look;
}

static const struct {
    const char *from, *to, *node;
    bool has_table;
} conversions[] = {
    {"acescg", "acescct", "cameraLinToLog", false},
    {"slog3", "acescg", "cameraLogToLin", false},
    {"srgb", "display-p3", "monCurve", false},
    {"nlog", "acescg", "halfDomain", true},
};

START_TEST(a_conversion_takes_the_nodes_that_clf_has)
{
    char *text =
        assert_survives(conversion(conversions[_i].from, conversions[_i].to), NULL, 0, 1, 0.002);
    assert_contains(text, conversions[_i].node);
    ck_assert_int_eq(strstr(text, "<LUT") != NULL, conversions[_i].has_table);
    free(text);
}
END_TEST

START_TEST(tables_and_cdls_are_exact)
{
    const lg_cdl cdl = {{1.2f, 0.9f, 1.0000001f}, {0.01f, -0.02f, 0}, {0.8f, 1, 1.3f}, 1.2f};
    lg_look *look;
    assert_ok(load("a.cube",
                   "LUT_1D_SIZE 3\nLUT_3D_SIZE 2\nLUT_1D_INPUT_RANGE -1 2\n0 0 0\n.7 .6 .5\n1 1 1\n"
                   "0 0 0\n1 0 .1\n0 1 0\n1 .8 0\n0 0 1\n1 0 1\n.3 1 1\n1 1 1\n",
                   &look));
    assert_ok(lg_look_set_interpolation(look, 0, LG_INTERPOLATION_TRILINEAR, &error));
    assert_ok(lg_look_add_cdl(look, &cdl, true, 1, &error));
    assert_ok(lg_look_add_saturation(look, 0.5f, 0.5f, &error));
    char *text = assert_survives(look, NULL, -2, 3, 1e-5);
    assert_contains(text, "<Slope>1.2 0.9 1.0000001</Slope>");
    free(text);
}
END_TEST

START_TEST(a_table_below_full_strength_is_exact_beyond_its_domain_too)
{
    lg_look *look = empty_look();
    assert_ok(lg_look_add_builtin(look, "teal-orange", 0.6f, &error));
    free(assert_survives(look, NULL, -1, 2, 1e-4));
}
END_TEST

START_TEST(a_rendering_is_sampled)
{
    /* Colours that stay well within the gamut. At its edge no table follows the curve. */
    if (_i)
        free(assert_survives(conversion("slog3", "bt709"), NULL, 0.38, 0.46, 0.03));
    else
        free(assert_survives(conversion("bt709", "slog3"), NULL, 0.3, 0.7, 0.03));
}
END_TEST

START_TEST(a_users_text_stays_text)
{
    const lg_look_notes given = {sizeof given, "\"/><Log a='&amp;'>",
                                 "]]></Description>\n\x1b[0m caf\xe9", "SLOG3",
                                 .output_space = "pq"};
    free(assert_survives(empty_look(), &given, -1, 2, 0));
    ck_assert_str_eq(notes.title, given.title);
    ck_assert_str_eq(notes.comments, "]]></Description>\n[0m caf\xc3\xa9");
    ck_assert_str_eq(notes.input_space, "slog3");
    ck_assert_str_eq(notes.output_space, "pq");
}
END_TEST

static int refuse(void *opaque, const void *data, size_t size)
{
    (void)opaque, (void)data, (void)size;
    return 1;
}

START_TEST(failures_are_reported)
{
    const lg_look_notes unknown = {sizeof unknown, .input_space = "mine"};
    lg_look *look = empty_look();
    assert_refused(lg_look_write_clf(look, NULL, refuse, NULL, &error), LG_ERROR_FILE, "written");
    assert_refused(lg_look_write_clf(look, &unknown, refuse, NULL, &error), LG_ERROR_ARGUMENT,
                   "mine");
    assert_ok(lg_look_add_builtin(look, "auto", 1, &error));
    assert_refused(lg_look_write_clf(look, NULL, refuse, NULL, &error), LG_ERROR_ARGUMENT, "model");
    lg_look_destroy(look);
}
END_TEST

void add_clf_write_tests(Suite *suite)
{
    TCase *tests = add_case(suite, "clf-write");
    tcase_add_loop_test(tests, a_conversion_takes_the_nodes_that_clf_has, 0, COUNT(conversions));
    tcase_add_test(tests, tables_and_cdls_are_exact);
    tcase_add_test(tests, a_table_below_full_strength_is_exact_beyond_its_domain_too);
    tcase_add_loop_test(tests, a_rendering_is_sampled, 0, 2);
    tcase_add_test(tests, a_users_text_stays_text);
    tcase_add_test(tests, failures_are_reported);
}
