/* Tables of codes, matrices and strips, and the notes in LUTs and models. */
#include <stdio.h>
#include <stdlib.h>

#include <lutgrade/learn.h>

#include "interchange/cases.h"

/* Swaps red and green. */
#define ROWS(top)                                                                            \
    "LUT_3D_SIZE 2\n0 0 0\n0 " top " 0\n" top " 0 0\n" top " " top " 0\n0 0 " top "\n0 " top \
    " " top "\n" top " 0 " top "\n" top " " top " " top "\n"
#define VLT "# panasonic vlt file version 1.0\r\n# source vlt file \"\"\r\n"

static const struct {
    const char *name, *text;
    float scale;
    const char *warning; /* NULL for none */
} codes[] = {
    {"a", VLT ROWS("4095"), 1, NULL},
    {"a.VLT", ROWS("1023"), 1023 / 4095.0f, NULL},
    {"a.vlt", VLT ROWS("0.5"), 0.5f, NULL},
    {"a.cube", ROWS("1023"), 1, "codes of 10 bits"},
    {"a.cube", ROWS("4"), 4, NULL},
    {"a.cube", ROWS("255.0"), 255, NULL},
    {"a.cube", "DOMAIN_MAX 1 1 1\n" ROWS("255"), 255, NULL},
};

START_TEST(whole_numbers_are_codes_unless_the_file_says_otherwise)
{
    lg_look *look;
    const float scale = codes[_i].scale;
    assert_ok(load(codes[_i].name, codes[_i].text, &look));
    assert_maps(look, RGB(0.25f, 0.5f, 1), RGB(0.5f * scale, 0.25f * scale, scale));
    if (codes[_i].warning)
        assert_contains(warning, codes[_i].warning);
    else
        ck_assert_str_eq(warning, "");
    ck_assert_str_eq(notes.comments, "");
    lg_look_destroy(look);
}
END_TEST

START_TEST(codes_of_no_clear_depth_are_refused)
{
    lg_look *look;
    assert_refused(load("a.cube", ROWS("500"), &look), LG_ERROR_DATA, "whole numbers up to 500");
    assert_refused(load("a.vlt", ROWS("65535"), &look), LG_ERROR_DATA, "12 bits");
}
END_TEST

START_TEST(a_spimtx_has_offsets_of_65535)
{
    lg_look *look;
    assert_ok(load("a", "# swaps\r\n0 1 0 65535\r\n1 0 0 0\r\n\r\n0 0 -2 0", &look));
    assert_maps(look, RGB(1, 2, 3), RGB(3, 1, -6));
    ck_assert_int_eq(notes.kind, LG_FILE_MATRIX);
    ck_assert_str_eq(notes.comments, "swaps");
    lg_look_destroy(look);
    assert_refused(load("a.spimtx", "1 0 0\n0 1 0\n0 0 1", &look), LG_ERROR_DATA, "expected 4");
    assert_refused(load("a.spimtx", "1 0 0 0\n0 1 0 0", &look), LG_ERROR_DATA, "three rows");
}
END_TEST

START_TEST(a_strip_has_a_slice_for_each_blue)
{
    float pixels[3][3][3][3]; /* green, blue, red */
    for (int i = 0; i < 27; i++) {
        const int green = i / 9, blue = i / 3 % 3, red = i % 3;
        memcpy(pixels[green][blue][red], RGB(red, 10 * green, 100 * blue), sizeof(float[3]));
    }
    lg_lut *lut;
    lg_look *look = empty_look();
    assert_ok(lg_lut_read_pixels(***pixels, 9, 3, NULL, &lut, &error));
    assert_ok(lg_look_add_lut(look, lut, 1, &error));
    assert_maps(look, RGB(0.25f, 0.5f, 1), RGB(0.5f, 10, 200));
    lg_lut_destroy(lut);
    lg_look_destroy(look);
}
END_TEST

static void assert_notes(const char *title, const char *comments, const char *in, const char *out)
{
    ck_assert_str_eq(notes.title, title);
    ck_assert_str_eq(notes.comments, comments);
    ck_assert_str_eq(notes.input_space, in);
    ck_assert_str_eq(notes.output_space, out);
}

/* The caller frees the text. */
static char *written(const lg_look *look, lg_lut_format format)
{
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    assert_ok(lg_lut_write(lg_look_lut(look, 0), format, write_to_stream, stream, &error));
    fclose(stream);
    return text;
}

START_TEST(notes_are_read_and_written)
{
    static const lg_lut_format formats[] = {LG_LUT_CUBE, LG_LUT_3DL, LG_LUT_VLT};
    lg_look *look, *copy;
    assert_ok(load("a.cube",
                   "##  by \x1b me\nTITLE \"No. #1\" # mine\n#input SPACE:SLog3\n"
                   "# Output space: a projector\n# Output space: bt709\n" ROWS("1"),
                   &look));
    assert_notes("No. #1", "by   me\nOutput space: a projector", "slog3", "bt709");
    char *text = written(look, formats[_i]);
    assert_ok(load(formats[_i] == LG_LUT_3DL ? "a.3dl" : "a", text, &copy));
    assert_maps(copy, RGB(0.25f, 0.5f, 1), RGB(0.5f, 0.25f, 1));
    if (formats[_i] == LG_LUT_VLT)
        assert_notes("", "", "", "");
    else
        assert_notes("No. #1", "by   me\nOutput space: a projector", "slog3", "bt709");
    free(text);
    lg_look_destroy(copy);
    lg_look_destroy(look);
}
END_TEST

START_TEST(a_cube_is_written_with_its_shaper)
{
    lg_look *look, *copy;
    assert_ok(
        load("a.cube", "LUT_1D_SIZE 2\nLUT_1D_INPUT_RANGE -1 7\n0 0 0\n1 1 1\n" ROWS("1"), &look));
    char *text = written(look, LG_LUT_CUBE);
    assert_ok(load("a.cube", text, &copy));
    assert_maps(copy, RGB(1, 3, 7), RGB(0.5f, 0.25f, 1));
    free(text);
    lg_look_destroy(copy);
    lg_look_destroy(look);
}
END_TEST

START_TEST(long_notes_end_on_a_whole_character)
{
    char text[4096], *end = stpcpy(text, ROWS("1") "# ");
    for (int i = 0; i < 1000; i++)
        end = stpcpy(end, "\u00e9");
    lg_look *look;
    assert_ok(load("a.cube", text, &look));
    ck_assert_uint_eq(strlen(notes.comments), sizeof notes.comments - 2);
    lg_look_destroy(look);
}
END_TEST

START_TEST(built_ins_state_their_spaces)
{
    for (int i = 0; lg_lut_builtin_name(i); i++) {
        const char *name = lg_lut_builtin_name(i);
        assert_ok(lg_builtin_notes(name, &notes, &error));
        ck_assert_int_eq(!notes.input_space[0], strcmp(name, "identity") == 0);
    }
    assert_ok(lg_builtin_notes("apple-log-to-709", &notes, &error));
    assert_notes("", "", "apple-log", "bt709");
    assert_ok(lg_builtin_notes("auto", &notes, &error));
    assert_notes("", "", "srgb", "");
    assert_refused(lg_builtin_notes("mine", &notes, &error), LG_ERROR_ARGUMENT, "mine");
}
END_TEST

START_TEST(a_model_keeps_its_spaces)
{
    lg_model *model;
    assert_ok(lg_model_create_builtin("auto", &model, &error));
    assert_ok(lg_model_set_spaces(model, "hlg", "bt709", &error));
    assert_refused(lg_model_set_spaces(model, "pq", "\"", &error), LG_ERROR_ARGUMENT, "no colour");
    const size_t size = lg_model_write_memory(model, NULL, 0);
    char *file = malloc(size);
    lg_model_write_memory(model, file, size);
    assert_contains(file + 8, "\"format_version\":\"2\"");
    lg_look *look = empty_look();
    assert_ok(lg_look_add_memory(look, file, size, NULL, NULL, 1, &notes, &error));
    assert_notes("", "", "hlg", "bt709");
    ck_assert_int_eq(notes.kind, LG_FILE_MODEL);
    free(file);
    lg_look_destroy(look);
    lg_model_destroy(model);
}
END_TEST

void add_lut_tests(Suite *suite)
{
    TCase *tests = add_case(suite, "luts");
    tcase_add_loop_test(tests, whole_numbers_are_codes_unless_the_file_says_otherwise, 0,
                        COUNT(codes));
    tcase_add_test(tests, codes_of_no_clear_depth_are_refused);
    tcase_add_test(tests, a_spimtx_has_offsets_of_65535);
    tcase_add_test(tests, a_strip_has_a_slice_for_each_blue);
    tcase_add_loop_test(tests, notes_are_read_and_written, 0, 3);
    tcase_add_test(tests, a_cube_is_written_with_its_shaper);
    tcase_add_test(tests, long_notes_end_on_a_whole_character);
    tcase_add_test(tests, built_ins_state_their_spaces);
    tcase_add_test(tests, a_model_keeps_its_spaces);
}
