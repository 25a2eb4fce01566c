/* Each video option does what it says. */
#include "video/clips.h"

/* A y4m clip of one colour, given as codes. */
static void make_flat_clip(const char *codes, const char *format)
{
    must(FFMPEG "-f lavfi -i color=s=32x16:d=0.04,format=%s,geq=%s -strict -1 in.y4m", format,
         codes);
}

/* The codes of the first pixel of out.y4m, which is 8-bit 4:4:4. */
static const char *first_pixel(void)
{
    return must(
        "for skip in 1536 1024 512; do tail -c $skip out.y4m | od -An -N1 -tu1; done | xargs");
}

/* Red by BT.601 and by BT.709 turns into the same standard's blue. */
static const char *const overrides[][3] = {
    {"81:90:240", "", "41 240 110"},
    {"63:102:240", "--in-matrix bt709", "32 240 118"},
    {"76:85:255", "--in-range full", "29 255 107"},
    {"235:128:128", "--out-range full", "255 128 128"},
    {"255:128:128", "--in-range pc --out-range tv", "235 128 128"},
    {"81:90:240", "--out-color bt709", "32 240 118"},
    {"81:90:240", "--strength 50%", "61 165 175"},
};

START_TEST(matrix_and_range_can_be_overridden)
{
    make_flat_clip(overrides[_i][0], "yuv444p");
    lutgrade("in.y4m --lut turn.cube %s -o out.y4m", overrides[_i][1]);
    ck_assert_str_eq(first_pixel(), overrides[_i][2]);
}
END_TEST

START_TEST(dither_spreads_a_lost_bit)
{
    make_flat_clip("401:512:512", "yuv444p10le");
    lutgrade("in.y4m --lut identity --pix-fmt yuv444p -o plain.y4m");
    lutgrade("in.y4m --lut identity --pix-fmt yuv444p --dither -o dithered.y4m");
    const char *counts = must("for f in plain dithered; do tail -c 1536 $f.y4m | head -c 512 | od "
                              "-An -v -w1 -tu1 | sort | uniq -c; done | xargs");
    ck_assert_str_eq(counts, "512 100 390 100 122 101");
}
END_TEST

static const char *const codecs[][3] = {
    {"h264", "out.mp4", "h264"}, {"hevc", "out.mov", "hevc"},       {"av1", "out.mkv", "av1"},
    {"vp9", "out.mp4", "vp9"},   {"prores", "out.mov", "prores"},   {"dnxhr", "out.mxf", "dnxhd"},
    {"ffv1", "out.mkv", "ffv1"}, {"utvideo", "out.avi", "utvideo"},
};

START_TEST(every_codec_can_be_chosen)
{
    must(FFMPEG PICTURE "-s 256x144 -colorspace smpte170m in.mp4");
    lutgrade("in.mp4" GRADE "--codec %s -o %s", codecs[_i][0], codecs[_i][1]);
    assert_contains(probe(codecs[_i][1], "", "stream=codec_name"), codecs[_i][2]);
    ck_assert_int_eq(count_frames(codecs[_i][1]), 10);
    assert_turned("in.mp4", codecs[_i][1]);
}
END_TEST

START_TEST(quality_settings_reach_the_encoder)
{
    must(FFMPEG PICTURE "in.mp4");
    lutgrade("in.mp4 --lut turn.cube --crf 23.5 --preset veryslow --encoder-opt g=7 --encoder-opt "
             "x264-params=bframes=1 --threads 1 -o a.mp4");
    ck_assert_str_eq(must("grep -aoE ' (crf|subme|keyint|bframes|threads)=[0-9.]*' a.mp4 | xargs"),
                     "subme=10 threads=1 bframes=1 keyint=7 crf=23.5");
    lutgrade("in.mp4" GRADE "--bitrate 1.5M -o b.mp4");
    ck_assert_str_eq(must("grep -aoE 'bitrate=[0-9]*' b.mp4"), "bitrate=1500");
    lutgrade("in.mp4" GRADE "--encoder-opt b=2M -o d.mp4");
    ck_assert_str_eq(must("grep -aoE 'bitrate=[0-9]*' d.mp4"), "bitrate=2000");
    assert_contains(lutgrade("in.mp4" GRADE "--codec ffv1 --crf 9 -o c.mkv"),
                    "--crf means nothing to ffv1");
}
END_TEST

static const struct {
    const char *arguments, *words;
    int status;
} refusals[] = {
    {"--codec h246 -o out.mp4", "h246", 2},
    {"--codec aac -o out.mp4", "aac", 2},
    {"--pix-fmt yuv421p -o out.mp4", "yuv421p", 2},
    {"--crf 1 --bitrate 1M -o out.mp4", "give one of them", 2},
    {"--pix-fmt rgba -o out.mp4", "cannot store --pix-fmt rgba", 1},
    {"--codec prores -o out.webm", "WebM does not take this clip as prores", 1},
    {"--encoder-opt tunes=film -o out.mp4", "no option tunes", 1},
    {"--encoder-opt tune=loud -o out.mp4", "loud", 1},
    {"--encoder-opt x264-params=bfrmes=1:ref=2 -o out.mp4", "bfrmes", 1},
    {"--codec hevc --encoder-opt x265-params=ref=2:bfrmes=1 -o out.mp4", "bfrmes", 1},
    {"--codec h264_vaapi --encoder-opt profile=none -o out.mp4", "h264_vaapi", 0},
    {"-o out.m3u8", "extension", 1},
};

START_TEST(impossible_settings_are_refused)
{
    must(FFMPEG PICTURE "in.mp4");
    const outcome result = try_lutgrade("in.mp4" GRADE "%s", refusals[_i].arguments);
    /* A hardware encoder is a usage error where FFmpeg lacks it, and a failure where it has it. */
    assert_fails(result, refusals[_i].status ? refusals[_i].status : 1 + (result.status == 2),
                 refusals[_i].words);
    ck_assert_str_eq(must("ls -A | xargs"), "in.mp4 turn.cube");
}
END_TEST

START_TEST(the_result_does_not_depend_on_threads)
{
    must(FFMPEG "-f lavfi -i testsrc2=s=322x182:d=0.2 in.y4m");
    lutgrade("in.y4m --lut teal-orange --threads 1 -o a.y4m");
    lutgrade("in.y4m --lut teal-orange --threads 5 -o b.y4m");
    must("cmp a.y4m b.y4m && ! cmp -s a.y4m in.y4m");
}
END_TEST

START_TEST(little_memory_shortens_the_queues_and_nothing_else)
{
    must(FFMPEG PICTURE SOUND "-s 640x360 -c:a flac in.mkv");
    assert_lacks(lutgrade("in.mkv" GRADE "--verbose -o a.y4m"), "queues");
    assert_contains(lutgrade("in.mkv" GRADE "--verbose --memory 1M -o b.y4m"),
                    "queues are cut to 1 of 3 frames");
    must("cmp a.y4m b.y4m");
}
END_TEST

START_TEST(an_encoder_gets_no_more_threads_than_it_takes)
{
    must(FFMPEG PICTURE "in.y4m");
    lutgrade("in.y4m" GRADE "--codec prores --threads 65 -o out.mov");
    ck_assert_int_eq(count_frames("out.mov"), 10);
}
END_TEST

START_TEST(json_reports_the_run)
{
    must(FFMPEG PICTURE "in.mp4 && cp in.mp4 \"$(printf 'a\"\\377.mp4')\"");
    const outcome result = try_lutgrade("a\\\"*.mp4" GRADE "--json --quiet -o out.mp4");
    ck_assert_str_eq(result.err, "");
    assert_contains(
        result.out,
        "{\"input\":\"a\\\"\xef\xbf\xbd.mp4\",\"output\":\"out.mp4\",\"status\":\"graded\"");
    assert_contains(result.out, "\"frames\":10,");
    assert_contains(try_lutgrade("in.mp4" GRADE "--json -o out.mp4").out,
                    "\"status\":\"failed\",\"error\":\"out.mp4 already");
}
END_TEST

void add_setting_tests(Suite *suite)
{
    TCase *tests = add_clip_case(suite, "settings");
    tcase_add_loop_test(tests, matrix_and_range_can_be_overridden, 0, COUNT(overrides));
    tcase_add_test(tests, dither_spreads_a_lost_bit);
    tcase_add_loop_test(tests, every_codec_can_be_chosen, 0, COUNT(codecs));
    tcase_add_test(tests, quality_settings_reach_the_encoder);
    tcase_add_loop_test(tests, impossible_settings_are_refused, 0, COUNT(refusals));
    tcase_add_test(tests, the_result_does_not_depend_on_threads);
    tcase_add_test(tests, little_memory_shortens_the_queues_and_nothing_else);
    tcase_add_test(tests, an_encoder_gets_no_more_threads_than_it_takes);
    tcase_add_test(tests, json_reports_the_run);
}
