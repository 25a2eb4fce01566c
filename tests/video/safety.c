/* Whatever goes wrong, the input and any earlier output are as they were. */
#include <signal.h>

#include "video/clips.h"

static void make_files(void)
{
    must(FFMPEG PICTURE SOUND
         "in.mp4 && echo earlier > out.mp4 && cksum in.mp4 out.mp4 turn.cube > sums");
}

static void assert_nothing_changed(void)
{
    must("cksum in.mp4 out.mp4 turn.cube | cmp - sums");
    assert_lacks(must("ls -A"), ".lutgrade");
}

START_TEST(an_input_is_never_replaced)
{
    static const char *const spellings[] = {"in.mp4", "./sub/../in.mp4", "soft.mp4", "hard.mp4",
                                            "lut.mp4"};
    must("mkdir sub && ln -s in.mp4 soft.mp4 && ln in.mp4 hard.mp4 && ln -s turn.cube lut.mp4");
    assert_fails(try_lutgrade("in.mp4" GRADE "--overwrite -o %s", spellings[_i]), 1,
                 "never replaced");
    assert_nothing_changed();
}
END_TEST

START_TEST(an_output_is_replaced_only_when_asked)
{
    assert_fails(try_lutgrade("in.mp4" GRADE "-o out.mp4"), 1, "--overwrite");
    assert_fails(try_lutgrade("in.mp4" GRADE "-o no/out.mp4"), 1, "folder does not exist");
    must("mkfifo pipe.mp4");
    assert_fails(try_lutgrade("in.mp4" GRADE "--overwrite -o pipe.mp4"), 1, "a pipe");
    assert_nothing_changed();

    must("chmod 600 out.mp4 && ln -s out.mp4 link.mp4");
    lutgrade("in.mp4" GRADE "--overwrite -o link.mp4");
    assert_turned("in.mp4", "out.mp4");
    ck_assert_str_eq(must("test -L link.mp4 && stat -c %%a out.mp4"), "600");
}
END_TEST

START_TEST(names_are_only_names)
{
    must("cp in.mp4 'pipe:0 é.MP4' && cp in.mp4 ./-x%%d.mp4");
    lutgrade("'pipe:0 é.MP4'" GRADE "-o 'concat:100%%d.MP4'");
    ck_assert_int_eq(count_frames("concat:100%d.MP4"), 10);
    lutgrade(GRADE "-o dash.mp4 -- -x%%d.mp4");
}
END_TEST

/* The command reads a pipe that stays open. More than a pipe holds has been written when `event`
 * runs, so the command is in mid-clip by then. Closing the pipe afterwards lets it finish. */
static outcome interrupt(const char *environment, const char *options, const char *event)
{
    return sh("mkfifo feed; %s lutgrade - " GRADE "%s < feed & job=$!; exec 3> feed; " FFMPEG
              "-f lavfi -i testsrc2=s=320x180:d=2 -f yuv4mpegpipe - >&3; %s; exec 3>&-; wait $job",
              environment, options, event);
}

START_TEST(a_signal_leaves_nothing_behind)
{
    static const struct {
        const char *event;
        int number;
    } signals[] = {{"kill -INT $job; wait $job; exit", SIGINT},
                   {"kill -TERM $job; wait $job; exit", SIGTERM},
                   {"kill -HUP $job; wait $job; exit", SIGHUP}};
    assert_fails(interrupt("env --default-signal", "--overwrite -o out.mp4", signals[_i].event),
                 128 + signals[_i].number, "stopped by signal");
    assert_nothing_changed();
}
END_TEST

START_TEST(a_file_that_appears_meanwhile_is_spared)
{
    assert_fails(interrupt("", "-o new.mp4", "echo theirs > new.mp4"), 1, "new.mp4 already exists");
    ck_assert_str_eq(must("cat new.mp4"), "theirs");
    assert_nothing_changed();
}
END_TEST

START_TEST(a_full_disk_is_an_error)
{
    assert_fails(sh("ulimit -f 8; lutgrade in.mp4" GRADE "--overwrite -o out.mp4"), 1,
                 "out.mp4: cannot write it: File too large");
    assert_fails(try_lutgrade("in.mp4" GRADE "-o - > /dev/full"), 1,
                 "stdout: cannot write it: No space");
    assert_nothing_changed();
}
END_TEST

START_TEST(an_absent_gpu_is_an_error_only_when_demanded)
{
    assert_fails(sh("lutgrade in.mp4" GRADE "--device cuda:99 --overwrite -o out.mp4"), 1,
                 "--device cuda: ");
    assert_nothing_changed();
    const outcome result =
        sh("CUDA_VISIBLE_DEVICES= lutgrade in.mp4" GRADE "--duration 9999 -o new.mp4");
    assert_fails(result, 0, " on cpu (");
}
END_TEST

#ifdef CAN_INJECT_FAULTS

#define INJECT "env LD_PRELOAD=$BUILD/inject-faults.so "

START_TEST(named_temporary_files_are_removed_too)
{
    assert_fails(interrupt(INJECT "PLAIN_FILE_SYSTEM=1", "--overwrite -o out.mp4",
                           "ls .lutgrade* >&2; kill $job; wait $job; exit"),
                 128 + SIGTERM, ".part\n");
    assert_nothing_changed();
    must(INJECT "PLAIN_FILE_SYSTEM=1 lutgrade in.mp4" GRADE "-o new.mp4");
    assert_turned("in.mp4", "new.mp4");
    assert_nothing_changed();
}
END_TEST

START_TEST(a_failed_flush_is_an_error)
{
    assert_fails(sh(INJECT "FAIL_FSYNC=1 lutgrade in.mp4" GRADE "--overwrite -o out.mp4"), 1,
                 "Input/output error");
    assert_nothing_changed();
}
END_TEST

/* Refuses each of the larger allocations in turn, until a run makes fewer than that. */
START_TEST(a_failed_allocation_ends_cleanly)
{
    must(FFMPEG PICTURE
         "-frames:v 3 in.y4m && lutgrade in.y4m --lut teal-orange --codec ffv1 -o whole.mkv");
    int failures = 0;
    for (int n = 1;; n++) {
        const outcome result = sh(INJECT "FAIL_ALLOCATION=%d lutgrade in.y4m --lut teal-orange "
                                         "--codec ffv1 --threads 2 -o new.mkv",
                                  n);
        if (!strstr(result.err, "injected")) {
            ck_assert_msg(result.status == 0, "exit %d: %s", result.status, result.err);
            break;
        }
        ck_assert_msg(result.status == 0 || (result.status == 1 && strstr(result.err, "error: ")),
                      "allocation %d: exit %d: %s", n, result.status, result.err);
        failures += result.status;
        must(result.status
                 ? "test ! -e new.mkv"
                 : "test $(stat -c %%s new.mkv) = $(stat -c %%s whole.mkv) && rm new.mkv");
    }
    ck_assert_int_ge(failures, 5);
    assert_nothing_changed();
}
END_TEST

#endif

void add_safety_tests(Suite *suite)
{
    TCase *tests = add_clip_case(suite, "safety");
    tcase_add_checked_fixture(tests, make_files, NULL);
    tcase_add_loop_test(tests, an_input_is_never_replaced, 0, 5);
    tcase_add_test(tests, an_output_is_replaced_only_when_asked);
    tcase_add_test(tests, names_are_only_names);
    tcase_add_loop_test(tests, a_signal_leaves_nothing_behind, 0, 3);
    tcase_add_test(tests, a_file_that_appears_meanwhile_is_spared);
    tcase_add_test(tests, a_full_disk_is_an_error);
    tcase_add_test(tests, an_absent_gpu_is_an_error_only_when_demanded);
#ifdef CAN_INJECT_FAULTS
    tcase_add_test(tests, named_temporary_files_are_removed_too);
    tcase_add_test(tests, a_failed_flush_is_an_error);
    tcase_add_test(tests, a_failed_allocation_ends_cleanly);
#endif
}
