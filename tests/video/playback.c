/* What the output's container cannot state is done to the pixels or the samples, so that it plays
 * as the source did. */
#include <math.h>
#include <stdlib.h>

#include "video/clips.h"

static double number(const char *text)
{
    ck_assert_str_ne(text, "");
    return strtod(text, NULL);
}

static double sound_onset(const char *file)
{
    return number(must("ffmpeg -nostdin -i %s -vn -af silencedetect=n=0.1:d=0.05 -f null - 2>&1 | "
                       "sed -n 's/.*silence_end: //p'",
                       file));
}

/* ffmpeg turns the source as a player would, so assert_turned compares what is shown. */
START_TEST(a_rotation_is_done_to_the_pixels)
{
    static const char *const cases[][4] = {{"90", "yuv420p", "out.webm", "72,128"},
                                           {"180", "yuv420p", "out.ts", "128,72"},
                                           {"270", "yuv422p10le", "out.mkv", "72,128"}};
    const char *const *c = cases[_i];
    must(FFMPEG PICTURE "-pix_fmt %s level.mp4 &&" FFMPEG
                        "-i level.mp4 -c copy -metadata:s:v rotate=%s in.mp4",
         c[1], c[0]);
    assert_lacks(lutgrade("in.mp4" GRADE "-o %s", c[2]), "warning");
    assert_contains(probe(c[2], "", "stream=width,height"), c[3]);
    assert_turned("in.mp4", c[2]);
}
END_TEST

/* One field is black and the other white, so a woven frame is all comb. */
START_TEST(fields_that_cannot_be_marked_are_deinterlaced)
{
    must(FFMPEG "-f lavfi -i 'color=s=128x96:r=50:d=0.4,geq=16+200*mod(N+trunc(N/2)\\,2):128:128,"
                "interlace=lowpass=0' -flags +ildct -c:v mpeg2video -q:v 1 in.mpg");
    assert_contains(lutgrade("in.mpg" GRADE "-o out.webm"), "it was deinterlaced");
    ck_assert_int_eq(count_frames("out.webm"), 10);
    ck_assert_double_lt(number(must(FFMPEG "-i out.webm -vf 'select=eq(n\\,4),signalstats,metadata="
                                           "print:file=-' -f null - | awk -F= '/YLOW/ {low = $2} "
                                           "/YHIGH/ {print $2 - low}'")),
                        20);
}
END_TEST

START_TEST(bottom_field_first_is_said_in_the_header_too)
{
    must(FFMPEG PICTURE "-vf setfield=bff -flags +ildct -top 0 -c:v mpeg2video in.mpg");
    lutgrade("in.mpg" GRADE "--codec h264 -o out.mp4");
    ck_assert_int_eq(*probe("out.mp4", "", "stream=field_order"), 'b');
}
END_TEST

START_TEST(a_change_of_shape_gets_bars)
{
    must(FFMPEG PICTURE
         "a.h264 &&" FFMPEG
         "-f lavfi -i color=white:s=72x72:d=0.2 b.h264 && cat a.h264 b.h264 >in.h264");
    lutgrade("in.h264" GRADE "--crf 1 -o out.mp4");
    ck_assert_str_eq(must("ffmpeg -nostdin -i out.mp4 -vf bbox=128 -f null - 2>&1 | "
                          "grep -o 'crop=[0-9:]*' | tail -n 1"),
                     "crop=72:72:28:0");
}
END_TEST

START_TEST(what_alpha_hid_stays_hidden)
{
    must(FFMPEG "-f lavfi -i 'color=white@0:s=64x64:d=0.1,format=rgba' -c:v qtrle in.mov");
    lutgrade("in.mov" GRADE "-o out.mp4");
    ck_assert_str_eq(probe("out.mp4", "", "stream=codec_name,pix_fmt"), "h264,yuv420p");
    ck_assert_str_eq(must(FFMPEG "-i out.mp4 -f rawvideo - | head -c 1 | od -An -tu1 | xargs"),
                     "16");
}
END_TEST

START_TEST(h264_from_another_codec_plays_anywhere)
{
    must(FFMPEG PICTURE "-c:v prores_ks in.mov");
    lutgrade("in.mov" GRADE "-o out.mp4");
    ck_assert_str_eq(probe("out.mp4", "", "stream=pix_fmt"), "yuv420p");
    lutgrade("in.mov" GRADE "--pix-fmt yuv422p10le -o deep.mp4");
    ck_assert_str_eq(probe("deep.mp4", "", "stream=pix_fmt"), "yuv422p10le");
}
END_TEST

START_TEST(a_lossless_master_stays_lossless)
{
    must(FFMPEG PICTURE "-qp 0 in.mkv");
    lutgrade("in.mkv" GRADE "-o out.mkv");
    lutgrade("in.mkv" GRADE "-o exact.y4m");
    must("for f in out.mkv exact.y4m; do " FFMPEG "-i $f -f rawvideo $f.raw; done;"
         "cmp out.mkv.raw exact.y4m.raw");
}
END_TEST

START_TEST(pcm_stays_pcm)
{
    static const char *const cases[][2] = {{"-c:a pcm_s16be -f mov", "mp4"},
                                           {"-c:a pcm_bluray -ac 2 -ar 48000", "m2ts"}};
    const char *extension = cases[_i][1];
    must(FFMPEG PICTURE SOUND "-c:v libx264 %s in.%s", cases[_i][0], extension);
    assert_lacks(lutgrade("in.%s" GRADE "-o out.%s", extension, extension), "warning");
    assert_contains(must("ffprobe -v error -show_entries stream=codec_name out.%s", extension),
                    "=pcm_");
    must("for f in in out; do " FFMPEG "-i $f.%s -f s16le $f.pcm; done; cmp in.pcm out.pcm",
         extension);
}
END_TEST

START_TEST(float_sound_above_full_scale_is_lowered)
{
    must(FFMPEG PICTURE "-f lavfi -i 'aevalsrc=2*sin(3000*t):s=48000:d=0.4' -c:a pcm_f32le in.mov");
    assert_contains(lutgrade("in.mov" GRADE "-o out.m2ts"), "6.0 dB above full scale");
    const double level = number(must("ffmpeg -nostdin -i out.m2ts -af astats -f null - 2>&1 | "
                                     "sed -n 's/.*RMS level dB: //p' | tail -n 1"));
    ck_assert_double_eq_tol(level, 20 * log10(M_SQRT1_2), 0.1);
}
END_TEST

START_TEST(a_gap_in_the_sound_becomes_silence)
{
    const char *out = _i ? "out.avi" : "out.mov";
    must(FFMPEG
         "-f lavfi -i testsrc2=s=64x64:d=2 -f lavfi -i 'aevalsrc=gt(t\\,1.5)*sin(3000*t):d=2,"
         "aselect=lt(t\\,0.3)+gt(t\\,1)' -c:a pcm_s16le in.mkv");
    lutgrade("in.mkv" GRADE "-o %s", out);
    ck_assert_double_eq_tol(sound_onset(out), 1.5, 0.01);
}
END_TEST

/* AAC in an MP4 begins with a packet from before 0:00. */
START_TEST(priming_does_not_delay_an_avi)
{
    must(FFMPEG PICTURE "-f lavfi -i 'aevalsrc=gt(t\\,0.2)*sin(3000*t):d=0.4' in.mp4");
    lutgrade("in.mp4" GRADE "--codec ffv1 -o out.avi");
    assert_same_times("in.mp4", "out.avi", 0, 0);
    ck_assert_double_eq_tol(sound_onset("out.avi"), 0.2, 0.005);
}
END_TEST

START_TEST(sound_that_an_edit_list_hides_stays_hidden)
{
    must(FFMPEG "-f lavfi -i testsrc2=s=64x64:d=2 -f lavfi -i "
                "'aevalsrc=(lt(t\\,0.8)+gt(t\\,1.5))*sin(3000*t):d=2' whole.mp4 &&" FFMPEG
                "-ss 1 -i whole.mp4 -c copy in.mp4");
    lutgrade("in.mp4" GRADE "-o out.mkv");
    ck_assert_double_eq_tol(sound_onset("out.mkv"), 0.5, 0.05);
    ck_assert_double_lt(number(probe("out.mkv", "", "format=duration")), 1.1);
}
END_TEST

START_TEST(dnxhr_in_mxf_gets_square_pixels_and_whole_frames)
{
    must(FFMPEG
         "-f lavfi -i testsrc2=s=288x144:d=0.1,setsar=4/3,setfield=tff -flags +ildct in.mp4");
    assert_contains(lutgrade("in.mp4" GRADE "--codec dnxhr -o out.mxf"), "deinterlaced");
    ck_assert_str_eq(probe("out.mxf", "", "stream=width,sample_aspect_ratio"), "384,1:1");
}
END_TEST

START_TEST(a_deep_master_keeps_its_depth_in_another_codec)
{
    must(FFMPEG PICTURE "-s 256x144 -frames:v 1 -c:v cfhd in.mov");
    lutgrade("in.mov" GRADE "-o out.mov");
    ck_assert_str_eq(probe("out.mov", "", "stream=codec_name,pix_fmt"), "prores,yuv422p10le");
}
END_TEST

START_TEST(sound_that_fits_no_way_is_refused)
{
    must(FFMPEG PICTURE SOUND "-ac 16 -c:a pcm_s16le in.mov");
    assert_fails(try_lutgrade("in.mov" GRADE "-o out.m2ts"), 1, "or give --audio none");
}
END_TEST

START_TEST(mxf_lasts_as_long_as_its_longest_track)
{
    must(FFMPEG "-f lavfi -i testsrc2=s=256x144:d=%d -f lavfi -i sine=r=48000:d=%d -c:v mpeg2video "
                "-c:a pcm_s16le in.mov",
         2 - _i, 1 + _i);
    lutgrade("in.mov" GRADE "-o out.mxf");
    ck_assert_int_eq(count_frames("out.mxf"), 50);
    ck_assert_str_eq(must(FFMPEG "-i out.mxf -f s16le - | wc -c"), "192000");
}
END_TEST

START_TEST(a_constant_rate_survives_matroskas_milliseconds)
{
    must(FFMPEG "-f lavfi -i testsrc2=s=64x64:r=30000/1001:d=1 in.mkv");
    lutgrade("in.mkv" GRADE "-o out.mov");
    ck_assert_str_eq(must("ffprobe -v error -show_entries packet=duration_time -of csv=p=0 out.mov "
                          "| sort -u"),
                     "0.033367");
}
END_TEST

START_TEST(sound_from_matroska_is_even_and_whole)
{
    must(FFMPEG PICTURE SOUND "-map 0 -map 1 -map 1 -c:a:0 aac -c:a:1 alac in.mkv");
    lutgrade("in.mkv" GRADE "-o out.mov");
    ck_assert_str_eq(
        must("ffprobe -v error -select_streams a:0 -show_entries packet=duration:packet_side_data= "
             "-of csv=p=0 out.mov | grep . | sed -n 4,14p | sort -u"),
        "1024");
    ck_assert_str_eq(must(FFMPEG "-i out.mov -map 0:a:1 -f s16le - | wc -c"), "35280");
}
END_TEST

START_TEST(a_pause_in_the_picture_is_no_jump_of_the_clock)
{
    must(FFMPEG "-f lavfi -i 'testsrc2=s=64x64:r=5:d=13,select=lt(t\\,0.5)+gt(t\\,12.1)' -f lavfi "
                "-i sine=r=8000:d=13 -vsync vfr -c:v libx264 -bf 0 -c:a aac in.ts");
    assert_lacks(lutgrade("in.ts" GRADE "-o out.mkv"), "clock");
    ck_assert_double_eq_tol(number(must("ffprobe -v error -select_streams v -show_entries "
                                        "packet=pts_time -of csv=p=0 out.mkv | sed -n '1p;$p' | "
                                        "xargs | awk '{print $2 - $1}'")),
                            12.8, 0.01);
}
END_TEST

void add_playback_tests(Suite *suite)
{
    TCase *tests = add_clip_case(suite, "playback");
    tcase_add_loop_test(tests, a_rotation_is_done_to_the_pixels, 0, 3);
    tcase_add_test(tests, fields_that_cannot_be_marked_are_deinterlaced);
    tcase_add_test(tests, bottom_field_first_is_said_in_the_header_too);
    tcase_add_test(tests, a_change_of_shape_gets_bars);
    tcase_add_test(tests, what_alpha_hid_stays_hidden);
    tcase_add_test(tests, h264_from_another_codec_plays_anywhere);
    tcase_add_test(tests, a_lossless_master_stays_lossless);
    tcase_add_loop_test(tests, pcm_stays_pcm, 0, 2);
    tcase_add_test(tests, float_sound_above_full_scale_is_lowered);
    tcase_add_loop_test(tests, a_gap_in_the_sound_becomes_silence, 0, 2);
    tcase_add_test(tests, priming_does_not_delay_an_avi);
    tcase_add_test(tests, sound_that_an_edit_list_hides_stays_hidden);
    tcase_add_test(tests, dnxhr_in_mxf_gets_square_pixels_and_whole_frames);
    tcase_add_test(tests, a_deep_master_keeps_its_depth_in_another_codec);
    tcase_add_test(tests, sound_that_fits_no_way_is_refused);
    tcase_add_loop_test(tests, mxf_lasts_as_long_as_its_longest_track, 0, 2);
    tcase_add_test(tests, a_constant_rate_survives_matroskas_milliseconds);
    tcase_add_test(tests, sound_from_matroska_is_even_and_whole);
    tcase_add_test(tests, a_pause_in_the_picture_is_no_jump_of_the_clock);
}
