/* The formats other than .cube, and writing. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "lut/cases.h"
#include "support/oracle.h"

/* All are (r, g, b) -> (g, b, r), with `t` for the top value. */
#define BLUE_FASTEST(t)                                                                       \
    "0 0 0\n0 " t " 0\n" t " 0 0\n" t " " t " 0\n0 0 " t "\n0 " t " " t "\n" t " 0 " t "\n" t \
    " " t " " t "\n"
#define RED_FASTEST "0 0 0\n0 0 1\n1 0 0\n1 0 1\n0 1 0\n0 1 1\n1 1 0\n1 1 1\n"
#define THRICE(text) text text text
#define LINE "2\n0 1\n0 1\n"
#define SPI3D                                                                                     \
    "SPILUT 1.0\n3 3\n2 2 2\n1 1 1 1 1 1\n0 0 0 0 0 0\n1 0 0 0 0 1\n0 1 0 1 0 0\n0 0 1 0 1 0\n1 " \
    "1 0 1 0 1\n1 0 1 0 1 1\n"

static const struct {
    const char *name, *text;
    lg_lut_format format;
    float from[3], to[3];
} files[] = {
    {"a.3dl", BLUE_FASTEST("255"), LG_LUT_3DL, {0.2f, 0.5f, 0.9f}, {0.5f, 0.9f, 0.2f}},
    {"a.3DL", BLUE_FASTEST("65535"), LG_LUT_3DL, {0.2f, 0.5f, 0.9f}, {0.5f, 0.9f, 0.2f}},
    {"a.3dl",
     "0,51,102,153,408,1023\n" BLUE_FASTEST("1023"),
     LG_LUT_3DL,
     {0.2f, 0.5f, 1},
     {127.5f / 1023, 1, 51.f / 1023}},
    {"a.txt", "0 1023\n" BLUE_FASTEST("4095"), LG_LUT_3DL, {0.2f, 0.5f, 0.9f}, {0.5f, 0.9f, 0.2f}},
    {"a.3dl", "0 341 1023\n" BLUE_FASTEST("4095"), LG_LUT_3DL, {0, 0.5f, 1}, {1.f / 3, 1, 0}},
    {"a.txt",
     "0 341 683 1024\n" BLUE_FASTEST("4095"),
     LG_LUT_3DL,
     {0.2f, 0.5f, 0.9f},
     {0.5f, 0.9f, 0.2f}},
    {"a.3dl",
     "0 51 102 153 408 1023\n" BLUE_FASTEST("1023"),
     LG_LUT_3DL,
     {0.2f, 0.5f, 1},
     {127.5f / 1023, 1, 51.f / 1023}},
    {"a.cube",
     "3DMESH\nMesh 0 12\n" BLUE_FASTEST("819") "LUT8\ngamma 1.0\n",
     LG_LUT_3DL,
     {0, 0.5f, 1},
     {0.1f, 0.2f, 0}},
    {"a.3dl",
     "# Output bit depth 12\n" BLUE_FASTEST("819"),
     LG_LUT_3DL,
     {0, 0.5f, 1},
     {0.1f, 0.2f, 0}},
    {"a.csp",
     "CSPLUTV100\n3D\nBEGIN METADATA\n2 END\nEND METADATA\n2\n0 2\n0 1\n" LINE LINE
     "2 2 2\n" RED_FASTEST,
     LG_LUT_CSP,
     {0.4f, 0.5f, 0.9f},
     {0.5f, 0.9f, 0.2f}},
    {"a.csp",
     "CSPLUTV100\n1D\n3\n0 0.1 1\n0 0.5 1\n" LINE LINE "2\n0 0 0\n2 3 4\n",
     LG_LUT_CSP,
     {0.05f, 0.5f, 2},
     {0.5f, 1.5f, 4}},
    {"a.csp",
     "CSPLUTV100\n3D\n" LINE LINE LINE
     "3 2 2\n0 0 0\n9 0 0\n0 0 0\n0 1 0\n9 1 0\n0 1 0\n0 0 1\n9 0 1\n0 0 1\n0 1 1\n9 1 1\n0 1 1\n",
     LG_LUT_CSP,
     {0.75f, 0.5f, 0.25f},
     {4.5f, 0.5f, 0.25f}},
    {"a.spi1d",
     "Version 1\nFrom -1 1\nLength 3\nComponents 1\n{\n 0\n 0,25\n 1\n}\n",
     LG_LUT_SPI1D,
     {-0.5f, 0, 0.5f},
     {0.125f, 0.25f, 0.625f}},
    {"a.lut",
     "Version 1\nLength 2\nComponents 3\n{\n0 0 0\n1 2 3\n}",
     LG_LUT_SPI1D,
     {0.5f, 0.5f, 0.5f},
     {0.5f, 1, 1.5f}},
    {"a.spi3d", SPI3D "0 1 1 1 1 0\n", LG_LUT_SPI3D, {0.2f, 0.5f, 0.9f}, {0.5f, 0.9f, 0.2f}},
};

static lg_lut_info describe(const lg_lut *lut)
{
    lg_lut_info info = {.struct_size = sizeof info};
    assert_ok(lg_lut_describe(lut, &info, &error));
    return info;
}

START_TEST(each_format_is_recognised_and_read)
{
    lg_lut *lut;
    assert_ok(read_bytes(files[_i].name, files[_i].text, strlen(files[_i].text), &lut));
    assert_maps(lut, files[_i].from, files[_i].to);
    ck_assert_int_eq(describe(lut).format, files[_i].format);
    ck_assert_str_eq(warning, "");
    lg_lut_destroy(lut);
}
END_TEST

START_TEST(a_cut_file_is_never_read_as_a_smaller_one)
{
    const char *text = files[_i].text;
    /* Without its last row; what follows the rows in a file is optional. */
    const char *rows_end = strstr(text, "LUT8") ? strstr(text, "LUT8")
                           : strchr(text, '}')  ? strchr(text, '}')
                                                : strchr(text, '\0');
    const char *last_row = memrchr(text, '\n', rows_end - 1 - text);
    for (const char *end = text; end <= last_row; end++) {
        lg_lut *lut;
        ck_assert_int_ne(read_bytes(files[_i].name, text, end - text, &lut), LG_OK);
        ck_assert_ptr_eq(strstr(error.message, files[_i].name), error.message);
    }
}
END_TEST

static const char *const faults[][3] = {
    {"a.3dl", "0 341 682 1023\n0 0 0\n1 1 1\n", "has 2 rows, but its size calls for 64"},
    {"a.3dl", BLUE_FASTEST("0.5"), "line 2: a .3dl holds whole numbers"},
    {"a.3dl", "Mesh 12 12\n", "Mesh takes"},
    {"a.txt", BLUE_FASTEST("255"), "not a .cube, .3dl"},
    {"a.csp", "CSPLUTV100\n2D\n", "line 2: expected \"1D\" or \"3D\""},
    {"a.csp", "CSPLUTV100\n3D\n2\n1 0\n", "line 4: a curve's inputs must rise"},
    {"a.csp", "CSPLUTV100\n3D\n" LINE LINE LINE "2 2 999\n", "2 2 999"},
    {"a.spi1d", "Version 1\nLength 2\nComponents 1\n{\n0\n0.9", "before its closing brace"},
    {"a.lut", "Version 1\nFormat any\nType C\nLength 2\nLUT:\nRGB {\n0\n1\n}\n", "a Houdini .lut"},
    {"a.cube", "LUT_1D_SIZE 28\n" THRICE(THRICE(THRICE("0.500 0.500 0.500\n"))) "0.987 0.987 0",
     "cut short"},
    {"a.spi1d", "Version 2\nLength 2\n", "Version is 2"},
    {"a.spi3d", SPI3D "1 0 1 0 1 1\n", "row 8 names the same node"},
    {"a.spi3d", SPI3D "0 2 1 0 1 1\n", "row 8 names a node outside"},
    {"a.spi3d", "SPILUT 1.0\n3 3\n0 0 0 0 0 0\n", "three sizes is missing"},
    {"a.cube", "\x89PNG\r\n", "a picture"},
};

START_TEST(faults_are_named)
{
    lg_lut *lut;
    ck_assert_int_ne(read_bytes(faults[_i][0], faults[_i][1], strlen(faults[_i][1]), &lut), LG_OK);
    ck_assert_msg(strstr(error.message, faults[_i][2]), "got \"%s\"", error.message);
}
END_TEST

START_TEST(a_doubtful_depth_is_a_warning_and_can_be_given)
{
    static const char dark[] = BLUE_FASTEST("1638");
    assert_reads("a.3dl", dark, strlen(dark), RGB(1, 0, 0), RGB(0, 0, 1638.f / 1023));
    ck_assert_ptr_nonnull(strstr(warning, "read it as 10 bits"));

    lg_lut *lut;
    assert_ok(lg_lut_read_memory(dark, strlen(dark), "a.3dl",
                                 &(lg_read_options){sizeof(lg_read_options), .bits = 12}, &lut,
                                 &error));
    assert_maps(lut, RGB(1, 0, 0), RGB(0, 0, 0.4f));
    lg_lut_destroy(lut);
}
END_TEST

static void assert_follows(const lg_lut *lut, const recipe *look, rng *r, double tolerance)
{
    for (int i = 0; i < 50; i++) {
        float got[3] = {(float)rng_uniform(r, 0, 1), (float)rng_uniform(r, 0, 1),
                        (float)rng_uniform(r, 0, 1)};
        double want[3] = {got[0], got[1], got[2]};
        evaluate(lut, got);
        oracle_look(look, want);
        for (int c = 0; c < 3; c++)
            ck_assert_double_eq_tol(got[c], want[c], tolerance);
    }
}

START_TEST(hald_images_and_tiles_are_told_apart)
{
    const int level = 2 + _i / 2, n = level * level, side = n * level;
    const bool tiles = _i % 2;
    rng r = rng_start(_i);
    recipe look = {0};
    const float *values = recipe_add(&look, table_random(&r, 3, n, n, n), 1)->table.values;
    float *pixels = must_alloc((size_t)side * side, sizeof(float[3]));
    for (int i = 0; i < n * n * n; i++) {
        const int blue = i / n / n, x = blue % level * n + i % n, y = blue / level * n + i / n % n;
        memcpy(pixels + 3 * (tiles ? y * side + x : i), values + 3 * i, sizeof(float[3]));
    }
    lg_lut *lut;
    assert_ok(lg_lut_read_pixels(pixels, side, side, NULL, &lut, &error));
    ck_assert_int_eq(describe(lut).format, tiles ? LG_LUT_TILES : LG_LUT_HALD);
    assert_follows(lut, &look, &r, 1e-5);
    lg_lut_destroy(lut);
    assert_refused(lg_lut_read_pixels(pixels, side - 1, side - 1, "a.png", &lut, &error),
                   LG_ERROR_DATA, "a.png: a picture of");
    free(pixels);
    recipe_free(&look);
}
END_TEST

START_TEST(what_is_written_reads_back)
{
    const bool cube = _i % 2;
    const int n = 2 + _i / 2;
    rng r = rng_start(_i);
    recipe look = {0};
    lg_table *table = &recipe_add(&look, table_random(&r, 3, n, n, n), 1)->table;
    /* Beyond 0..1 for a .cube; for a .3dl, so dark that its depth cannot be guessed. */
    for (int i = 0; i < 3 * n * n * n; i++)
        ((float *)table->values)[i] = cube ? 9 * table->values[i] - 4 : fabsf(table->values[i]) / 3;
    table->domain_min[1] = cube && n % 2 ? -0.25f : 0;

    char *text;
    size_t size;
    lg_lut *lut, *again;
    FILE *file = open_memstream(&text, &size);
    assert_ok(lg_lut_create(NULL, table, &lut, &error));
    assert_ok(lg_lut_write(lut, cube ? LG_LUT_CUBE : LG_LUT_3DL, append_to_file, file, &error));
    fclose(file);
    assert_ok(read_bytes(cube ? "a.cube" : "a.3dl", text, size, &again));
    ck_assert_str_eq(warning, "");
    ck_assert_uint_eq(describe(again).quirks, 0);
    assert_follows(again, &look, &r, cube ? 1e-5 : 0.51 / 4095);
    free(text);
    lg_lut_destroy(lut);
    lg_lut_destroy(again);
    recipe_free(&look);
}
END_TEST

void add_format_tests(Suite *suite)
{
    TCase *tests = add_case(suite, "formats");
    tcase_add_loop_test(tests, each_format_is_recognised_and_read, 0, COUNT(files));
    tcase_add_loop_test(tests, a_cut_file_is_never_read_as_a_smaller_one, 0, COUNT(files));
    tcase_add_loop_test(tests, faults_are_named, 0, COUNT(faults));
    tcase_add_test(tests, a_doubtful_depth_is_a_warning_and_can_be_given);
    tcase_add_loop_test(tests, hald_images_and_tiles_are_told_apart, 0, 14);
    tcase_add_loop_test(tests, what_is_written_reads_back, 0, 12);
}
