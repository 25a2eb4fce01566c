/* HEIC, AVIF and WebP, made and read back by their libraries' own programs. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "photo/fixtures.h"
#include "photo/heif/geometry.h"
#include "photo/heif/pictures.h"
#include "photo/jpeg/segments.h"
#include "photo/metadata/exif.h"
#include "photo/picture_file.h"

static const struct {
    const char *extension, *lossy, *lossless, *decode; /* from in.png, and to seen.png */
} formats[] = {
    {"heic", "heif-enc -q 90 in.png -o",
     "heif-enc -L -p chroma=444 --matrix_coefficients 0 in.png -o",
     "heif-convert --quiet $f seen.png"},
    {"avif", "avifenc -s 10 --min 4 --max 4 in.png", "avifenc -s 10 -l in.png",
     "avifdec $f seen.png"},
    {"webp", "cwebp -quiet -q 95 in.png -o", "cwebp -quiet -lossless -exact in.png -o",
     "dwebp -quiet $f -o seen.png"},
};

static double opacity(int x)
{
    return x % 32 / 31.;
}

/* Any size repeats the same smooth tile of the scene, mirrored so that it has no edges. */
static double scene_at(int x, int y, int channel)
{
    return scene(abs(x % 96 - 48), abs(y % 64 - 32), channel);
}

/* The command's PNG codec has tests of its own, and saves starting a program for each picture. */
static void write_png(const char *path, int width, int height, bool alpha)
{
    const lg_format format = rgb_format(LG_SAMPLE_U8, alpha);
    const int channels = 3 + alpha;
    picture p;
    lg_error error;
    ck_assert(picture_create(&p, &format, width, height, &error));
    for (int y = 0; y < height; y++)
        for (int i = 0; i < channels * width; i++) {
            const int x = i / channels, c = i % channels;
            image_row(&p.image, 0, y)[i] = lround(255 * (c < 3 ? scene_at(x, y, c) : opacity(x)));
        }
    ck_assert(picture_write(&p, &(destination){path, .overwrite = true}, &error));
    picture_free(&p);
}

/* As 8-bit RGBA, in the order in which the rows are stored. */
static span pixels_of(const char *path)
{
    const lg_format format = rgb_format(LG_SAMPLE_U8, true);
    picture p, rgba;
    lg_error error;
    ck_assert_msg(picture_read(&p, path, 0, &error), "%s", error.message);
    ck_assert(picture_create(&rgba, &format, p.image.width, p.image.height, &error) &&
              picture_convert(&p, &rgba, &error));
    buffer bytes = {0};
    for (int y = 0; y < p.image.height; y++)
        buffer_add(&bytes, (span){image_row(&rgba.image, 0, y), 4 * (size_t)p.image.width});
    picture_free(&p);
    picture_free(&rgba);
    return keep(bytes);
}

/* As the format's own decoder shows the file. */
static span seen(int format, const char *stem)
{
    must("f=%s.%s; %s >facts", stem, formats[format].extension, formats[format].decode);
    return pixels_of("seen.png");
}

static void assert_tinted(span rgba, int width, int height, bool alpha)
{
    ck_assert_uint_eq(rgba.size, 4 * (size_t)width * height);
    double squares = 0;
    int wrong_alphas = 0;
    for (int i = 0; i < width * height; i++) {
        const int x = i % width, y = i / width;
        double wanted[3];
        tint((double[]){scene_at(x, y, 0), scene_at(x, y, 1), scene_at(x, y, 2)}, wanted);
        for (int c = 0; c < 3; c++)
            squares += pow(rgba.data[4 * i + c] - 255 * wanted[c], 2);
        wrong_alphas += rgba.data[4 * i + 3] != (alpha ? lround(255 * opacity(x)) : 255);
    }
    ck_assert_double_lt(sqrt(squares / (3. * width * height)), 4);
    ck_assert_int_eq(wrong_alphas, 0);
}

static void assert_unreadable(const char *path, const char *reason)
{
    lg_error error;
    ck_assert(!picture_read(&(picture){0}, path, 0, &error));
    assert_contains(error.message, path);
    assert_contains(error.message, reason);
}

START_TEST(a_photo_is_graded_in_its_own_format_and_into_a_jpeg)
{
    const char *e = formats[_i].extension;
    write_png("in.png", 96, 64, false);
    must("%s in.%s >/dev/null", formats[_i].lossy, e);
    assert_lacks(lutgrade("in.%s" TINT "-o out.%s", e, e), "warning");
    assert_tinted(seen(_i, "out"), 96, 64, false);
    assert_lacks(lutgrade("in.%s" TINT "-o out.jpg", e), "warning");
    assert_tinted(pixels_of("out.jpg"), 96, 64, false);

    must("head -c -30 in.%s >cut.%s", e, e);
    char name[16];
    snprintf(name, sizeof name, "cut.%s", e);
    assert_unreadable(name, "it is cut short");
}
END_TEST

/* Wide enough for a HEIC to be a grid, and odd, so that it is cropped. */
START_TEST(an_odd_size_and_alpha_are_kept)
{
    write_png("in.png", 1027, 35, true);
    char name[16];
    snprintf(name, sizeof name, "out.%s", formats[_i].extension);
    lutgrade("in.png" TINT "--quality 90 -o %s", name);
    assert_tinted(seen(_i, "out"), 1027, 35, true);
    assert_tinted(pixels_of(name), 1027, 35, true);
}
END_TEST

START_TEST(lossless_stays_lossless)
{
    const char *e = formats[_i].extension;
    write_png("in.png", 64, 64, false);
    must("%s in.%s >/dev/null", formats[_i].lossless, e);
    lutgrade("in.%s" TINT "-o out.%s", e, e);
    lutgrade("in.%s" TINT "-o wanted.png", e);
    ck_assert(span_equals(seen(_i, "out"), pixels_of("wanted.png")));
}
END_TEST

START_TEST(metadata_and_orientation_survive_the_way_there_and_back)
{
    const span icc = make_icc(false), xmp = PACKET("a:b='c'", ""),
               exif = make_exif(false, (span){0});
    buffer segments = {0};
    add_segment(&segments, MARKER_APP1, EXIF_SIGNATURE, exif);
    add_segment(&segments, MARKER_APP1, XMP_SIGNATURE, xmp);
    add_segment(&segments, MARKER_APP2, LITERAL("ICC_PROFILE\0\1\1"), icc);
    add_segment(&segments, MARKER_COM, LITERAL(""), LITERAL("a comment"));
    write_with(segments, (span){0});
    const char *e = formats[_i].extension;
    assert_contains(lutgrade("in.jpg" TINT "-o out.%s", e), "no place for its comments");
    assert_lacks(lutgrade("out.%s" TINT "-o back.jpg", e), "warning");
    const span file = read_whole("back.jpg");
    ck_assert(holds(file, icc) && holds(file, xmp) && holds(file, exif));
}
END_TEST

/* What is written for EXIF's orientation must turn the picture as EXIF says, by libheif. */
START_TEST(each_orientation_is_stated_as_heif_does)
{
    for (int orientation = 1; orientation <= 8; orientation++) {
        buffer segments = {0};
        add_segment(&segments, MARKER_APP1, EXIF_SIGNATURE, keep(exif_minimal(orientation, true)));
        write_with(segments, (span){0});
        must("mkdir -p in; mv in.jpg in/%d.jpg", orientation);
    }
    lutgrade("in --lut identity --format heic -o out");
    for (int orientation = 1; orientation <= 8; orientation++) {
        const char name[] = {'o', 'u', 't', '/', (char)('0' + orientation), 0};
        const span shown = seen(0, name);
        const bool swaps = orientation > 4;
        double sum = 0;
        for (int i = 0; i < 48 * 32; i++) {
            const int across = swaps ? i / 32 : i % 48, down = swaps ? i % 32 : i / 48;
            const int x = strchr("2378", '0' + orientation) ? 47 - across : across,
                      y = strchr("3467", '0' + orientation) ? 31 - down : down;
            for (int c = 0; c < 3; c++)
                sum += fabs(shown.data[4 * i + c] - 255 * scene(x, y, c));
        }
        ck_assert_double_lt(sum / (3 * 48 * 32), 3);
    }
}
END_TEST

/* A crop that comes after a turn is measured in the turned picture. */
START_TEST(a_crop_is_found_on_either_side_of_a_turn)
{
    item_list list = {0};
    for (int orientation = 1; orientation <= 8; orientation++) {
        item it = {0};
        geometry_write(&list, &it, &(geometry){100, 80, {3, 10, 51, 20}, orientation});
        geometry g = {.width = 100, .height = 80};
        ck_assert(geometry_read(&it, &g));
        ck_assert(g.crop.x == 3 && g.crop.y == 10 && g.crop.width == 51 && g.crop.height == 20);
        ck_assert_int_eq(g.orientation, orientation);
    }
    item it = {0};
    geometry_write(&list, &it, &(geometry){100, 80, {0, 0, 100, 80}, 8});
    geometry_write(&list, &it, &(geometry){80, 100, {0, 0, 30, 40}, 1});
    geometry g = {.width = 100, .height = 80};
    ck_assert(geometry_read(&it, &g)); /* the top left was the top right */
    ck_assert(g.crop.x == 60 && g.crop.y == 0 && g.crop.width == 40 && g.crop.height == 30);
    items_free(&list);
}
END_TEST

static const char *const codings[] = {"-d 10 -y 420 -r limited --cicp 1/13/1",
                                      "-d 12 -y 422 --cicp 1/13/9", "-y 444 --cicp 1/13/8",
                                      "-d 10 -y 444 --cicp 12/13/12"};

START_TEST(each_matrix_and_range_is_read)
{
    write_png("in.png", 96, 64, false);
    must("avifenc -s 10 --min 4 --max 4 %s in.png in.avif >/dev/null", codings[_i]);
    lutgrade("in.avif" TINT "--lut-space input -o out.avif");
    assert_tinted(seen(1, "out"), 96, 64, false);
    ck_assert_str_eq(must("awk '/Bit Depth|Color Primaries/ { print $NF }' facts | xargs"),
                     ((const char *[]){"10 1", "12 1", "8 1", "10 12"})[_i]);
}
END_TEST

static void assert_space(const char *path, const char *name)
{
    picture p;
    ck_assert(picture_read(&p, path, 0, &(lg_error){0}));
    ck_assert_int_eq(p.space.origin, SPACE_TAGGED);
    ck_assert_pstr_eq(color_space_info(&p.space).name, name);
    picture_free(&p);
}

START_TEST(code_points_are_heeded_and_the_output_tagged)
{
    write_png("in.png", 64, 64, false);
    must("avifenc -s 10 -d 10 --cicp 9/16/9 in.png pq.avif >/dev/null; avifenc -s 10 --cicp "
         "12/13/6 in.png p3.avif >/dev/null");
    lutgrade("pq.avif --lut golden -o pq.heic");
    assert_space("pq.heic", "pq");
    ck_assert(holds(read_whole("pq.heic"), LITERAL("nclx\0\x09\0\x10\0\x09")));
    assert_contains(lutgrade("pq.heic --lut golden -o sdr.webp"), "converted to srgb");
    lutgrade("pq.avif --convert auto:srgb -o sdr.avif");
    assert_space("sdr.avif", "srgb");
    lutgrade("p3.avif" TINT "-o p3.jpg");
    assert_space("p3.jpg", "display-p3");
}
END_TEST

START_TEST(what_cannot_be_graded_whole_is_refused)
{
    write_png("in.png", 64, 64, false);
    write_png("other.png", 64, 64, true);
    must("heif-enc in.png other.png -o two.heic; heif-enc "
         "in.png -o one.heic;"
         "avifenc -s 10 in.png in.png moving.avif >/dev/null; avifenc -s 10 in.png "
         "one.avif >/dev/null; img2webp in.png other.png -o moving.webp 2>&1");
    assert_unreadable("two.heic", "it holds several pictures");
    assert_unreadable("moving.avif", "it is an animation");
    assert_unreadable("moving.webp", "it is an animation");
    assert_contains(lutgrade("moving.avif" TINT "--codec ffv1 -o out.mkv"), "frame");
    for (int i = 0; i < 2; i++) {
        const char *e = formats[i].extension;
        must("{ head -c -40 one.%s; head -c 40 /dev/zero; } >blank.%s", e, e);
        const outcome blank = try_lutgrade("blank.%s" TINT "-o out.png", e);
        assert_fails(blank, 1,
                     i ? "blank.avif: cannot decode it" : "blank.heic: its picture is damaged");
    }
    const span file = read_whole("one.heic");
    must(
        "printf '\\0\\1\\0\\0\\0\\1\\0\\0' | dd of=one.heic bs=1 seek=%zu conv=notrunc status=none",
        span_find(file, LITERAL("ispe")) + 8);
    assert_unreadable("one.heic", "it is 65536x65536; the limit");
    must("! test -e out.png");
}
END_TEST

START_TEST(a_folder_takes_them_and_they_give_way_to_older_formats)
{
    write_png("in.png", 64, 64, false);
    must("mkdir in; cp in.png in/a.png; heif-enc in.png -o in/a.heic; cp in/a.heic in/b.HEIC; "
         "cwebp -quiet in.png -o in/c.webp");
    assert_contains(lutgrade("in" TINT "--format jpg -o out"),
                    "in/a.heic: skipped: it is bound for the same output as in/a.png");
    ck_assert_str_eq(must("ls out | xargs"), "a.jpg b.jpg c.jpg");
    assert_contains(lutgrade("in" TINT "--format jpg -o out"), "3 up to date, 1 skipped");
}
END_TEST

void add_phone_tests(Suite *suite)
{
    TCase *tests = add_photo_case(suite, "phones");
    tcase_add_loop_test(tests, a_photo_is_graded_in_its_own_format_and_into_a_jpeg, 0,
                        COUNT(formats));
    tcase_add_loop_test(tests, an_odd_size_and_alpha_are_kept, 0, COUNT(formats));
    tcase_add_loop_test(tests, lossless_stays_lossless, 0, COUNT(formats));
    tcase_add_loop_test(tests, metadata_and_orientation_survive_the_way_there_and_back, 0,
                        COUNT(formats));
    tcase_add_test(tests, each_orientation_is_stated_as_heif_does);
    tcase_add_test(tests, a_crop_is_found_on_either_side_of_a_turn);
    tcase_add_loop_test(tests, each_matrix_and_range_is_read, 0, COUNT(codings));
    tcase_add_test(tests, code_points_are_heeded_and_the_output_tagged);
    tcase_add_test(tests, what_cannot_be_graded_whole_is_refused);
    tcase_add_test(tests, a_folder_takes_them_and_they_give_way_to_older_formats);
}
