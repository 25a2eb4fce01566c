/* Each part of a source is graded, carried, or named as lost: even those that FFmpeg never shows.
 */
#include <string.h>

#include <glib.h>

#include "video/clips.h"
#include "video/quicktime/box.h"

#define SAMPLE_DESCRIPTIONS "moov/trak/mdia/minf/stbl/stsd"

static buffer load(const char *file)
{
    char *bytes;
    size_t size;
    ck_assert(g_file_get_contents(file, &bytes, &size, NULL));
    buffer loaded = {0};
    buffer_add(&loaded, (span){(uint8_t *)bytes, size});
    g_free(bytes);
    return loaded;
}

/* ffmpeg writes the "moov" box last, so it can grow without moving any sample. */
static void set_box(const char *file, const char *path, span content)
{
    buffer movie = load(file);
    box_set(&movie, path, content);
    ck_assert(g_file_set_contents(file, (char *)movie.data, (gssize)movie.size, NULL));
    buffer_free(&movie);
}

/* Adds a box to the end of the first track's sample description. */
static void extend_description(const char *file, const char *type, span content)
{
    buffer movie = load(file);
    const span table = box_find(span_of(&movie), SAMPLE_DESCRIPTIONS);
    buffer entry = {0}, longer = {0};
    buffer_add(&entry, box_find(span_from(table, 8), "avc1"));
    box_add(&entry, type, content);
    buffer_add(&longer, (span){table.data, 8});
    box_add(&longer, "avc1", span_of(&entry));
    set_box(file, SAMPLE_DESCRIPTIONS, span_of(&longer));
    buffer_free(&entry);
    buffer_free(&longer);
    buffer_free(&movie);
}

static bool has_box(const char *file, const char *path, span content)
{
    buffer movie = load(file);
    const bool has = span_equals(box_find(span_of(&movie), path), content);
    buffer_free(&movie);
    return has;
}

START_TEST(a_box_is_carried_within_its_family_and_named_outside_it)
{
    static const char *const boxes[][3] = {{"moov/udta/XMP_", "<x:xmpmeta/>", "XMP"},
                                           {"moov/udta/CNTH", "a camera's own", "CNTH"},
                                           {"moov/trak/meta", "the lens", "(meta)"}};
    const span content = span_of_text(boxes[_i][1]);
    must(FFMPEG PICTURE "in.mov");
    set_box("in.mov", boxes[_i][0], content);
    assert_lacks(lutgrade("in.mov" GRADE "-o out.mp4"), "warning");
    ck_assert(has_box("out.mp4", boxes[_i][0], content));
    assert_turned("in.mov", "out.mp4");
    assert_contains(strstr(lutgrade("in.mov" GRADE "-o out.mkv"), "warning"), boxes[_i][2]);
}
END_TEST

START_TEST(a_clean_aperture_is_carried_or_cropped)
{
    buffer aperture = {0};
    const int fractions[] = {96, 1, 40, 1, 0, 1, 0, 1};
    for (int i = 0; i < COUNT(fractions); i++)
        buffer_add_number(&aperture, fractions[i], 4, BIG);
    must(FFMPEG PICTURE "in.mov");
    extend_description("in.mov", "clap", span_of(&aperture));
    buffer_free(&aperture);
    lutgrade("in.mov" GRADE "-o out.mov");
    assert_lacks(lutgrade("out.mov" GRADE "-o out.mkv"), "warning");
    ck_assert_str_eq(probe("out.mkv", "", "stream=width,height"), "96,40");
}
END_TEST

START_TEST(a_second_eye_is_named)
{
    must(FFMPEG PICTURE "in.mov");
    extend_description("in.mov", "lhvC", LITERAL("\1"));
    assert_contains(lutgrade("in.mov" GRADE "-o out.mov"), "it is now flat");
}
END_TEST

START_TEST(a_timecode_track_keeps_its_reel_and_its_own_rate)
{
    must(FFMPEG PICTURE "-timecode 10:00:00:24 -metadata:s:v reel_name=B002 slow.mov &&" FFMPEG
                        "-i slow.mov -f lavfi -i testsrc2=s=64x64:r=50:d=0.4 -map 1 -map 0:d "
                        "-c:d copy -map_metadata -1 in.mov");
    lutgrade("slow.mov" GRADE "-o reel.mov");
    ck_assert_str_eq(probe("reel.mov", "-select_streams d", "stream_tags=reel_name"), "B002");
    lutgrade("in.mov" GRADE "-o out.mov");
    ck_assert_str_eq(probe("out.mov", "-select_streams d", "stream_tags=timecode"), "10:00:00:48");
}
END_TEST

START_TEST(telemetry_is_carried_with_its_type)
{
    must("printf '1\\n00:00:00,000 --> 00:00:00,400\\nyaw 12\\n' > s.srt;" FFMPEG PICTURE
         "-i s.srt -c:s mov_text -tag:s tx3g text.mov;"
         "LC_ALL=C sed 's/tx3g/camm/; s/mhlr\\(sbtl\\|text\\)/mhlrmeta/' text.mov > in.mov");
    assert_lacks(lutgrade("in.mov" GRADE "-o out.mp4"), "warning");
    assert_same("in.mov", "out.mp4", "-select_streams d -show_data_hash md5",
                "stream=codec_tag_string:packet=pts_time,data_hash");
    assert_contains(lutgrade("in.mov" GRADE "-o out.mkv"), "dropped track 1 (data, camm)");
}
END_TEST

START_TEST(every_picture_is_graded)
{
    must(FFMPEG PICTURE "-f lavfi -i smptebars=s=256x144:r=%s -map 0 -map 1 in.mp4",
         _i ? "1:d=1" : "25:d=0.4");
    assert_lacks(lutgrade("in.mp4" GRADE "-o out.mp4"), "warning");
    assert_same("in.mp4", "out.mp4", "", "stream=width,nb_frames");
    assert_turned("in.mp4", "out.mp4");
    must("for f in in out; do " FFMPEG "-i $f.mp4 -map 0:1 -c copy second-$f.mp4; done");
    assert_turned("second-in.mp4", "second-out.mp4");
}
END_TEST

START_TEST(a_cover_that_shows_the_clip_is_graded)
{
    must(FFMPEG PICTURE
         "-frames:v 1 cover.png && " FFMPEG PICTURE
         "-i cover.png -map 0 -map 1 -c:v:1 copy -disposition:v:1 attached_pic in.mp4");
    lutgrade("in.mp4" GRADE "-o out.mp4");
    must(FFMPEG "-i out.mp4 -map 0:1 -c copy -f data graded.png");
    assert_turned("cover.png", "graded.png");
}
END_TEST

/* The message's two entries hold a time zone and 2019-12-31 23:59:58 in binary-coded decimal. */
START_TEST(an_avchd_clip_keeps_its_date)
{
    must(FFMPEG PICTURE "-bf 0 plain.h264");
    must(
        "at=$(LC_ALL=C grep -aobP '\\x00\\x00\\x01\\x65' plain.h264 | head -n1 | cut -d: -f1);"
        "{ head -c $at plain.h264; env printf '\\0\\0\\1\\6\\5\\x1f\\x17\\xee\\x8c\\x60\\xf8\\x4d"
        "\\x11\\xd9\\x8c\\xd6\\x08\\x00\\x20\\x0c\\x9a\\x66MDPM\\2\\x18\\0\\x20\\x19\\x12\\x19\\x31"
        "\\x23\\x59\\x58\\x80'; tail -c +$((at + 1)) plain.h264; } > dated.h264;" FFMPEG
        "-r 25 -i dated.h264 -c copy in.m2ts");
    lutgrade("in.m2ts" GRADE "-o out.mp4");
    assert_contains(probe("out.mp4", "", "format_tags=creation_time"), "2019-12-31T23:59:58");
}
END_TEST

void add_part_tests(Suite *suite)
{
    TCase *tests = add_clip_case(suite, "parts");
    tcase_add_loop_test(tests, a_box_is_carried_within_its_family_and_named_outside_it, 0, 3);
    tcase_add_test(tests, a_clean_aperture_is_carried_or_cropped);
    tcase_add_test(tests, a_second_eye_is_named);
    tcase_add_test(tests, a_timecode_track_keeps_its_reel_and_its_own_rate);
    tcase_add_test(tests, telemetry_is_carried_with_its_type);
    tcase_add_loop_test(tests, every_picture_is_graded, 0, 2);
    tcase_add_test(tests, a_cover_that_shows_the_clip_is_graded);
    tcase_add_test(tests, an_avchd_clip_keeps_its_date);
}
