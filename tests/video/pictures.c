/* The picture keeps its codec, format, shape and tags. */
#include <stdio.h>

#include "video/clips.h"

#define TAGS "-color_range tv -colorspace bt709 -color_primaries bt709 -color_trc bt709 "
/* FFmpeg 5.1 takes the tags in ProRes from the frames. */
#define FRAME_TAGS "-vf setparams=color_primaries=bt709:color_trc=bt709:colorspace=bt709 "
#define HDR_TAGS \
    "-pix_fmt yuv420p10le -colorspace bt2020nc -color_primaries bt2020 -color_trc smpte2084 "
#define X265 "-c:v libx265 -preset ultrafast -x265-params log-level=error"
#define STREAM                                                                                   \
    "stream=codec_name,profile,pix_fmt,width,height,color_space,color_primaries,color_transfer:" \
    "stream_side_data="

static const struct {
    const char *extension, *settings;
} kinds[] = {
    {"mp4", TAGS "-c:v libx264"},
    {"mp4", "-c:v libx264 -profile:v main"},
    {"mp4", "-c:v libx264 -profile:v baseline"},
    {"mp4", "-c:v libx264 -pix_fmt yuvj420p -colorspace bt470bg"},
    {"mov", TAGS "-c:v libx264 -pix_fmt yuv422p10le"},
    {"mkv", "-c:v libx264rgb -pix_fmt rgb24"},
    {"mp4", HDR_TAGS X265},
    {"mkv", TAGS "-pix_fmt yuv444p12le " X265},
    {"mp4", HDR_TAGS "-c:v libaom-av1 -cpu-used 8"},
    {"webm", TAGS "-c:v libaom-av1 -cpu-used 8 -pix_fmt yuv444p"},
    {"webm", TAGS "-c:v libvpx-vp9"},
    {"mov", FRAME_TAGS TAGS "-c:v prores_ks -profile:v lt"},
    {"mov", FRAME_TAGS TAGS "-c:v prores_ks -profile:v 4444xq -pix_fmt yuva444p10le"},
    {"mov", TAGS "-vf scale=256:144 -c:v dnxhd -profile:v dnxhr_sq -pix_fmt yuv422p"},
    {"mxf", TAGS "-vf scale=256:144 -c:v dnxhd -profile:v dnxhr_hqx -pix_fmt yuv422p10le"},
    {"mov", TAGS "-frames:v 2 -vf scale=1280:720 -c:v dnxhd -b:v 60M -pix_fmt yuv422p"},
    {"mkv", "-vf scale=131:75 -c:v ffv1 -pix_fmt yuv420p"},
    {"mkv", "-c:v ffv1 -pix_fmt yuv411p"},
    {"mkv", "-c:v ffv1 -pix_fmt gbrp10le"},
    {"mov", "-c:v png -pix_fmt rgb48be"},
    {"mov", "-c:v qtrle -pix_fmt argb"},
    {"avi", "-c:v rawvideo -pix_fmt yuyv422"},
    {"avi", "-c:v rawvideo -pix_fmt bgr24"},
    {"mov", "-c:v rawvideo -pix_fmt rgb24"},
    {"mov", "-c:v rawvideo -pix_fmt uyvy422"},
    {"avi", "-c:v mjpeg -q:v 2 -pix_fmt yuvj422p"},
    {"y4m", "-pix_fmt yuv422p10le -strict -1"},
};

START_TEST(codec_profile_and_format_are_kept)
{
    char in[16], out[16];
    snprintf(in, sizeof in, "in.%s", kinds[_i].extension);
    snprintf(out, sizeof out, "out.%s", kinds[_i].extension);
    must(FFMPEG PICTURE "%s %s", kinds[_i].settings, in);
    lutgrade("%s" GRADE "-o %s", in, out);
    assert_same(in, out, "", STREAM);
    assert_same_times(in, out, 0, 0);
    assert_turned(in, out);
}
END_TEST

START_TEST(grey_and_palette_sources_gain_color)
{
    static const char *const sources[][2] = {{"-c:v ffv1 -pix_fmt gray", "yuv420p"},
                                             {"-c:v ffv1 -pix_fmt gray10le", "yuv420p10le"},
                                             {"-c:v ffv1 -pix_fmt ya8", "yuva420p"},
                                             {"-c:v png -pix_fmt pal8", "rgb24"}};
    must(FFMPEG PICTURE "%s in.mkv", sources[_i][0]);
    lutgrade("in.mkv" GRADE "-o out.mkv");
    assert_contains(probe("out.mkv", "", "stream=pix_fmt"), sources[_i][1]);
    assert_turned("in.mkv", "out.mkv");
}
END_TEST

START_TEST(alpha_is_untouched)
{
    static const char *const sources[][3] = {
        {"mkv", "-c:v ffv1", ""}, {"webm", "-c:v libvpx-vp9 -lossless 1", "-c:v libvpx-vp9"}};
    const char *const *source = sources[_i];
    must(FFMPEG PICTURE "-vf format=yuva420p,geq=lum=p\\(X\\\\,Y\\):a=2*X %s in.%s", source[1],
         source[0]);
    lutgrade("in.%s" GRADE "%s -o out.%s", source[0], _i ? "--crf 0 --encoder-opt lossless=1" : "",
             source[0]);
    must("for f in in out; do " FFMPEG
         "%s -i $f.%s -vf alphaextract -f rawvideo $f.alpha; done; cmp in.alpha out.alpha",
         source[2], source[0]);
    ck_assert_str_eq(must("od -An -j100 -N1 -tu1 out.alpha | tr -d ' '"), "200");
}
END_TEST

START_TEST(fields_aspect_and_rotation_are_kept)
{
    static const char *const codecs[] = {"libx264", "prores_ks", "mpeg2video"};
    must(FFMPEG PICTURE "-vf setfield=%s,setsar=4/3 -flags +ildct+ilme -c:v %s plain.mov",
         _i % 2 ? "tff" : "bff", codecs[_i]);
    must(FFMPEG "-i plain.mov -c copy -metadata:s:v rotate=90 in.mov");
    assert_lacks(lutgrade("in.mov" GRADE "-o out.mov"), "warning");
    ck_assert_str_eq(probe("out.mov", "-read_intervals %+#1",
                           "frame=interlaced_frame,top_field_first:frame_side_data="),
                     _i % 2 ? "1,1" : "1,0");
    assert_contains(probe("out.mov", "", "stream_side_data=rotation"), "90");
    assert_same("in.mov", "out.mov", "",
                "stream=width,sample_aspect_ratio:stream_side_data=rotation");
}
END_TEST

static void make_hdr_clip(void)
{
    must(FFMPEG PICTURE HDR_TAGS X265 ":max-cll=1000,400:'master-display=G(13250,34500)B(7500,3000)"
                                      "R(34000,16000)WP(15635,16450)L(10000000,50)' in.mp4");
}

START_TEST(static_hdr_metadata_is_kept)
{
    static const char *const codecs[] = {"hevc", "h264", "av1"};
    make_hdr_clip();
    lutgrade("in.mp4" GRADE "--codec %s -o out.mp4", codecs[_i]);
    const char *facts =
        must("ffprobe -v error -show_streams -show_frames -read_intervals %%+#1 out.mp4");
    assert_contains(facts, "max_content=1000");
    assert_contains(facts, "max_luminance=10000000/10000");
    assert_contains(facts, "red_x=34000/50000");
}
END_TEST

START_TEST(out_color_retags_and_drops_hdr_metadata)
{
    make_hdr_clip();
    lutgrade("in.mp4" GRADE "--out-color bt709 -o sdr.mp4");
    ck_assert_str_eq(probe("sdr.mp4", "", "stream=color_space,color_transfer,color_primaries"),
                     "bt709,bt709,bt709");
    assert_lacks(must("ffprobe -v error -show_streams -show_frames sdr.mp4"), "max_content");
    assert_turned("in.mp4", "sdr.mp4");

    must(FFMPEG PICTURE "8bit.mp4");
    lutgrade("8bit.mp4" GRADE "--out-color hlg -o hlg.mp4");
    ck_assert_str_eq(probe("hlg.mp4", "", "stream=pix_fmt,color_space,color_transfer"),
                     "yuv420p10le,bt2020nc,arib-std-b67");
}
END_TEST

START_TEST(mp4_suits_apples_players)
{
    must(FFMPEG PICTURE X265 " in.mp4");
    lutgrade("in.mp4" GRADE "-o out.mp4");
    ck_assert_str_eq(probe("out.mp4", "", "stream=codec_tag_string"), "hvc1");
    ck_assert_str_eq(must("grep -aoE 'moov|mdat' out.mp4 | paste -sd' '"), "moov mdat");
}
END_TEST

/* Puts one CEA-608 pair, as an ATSC A/53 message, before the first slice of a raw stream. */
START_TEST(captions_are_kept_or_named)
{
    must(FFMPEG PICTURE "plain.h264");
    must("at=$(LC_ALL=C grep -aobP '\\x00\\x00\\x01\\x65' plain.h264 | head -n1 | cut -d: -f1); { "
         "head -c $at plain.h264;"
         "printf '\\0\\0\\1\\6\\4\\16\\265\\0001GA94\\3\\101\\377\\374\\310\\351\\377\\200'; tail "
         "-c +$((at + 1)) plain.h264; } > in.h264");
    lutgrade("in.h264" GRADE "-o out.mp4");
    assert_contains(probe("out.mp4", "", "frame_side_data=side_data_type"), "Closed Captions");
    ck_assert_int_eq(count_frames("out.mp4"), 10);
    assert_contains(lutgrade("in.h264" GRADE "--codec prores -o out.mov"),
                    "dropped its closed captions");
}
END_TEST

/* An ST 2094-40 message with one window and every optional part absent. */
START_TEST(dynamic_hdr_is_named)
{
    must(FFMPEG PICTURE HDR_TAGS X265 " plain.hevc");
    must("at=$(LC_ALL=C grep -aobP '\\x00\\x00\\x01[\\x26\\x28]\\x01' plain.hevc | head -n1 | cut "
         "-d: -f1); { head -c $at plain.hevc;"
         "printf "
         "'\\0\\0\\1\\116\\1\\4\\26\\265\\0\\74\\0\\1\\4\\1\\100\\0\\14\\200\\1\\1\\1\\1\\1\\1\\1\\"
         "1\\0\\1\\0\\200';"
         "tail -c +$((at + 1)) plain.hevc; } > in.hevc");
    assert_contains(lutgrade("in.hevc" GRADE "-o out.mkv"), "dropped its HDR10+ metadata");
    assert_lacks(probe("out.mkv", "", "frame_side_data=side_data_type"), "2094");
}
END_TEST

START_TEST(a_change_in_mid_clip_is_converted_and_named)
{
    must(FFMPEG PICTURE "a.h264 && " FFMPEG PICTURE
                        "-s 192x108 %s b.h264 && cat a.h264 b.h264 > in.h264",
         _i ? "-pix_fmt yuv444p10le" : "");
    assert_contains(lutgrade("in.h264" GRADE "-o out.mp4"), "changes in mid-clip to 192x108");
    ck_assert_int_eq(count_frames("out.mp4"), 20);
    must(FFMPEG "-i out.mp4 -ss 0.4 -c:v ffv1 second.mkv");
    assert_turned("b.h264", "second.mkv");
}
END_TEST

START_TEST(losses_forced_by_the_codec_are_named)
{
    must(FFMPEG PICTURE
         "-vf scale=131:75:out_range=pc -color_range pc -c:v ffv1 -pix_fmt yuva420p in.mkv");
    const char *messages = lutgrade("in.mkv" GRADE "-o out.mp4 --codec h264");
    assert_contains(messages, "without alpha");
    ck_assert_str_eq(probe("out.mp4", "", "stream=width,height,pix_fmt"), "132,76,yuvj420p");
    assert_contains(lutgrade("in.mkv" GRADE "-o hevc.mp4 --codec hevc"),
                    "cannot subsample a picture of 131x75");
    assert_turned("in.mkv", "hevc.mp4");
    assert_contains(lutgrade("in.mkv" GRADE "--codec prores -o out.mov"), "only limited range");
    assert_turned("in.mkv", "out.mov");
    assert_contains(lutgrade("in.mkv" GRADE "-o out.webm"), "using vp9");
}
END_TEST

START_TEST(a_container_without_tags_gets_what_readers_assume)
{
    must(FFMPEG PICTURE
         "-vf scale=out_range=pc:out_color_matrix=bt709 -color_range pc -colorspace bt709 in.mp4");
    assert_contains(lutgrade("in.mp4" GRADE "--codec ffv1 -o out.avi"), "only limited range");
    assert_turned("in.mp4", "out.avi");
    must(FFMPEG PICTURE "-c:v rawvideo -pix_fmt bgr24 raw.avi");
    assert_contains(lutgrade("raw.avi" GRADE "-o raw.mov"), "using h264");
    make_hdr_clip();
    assert_contains(lutgrade("in.mp4" GRADE "--codec ffv1 -o out.nut"), "converted to bt709");
    assert_contains(lutgrade("in.mp4" GRADE "--out-color pq -o out.y4m"),
                    "cannot say that the picture is HDR");
}
END_TEST

START_TEST(a_stream_is_cropped_on_the_left_too)
{
    must(FFMPEG PICTURE "-bsf:v h264_metadata=crop_left=6 in.mp4");
    lutgrade("in.mp4" GRADE "--codec mpeg2 -o out.mp4");
    ck_assert_str_eq(probe("out.mp4", "", "stream=width"), "122");
}
END_TEST

void add_picture_tests(Suite *suite)
{
    tcase_add_loop_test(add_clip_case(suite, "codecs"), codec_profile_and_format_are_kept, 0,
                        COUNT(kinds));
    TCase *tests = add_clip_case(suite, "pictures");
    tcase_add_loop_test(tests, grey_and_palette_sources_gain_color, 0, 4);
    tcase_add_loop_test(tests, alpha_is_untouched, 0, 2);
    tcase_add_loop_test(tests, fields_aspect_and_rotation_are_kept, 0, 3);
    tcase_add_loop_test(tests, static_hdr_metadata_is_kept, 0, 3);
    tcase_add_test(tests, out_color_retags_and_drops_hdr_metadata);
    tcase_add_test(tests, a_container_without_tags_gets_what_readers_assume);
    tcase_add_test(tests, mp4_suits_apples_players);
    tcase_add_test(tests, captions_are_kept_or_named);
    tcase_add_test(tests, dynamic_hdr_is_named);
    tcase_add_loop_test(tests, a_change_in_mid_clip_is_converted_and_named, 0, 2);
    tcase_add_test(tests, losses_forced_by_the_codec_are_named);
    tcase_add_test(tests, a_stream_is_cropped_on_the_left_too);
}
