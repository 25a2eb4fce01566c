#include <math.h>
#include <stdio.h>
#include <uchar.h>

#include "lut/cases.h"
#include "support/random.h"

/* (r, g, b) -> (g, b, r / 2), which shows up any mix-up of axes. */
#define ROWS "0 0 0\n0 0 0.5\n1 0 0\n1 0 0.5\n0 1 0\n0 1 0.5\n1 1 0\n1 1 0.5\n"
#define PLAIN "LUT_3D_SIZE 2\n" ROWS

static const char *const spellings[] = {
    PLAIN,
    "LUT_3D_SIZE\xa0"
    "2\n" ROWS,
    "\xef\xbb\xbf" PLAIN,
    "# made by hand\nTITLE \"a # b\"\n\n  lut_3d_size\t2 # nodes\n \t\n" ROWS "\x1a",
    ROWS "LUT_3D_SIZE 2",
    "LUT_3D_SIZE 2\r\n0 0 0\r\n0 0 .5\r\n1. 0 0\r\n+1 -0 5e-1\r0 1 0\r0 1 0.05E+1\r1 1 0\r1 1 0.5",
    "LUT_3D_SIZE 2\n0\t0\t0\t\n0 0 0,5\n1,0 0 0\n1 0 0,50\n0 1 0\n0\xc2\xa0"
    "1 0,5\n1 1 0\n"
    "1.00000000000000000000000001 1000000000000000000000000e-24 0,5\n",
    "\"TITLE \"\"x\"\"\",,\nLUT_3D_SIZE,2,\n,,\n0,0,0\n0,0,0.5\n1, 0, "
    "0\n\"1\",\"0\",\"0,5\"\n0;1;0\n0;1;0,5;\n\"1 1 0\"\n1 1 ,5\n",
    "DOMAIN_MAX 1 1 1\nDOMAIN_MIN 0 0 0\nLUT_3D_INPUT_RANGE 0 1\n" PLAIN,
};

START_TEST(every_spelling_reads_the_same)
{
    assert_reads("a.cube", spellings[_i], strlen(spellings[_i]), RGB(0.2f, 0.5f, 0.9f),
                 RGB(0.5f, 0.9f, 0.1f));
    ck_assert_str_eq(warning, "");
}
END_TEST

START_TEST(utf16_reads_the_same_if_it_is_marked)
{
    static const char16_t text[] = u"\ufeffTITLE \"\u00e9t\u00e9 \U0001f3ac\"\n"
                                   u"DOMAIN_MIN\u00a00 \u22120 0\n" PLAIN;
    char wide[sizeof text - 2];
    for (size_t i = 0; i < sizeof wide; i++)
        wide[i] = (char)(text[i / 2] >> (i % 2 == (size_t)_i ? 0 : 8));
    assert_reads("a.cube", wide, sizeof wide, RGB(0.2f, 0.5f, 0.9f), RGB(0.5f, 0.9f, 0.1f));
    ck_assert_str_eq(warning, "");
    lg_lut *lut;
    assert_refused(read_bytes("a.cube", wide + 2, sizeof wide - 2, &lut), LG_ERROR_DATA,
                   "UTF-16 with no byte order mark");
}
END_TEST

START_TEST(a_terminating_nul_is_accepted)
{
    assert_reads("a.cube", PLAIN, sizeof PLAIN, RGB(0.2f, 0.5f, 0.9f), RGB(0.5f, 0.9f, 0.1f));
}
END_TEST

static const struct {
    const char *text;
    float from[3], to[3];
} meanings[] = {
    {"DOMAIN_MIN -1 0 0\nDOMAIN_MAX 1 2 4\n" PLAIN, {0, 0.5f, 8}, {0.25f, 1, 0.25f}},
    {"LUT_3D_INPUT_RANGE 0 2\n" PLAIN, {1, 0.5f, 2}, {0.25f, 1, 0.25f}},
    {"LUT_1D_SIZE 3\n0 0 0\n0.1 0.2 0.3\n1 2 -1\n", {0.25f, 0.75f, 1}, {0.05f, 1.1f, -1}},
    {"LUT_1D_SIZE 2\nLUT_1D_INPUT_RANGE 0 4\nLUT_3D_SIZE 2\n1 1 1\n0 0 0\n" ROWS,
     {0, 1, 2},
     {0.75f, 0.5f, 0.5f}},
    {"LUT_IN_VIDEO_RANGE\n" PLAIN, {0, 0, 1}, {64 / 1023.f, 940 / 1023.f, 32 / 1023.f}},
    {"LUT_OUT_VIDEO_RANGE\n" PLAIN, {1, 64 / 1023.f, 940 / 1023.f}, {0, 1, 447.5f / 876}},
};

START_TEST(keywords_have_their_meaning)
{
    assert_reads("a.cube", meanings[_i].text, strlen(meanings[_i].text), meanings[_i].from,
                 meanings[_i].to);
}
END_TEST

static const struct {
    const char *text, *words;
} faults[] = {
    {"", "a.cube: the file is empty"},
    {"LUT_3D_SIZE 3\n" ROWS, "a.cube: line 9: the file has 8 rows, but its size calls for 27"},
    {PLAIN "1 1 1\n", "has 9 rows, but its size calls for 8"},
    {"LUT_3D_SIZE 2\r\n\r\nnan 0 0\r\n", "line 3: \"nan\" is not a finite number"},
    {"LUT_3D_SIZE 2\n0 1e39 0\n", "\"1e39\" is not"},
    {"LUT_3D_SIZE 2\n0 1e 0\n", "\"1e\" is not"},
    {ROWS, "no LUT_3D_SIZE"},
    {"<?xml?>\n<ProcessList>\n", "XML, not a plain LUT"},
    {"LUT_3D_SIZE 2\n0,5,0,5,1\n", "\"0,5,0,5,1\" is not"},
    {"LUT_3D_SIZE 2\n0 0\n", "line 2: expected 3 numbers, found 2"},
    {"LUT_3D_SIZE 4000\n", "4000"},
    {"LUT_3D_SIZE 2.5\n", "whole number"},
    {"LUT_3D_SIZE 3\n" PLAIN, "already given as 3"},
    {"DOMAIN_MAX 1 0 1\n" PLAIN, "input range"},
};

START_TEST(faults_are_named)
{
    lg_lut *lut;
    ck_assert_int_ne(read_bytes("a.cube", faults[_i].text, strlen(faults[_i].text), &lut), LG_OK);
    ck_assert_msg(strstr(error.message, faults[_i].words), "got \"%s\"", error.message);
    ck_assert_ptr_null(lut);
}
END_TEST

START_TEST(an_unknown_keyword_is_a_warning)
{
    static const char text[] = "LUT_COLOR\x1b 7\n" PLAIN;
    assert_reads("a.cube", text, strlen(text), RGB(1, 0, 0), RGB(0, 0, 0.5f));
    ck_assert_str_eq(warning, "a.cube: line 1: ignored the unknown keyword \"LUT_COLOR?\"");
}
END_TEST

START_TEST(printed_floats_come_back_exactly)
{
    rng r = rng_start(0);
    for (int i = 0; i < 500; i++) {
        const float value = (float)(rng_normal(&r) * pow(10, rng_int(&r, -20, 20)));
        char text[128];
        snprintf(text, sizeof text, "LUT_1D_SIZE 2\n%.9g %.17e %.40f\n1 1 1", value, value, value);
        lg_lut *lut;
        float rgb[3] = {0};
        assert_ok(read_bytes("a.cube", text, strlen(text), &lut));
        evaluate(lut, rgb);
        for (int c = 0; c < 3; c++)
            ck_assert_float_eq(rgb[c], value);
        lg_lut_destroy(lut);
    }
}
END_TEST

START_TEST(unreadable_files_are_named)
{
    lg_lut *lut;
    assert_refused(lg_lut_read_file("absent.cube", NULL, &lut, &error), LG_ERROR_FILE,
                   "absent.cube: No such");
    assert_refused(lg_lut_read_file(".", NULL, &lut, &error), LG_ERROR_FILE, "directory");
}
END_TEST

void add_cube_tests(Suite *suite)
{
    TCase *tests = add_case(suite, "cube");
    tcase_add_loop_test(tests, every_spelling_reads_the_same, 0, COUNT(spellings));
    tcase_add_loop_test(tests, utf16_reads_the_same_if_it_is_marked, 0, 2);
    tcase_add_test(tests, a_terminating_nul_is_accepted);
    tcase_add_loop_test(tests, keywords_have_their_meaning, 0, COUNT(meanings));
    tcase_add_loop_test(tests, faults_are_named, 0, COUNT(faults));
    tcase_add_test(tests, an_unknown_keyword_is_a_warning);
    tcase_add_test(tests, printed_floats_come_back_exactly);
    tcase_add_test(tests, unreadable_files_are_named);
}
