/* The colours that people notice, with answers that do not come from the oracle. */
#include "grade/cases.h"

/* Colours so near mid-grey that any luma with any chroma stays inside the cube. */
static void paint_legal(picture *p, rng *r)
{
    for (int c = 0; c < 3; c++) {
        for (int y = 0; y < picture_rows(p, c); y++) {
            for (int x = 0; x < picture_columns(p, c); x++) {
                const double rgb[3] = {rng_uniform(r, 0.4, 0.6), rng_uniform(r, 0.4, 0.6),
                                       rng_uniform(r, 0.4, 0.6)};
                double codes[3];
                oracle_encode(&p->format, rgb, codes);
                picture_set(p, c, x, y, codes[c]);
            }
        }
    }
}

/* Frees both. */
static void assert_unchanged(recipe *look, picture *in)
{
    picture out = picture_clone(in);
    grade(look, &out, &out);
    ck_assert_mem_eq(in->memory, out.memory, in->bytes);
    picture_free(in);
    picture_free(&out);
    recipe_free(look);
}

START_TEST(identity_changes_nothing)
{
    rng r = rng_start(_i);
    lg_format format;
    do
        format = random_format(&r);
    while (format_is_float(&format));
    format.interlaced = _i % 2;
    recipe look = {.interpolation = _i / 2 % 2,
                   .dither = _i % 5 == 0 && format_top(&format) < 4096};
    const int size = rng_int(&r, 2, 33);
    recipe_add(&look, table_identity(3, size, size, size), 1);
    picture in = picture_create(&format, 67, 14, &r);
    picture_randomize(&in, &r); /* for alpha */
    paint_legal(&in, &r);
    assert_unchanged(&look, &in);
}
END_TEST

START_TEST(identity_keeps_the_whole_grey_ramp)
{
    const int depth = 8 + 2 * _i, black = 16 << (depth - 8), steps = (219 << (depth - 8)) + 1;
    const lg_format format = {.layout = LG_LAYOUT_Y_CB_CR,
                              .sample = _i ? LG_SAMPLE_U16 : LG_SAMPLE_U8,
                              .depth = depth,
                              .chroma = LG_CHROMA_422,
                              .matrix = LG_MATRIX_BT709};
    recipe look = {0};
    recipe_add(&look, table_identity(3, 33, 33, 33), 1);
    picture in = picture_create(&format, steps, 1, NULL);
    for (int x = 0; x < steps; x++) {
        picture_set(&in, 0, x, 0, black + x);
        picture_set(&in, 1, x / 2, 0, 8 * black);
        picture_set(&in, 2, x / 2, 0, 8 * black);
    }
    assert_unchanged(&look, &in);
}
END_TEST

START_TEST(black_and_white_leaves_no_color)
{
    const lg_format format = {.layout = LG_LAYOUT_Y_CBCR,
                              .sample = LG_SAMPLE_U16,
                              .chroma = LG_CHROMA_420,
                              .matrix = LG_MATRIX_BT2020};
    rng r = rng_start(0);
    recipe look = {0};
    float *values = (float *)recipe_add(&look, table_random(&r, 3, 5, 5, 5), 1)->table.values;
    for (int i = 0; i < 3 * 125; i++)
        values[i] = values[i - i % 3];
    picture p = picture_create(&format, 64, 8, NULL);
    picture_randomize(&p, &r);
    grade(&look, &p, &p);
    for (int i = 0; i < 2 * 32 * 4; i++)
        ck_assert_double_eq(picture_get(&p, 1 + i % 2, i / 2 % 32, i / 64), 32768);
    picture_free(&p);
    recipe_free(&look);
}
END_TEST

/* The codes of 100% colour bars, as broadcast engineers know them. */
static const struct {
    lg_matrix matrix;
    int depth, rgb[3], codes[3];
} bars[] = {
    {LG_MATRIX_BT601, 8, {255, 0, 0}, {81, 90, 240}},
    {LG_MATRIX_BT601, 8, {0, 255, 0}, {145, 54, 34}},
    {LG_MATRIX_BT709, 8, {255, 0, 0}, {63, 102, 240}},
    {LG_MATRIX_BT709, 10, {0, 255, 0}, {691, 167, 105}},
    {LG_MATRIX_BT709, 10, {255, 255, 255}, {940, 512, 512}},
    {LG_MATRIX_BT2020, 10, {0, 0, 255}, {116, 960, 476}},
};

START_TEST(primaries_get_their_published_codes)
{
    const lg_format from = {.layout = LG_LAYOUT_RGB, .sample = LG_SAMPLE_U8};
    const lg_format to = {.layout = LG_LAYOUT_Y_CB_CR,
                          .sample = LG_SAMPLE_U16,
                          .depth = bars[_i].depth,
                          .matrix = bars[_i].matrix};
    picture in = picture_create(&from, 1, 1, NULL), out = picture_create(&to, 1, 1, NULL);
    for (int c = 0; c < 3; c++)
        picture_set(&in, c, 0, 0, bars[_i].rgb[c]);
    grade(&(recipe){0}, &in, &out);
    for (int c = 0; c < 3; c++)
        ck_assert_double_eq(picture_get(&out, c, 0, 0), bars[_i].codes[c]);
    picture_free(&in);
    picture_free(&out);
}
END_TEST

START_TEST(dither_keeps_the_mean_between_two_codes)
{
    const lg_format from = {.layout = LG_LAYOUT_R_G_B, .sample = LG_SAMPLE_F32};
    const lg_format to = {.layout = LG_LAYOUT_R_G_B, .sample = LG_SAMPLE_U8};
    picture in = picture_create(&from, 16, 16, NULL), out = picture_create(&to, 16, 16, NULL);
    for (int i = 0; i < 3 * 256; i++)
        picture_set(&in, i / 256, i % 16, i / 16 % 16, 100.3 / 255);
    grade(&(recipe){.dither = true}, &in, &out);
    double sum = 0;
    for (int i = 0; i < 256; i++)
        sum += picture_get(&out, 1, i % 16, i / 16);
    ck_assert_double_eq_tol(sum / 256, 100.3, 0.02);
    picture_free(&in);
    picture_free(&out);
}
END_TEST

START_TEST(untagged_video_takes_its_matrix_from_its_size)
{
    ck_assert_int_eq(lg_matrix_for_size(1279, 576), LG_MATRIX_BT601);
    ck_assert_int_eq(lg_matrix_for_size(1280, 544), LG_MATRIX_BT709);
    ck_assert_int_eq(lg_matrix_for_size(720, 577), LG_MATRIX_BT709);
}
END_TEST

void add_color_tests(Suite *suite)
{
    TCase *tests = add_case(suite, "colours");
    tcase_add_loop_test(tests, identity_changes_nothing, 0, 40);
    tcase_add_loop_test(tests, identity_keeps_the_whole_grey_ramp, 0, 5);
    tcase_add_test(tests, black_and_white_leaves_no_color);
    tcase_add_loop_test(tests, primaries_get_their_published_codes, 0, COUNT(bars));
    tcase_add_test(tests, dither_keeps_the_mean_between_two_codes);
    tcase_add_test(tests, untagged_video_takes_its_matrix_from_its_size);
}
