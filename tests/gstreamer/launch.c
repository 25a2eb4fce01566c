/* gst-launch-1.0 against the command. */
#include "gstreamer/cases.h"

#define LAUNCH "gst-launch-1.0 "
#define BARS LAUNCH "videotestsrc num-buffers=1 ! video/x-raw,width=50,height=22,"

#define BT709 "-colorspace bt709 -color_primaries bt709 -color_trc bt709"
#define HLG "-colorspace bt2020nc -color_primaries bt2020 -color_trc arib-std-b67"
#define PQ "-colorspace bt2020nc -color_primaries bt2020 -color_trc smpte2084"

static const struct {
    const char *pixels, *tags;   /* for FFmpeg */
    const char *parse;           /* the same for rawvideoparse */
    const char *steps, *element; /* the look */
} clips[] = {
    {"yuv420p", BT709, "i420 colorimetry=bt709", "--lut look.cube", "look.cube"},
    {"yuv420p", "-color_range pc -colorspace smpte170m -top 1 -flags +ildct -field_order tt",
     "i420 colorimetry=1:4:5:1 interlaced=true",
     "--lut look.cube --strength 0.6 --interp trilinear",
     "look.cube strength=0.6 interpolation=trilinear"},
    {"yuv422p10le", BT709, "i422-10le colorimetry=bt709", "--model auto", "auto"},
    {"yuv420p10le", PQ, "i420-10le colorimetry=bt2100-pq", "--lut golden --out-color pq", "golden"},
    {"yuv420p10le", HLG, "i420-10le colorimetry=bt2100-hlg", "--lut hlg-to-709", "hlg-to-709"},
    {"gbrp10le", "", "gbr-10le", "--lut look.cube", "look.cube"},
    {"bgra", "", "bgra", "--model auto --strength 0.9", "auto strength=0.9"},
};

/* Exposure flickers, so that a model's memory shows. */
START_TEST(the_element_gives_the_pixels_of_the_command)
{
    must("lutgrade bake --lut teal-orange --lut-space input --size 3 -o look.cube");
    must(FFMPEG "-i '%s/astronaut.mp4' -an -filter_complex"
                " 'trim=end_frame=4,scale=160:96,eq=0.5:-0.25-0.02*mod(n\\,2):eval=frame,"
                "format=%s,split[a][b]' -map [a] -c:v ffv1 %s in.mkv -map [b] -f rawvideo in.raw",
         SAMPLES, clips[_i].pixels, clips[_i].tags);
    must("lutgrade in.mkv %s --device cpu --codec ffv1 -o wanted.mkv", clips[_i].steps);
    must(FFMPEG "-i wanted.mkv -f rawvideo wanted.raw");
    must(LAUNCH "filesrc location=in.raw ! rawvideoparse width=160 height=96 format=%s"
                " ! lutgrade lut=%s ! filesink location=out.raw",
         clips[_i].parse, clips[_i].element);
    ck_assert_int_gt(file_distance("in.raw", "wanted.raw"), 3);
    ck_assert_int_eq(file_distance("out.raw", "wanted.raw"), 0);
}
END_TEST

START_TEST(a_conversion_changes_the_colorimetry)
{
    const char *caps = must(BARS "format=P010_10LE,colorimetry=bt2100-hlg ! lutgrade lut=hlg-to-709"
                                 " ! fakesink -v | grep fakesink0.GstPad");
    assert_contains(caps, "colorimetry=(string)bt709");
    assert_contains(caps, "P010_10LE");
}
END_TEST

/* Only errors that fail the change of state belong here. gst-launch-1.0 never exits if the
 * streaming thread posts one before its main loop runs. */
static const char *const refusals[][2] = {
    {"absent.cube", "absent.cube: No such file"},
    {"short.cube", "short.cube"},
};

START_TEST(a_bad_look_is_an_error)
{
    must("printf 'LUT_3D_SIZE 2\\n0 0 0\\n' > short.cube");
    const outcome run = sh(BARS "format=I420 ! lutgrade lut=%s ! fakesink", refusals[_i][0]);
    ck_assert_int_ne(run.status, 0);
    assert_contains(run.err, "ERROR: from element /GstPipeline:pipeline0/GstLutgrade");
    assert_contains(run.err, refusals[_i][1]);
}
END_TEST

START_TEST(an_oddity_is_a_warning)
{
    must("lutgrade bake --lut mono --size 2 -o a.cube && { echo FLAVOUR 1; cat a.cube; } > "
         "odd.cube");
    const char *printed = must(BARS "format=I420 ! lutgrade lut=odd.cube ! fakesink 2>&1");
    assert_contains(printed, "WARNING: from element");
    assert_contains(printed, "FLAVOUR");
}
END_TEST

void add_launch_tests(Suite *suite)
{
    TCase *tests = add_shell_case(suite, "launch");
    tcase_add_loop_test(tests, the_element_gives_the_pixels_of_the_command, 0, COUNT(clips));
    tcase_add_test(tests, a_conversion_changes_the_colorimetry);
    tcase_add_loop_test(tests, a_bad_look_is_an_error, 0, COUNT(refusals));
    tcase_add_test(tests, an_oddity_is_a_warning);
}
