/* EXIF, as ExifTool reads it. */
#include <stdio.h>

#include "photo/fixtures.h"
#include "photo/jpeg/segments.h"
#include "photo/metadata/exif.h"

/* ExifTool repairs wrong offsets in a maker note, but warns of them, and a warning is a line. */
#define READ_TAGS "exiftool -q -a -s3 -n -IFD0:Make -IFD0:Orientation -Canon:LensModel -Warning "
#define INTACT "Canon\n6\n50mm lens"

static void write_photo(const char *path, span exif)
{
    buffer segments = {0};
    add_segment(&segments, MARKER_APP1, EXIF_SIGNATURE, exif);
    write_whole(path, make_jpeg((jpeg_recipe){48, 32, .segments = keep(segments)}));
}

static span thumbnail_of(const char *path)
{
    must("exiftool -b -ThumbnailImage %s >thumbnail", path);
    return read_whole("thumbnail");
}

static const char *const routes[][2] = {
    {"jpg", "jpg"}, {"png", "png"}, {"tif", "tif"}, {"png", "tif"}, {"tif", "png"}};

START_TEST(exif_and_its_maker_note_survive_any_route)
{
    const char *first = routes[_i / 2][0], *second = routes[_i / 2][1];
    write_photo("in.jpg", make_exif(_i % 2, (span){0}));
    assert_lacks(lutgrade("in.jpg" TINT "-o a.%s", first), "warning");
    assert_lacks(lutgrade("a.%s" TINT "-o b.%s", first, second), "warning");
    assert_lacks(lutgrade("b.%s" TINT "-o out.jpg", second), "warning");
    ck_assert_str_eq(must(READ_TAGS "a.%s b.%s out.jpg", first, second),
                     INTACT "\n" INTACT "\n" INTACT);
}
END_TEST

START_TEST(the_thumbnail_is_graded)
{
    write_photo("in.jpg", make_exif(_i, make_jpeg((jpeg_recipe){160, 120, .across = 2})));
    lutgrade("in.jpg" TINT "-o out.jpg");
    ck_assert_str_eq(must(READ_TAGS "out.jpg"), INTACT);
    const jpeg_facts thumbnail = read_jpeg(thumbnail_of("out.jpg"));
    ck_assert_int_eq(thumbnail.recipe.width, 160);
    ck_assert_double_lt(tint_error(&thumbnail, false), 2);
}
END_TEST

START_TEST(a_broken_thumbnail_is_dropped)
{
    write_photo("in.jpg", make_exif(false, LITERAL("\xff\xd8\xff ruin")));
    ck_assert_uint_gt(thumbnail_of("in.jpg").size, 0);
    assert_contains(lutgrade("in.jpg" TINT "-o out.jpg"), "thumbnail");
    ck_assert_str_eq(must(READ_TAGS "out.jpg"), INTACT);
    ck_assert_uint_eq(thumbnail_of("out.jpg").size, 0);
}
END_TEST

START_TEST(a_thumbnail_of_any_size_leaves_the_rest_alone)
{
    rng r = rng_start(6);
    buffer exif = {0}, thumbnails = {0}, tags = {0};
    buffer_add(&exif, make_exif(_i, LITERAL("first")));
    const size_t head = exif.size - strlen("first");
    uint8_t thumbnail[500] = {0xff, MARKER_SOI, 0xff};
    for (int round = 0; round < 100; round++) {
        const span next = {thumbnail, rng_int(&r, 4, sizeof thumbnail)};
        memset(thumbnail + 3, 1 + round, sizeof thumbnail - 3);
        exif_replace_thumbnail(&exif, next);
        ck_assert_uint_le(exif.size, head + sizeof thumbnail);
        char path[32];
        snprintf(path, sizeof path, "%02d.jpg", round);
        write_photo(path, span_of(&exif));
        buffer_add(&thumbnails, next);
        buffer_add(&tags, LITERAL(INTACT "\n"));
    }
    buffer_free(&exif);
    ck_assert(span_equals(thumbnail_of("*.jpg"), keep(thumbnails)));
    write_whole("expected", keep(tags));
    must(READ_TAGS "*.jpg | diff expected - >&2");
}
END_TEST

START_TEST(exif_of_several_segments_survives_any_route)
{
    write_photo("in.jpg", make_exif(true, (span){0}));
    must("printf %%070000d 7 >long; exiftool -q -m -overwrite_original '-UserComment<=long' "
         "-GPSLatitude=12.5 in.jpg");
    assert_lacks(lutgrade("in.jpg" TINT "-o a.png"), "warning");
    assert_lacks(lutgrade("a.png" TINT "-o b.tif"), "warning");
    assert_lacks(lutgrade("b.tif" TINT "-o out.jpg"), "warning");
    ck_assert_str_eq(must("exiftool -m -s3 -n -GPSLatitude -LensModel -UserComment out.jpg >tags;"
                          "tail -n 1 tags | tr -d '\\n' | cmp - long; head -n 2 tags"),
                     "12.5\n50mm lens");
    /* What a reader sees that knows only of the first segment. */
    const span file = read_whole("out.jpg");
    const span block = span_from(file, span_find(file, EXIF_SIGNATURE) + EXIF_SIGNATURE.size);
    ck_assert_int_eq(exif_orientation(span_part(block, 0, LARGEST_JPEG_EXIF)), 6);
}
END_TEST

void add_exif_tests(Suite *suite)
{
    /* On a machine without ExifTool, set CK_EXCLUDE_TAGS=exiftool. */
    TCase *tests = add_photo_case(suite, "exif");
    tcase_set_tags(tests, "exiftool");
    tcase_add_loop_test(tests, exif_and_its_maker_note_survive_any_route, 0, 2 * COUNT(routes));
    tcase_add_loop_test(tests, the_thumbnail_is_graded, 0, 2);
    tcase_add_test(tests, exif_of_several_segments_survives_any_route);
    tcase_add_test(tests, a_broken_thumbnail_is_dropped);
    tcase_add_loop_test(tests, a_thumbnail_of_any_size_leaves_the_rest_alone, 0, 2);
}
