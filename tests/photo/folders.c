#include <stdio.h>

#include "photo/fixtures.h"

#define RUN "in" TINT "-o out "
#define ALL "./a.jpg ./day 1/B.JPEG ./day 1/\xc3\xa9t\xc3\xa9/-c%d.jpg "

static void make_shoot(void)
{
    write_whole("one.jpg", make_jpeg((jpeg_recipe){64, 48, .across = 2}));
    must("mkdir -p 'in/day 1/\xc3\xa9t\xc3\xa9'; cp one.jpg in/a.jpg; cp one.jpg 'in/day 1/B.JPEG';"
         "cp one.jpg 'in/day 1/\xc3\xa9t\xc3\xa9/-c%%d.jpg'");
}

static void add_copies(int count)
{
    const span photo = read_whole("one.jpg");
    for (int i = 0; i < count; i++) {
        char path[32];
        snprintf(path, sizeof path, "in/%d.jpg", i);
        write_whole(path, photo);
    }
}

static const char *listing(const char *folder)
{
    return must("cd %s; find . -type f ! -name '.lutgrade-ledger*' | sort | tr '\\n' ' '", folder);
}

START_TEST(the_tree_is_mirrored_and_the_rest_counted)
{
    must("cd in; ffmpeg -v error -f lavfi -i testsrc2=s=32x32:d=0.2 -c:v ffv1 z.mkv z.asf;"
         "mv z.asf y.asf; cp a.jpg nameless; echo x >notes.txt; echo x >._a.jpg; mkfifo pipe.jpg;"
         "printf GIF89a >really-gif.jpg; printf 'II*\\0' >raw.NEF");
    const char *said = lutgrade(RUN);
    assert_contains(said, "really-gif.jpg: skipped: it is a GIF");
    assert_contains(said, "raw.NEF: skipped: it is a camera raw file");
    assert_contains(said, "4 photos and 2 clips");
    assert_contains(said, "5 skipped, 0 failed");
    assert_lacks(said, "notes.txt");
    ck_assert_str_eq(listing("out"), ALL "./nameless ./y.mkv ./z.mkv ");
    assert_contains(lutgrade(RUN), "6 up to date");
    assert_fails(try_lutgrade(RUN "--start 0.1"), 1, "4 up to date, 5 skipped, 2 failed");
}
END_TEST

START_TEST(one_bad_file_is_named_and_the_rest_graded)
{
    must("head -c 700 one.jpg >'in/b\"ad.jpg'; echo x >in/notes.txt");
    const outcome run = try_lutgrade(RUN "--json");
    assert_contains(run.err, "error: in/b\"ad.jpg: it is cut short");
    ck_assert_int_eq(run.status, 1);
    assert_contains(
        run.out,
        "{\"input\":\"in/b\\\"ad.jpg\",\"output\":\"out/b\\\"ad.jpg\",\"status\":\"failed\"");
    assert_contains(run.out, "\"out/a.jpg\",\"status\":\"graded\",\"width\":64");
    assert_contains(run.out, "\"in/notes.txt\",\"status\":\"skipped\"");
    ck_assert_str_eq(listing("out"), ALL);
}
END_TEST

START_TEST(a_dry_run_lists_the_work_and_writes_nothing)
{
    assert_contains(try_lutgrade(RUN "--dry-run --format png").out, "in/a.jpg -> out/a.png\n");
    must("test ! -e out");
    lutgrade(RUN);
    must("rm out/a.jpg");
    ck_assert_str_eq(try_lutgrade(RUN "--dry-run").out, "in/a.jpg -> out/a.jpg");
}
END_TEST

static const struct change {
    const char *command, *options, *objection;
} changes[] = {
    {"cp grey.cube tint.cube", "", "another look"},
    {":", "--strength 0.9", "another look"},
    {":", "--lut teal-orange", "another look"},
    {":", "--quality 80", "other settings"},
    {":", "--interp trilinear", "other settings"},
    {":", "--lut-space srgb", "other settings"},
    {"printf '\\11' | dd of=in/a.jpg bs=1 seek=30 conv=notrunc; touch -r out/a.jpg in/a.jpg", "",
     "another source"},
    {"truncate -s 100 out/a.jpg", "", "has changed"},
    {"rm out/.lutgrade-ledger", "", "no folder run made it"},
};

START_TEST(a_stale_output_is_neither_passed_off_nor_replaced)
{
    const struct change *c = &changes[_i];
    lutgrade(RUN);
    must("%s", c->command);
    must("cp out/a.jpg before");
    assert_fails(try_lutgrade(RUN "%s", c->options), 1, c->objection);
    must("cmp before out/a.jpg");
    assert_contains(lutgrade(RUN "%s --overwrite", c->options), "0 failed");
    assert_contains(lutgrade(RUN "%s", c->options), "3 up to date");
}
END_TEST

START_TEST(an_earlier_look_is_not_mistaken_for_the_present_one)
{
    lutgrade(RUN);
    lutgrade("in --lut grey.cube -o out --overwrite");
    assert_fails(try_lutgrade(RUN), 1, "0 up to date");
}
END_TEST

START_TEST(a_killed_run_resumes)
{
    add_copies(900);
    lutgrade("in" TINT "-o whole");
    /* Its records fill the pipe, so it cannot finish before it is killed. */
    must("mkfifo records; lutgrade " RUN "--json >records & exec <records; read -r line;"
         "kill -9 $!; wait; printf 'v1 0123' >>out/.lutgrade-ledger");
    assert_lacks(lutgrade(RUN "--sync"), " 0 up to date");
    must("diff -r -x .lutgrade-ledger whole out >&2");
    assert_contains(lutgrade(RUN), "903 up to date");
}
END_TEST

START_TEST(shards_are_disjoint_and_may_share_a_folder)
{
    add_copies(40);
    ck_assert_str_eq(
        must("for k in 1 2 3; do lutgrade " RUN
             "--shard $k/3 --json >$k.json & all=\"$all $!\"; done;"
             "for job in $all; do wait $job; done;"
             "for k in 1 2 3; do test -s $k.json; done; cat ?.json | grep -c '\"graded\"'"),
        "43");
    assert_contains(lutgrade(RUN), "43 up to date");
    /* Machines and releases must agree on the split. */
    ck_assert_str_eq(
        must("lutgrade in" TINT "-o other --dry-run --shard 2/9 | cut -d ' ' -f 1 | xargs"),
        "in/10.jpg in/14.jpg in/27.jpg in/34.jpg in/38.jpg in/a.jpg");
    assert_fails(try_lutgrade(RUN "--shard 0/3"), 2, "K from 1");
    assert_fails(try_lutgrade(RUN "--shard 4/3"), 2, "K from 1");
}
END_TEST

START_TEST(the_slurm_sample_grades_its_shard)
{
    must("for id in 0 1; do SLURM_ARRAY_TASK_ID=$id SLURM_ARRAY_TASK_MIN=0 SLURM_ARRAY_TASK_MAX=1 "
         "SLURM_ARRAY_TASK_COUNT=2 sh '" SAMPLES "/shoot.sbatch' " RUN "; done");
    ck_assert_str_eq(listing("out"), ALL);
}
END_TEST

START_TEST(an_output_inside_the_input_is_not_graded_again)
{
    lutgrade("in" TINT "-o in/out");
    must("ln -s 'out/day 1' in/link");
    assert_contains(lutgrade("in/" TINT "-o ./in/out/"), "graded 0 photos");
    ck_assert_str_eq(listing("in/out"), ALL);
}
END_TEST

START_TEST(links_are_followed_but_never_in_circles)
{
    must("mkdir far; cp one.jpg far/d.jpg; ln -s ../far in/linked; ln -s ../in far/back; cd in;"
         "ln -s . self; ln -s .. up; ln -s 'day 1' again; ln -s knot knot; ln -s a.jpg e.jpg");
    assert_contains(lutgrade(RUN), "5 skipped");
    ck_assert_str_eq(listing("out"), ALL "./e.jpg ./linked/d.jpg ");
}
END_TEST

START_TEST(two_inputs_never_share_an_output)
{
    lutgrade("one.jpg --lut grey.cube -o in/a.png");
    assert_fails(try_lutgrade(RUN "--format jpg --overwrite"), 1,
                 "in/a.png: its output out/a.jpg is that of in/a.jpg too");
    const jpeg_facts winner = read_jpeg(read_whole("out/a.jpg"));
    ck_assert_double_lt(tint_error(&winner, false), 2);
    must("cp one.jpg a.jpg");
    assert_fails(try_lutgrade("a.jpg in/a.jpg" TINT "-o both"), 1, "rename one");
    lutgrade("a.jpg ./a.jpg 'in/day 1/.'" TINT "-o several");
    ck_assert_str_eq(listing("several"), ALL);
}
END_TEST

START_TEST(an_input_is_never_replaced)
{
    assert_fails(try_lutgrade("in" TINT "--overwrite -o in/."), 2, "never replaced");
    assert_fails(try_lutgrade("in/a.jpg" TINT "--overwrite -o in"), 1, "never replaced");
    must("mkdir in/in; cp one.jpg in/in/a.jpg");
    assert_fails(try_lutgrade("in" TINT "--overwrite -o ."), 1, "./in/a.jpg is an input");
    must("cmp one.jpg in/a.jpg");
}
END_TEST

START_TEST(threads_and_the_memory_cap_change_no_byte)
{
    write_whole("one.jpg", make_jpeg((jpeg_recipe){500, 400, .across = 1}));
    add_copies(12);
    write_whole("in/over-the-cap.jpg", make_jpeg((jpeg_recipe){900, 700, .across = 1}));
    lutgrade("in" TINT "--threads 1 -o a");
    lutgrade("in" TINT "--threads 40 --memory 1.5M -o b");
    must("diff -r -x '.*' a b >&2");
}
END_TEST

START_TEST(wrong_usage_is_explained)
{
    must("mkdir empty");
    assert_fails(try_lutgrade("empty" TINT "-o out"), 1, "no photos or clips");
    assert_fails(try_lutgrade("missing" TINT "-o out/"), 1, "missing: No such file");
    assert_fails(try_lutgrade("in" TINT "-o out.jpg"), 2, "need a folder");
    assert_fails(try_lutgrade("one.jpg" TINT "--dry-run -o out.jpg"), 2, "--dry-run");
    assert_fails(try_lutgrade(RUN "--memory 4"), 2, "such as 500M");
    must("test ! -e out");
}
END_TEST

START_TEST(the_output_of_another_run_is_no_source)
{
    lutgrade("in --lut mono -o in/mono");
    assert_contains(lutgrade("in --lut golden -o in/golden"), "in/mono: skipped");
    ck_assert_str_eq(listing("in/golden"), ALL);
}
END_TEST

START_TEST(a_numbered_sequence_is_spread_over_shards)
{
    must("mkdir seq; for n in $(seq 10 29); do cp one.jpg seq/shot.00$n.jpg; done");
    lutgrade("seq --lut mono --shard 1/2 -o half");
    must("n=$(ls half | wc -l); test $n -ge 3 && test $n -le 17");
}
END_TEST

START_TEST(the_depth_given_for_a_lut_is_a_setting)
{
    must("lutgrade bake --lut mono --size 4 -o a.3dl");
    lutgrade("in --lut a.3dl -o out");
    assert_fails(try_lutgrade("in --lut a.3dl --lut-bits 13 -o out"), 1, "--overwrite");
}
END_TEST

START_TEST(a_second_run_at_once_is_turned_away)
{
    assert_fails(sh("mkdir out; flock out/.lutgrade-ledger.lock lutgrade in --lut mono -o out"), 1,
                 "another run is grading");
}
END_TEST

START_TEST(sound_is_skipped)
{
    must("ffmpeg -v error -f lavfi -i sine=d=0.1 -f lavfi -i testsrc2=s=32x32:d=0.1 "
         "-map 0 in/voice.mp4 -map 1 in/z.y4m");
    const char *said = lutgrade(RUN);
    assert_contains(said, "voice.mp4: skipped: it is sound");
    assert_contains(said, "1 skipped, 0 failed");
    ck_assert_str_eq(listing("out"), ALL "./z.y4m ");
}
END_TEST

START_TEST(a_cameras_proxies_are_skipped_unless_they_are_all_there_is)
{
    must("mkdir card; cd card; ffmpeg -v error -f lavfi -i testsrc2=s=32x32:d=0.04 DJI_1.MP4;"
         "for n in DJI_1.LRF GX01.MP4 GL01.LRV GL02.LRV; do cp DJI_1.MP4 $n; done");
    ck_assert_str_eq(must("lutgrade card" TINT "-o out --dry-run | cut -d' ' -f1 | xargs"),
                     "card/DJI_1.MP4 card/GL02.LRV card/GX01.MP4");
}
END_TEST

void add_folder_tests(Suite *suite)
{
    TCase *tests = add_photo_case(suite, "folders");
    tcase_add_checked_fixture(tests, make_shoot, NULL);
    tcase_add_test(tests, the_tree_is_mirrored_and_the_rest_counted);
    tcase_add_test(tests, one_bad_file_is_named_and_the_rest_graded);
    tcase_add_test(tests, a_dry_run_lists_the_work_and_writes_nothing);
    tcase_add_loop_test(tests, a_stale_output_is_neither_passed_off_nor_replaced, 0,
                        COUNT(changes));
    tcase_add_test(tests, an_earlier_look_is_not_mistaken_for_the_present_one);
    tcase_add_test(tests, a_killed_run_resumes);
    tcase_add_test(tests, the_output_of_another_run_is_no_source);
    tcase_add_test(tests, a_numbered_sequence_is_spread_over_shards);
    tcase_add_test(tests, the_depth_given_for_a_lut_is_a_setting);
    tcase_add_test(tests, a_second_run_at_once_is_turned_away);
    tcase_add_test(tests, shards_are_disjoint_and_may_share_a_folder);
    tcase_add_test(tests, the_slurm_sample_grades_its_shard);
    tcase_add_test(tests, an_output_inside_the_input_is_not_graded_again);
    tcase_add_test(tests, links_are_followed_but_never_in_circles);
    tcase_add_test(tests, two_inputs_never_share_an_output);
    tcase_add_test(tests, an_input_is_never_replaced);
    tcase_add_test(tests, threads_and_the_memory_cap_change_no_byte);
    tcase_add_test(tests, wrong_usage_is_explained);
    tcase_add_test(tests, sound_is_skipped);
    tcase_add_test(tests, a_cameras_proxies_are_skipped_unless_they_are_all_there_is);
}
