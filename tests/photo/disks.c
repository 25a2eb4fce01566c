/* Outputs on disks that others use too, and inputs that do not hold still. */
#include <inttypes.h>

#include "photo/fixtures.h"

#include "base/machine.h"
#include "run/job.h"

#define RUN "in" TINT "-o out "

/* Root reads anything, unless it gives that up. */
#define AS_USER                                                                           \
    "$(test $(id -u) != 0 || echo setpriv --bounding-set=-dac_override,-dac_read_search " \
    "--inh-caps=-all) "

static void make_input(void)
{
    must("mkdir in");
    write_whole("in/a.jpg", make_jpeg((jpeg_recipe){16, 16, .across = 2}));
}

START_TEST(a_copy_is_no_more_readable_than_its_source)
{
    must("umask 022; mkdir -m 750 in/b in/b/c; cp in/a.jpg in/b/c/d.jpg; chmod 700 in in/b/c;"
         "chmod 400 in/a.jpg; chmod 777 in/b/c/d.jpg; lutgrade " RUN ";"
         "lutgrade preview in/a.jpg" TINT "-o split.png");
    ck_assert_str_eq(
        must("stat -c %%a out out/a.jpg out/b out/b/c out/b/c/d.jpg split.png | xargs"),
        "700 600 750 700 644 600");
}
END_TEST

START_TEST(only_abandoned_temporary_files_are_swept)
{
    must("mkdir out; cd out; ours=.lutgrade-%016" PRIx64 "; theirs=.lutgrade-0123456789abcdef;"
         "dead=$(sh -c 'echo $$'); touch $ours-$dead-1.part $theirs-$dead-2.part $theirs-1-3.part;"
         "touch -m -d '25 hours ago' $theirs-1-3.part;"
         "touch -d '25 hours ago' $ours-$PPID-4.part $theirs-1-5.part .lutgrade-1-6.part",
         host_id());
    lutgrade(RUN);
    ck_assert_str_eq(must("ls -A out | sed 's/.*-//' | sort | xargs"),
                     "2.part 3.part 4.part a.jpg ledger");
}
END_TEST

/* A link stands in for a disk that takes the two names for one. */
START_TEST(names_that_the_disk_cannot_tell_apart_clash)
{
    const char *first = _i ? "e\xcc\x81" : "A", *second = _i ? "\xc3\x89" : "a";
    must("mv in/a.jpg one.jpg; cp one.jpg in/%s.jpg; mkdir out; ln -s %s.jpg out/%s.jpg", first,
         first, second);
    lutgrade("one.jpg --lut grey.cube -o in/%s.jpg", second);
    for (int round = 0; round < 2; round++)
        assert_fails(try_lutgrade(RUN "--overwrite"), 1, "rename one of them");
    lutgrade("one.jpg" TINT "-o wanted.jpg");
    must("cmp wanted.jpg out/%s.jpg", first);
    assert_contains(lutgrade("in" TINT "-o elsewhere"), "graded 2 photos");
}
END_TEST

/* Warnings of skipped files fill a pipe, which holds one run in its listing while another ends. */
START_TEST(a_run_sees_what_one_that_has_just_ended_made)
{
    must("cd in; touch $(printf '%%0240d.cr2 ' $(seq 400))");
    assert_contains(
        must("lutgrade " RUN "2>&1 | { read -r line; lutgrade " RUN "2>/dev/null; tail -n 1; }"),
        "1 up to date, 400 skipped, 0 failed");
}
END_TEST

START_TEST(closed_descriptors_put_no_text_in_files)
{
    sh("echo x >in/b.gif; lutgrade " RUN "--json --verbose <&- >&- 2>&-");
    ck_assert_str_eq(must("wc -c <out/.lutgrade-ledger"), "71");
    lutgrade("in/a.jpg" TINT "-o wanted.jpg");
    must("cmp wanted.jpg out/a.jpg");
}
END_TEST

START_TEST(what_cannot_be_read_fails_but_spoils_nothing_else)
{
    must("echo x >in/b.ts; mkdir -p luts/lost+found; chmod 0 in/b.ts luts/lost+found;"
         "cp tint.cube 'luts/\xef\xbf\xbe\xef\xb7\x90.cube'");
    assert_fails(sh(AS_USER "lutgrade " RUN), 1, "error: in/b.ts: Permission denied");
    assert_fails(sh(AS_USER "lutgrade preview in/a.jpg --lut-dir luts -o sheet.png"), 1,
                 "lost+found: left out: Permission denied\nlutgrade: drew 1 look");
    must("test -s out/a.jpg; test -s sheet.png; chmod 700 luts/lost+found");
}
END_TEST

static const struct {
    const char *command;
    bool spoils;
} changes[] = {
    {": >in/a.jpg", true},
    {"touch -d yesterday in/a.jpg", true},
    {"cp -p in/a.jpg card.jpg; sleep 0.02; cp -p card.jpg in/a.jpg", true},
    {"chmod 604 in/a.jpg", false},
    {"mv in/a.jpg in/b.jpg", false},
};

START_TEST(an_input_that_is_written_to_meanwhile_gives_no_output)
{
    job j;
    temp_output out;
    job_init(&j, NULL, NULL, "in/a.jpg", &(destination){.name = "out.jpg"});
    ck_assert(job_open_output(&j, &out));
    must("%s", changes[_i].command);
    ck_assert_int_ne(job_finish_output(&j, &out), changes[_i].spoils);
    ck_assert_int_eq(sh("test -e out.jpg").status, changes[_i].spoils);
    if (changes[_i].spoils)
        assert_contains(j.error.message, "in/a.jpg: it changed while it was being read");
    job_destroy(&j);
}
END_TEST

#ifdef CAN_INJECT_FAULTS
/* On SMB a lock bars all other use of its file. */
START_TEST(no_data_is_locked_and_a_run_ends_only_once_the_disk_has_it)
{
    const outcome result = sh("LD_PRELOAD=$BUILD/faulty-disk.so lutgrade " RUN);
    assert_fails(result, 1, "could not store the outputs: Input/output error");
    const char *lock = strstr(result.err, "/out/.lutgrade-ledger.lock\n");
    ck_assert(lock && strchr(result.err, '\n') > lock);
    assert_lacks(lock, "locked");
}
END_TEST
#endif

void add_disk_tests(Suite *suite)
{
    TCase *tests = add_photo_case(suite, "disks");
    tcase_add_checked_fixture(tests, make_input, NULL);
    tcase_add_test(tests, a_copy_is_no_more_readable_than_its_source);
    tcase_add_test(tests, only_abandoned_temporary_files_are_swept);
    tcase_add_loop_test(tests, names_that_the_disk_cannot_tell_apart_clash, 0, 2);
    tcase_add_test(tests, a_run_sees_what_one_that_has_just_ended_made);
    tcase_add_test(tests, closed_descriptors_put_no_text_in_files);
    tcase_add_test(tests, what_cannot_be_read_fails_but_spoils_nothing_else);
    tcase_add_loop_test(tests, an_input_that_is_written_to_meanwhile_gives_no_output, 0,
                        COUNT(changes));
#ifdef CAN_INJECT_FAULTS
    tcase_add_test(tests, no_data_is_locked_and_a_run_ends_only_once_the_disk_has_it);
#endif
}
