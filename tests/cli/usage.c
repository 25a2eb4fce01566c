/* The command line itself: parsing, help, eval and devices. */
#include <lutgrade/lutgrade.h>

#include "cli/cases.h"

static const char *const mistakes[][2] = {
    {"in.mp4 -o out.mp4", "no look"},
    {"in.mp4 --lut identity", "no output"},
    {"--lut identity -o out.mp4", "an input is missing"},
    {"in.mp4 --luts identity", "unknown option --luts"},
    {"in.mp4 --lut", "--lut needs a value"},
    {"in.mp4 --lut --overwrite", "--lut needs a value"},
    {"in.mp4 --quiet=1", "takes no value"},
    {"in.mp4 --strength 1 --lut identity", "a step of its own before it"},
    {"in.mp4 --lut identity --strength 60", "--strength 60: expected a number from 0 to 1"},
    {"in.mp4 --device gpu", "auto, cpu, cuda or cuda:N"},
    {"in.mp4 --threads 1.5", "whole number"},
    {"in.mp4 --start 1:75", "a time"},
    {"in.mp4 --duration 0", "a time above 0"},
    {"in.mp4 --bitrate 8,000k", "bits a second"},
    {"in.mp4 --interp cubic", "tetrahedral|trilinear"},
    {"--crf 3 eval --lut identity", "--crf does not apply to eval"},
    {"devices all", "all is one name too many"},
    {"in.mp4 --lut identity --json -o -", "cannot share stdout"},
};

START_TEST(wrong_usage_exits_with_2)
{
    assert_fails(sh("lutgrade %s", mistakes[_i][0]), 2, mistakes[_i][1]);
}
END_TEST

START_TEST(help_leads_with_examples)
{
    ck_assert_str_eq(must("lutgrade --help | head -n1"), "Examples");
    assert_contains(must("lutgrade -h"), "--strength S");
    assert_lacks(must("lutgrade eval --help"), "--codec");
    assert_contains(must("lutgrade --version"), lg_version());
    ck_assert_int_eq(sh("lutgrade").status, 2);
}
END_TEST

START_TEST(eval_applies_steps_in_order_unclamped)
{
    must("printf 'LUT_1D_SIZE 2\\n0 0 0\\n2 2 2\\n' > double.cube; printf 'LUT_1D_SIZE 2\\n1 1 "
         "1\\n0 0 0\\n' > invert.cube");
    ck_assert_str_eq(must("printf '0.25 0,5 1\\r\\n\\n# none\\n0\\t0 0' | lutgrade eval --lut "
                          "invert.cube --lut=double.cube"),
                     "1.5 1 0\n2 2 2");
    ck_assert_str_eq(
        must("echo 0.25 0.5 1 | lutgrade --lut double.cube --lut invert.cube --strength 25%% eval"),
        "0.5 0.75 1.5");
    assert_fails(sh("printf '0 0 0\\n1 2\\n' | lutgrade eval --lut identity"), 1, "stdin: line 2");
}
END_TEST

START_TEST(a_file_comes_before_a_built_in_name)
{
    ck_assert_str_eq(must("echo 0 0.5 1 | lutgrade eval --lut identity"), "0 0.5 1");
    must("printf 'LUT_1D_SIZE 2\\n1 1 1\\n0 0 0\\n' > identity");
    ck_assert_str_eq(must("echo 0 0.5 1 | lutgrade eval --lut identity"), "1 0.5 0");
    assert_fails(sh("lutgrade eval --lut teal"), 1, "info --list");
}
END_TEST

START_TEST(devices_says_what_there_is_or_why_not)
{
    assert_contains(must("lutgrade devices"), lg_cpu_level_name(lg_cpu_best_level()));
    assert_contains(must("CUDA_VISIBLE_DEVICES= lutgrade devices --json"),
                    "\"cuda\":[],\"cuda_unavailable\":\"");
    assert_fails(sh("LUTGRADE_CPU_LEVEL=sse lutgrade devices"), 2, "LUTGRADE_CPU_LEVEL sse");
    assert_fails(sh("echo 0 0 0 | lutgrade eval --lut golden --cpu-level %s",
                    lg_cpu_best_level() == LG_CPU_NEON ? "avx2" : "neon"),
                 1, "this processor lacks");
}
END_TEST

START_TEST(a_terminal_gets_a_progress_bar)
{
    /* The frames trickle in, so that the bar is due however fast the machine is. Each is more than
     * a pipe holds, so they cannot all arrive while the command starts, however slow it is. */
    must("echo \"{ echo YUV4MPEG2 W256 H256 F1:1; for n in \\$(seq 40); do echo FRAME; "
         "head -c 98304 /dev/zero; sleep 0.02; done; } |"
         " lutgrade - --lut identity -o out.y4m\" > run.sh");
    const char *screen = must("script -qec 'sh run.sh' /dev/null");
    assert_contains(screen, "/s\033[K");
    assert_contains(screen, "\r\033[Klutgrade: graded 40 frames of 256x256");
}
END_TEST

static const char *const saved_colors[] = {
    "printf '# two\\r0.25 0.5 1\\r0 0 1'",
    "printf '\\357\\273\\2770.25,0.5,1\\r\\n\"0\",\"0\",\"1\"\\r\\n'",
    "printf '0,25;0,5;1\\n0, 0, 1 # blue\\n'",
    "printf '\\357\\273\\2770.25 0.5 1\\r\\n0 0 1' | iconv -f UTF-8 -t UTF-16BE",
    "printf '\\357\\273\\2770.25 0.5 1\\n0 0 1\\n' | iconv -f UTF-8 -t UTF-16LE",
};

START_TEST(eval_reads_text_as_people_save_it)
{
    ck_assert_str_eq(must("%s | lutgrade eval --lut identity", saved_colors[_i]),
                     "0.25 0.5 1\n0 0 1");
}
END_TEST

START_TEST(eval_refuses_what_it_cannot_read)
{
    assert_fails(sh("echo 0 0 0 | iconv -t UTF-16BE | lutgrade eval --lut identity"), 1, "NUL");
    assert_fails(sh("printf '#\\r\\n#\\r0 0' | lutgrade eval --lut identity"), 1,
                 "line 3: expected 3 numbers, found 2");
    assert_fails(sh("lutgrade eval --lut identity <&-"), 1, "cannot read it");
}
END_TEST

START_TEST(control_characters_in_a_name_stay_text)
{
    assert_fails(sh("lutgrade eval --lut 'a\033\xc2\x9b\x9b\xc5\x9b\xe9.cube'"), 1,
                 "a???\xc5\x9b\xe9.cube");
    assert_contains(sh("lutgrade 'a\xc2\x9b.jpg' --lut mono -o b.jpg --json").out, "a\\u009b.jpg");
}
END_TEST

START_TEST(a_long_path_leaves_room_for_the_reason)
{
    must("deep=in$(printf '/%%0250d' $(seq 12)); mkdir -p $deep; : >$deep/a.jpg; : >$deep/b.cube");
    assert_fails(sh("lutgrade in --lut mono -o out"), 1, "0012/a.jpg: it is empty");
    assert_fails(sh("lutgrade eval --lut $(find in -name b.cube)"), 1,
                 "0012/b.cube: the file is empty");
}
END_TEST

Suite *make_suite(void)
{
    Suite *suite = suite_create("cli");
    TCase *tests = add_shell_case(suite, "usage");
    tcase_add_loop_test(tests, wrong_usage_exits_with_2, 0, COUNT(mistakes));
    tcase_add_test(tests, help_leads_with_examples);
    tcase_add_test(tests, eval_applies_steps_in_order_unclamped);
    tcase_add_loop_test(tests, eval_reads_text_as_people_save_it, 0, COUNT(saved_colors));
    tcase_add_test(tests, eval_refuses_what_it_cannot_read);
    tcase_add_test(tests, control_characters_in_a_name_stay_text);
    tcase_add_test(tests, a_long_path_leaves_room_for_the_reason);
    tcase_add_test(tests, a_file_comes_before_a_built_in_name);
    tcase_add_test(tests, devices_says_what_there_is_or_why_not);
    tcase_add_test(tests, a_terminal_gets_a_progress_bar);
    add_lut_tool_tests(suite);
    add_report_tests(suite);
    add_resume_tests(suite);
    return suite;
}
