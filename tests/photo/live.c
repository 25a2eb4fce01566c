/* A Live Photo's still and clip get one look, and stay paired. */
#include <stdlib.h>

#include "base/box.h"
#include "photo/fixtures.h"
#include "photo/jpeg/segments.h"

#define IDENTIFIER "0A1B2C3D-0000-4000-8000-123456789ABC"

/* Both are Display P3, and show a scene after this filter. The clip shows only its left edge. */
static void write_pair(const char *filter)
{
    const color_space p3 = color_space_named("display-p3", SPACE_TAGGED, NULL);
    buffer segments = {0};
    add_segment(&segments, MARKER_APP1, EXIF_SIGNATURE,
                LITERAL("MM\0*\0\0\0\x08\0\1\x87\x69\0\4\0\0\0\1\0\0\0\x1a\0\0\0\0"
                        "\0\1\x92\x7c\0\7\0\0\0\x45\0\0\0\x2c\0\0\0\0"
                        "Apple iOS\0\0\1MM\0\1\0\x11\0\2\0\0\0\x25\0\0\0\x20\0\0\0\0" IDENTIFIER
                        "\0"));
    add_segment(&segments, MARKER_APP2, LITERAL("ICC_PROFILE\0\1\1"), keep(icc_from_formula(&p3)));
    write_whole("segments", keep(segments));
    write_whole("scene.jpg", make_jpeg((jpeg_recipe){48, .height = 32}));
    must(FFMPEG "-i scene.jpg -vf %s -q:v 1 plain.jpg; mkdir in;"
                "{ head -c 2 plain.jpg; cat segments; tail -c +3 plain.jpg; } >in/a.JPG",
         filter);
    must(FFMPEG "-i plain.jpg -vf crop=16:32:0:0 -c:v libx264 -qp 0 -pix_fmt yuvj444p "
                "-color_primaries smpte432 -color_trc bt709 -colorspace smpte170m "
                "-movflags use_metadata_tags "
                "-metadata com.apple.quicktime.content.identifier=" IDENTIFIER
                " in/a.MOV; cp in/a.MOV in/alone.MOV");
}

static double distance(const char *a, const char *b)
{
    const span x = read_whole(a), y = read_whole(b);
    ck_assert_uint_eq(x.size, y.size);
    double sum = 0;
    for (size_t i = 0; i < x.size; i++)
        sum += abs(x.data[i] - y.data[i]);
    return sum / (double)x.size;
}

START_TEST(the_still_and_the_clip_get_the_same_look)
{
    const char *look = _i ? "--lut dark.cube --model auto" : "--lut mono.cube";
    /* By itself the clip would be too dark for a model. That scene is kept within sRGB, beyond
     * which the still's curve and the clip's give different colours. */
    write_pair(_i ? "hue=s=0.2,drawbox=w=16:h=32:c=black@0.6:t=fill" : "null");
    must("printf 'LUT_3D_SIZE 2\\n0 0 0\\n1 1 1\\n0 0 0\\n1 1 1\\n0 0 0\\n1 1 1\\n0 0 0\\n1 1 "
         "1\\n' >mono.cube;"
         "printf 'LUT_1D_SIZE 3\\n0 0 0\\n.1 .1 .1\\n.7 .7 .7\\n' >dark.cube");
    lutgrade("in %s -o out", look);
    must(FFMPEG "-i out/a.JPG -i out/a.MOV -i out/alone.MOV -map 0 -vf crop=16:32:0:0 -pix_fmt "
                "rgb24 -f rawvideo still "
                "-map 1 -pix_fmt rgb24 -f rawvideo clip -map 2 -pix_fmt rgb24 -f rawvideo alone");
    ck_assert_double_lt(distance("still", "clip"), 2.5);
    ck_assert_double_gt(distance("still", "alone"), 5);
    ck_assert(holds(read_whole("out/a.JPG"), LITERAL(IDENTIFIER)));
    ck_assert(holds(box_find(read_whole("out/a.MOV"), "moov/meta/ilst"), LITERAL(IDENTIFIER)));

    if (!_i)
        return;
    assert_contains(lutgrade("in %s -o out", look), "3 up to date");
    must("rm in/a.JPG");
    assert_fails(try_lutgrade("in %s -o out", look), 1, "out/a.MOV");
}
END_TEST

void add_live_photo_tests(Suite *suite)
{
    TCase *tests = add_photo_case(suite, "live");
    tcase_add_loop_test(tests, the_still_and_the_clip_get_the_same_look, 0, 2);
}
