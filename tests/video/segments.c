/* A clip that is graded in parts, by any runs in any order, is the clip of one pass. */
#include <stdio.h>
#include <stdlib.h>

#include "support/files.h"
#include "video/clips.h"

#define FILM FFMPEG "-f lavfi -i testsrc2=s=128x96:r=10:d=3 "
#define TONE "-f lavfi -i sine=r=8000:d=3.5 "

/* Writes a.y4m: a hundred frames of a grey ramp in light that fades and then returns. */
static void write_fading_clip(void)
{
    FILE *file = fopen("a.y4m", "w");
    ck_assert_ptr_nonnull(file);
    fputs("YUV4MPEG2 W16 H16 F25:1 C420\n", file);
    for (int frame = 0; frame < 100; frame++) {
        fputs("FRAME\n", file);
        for (int i = 0; i < 384; i++)
            fputc(i < 256 ? 20 + i / 2 + abs(frame - 75) : 128, file);
    }
    ck_assert_int_eq(fclose(file), 0);
}

static void assert_no_parts(void)
{
    ck_assert_str_eq(must("find . -name '.lutgrade-parts-*'"), "");
}

static const struct {
    const char *making, *input, *options, *extension;
} films[] = {
    /* No part begins at a key frame. */
    {"-preset ultrafast -x264-params open-gop=1:keyint=8:bframes=3 -timecode 01:00:00:00", "in.mp4",
     "--codec prores-proxy --audio pcm --rate 12 --scale 150% --burn timecode,frame --start 0.3 "
     "--duration 2.4",
     "mov"},
    /* It cannot seek, the deinterlacer looks back, and sound outlasts the picture. */
    {"-r 25 -bf 2 -flags +ildct -top 1 -ar 16000", "in.ts", "--codec mjpeg", "avi"},
};

START_TEST(shards_in_any_order_give_the_file_of_one_pass)
{
    const char *in = films[_i].input, *options = films[_i].options, *type = films[_i].extension;
    must(FILM TONE "%s %s", films[_i].making, in);
    lutgrade("%s --lut turn.cube %s -o whole.%s", in, options, type);
    for (int k = 2; k >= 1; k--) {
        must("test ! -e out.%s", type);
        assert_lacks(lutgrade("%s --lut turn.cube %s --segment 0.7 --shard %d/2 -o out.%s", in,
                              options, k, type),
                     "again");
    }
    must("cmp whole.%s out.%s", type, type);
    assert_no_parts();
}
END_TEST

/* Parts of two or three frames give x264 no time to settle on its delay. */
START_TEST(reordered_frames_keep_their_times)
{
    lutgrade("a.y4m --lut turn.cube --rate 25 --duration 0.6 --segment 0.1 -o out.mp4");
    ck_assert_str_eq(
        must("ffprobe -v error -show_entries frame=pts -of default=nw=1:nk=1 out.mp4 | xargs"),
        "0 512 1024 1536 2048 2560 3072 3584 4096 4608 5120 5632 6144 6656 7168");
}
END_TEST

START_TEST(a_model_gets_its_preroll)
{
#define MODEL "a.y4m --model auto --codec rawvideo "
    lutgrade(MODEL "-o whole.avi");
    lutgrade(MODEL "--segment 1 --shard 4/4 -o out.avi");
    assert_contains(lutgrade(MODEL "--segment 1 -o out.avi"), "1 of 4 parts done");
    ck_assert_int_le(file_distance("whole.avi", "out.avi"), 1);
}
END_TEST

/* Its clock is coarse, and a pause leaves parts with no frames. */
START_TEST(only_whole_parts_of_the_same_job_are_used)
{
#define PAUSED "in.mkv --lut turn.cube --codec utvideo "
#define IN_PARTS PAUSED "--segment 0.5 -o out.nut "
    must(FFMPEG "-r 30000/1001 -i a.y4m -vf 'setpts=PTS+40*gte(N\\,30)' -frames:v 50 -c:v mjpeg "
                "-vsync passthrough -metadata title=Film in.mkv");
    lutgrade(PAUSED "-o whole.nut");
    lutgrade(IN_PARTS "--strength 0.5 --shard 2/3");
    must("mv in.mkv kept; sed s/Film/Flim/ kept >in.mkv");
    lutgrade(IN_PARTS "--shard 3/3");
    must("mv kept in.mkv");
    assert_contains(try_lutgrade(IN_PARTS "--shard 1/3 --json").out, "\"status\":\"partial\"");
    must("cd .lutgrade-parts-*; truncate -s -1 *01.lgpart;"
         "printf damage | dd of=$(echo *02.lgpart) bs=1 seek=500 conv=notrunc status=none");
    const char *said = lutgrade(IN_PARTS "--verbose");
    assert_contains(said, "resuming, with 1 of 6 parts done");
    assert_contains(said, "02.lgpart was damaged");
    assert_lacks(said, "do not meet");
    must("cmp whole.nut out.nut");
    assert_no_parts();
}
END_TEST

START_TEST(a_frame_that_is_rendered_again_outdates_a_sequence)
{
#define SHOT "%%d.png --lut turn.cube --codec ffv1 --rate 2 --segment 1 -o out.mkv "
    must(FFMPEG "-i a.y4m -frames:v 4 %%d.png");
    lutgrade(SHOT "--shard 2/2");
    must("cp 1.png 4.png");
    assert_contains(lutgrade(SHOT "--shard 1/2"), "1 of its 2 parts");
}
END_TEST

/* MPEG-4's header says whether frames have slices, of which it makes one for each thread. */
START_TEST(a_folder_run_joins_what_shards_have_left)
{
#define MPEG4 " --lut turn.cube --codec mpeg4 --scale 200%% --format mp4 --segment 2 "
#define SHARD "lutgrade a.y4m" MPEG4 "-o out/a.mp4 --shard "
    must("mkdir out;" SHARD "1/2 --threads 2;"
         "flock $(echo out/.lutgrade-parts-*)/join.lock " SHARD
         "2/2 --threads 1; test ! -e out/a.mp4");
    assert_contains(lutgrade("a.y4m" MPEG4 "--threads 1 -o out"), "with 1 of 2 parts done");
    assert_no_parts();
}
END_TEST

START_TEST(what_cannot_be_divided_says_so)
{
    assert_fails(try_lutgrade("a.y4m" GRADE "--segment 1 -o -"), 2, "--segment");
    assert_contains(lutgrade("a.y4m --lut turn.cube --segment 1 -o out.y4m"), "in one pass");
    must("sed -i '1s/F25:1/F1:120/' a.y4m");
    assert_fails(try_lutgrade("a.y4m" GRADE "--segment 0.1 -o out.mkv"), 1, "over 100000 parts");
    assert_no_parts();
}
END_TEST

void add_segment_tests(Suite *suite)
{
    TCase *tests = add_clip_case(suite, "segments");
    tcase_add_checked_fixture(tests, write_fading_clip, NULL);
    tcase_add_loop_test(tests, shards_in_any_order_give_the_file_of_one_pass, 0, COUNT(films));
    tcase_add_test(tests, reordered_frames_keep_their_times);
    tcase_add_test(tests, a_model_gets_its_preroll);
    tcase_add_test(tests, only_whole_parts_of_the_same_job_are_used);
    tcase_add_test(tests, a_frame_that_is_rendered_again_outdates_a_sequence);
    tcase_add_test(tests, a_folder_run_joins_what_shards_have_left);
    tcase_add_test(tests, what_cannot_be_divided_says_so);
}
