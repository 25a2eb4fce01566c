/* Sound, subtitles, cover art and tags come through, or their loss is named. */
#include <stdlib.h>

#include "video/clips.h"

static void write_extras(void)
{
    must("printf '1\\n00:00:00,100 --> 00:00:00,300\\nhéllo\\n' > s.srt;"
         "printf ';FFMETADATA1\\n[CHAPTER]\\nTIMEBASE=1/10\\nSTART=0\\nEND=4\\ntitle=One\\n' > "
         "c.txt");
}

static void assert_same_sound(const char *in, const char *out, int track)
{
    must("for f in %s %s; do " FFMPEG
         "-i $f -map 0:a:%d -f s32le $f.pcm; done; test -s %s.pcm && cmp %s.pcm %s.pcm",
         in, out, track, in, in, out);
}

START_TEST(every_track_is_copied_in_order)
{
    const char *in = _i ? "in.mkv" : "in.mp4", *out = _i ? "out.mkv" : "out.mp4";
    write_extras();
    must(FFMPEG SOUND PICTURE SOUND "-i s.srt -i c.txt -map 0 -map 1 -map 2 -map 3 -c:a:0 aac "
                                    "-c:a:1 ac3 -c:s %s -metadata:s:a:0 language=fra "
                                    "-metadata:s:a:1 language=jpn -metadata:s:s language=deu "
                                    "-disposition:a:0 0 -disposition:a:1 default %s",
         _i ? "srt" : "mov_text", in);
    assert_lacks(lutgrade("%s" GRADE "-o %s", in, out), "warning");
    assert_same(in, out, "", "stream=codec_name:stream_tags=language:stream_disposition=default");
    assert_same_times(in, out, 0, 0);
    assert_same(in, out, "", "chapter=start_time,end_time:chapter_tags=title");
    assert_same(in, out, "-select_streams a -show_data_hash md5",
                "packet=pts_time,data_hash:packet_side_data=");
    assert_contains(must(FFMPEG "-i %s -f srt -", out), "00:00:00,3");
}
END_TEST

/* A decoder holds frames back, so it meets the end of the file before it gives the first. */
START_TEST(a_clip_of_two_frames_keeps_its_sound)
{
    must(FFMPEG "-f lavfi -i testsrc2=s=128x72:r=5:d=0.4 " SOUND "-c:a flac in.mkv");
    lutgrade("in.mkv" GRADE "--threads 4 -o out.mkv");
    assert_same_times("in.mkv", "out.mkv", 0, 0);
    assert_same_sound("in.mkv", "out.mkv", 0);
}
END_TEST

START_TEST(tags_and_timecode_are_kept)
{
    static const char *const names[][2] = {
        {"in.mp4", "out.mp4"}, {"in.mov", "out.mov"}, {"in.mkv", "out.mkv"}};
    must(FFMPEG PICTURE
         "-timecode 01:02:03:04 -metadata 'title=a \"b\"; %%d é' -metadata com.example.lens=50mm "
         "-metadata creation_time=2024-05-06T07:08:09Z %s %s",
         _i < 2 ? "-movflags use_metadata_tags" : "", names[_i][0]);
    assert_lacks(lutgrade("%s" GRADE "-o %s", names[_i][0], names[_i][1]), "warning");
    const char *tags =
        must("ffprobe -v error -show_entries format_tags:stream_tags %s", names[_i][1]);
    assert_contains(tags, "=a \"b\"; %d é\n");
    assert_contains(tags, "=50mm\n");
    assert_contains(tags, "=2024-05-06T07:08:09.000000Z\n");
    assert_contains(tags, "=01:02:03:04\n");
}
END_TEST

START_TEST(cover_art_is_kept_as_it_is)
{
    must(FFMPEG PICTURE "-frames:v 1 -s 320x320 cover.png && " FFMPEG "-i cover.png " PICTURE
                        "-map 0 -map 1 -c:v:0 copy -disposition:v:0 attached_pic a.mp4");
    assert_lacks(lutgrade("a.mp4" GRADE "-o b.mkv"), "warning");
    assert_lacks(lutgrade("b.mkv" GRADE "-o c.mp4"), "warning");
    ck_assert_str_eq(probe("c.mp4", "", "stream=codec_name:stream_disposition=attached_pic"),
                     "h264,0 png,1");
    must(FFMPEG "-i c.mp4 -map 0:1 -c copy -f data kept.png && cmp cover.png kept.png");
    assert_contains(lutgrade("a.mp4" GRADE "-o b.mov"), "dropped track 1 (cover art, png)");
}
END_TEST

START_TEST(lossless_sound_is_converted_without_loss)
{
    must(FFMPEG PICTURE "-f lavfi -i anoisesrc=d=0.4 -ac 6 -c:a wavpack -sample_fmt s16p in.mkv");
    assert_contains(lutgrade("in.mkv" GRADE "-o out.mp4"),
                    "MP4 cannot hold track 1 (audio, wavpack); converted it to alac");
    assert_same_sound("in.mkv", "out.mp4", 0);
}
END_TEST

START_TEST(other_sound_is_resampled_and_stays_in_step)
{
    must(FFMPEG "-f lavfi -i testsrc2=s=128x72:d=1 -f lavfi -i "
                "'aevalsrc=sin(2000*t)*gt(t\\,0.5):s=44100:d=1' in.mp4");
    assert_contains(lutgrade("in.mp4" GRADE "-o out.webm"), "converted it to opus");
    const char *silence = must("ffmpeg -nostdin -i out.webm -af silencedetect=d=0.1:n=0.1 -f null "
                               "- 2>&1 | grep -o 'silence_end: [0-9.]*'");
    const double onset = strtod(strchr(silence, ' '), NULL);
    ck_assert_double_eq_tol(
        onset - strtod(probe("out.webm", "-select_streams v", "stream=start_time"), NULL), 0.5,
        0.015);
}
END_TEST

START_TEST(late_sound_stays_late_where_it_has_no_times)
{
    const char *out = _i ? "out.mxf" : "out.avi";
    must(FFMPEG "-f lavfi -i testsrc2=s=256x144:d=1 -itsoffset 0.5 " SOUND "-c:a pcm_s16le in.mkv");
    assert_lacks(lutgrade("in.mkv" GRADE "-o %s", out), "warning");
    const char *silence = must("ffmpeg -nostdin -i %s -af silencedetect=d=0.1 -f null - 2>&1 | "
                               "grep -o 'silence_end: [0-9.]*'",
                               out);
    ck_assert_double_eq_tol(strtod(strchr(silence, ' '), NULL), 0.5, 0.01);
}
END_TEST

START_TEST(converted_channels_keep_their_speakers)
{
    must(FFMPEG PICTURE SOUND "-af aformat=channel_layouts=3.0 -c:a wavpack in.mkv");
    assert_lacks(lutgrade("in.mkv" GRADE "-o out.mp4"), "speakers");
    ck_assert_str_eq(probe("out.mp4", "-select_streams a", "stream=channel_layout"), "3.0");
}
END_TEST

START_TEST(text_subtitles_are_converted)
{
    write_extras();
    must(FFMPEG PICTURE "-i s.srt -c:s srt -metadata:s:s language=fra a.mkv");
    assert_contains(lutgrade("a.mkv" GRADE "-o b.mp4"), "converted it to mov_text");
    assert_contains(lutgrade("b.mp4" GRADE "-o c.mkv"), "converted it to subrip");
    const char *text = must(FFMPEG "-i c.mkv -f srt -");
    assert_contains(text, "00:00:00,100 --> 00:00:00,300");
    assert_contains(text, "héllo");
    ck_assert_str_eq(probe("c.mkv", "-select_streams s", "stream_tags=language"), "fra");
}
END_TEST

START_TEST(what_cannot_be_kept_is_named)
{
    write_extras();
    must(FFMPEG PICTURE SOUND PICTURE
         "-i c.txt -map 0 -map 1 -map 2 -attach s.srt -metadata:s:t mimetype=text/plain in.mkv");
    const char *messages = lutgrade("in.mkv" GRADE "-o out.y4m");
    assert_contains(messages, "dropped track 1 (audio, vorbis)");
    assert_contains(messages, "dropped track 3 (attachment");
    assert_contains(messages, "has no place for: chapters");
    assert_lacks(lutgrade("in.mkv" GRADE "-o out.mkv"), "warning");
    assert_same("in.mkv", "out.mkv", "", "stream=codec_type:stream_tags=filename");
}
END_TEST

START_TEST(info_predicts_without_writing)
{
    must(FFMPEG PICTURE SOUND "-c:a wavpack in.mkv");
    const char *text = must("lutgrade info in.mkv");
    assert_contains(text, "matrix bt601, range limited");
    assert_contains(text, "codec wavpack, will be copied");
    const char *json = must("lutgrade info in.mkv --json --codec hevc -o out.mp4");
    assert_contains(json, "\"codec\":\"wavpack\",\"will_be\":\"converted\"");
    assert_contains(json, "\"encoder\":\"libx265\"");
    assert_contains(must("lutgrade info in.mkv --json -o out.webm"),
                    "\"warnings\":[\"WebM cannot hold");
    ck_assert_str_eq(must("ls -A | paste -sd' '"), "in.mkv turn.cube");
}
END_TEST

void add_track_tests(Suite *suite)
{
    TCase *tests = add_clip_case(suite, "tracks");
    tcase_add_loop_test(tests, every_track_is_copied_in_order, 0, 2);
    tcase_add_test(tests, a_clip_of_two_frames_keeps_its_sound);
    tcase_add_loop_test(tests, tags_and_timecode_are_kept, 0, 3);
    tcase_add_test(tests, cover_art_is_kept_as_it_is);
    tcase_add_test(tests, lossless_sound_is_converted_without_loss);
    tcase_add_test(tests, other_sound_is_resampled_and_stays_in_step);
    tcase_add_loop_test(tests, late_sound_stays_late_where_it_has_no_times, 0, 2);
    tcase_add_test(tests, converted_channels_keep_their_speakers);
    tcase_add_test(tests, text_subtitles_are_converted);
    tcase_add_test(tests, what_cannot_be_kept_is_named);
    tcase_add_test(tests, info_predicts_without_writing);
}
