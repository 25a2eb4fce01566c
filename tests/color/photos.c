#include <stdio.h>
#include <stdlib.h>

#include <zlib.h>

#include "base/file.h"
#include "base/macros.h"
#include "color/cases.h"

/* A PNG of one colour, with these chunks, each its type and its data, after the header. */
static void make_png(const char *color, const char *format, const span *chunks, int count)
{
    enum {
        HEADER_BYTES = 33
    };
    buffer plain = {0}, file = {0};
    must(FFMPEG "-f lavfi -i color=%s:s=16x16,format=rgb24 -frames:v 1 -pix_fmt %s in.png", color,
         format);
    ck_assert(load_file("in.png", SIZE_MAX, &plain, &(lg_error){0}));
    buffer_add(&file, span_part(span_of(&plain), 0, HEADER_BYTES));
    for (const span *chunk = chunks; chunk < chunks + count; chunk++) {
        buffer_add_number(&file, chunk->size - 4, 4, BIG);
        buffer_add(&file, *chunk);
        buffer_add_number(&file, crc32(0, chunk->data, chunk->size), 4, BIG);
    }
    buffer_add(&file, span_from(span_of(&plain), HEADER_BYTES));
    FILE *out = fopen("in.png", "wbe");
    ck_assert(out && fwrite(file.data, 1, file.size, out) == file.size && fclose(out) == 0);
    buffer_free(&plain);
    buffer_free(&file);
}

static int channel_of(const char *file, int channel)
{
    return (int)strtol(must(FFMPEG "-i %s -pix_fmt rgb24 -f rawvideo rgb.raw;"
                                   "od -An -j%d -N1 -tu1 rgb.raw",
                            file, channel),
                       NULL, 10);
}

START_TEST(code_points_outrank_the_other_chunks)
{
    make_png("red", "rgb24", (span[]){LITERAL("cICP\x0c\x0d\0\1"), LITERAL("sRGB\0")}, 2);
    ck_assert_str_eq(space_of("in.png"), "display-p3");
    lutgrade("in.png --lut same.cube -o out.tif");
    ck_assert_str_eq(space_of("out.tif"), "display-p3");
    ck_assert_int_eq(channel_of("out.tif", 0), channel_of("in.png", 0));
    ck_assert_int_eq(channel_of("out.tif", 1), 0);
}
END_TEST

START_TEST(narrow_range_is_widened)
{
    make_png("0xebebeb", "rgb24", &LITERAL("cICP\1\x0d\0\0"), 1);
    lutgrade("in.png --lut same.cube -o out.png");
    ck_assert_int_eq(channel_of("out.png", 0), 255);
    must("! grep -q cICP out.png");
}
END_TEST

START_TEST(an_output_says_what_it_ends_in)
{
    static const char *const cases[][2] = {{"display-p3", "jpg"}, {"prophoto", "png"},
                                           {"srgb", "png"},       {"pq", "png"},
                                           {"hlg", "tif"},        {"bt709", "tif"}};
    char out[16];
    snprintf(out, sizeof out, "out.%s", cases[_i][1]);
    make_png("0x806040", "rgb48be", &LITERAL("cICP\x09\x0d\0\1"), 1);
    lutgrade("in.png --convert auto:%s -o %s", cases[_i][0], out);
    ck_assert_str_eq(space_of(out), cases[_i][0]);
}
END_TEST

START_TEST(hdr_is_tone_mapped_into_a_jpeg)
{
    make_png("0x949494", "rgb24", &LITERAL("cICP\x09\x10\0\1"), 1); /* 203 nits */
    lutgrade("in.png --saturation 1 -o out.jpg");
    assert_near(channel_of("out.jpg", 1), 232, 13);
    ck_assert_str_eq(space_of("out.jpg"), "srgb");
}
END_TEST

START_TEST(grey_keeps_its_gamma_in_another_format)
{
    make_png("0x373737", "gray", &LITERAL("gAMA\0\1\x86\xa0"), 1); /* linear */
    assert_lacks(lutgrade("in.png --lut same.cube -o a.tif"), "warning");
    assert_lacks(lutgrade("a.tif --lut same.cube -o b.png"), "warning");
    assert_contains(must("lutgrade info b.png"), "colour grey");
    lutgrade("b.png --convert auto:srgb -o shown.png");
    assert_near(channel_of("shown.png", 0), 128, 1);
}
END_TEST

START_TEST(exif_states_adobe_rgb_until_it_is_converted)
{
    static const char *const statements[] = {
        "-ColorSpace#=65535 -InteropIndex#=R03", "-ColorSpace#=2",
        "-ColorSpace#=65535 -Gamma=2.2 '-PrimaryChromaticities=0.64 0.33 0.21 0.71 0.15 0.06'"};
    must(FFMPEG "-f lavfi -i color=orange:s=16x16 -frames:v 1 in.jpg;"
                "exiftool -q -overwrite_original %s -XMP:ICCProfileName=Adobe -Artist=kept in.jpg",
         statements[_i]);
    ck_assert_str_eq(space_of("in.jpg"), "adobe-rgb");
    lutgrade("in.jpg --convert auto:srgb -o out.jpg");
    ck_assert_str_eq(must("exiftool -s3 -ColorSpace -Gamma -PrimaryChromaticities -ICCProfileName "
                          "-Artist -Warning out.jpg"),
                     "sRGB\nkept");
}
END_TEST

START_TEST(fit_brings_a_pair_into_one_space_and_says_so)
{
    must(FFMPEG "-f lavfi -i testsrc2=s=128x96,eq=saturation=0.6 -frames:v 1 -pix_fmt rgb24 a.png");
    lutgrade("a.png --convert srgb:adobe-rgb -o wide.png");
    must("lutgrade fit wide.png a.png --size 5 -o look.cube");
    assert_contains(must("head -n1 look.cube"), "Input space: srgb");
    lutgrade("wide.png --lut look.cube -o out.png");
    assert_near(channel_of("out.png", 0), channel_of("wide.png", 0), 2);
}
END_TEST

void add_photo_tests(Suite *suite)
{
    TCase *tests = add_color_case(suite, "photos"), *tagged = add_color_case(suite, "exif");
    tcase_add_test(tests, code_points_outrank_the_other_chunks);
    tcase_add_test(tests, narrow_range_is_widened);
    tcase_add_loop_test(tests, an_output_says_what_it_ends_in, 0, 6);
    tcase_add_test(tests, hdr_is_tone_mapped_into_a_jpeg);
    tcase_add_test(tests, grey_keeps_its_gamma_in_another_format);
    tcase_add_test(tests, fit_brings_a_pair_into_one_space_and_says_so);
    tcase_set_tags(tagged, "exiftool");
    tcase_add_loop_test(tagged, exif_states_adobe_rgb_until_it_is_converted, 0, 3);
}
