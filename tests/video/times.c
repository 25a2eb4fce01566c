/* Every frame keeps its time, and --start and --duration cut where they say. */
#include <stdlib.h>

#include "video/clips.h"

/* Six seconds whose brightness counts the frames, with a key frame every two. */
#define COUNTER \
    "-f lavfi -i color=s=128x72:d=6,geq=16+N:128:128 -f lavfi -i sine=d=6 -g 50 -sc_threshold 0 "

START_TEST(variable_rate_is_kept)
{
    const char *in = _i ? "in.mkv" : "in.mp4", *out = _i ? "out.mkv" : "out.mp4";
    must(FFMPEG PICTURE
         "-vf settb=1/1000,setpts=N*N*17+N*9 -vsync passthrough -enc_time_base 1/1000 %s",
         in);
    lutgrade("%s --lut turn.cube -o %s", in, out);
    assert_same_times(in, out, 0, 0);
    assert_contains(lutgrade("%s" GRADE "-o out.y4m", in), "frame rate varies");
}
END_TEST

START_TEST(a_late_start_is_kept)
{
    must(FFMPEG PICTURE "plain.mp4 && " FFMPEG
                        "-itsoffset 1.5 -i plain.mp4 -f lavfi -i sine=d=2 -c:v copy in.mp4");
    lutgrade("in.mp4" GRADE "-o out.mp4");
    ck_assert_str_eq(probe("out.mp4", "", "stream=start_time,duration"),
                     "1.500000,0.400000 0.000000,2.000000");
}
END_TEST

START_TEST(a_late_start_is_no_part_of_the_length)
{
    static const char *const names[] = {"in.mp4", "in.mkv", "in.nut"};
    must(FFMPEG "-f lavfi -i testsrc2=s=64x64:d=2.5 -output_ts_offset 10 %s", names[_i]);
    const char *seconds = strstr(must("lutgrade info %s --json", names[_i]), "\"seconds\":");
    ck_assert_ptr_nonnull(seconds);
    ck_assert_double_eq_tol(strtod(strchr(seconds, ':') + 1, NULL), 2.5, 0.1);
}
END_TEST

START_TEST(an_edit_list_hides_its_frames)
{
    must(FFMPEG COUNTER "whole.mp4 && " FFMPEG "-ss 5.2 -i whole.mp4 -c copy in.mp4");
    ck_assert_str_ne(probe("in.mp4", "-select_streams v", "stream=nb_frames"), "20");
    assert_lacks(lutgrade("in.mp4" GRADE "-o out.mp4"), "warning");
    ck_assert_str_eq(probe("out.mp4", "-select_streams v", "stream=nb_frames"), "20");
    assert_same_times("in.mp4", "out.mp4", 0, 0);
    must("for f in in out; do " FFMPEG "-i $f.mp4 -f s16le $f.pcm; done; cmp in.pcm out.pcm");
}
END_TEST

static int first_brightness(const char *file)
{
    return (int)strtol(
        must(FFMPEG "-i %s -frames:v 1 -f rawvideo - | head -c1 | od -An -tu1", file), NULL, 10);
}

START_TEST(start_and_duration_cut_exactly)
{
    static const char *const sources[] = {"in.mp4",  "in.mkv", "in.ts",
                                          "in.h264", "in.y4m", "in.avi"};
    must(FFMPEG COUNTER "%s %s", _i == 5 ? "-c:v mpeg4 -q:v 1 -c:a pcm_s16le" : "-crf 1 -c:a ac3",
         sources[_i]);
    lutgrade("%s" GRADE "--start 0:03.59 --duration 1 --codec ffv1 -o out.mkv", sources[_i]);
    ck_assert_int_eq(count_frames("out.mkv"), 25);
    ck_assert_int_eq(first_brightness("out.mkv"), 16 + 90);
    ck_assert_double_eq_tol(strtod(probe("out.mkv", "", "format=duration"), NULL), 1.04, 0.06);
}
END_TEST

START_TEST(a_cut_moves_sound_chapters_subtitles_and_timecode)
{
    must("printf ';FFMETADATA1\\n' > c.txt; for n in 0 1 2; do printf "
         "'[CHAPTER]\\nTIMEBASE=1/1\\nSTART=%%d\\nEND=%%d\\ntitle=c%%d\\n' $((2*n)) $((2*n+2)) $n; "
         "done >> c.txt;"
         "printf '1\\n00:00:02,800 --> 00:00:03,500\\nhello\\n' > s.srt");
    must(FFMPEG "-i c.txt -i s.srt " COUNTER
                "-map 2 -map 3 -map 1 -c:s mov_text -c:a pcm_s16le -timecode 01:00:00:00 in.mov");
    lutgrade("in.mov" GRADE "--start 3 --duration 2 -o out.mov");
    assert_same_times("in.mov", "out.mov", 75, -3);
    ck_assert_str_eq(probe("out.mov", "", "chapter=start_time:chapter_tags=title"),
                     "0.000000,c1 1.000000,c2");
    ck_assert_str_eq(probe("out.mov", "-select_streams v", "stream_tags=timecode"), "01:00:03:00");
    assert_contains(must(FFMPEG "-i out.mov -f srt -"), "00:00:00,000 --> 00:00:00,500");
    must(FFMPEG "-i in.mov -ss 3 -t 1.9 -f s16le in.pcm && " FFMPEG
                "-i out.mov -t 1.9 -f s16le out.pcm && cmp in.pcm out.pcm");
}
END_TEST

START_TEST(a_held_frame_fills_its_part_of_a_cut_or_a_constant_rate)
{
    must(FFMPEG COUNTER "-vf 'select=not(between(n\\,25\\,99))' -vsync vfr -crf 1 in.mp4");
    lutgrade("in.mp4" GRADE "--start 2 --duration 1 -o held.mp4");
    ck_assert_int_eq(first_brightness("held.mp4"), 16 + 24);
    ck_assert_str_eq(probe("held.mp4", "-select_streams v", "stream=duration,nb_frames"),
                     "1.000000,1");
    lutgrade("in.mp4" GRADE "-o whole.y4m");
    ck_assert_int_eq(count_frames("whole.y4m"), 150);
}
END_TEST

START_TEST(a_start_past_the_end_is_an_error)
{
    must(FFMPEG PICTURE "in.mp4");
    assert_fails(try_lutgrade("in.mp4" GRADE "--start 5 -o out.mp4"), 1,
                 "5 s is past its last frame");
}
END_TEST

START_TEST(a_broadcast_clock_starts_at_zero_and_runs_on)
{
    must(FFMPEG
         "-f lavfi -i testsrc2=s=128x72:d=1 -output_ts_offset 5000 a.ts && cat a.ts a.ts > in.ts");
    assert_contains(lutgrade("in.ts" GRADE "-o out.mp4"), "clock jumps");
    ck_assert_str_eq(probe("out.mp4", "", "stream=start_time,duration,nb_frames"),
                     "0.000000,2.000000,50");
    lutgrade("in.ts" GRADE "--start 1.2 -o cut.mp4");
    ck_assert_int_eq(count_frames("cut.mp4"), 20);
}
END_TEST

START_TEST(y4m_flows_through_pipes)
{
    must(FFMPEG PICTURE "-r 30000/1001 in.y4m");
    must("cat in.y4m | lutgrade - --lut turn.cube -o - | lutgrade - --lut turn.cube --lut "
         "turn.cube -o - | cat > out.y4m");
    ck_assert_str_eq(must("head -n1 out.y4m | cut -d' ' -f2-7"),
                     "W128 H72 F30000:1001 Ip A1:1 C420jpeg");
    ck_assert_int_eq(count_frames("out.y4m"), 12);
    must("cat in.y4m | lutgrade - --lut turn.cube --start 0.2 --duration 0.1 -o part.y4m");
    ck_assert_int_eq(count_frames("part.y4m"), 3);
}
END_TEST

START_TEST(a_late_first_chapter_keeps_its_time)
{
    must("printf ';FFMETADATA1\\n[CHAPTER]\\nTIMEBASE=1/1\\nSTART=1\\nEND=2\\ntitle=One\\n' > "
         "c.txt &&" FFMPEG "-f lavfi -i testsrc2=s=128x72:d=2 -i c.txt -map_chapters 1 in.mkv");
    lutgrade("in.mkv" GRADE "-o out.mp4");
    ck_assert_str_eq(probe("out.mp4", "", "chapter=start_time:chapter_tags=title"),
                     "0.000000 1.000000,One");
}
END_TEST

/* The y4m is graded in place, with no padding. The frames from FFV1 have some. */
START_TEST(y4m_of_an_odd_size_holds_every_byte)
{
    static const char *const formats[] = {"yuv420p", "yuv422p10", "yuva444p"};
    must(FFMPEG "-f lavfi -i color=gray:s=64x64:d=0.08,scale=701:403,format=yuv444p,noise=alls=20 "
                "-pix_fmt %s -c:v ffv1 in.mkv",
         formats[_i]);
    lutgrade("in.mkv --lut turn.cube --strength 0 -o once.y4m");
    lutgrade("once.y4m --lut turn.cube --strength 0 -o twice.y4m");
    must("for f in in.mkv once.y4m twice.y4m; do " FFMPEG "-i $f -f rawvideo $f.raw; done; "
         "cmp in.mkv.raw once.y4m.raw && cmp in.mkv.raw twice.y4m.raw");
}
END_TEST

void add_time_tests(Suite *suite)
{
    TCase *tests = add_clip_case(suite, "times");
    tcase_add_loop_test(tests, variable_rate_is_kept, 0, 2);
    tcase_add_test(tests, a_late_start_is_kept);
    tcase_add_loop_test(tests, a_late_start_is_no_part_of_the_length, 0, 3);
    tcase_add_test(tests, an_edit_list_hides_its_frames);
    tcase_add_loop_test(tests, start_and_duration_cut_exactly, 0, 6);
    tcase_add_test(tests, a_cut_moves_sound_chapters_subtitles_and_timecode);
    tcase_add_test(tests, a_held_frame_fills_its_part_of_a_cut_or_a_constant_rate);
    tcase_add_test(tests, a_start_past_the_end_is_an_error);
    tcase_add_test(tests, a_broadcast_clock_starts_at_zero_and_runs_on);
    tcase_add_test(tests, y4m_flows_through_pipes);
    tcase_add_loop_test(tests, y4m_of_an_odd_size_holds_every_byte, 0, 3);
    tcase_add_test(tests, a_late_first_chapter_keeps_its_time);
}
