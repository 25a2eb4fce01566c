/* A clip that is not whole is an error, and --salvage keeps what there is. */
#include "video/clips.h"

#define LONG_CLIP FFMPEG "-f lavfi -i testsrc2=s=128x72:d=4 "

static void assert_only_salvaged(const char *name, const char *words)
{
    const outcome result = try_lutgrade("%s" GRADE "--codec h264 -o out.mp4", name);
    assert_fails(result, 1, words);
    assert_contains(result.err, name);
    assert_contains(result.err, " s; add --salvage");
    must("test $(ls -A | wc -l) = 2");

    assert_contains(lutgrade("%s" GRADE "--codec h264 --salvage -o out.mp4", name),
                    "keeping what can be read");
    ck_assert_int_ge(count_frames("out.mp4"), 20);
    assert_turned(name, "out.mp4");
}

START_TEST(a_cut_file_says_how_far_it_goes)
{
    static const char *const cases[][2] = {
        {"in.mp4", "-movflags +faststart"},
        {"in.mp4", "-movflags frag_keyframe+empty_moov -g 30"},
        {"in.mkv", ""},
        {"in.y4m", ""},
        {"in.avi", ""},
        {"in.mxf", ""},
        {"in.flv", ""},
    };
    must(LONG_CLIP "%s %s", cases[_i][1], cases[_i][0]);
    must("truncate -s $(($(stat -c %%s %s) / 2 + 1)) %s", cases[_i][0], cases[_i][0]);
    assert_only_salvaged(cases[_i][0], "cut short after");
    ck_assert_int_le(count_frames("out.mp4"), 60);
}
END_TEST

START_TEST(a_few_missing_bytes_are_noticed)
{
    static const char *const cases[][2] = {
        {"in.ts", SOUND "-c:v mpeg2video -muxrate 4M"},
        {"in.m2ts", SOUND "-c:v mpeg2video"},
        {"in.ogv", SOUND},
        {"in.wmv", SOUND},
        {"in.dv", "-s 720x576 -pix_fmt yuv420p -frames:v 3"},
    };
    const char *name = cases[_i][0];
    must(FFMPEG PICTURE "%s %s", cases[_i][1], name);
    lutgrade("%s" GRADE "--codec h264 -o whole.mkv", name);
    must("truncate -s -20 %s", name);
    assert_fails(try_lutgrade("%s" GRADE "--codec h264 -o out.mkv", name), 1, "cut short after");
}
END_TEST

START_TEST(half_a_copy_is_noticed)
{
    static const char *const cases[][3] = {{"in.gif", "", "true"},
                                           {"in.nut", "-c:v ffv1", "true"},
                                           {"in.m2ts", "-c:v libx264", "truncate -s $whole"},
                                           {"in.mpg", "", "truncate -s $whole"}};
    const char *const *c = cases[_i];
    must(LONG_CLIP "%s %s; whole=$(stat -c %%s %s); truncate -s $((whole * 4 / 7)) %s; %s %s", c[1],
         c[0], c[0], c[0], c[2], c[0]);
    assert_fails(try_lutgrade("%s" GRADE "--codec h264 -o out.mkv", c[0]), 1, "add --salvage");
}
END_TEST

/* Decoders conceal such damage, and with many threads libavcodec's flag for that gets lost. */
START_TEST(concealed_damage_is_noticed_on_any_number_of_threads)
{
    must(FFMPEG "-f lavfi -i testsrc2=s=320x240:d=1,noise=alls=12:allf=t -c:v %s -threads 1 in.mp4;"
                "head -c 3000 /dev/zero | tr '\\0' '\\1' | dd of=in.mp4 bs=1 seek=$(($(stat -c %%s "
                "in.mp4) * %d / 8))  conv=notrunc",
         _i % 2 ? "mpeg4" : "libx264 -coder vlc", 3 + _i);
    for (int threads = 1; threads <= 16; threads *= 16)
        assert_fails(try_lutgrade("in.mp4" GRADE "--threads %d -o out.y4m", threads), 1, "damaged");
}
END_TEST

/* A pipe that is not being read holds the command in mid-clip. */
START_TEST(an_input_that_is_emptied_meanwhile_fails)
{
    must(LONG_CLIP "-c:v prores_aw in.mov");
    const outcome run = sh("{ lutgrade in.mov" GRADE "-o -; echo $? > status; } | "
                           "{ head -c 20000; : > in.mov; cat; } > part.y4m; exit $(cat status)");
    assert_fails(run, 1, "in.mov");
}
END_TEST

/* Its decoder has error codes of its own. */
START_TEST(damaged_ac3_can_be_salvaged)
{
    must(FFMPEG PICTURE "-f lavfi -i anoisesrc=d=2:seed=1 -c:a ac3 -bsf:a noise=30 in.mkv");
    assert_fails(try_lutgrade("in.mkv" GRADE "-o out.webm"), 1, "track 1 is damaged");
    assert_contains(lutgrade("in.mkv" GRADE "--salvage -o out.webm"), "keeping what can be read");
    ck_assert_str_eq(probe("out.webm", "", "stream=codec_name"), "vp9 opus");
}
END_TEST

START_TEST(damage_in_the_middle_is_noticed)
{
    static const char *const cases[][2] = {
        {"in.mp4", "-c:v libx264"},
        {"in.mkv", "-c:v libx264"},
        {"in.ts", "-c:v libx264"},
        {"in.mov", "-c:v prores_ks"},
        {"in.mov", "-c:v ffv1 -level 3 -g 1 -s 256x144"},
        {"in.mp4", "-c:v libx265 -x265-params log-level=error"},
    };
    must(LONG_CLIP "%s %s", cases[_i][1], cases[_i][0]);
    must("dd if=/dev/zero of=%s bs=1 seek=$(($(stat -c %%s %s) / 2)) count=6000 conv=notrunc",
         cases[_i][0], cases[_i][0]);
    assert_only_salvaged(cases[_i][0], "damaged after");
}
END_TEST

START_TEST(the_whole_part_of_a_cut_file_can_be_taken)
{
    must(LONG_CLIP "-movflags +faststart in.mp4 && truncate -s -3000 in.mp4");
    assert_lacks(lutgrade("in.mp4" GRADE "--duration 1 -o out.mp4"), "warning");
    ck_assert_int_eq(count_frames("out.mp4"), 25);
    assert_fails(try_lutgrade("in.mp4" GRADE "--duration 3.99 -o more.mp4"), 1, "cut short");
}
END_TEST

START_TEST(what_is_no_clip_is_named)
{
    static const char *const cases[][2] = {
        {"true", "in.mp4: No such file"},
        {"touch in.mp4", "in.mp4 is empty"},
        {"seq 999 > in.mp4", "in.mp4"},
        {FFMPEG SOUND "in.mp4", "in.mp4 has no video"},
        {FFMPEG PICTURE "in.mp4 && truncate -s 2000 in.mp4", "in.mp4 has no index"},
        {FFMPEG PICTURE "real.mp4 && printf 'ffconcat version 1.0\\nfile real.mp4\\n' > in.mp4",
         "in.mp4 is not a clip"},
        {"printf 'YUV4MPEG2 W20000 H16 F25:1\\nFRAME\\n' > in.mp4", "20000x16; the limit"},
    };
    must("%s", cases[_i][0]);
    assert_fails(try_lutgrade("in.mp4" GRADE "-o out.mp4"), 1, cases[_i][1]);
    must("test ! -e out.mp4");
}
END_TEST

void add_damage_tests(Suite *suite)
{
    TCase *tests = add_clip_case(suite, "damage");
    tcase_add_loop_test(tests, a_cut_file_says_how_far_it_goes, 0, 7);
    tcase_add_loop_test(tests, a_few_missing_bytes_are_noticed, 0, 5);
    tcase_add_loop_test(tests, half_a_copy_is_noticed, 0, 4);
    tcase_add_loop_test(tests, concealed_damage_is_noticed_on_any_number_of_threads, 0, 3);
    tcase_add_test(tests, an_input_that_is_emptied_meanwhile_fails);
    tcase_add_test(tests, damaged_ac3_can_be_salvaged);
    tcase_add_loop_test(tests, damage_in_the_middle_is_noticed, 0, 6);
    tcase_add_test(tests, the_whole_part_of_a_cut_file_can_be_taken);
    tcase_add_loop_test(tests, what_is_no_clip_is_named, 0, 7);
}
