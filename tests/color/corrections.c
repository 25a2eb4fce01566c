/* CDLs and primary corrections as steps, and a look for each file. */
#include <stdlib.h>

#include "base/macros.h"
#include "color/cases.h"

#define EVAL "echo %s | lutgrade eval %s > graded; xargs printf '%%.3f ' < graded"

static const struct {
    const char *in, *steps, *out;
} evaluations[] = {
    {"0.5 0.25 0", "--cdl '2 1 1 0 0 -0.1 1 2 1 1'", "1.000 0.062 -0.100 "},
    {"0.6 0.25 0", "--cdl '(2 1 1)(0 0 -0.1)(1 1 1) 1' --cdl-clamp", "1.000 0.250 0.000 "},
    {"0.5 0.5 0.5", "--cdl '2 2 2 0 0 0 1 1 1 1' --invert", "0.250 0.250 0.250 "},
    {"0.18 0.18 0.18", "--in-space linear-709 --exposure 2 --strength 50%", "0.450 0.450 0.450 "},
    {"0.461 0.461 0.461", "--contrast 2", "0.461 0.461 0.461 "},
    {"1 0 0", "--saturation 0", "0.213 0.213 0.213 "},
    /* A correction before the first step that names a space is in that space. */
    {"0.41055 0.41055 0.41055", "--exposure 1 --convert slog3:linear-709", "0.360 0.360 0.360 "},
    {"0.18 0.18 0.18", "--convert acescct:acescg --invert", "0.414 0.414 0.414 "},
};

START_TEST(each_step_does_what_the_manual_says)
{
    ck_assert_str_eq(must(EVAL, evaluations[_i].in, evaluations[_i].steps), evaluations[_i].out);
}
END_TEST

static void write_ale(const char *offset_of_a)
{
    must("printf "
         "'\\357\\273\\277Heading\\r\\n\\r\\nColumn\\r\\nasc_sop\\tTAPE\\tName\\r\\nData\\r\\n"
         "(1 1 1)(%s %s %s)(1 1 1)\\tR1\\tA.MOV\\r\\n(0 0 0)(1 1 1)(1 1 1)\\tr2\\tother\\r\\n' "
         ">day.ale",
         offset_of_a, offset_of_a, offset_of_a);
}

START_TEST(each_clip_takes_its_own_correction_and_goes_out_of_date_alone)
{
    must("mkdir in");
    make_grey_clip(64, "-c:v v210 in/a.mov");
    make_grey_clip(64, "-c:v v210 -timecode 01:00:00:00 -metadata:s:v reel_name=R2 in/b.mov");
    must("cp in/a.mov in/c.mov");
    write_ale("0.5");
    assert_fails(try_lutgrade("in --cdl day.ale -o out"), 1, "in/c.mov");
    ck_assert_int_eq(luma_of("out/a.mov"), 64 + 438);
    ck_assert_int_eq(luma_of("out/b.mov"), 940);
    must("rm in/c.mov");
    write_ale("0.25");
    assert_contains(lutgrade("in --cdl day.ale --overwrite -o out"), "1 up to date");
    ck_assert_int_eq(luma_of("out/a.mov"), 64 + 219);
    ck_assert_str_eq(must(EVAL, "0 0 0", "--cdl day.ale#other"), "1.000 1.000 1.000 ");
    assert_contains(must("lutgrade info day.ale"), "name other, reel r2");
}
END_TEST

START_TEST(the_one_correction_of_an_ale_is_not_for_its_other_clips)
{
    must("printf 'Heading\\nColumn\\nName\\tASC_SAT\\nData\\na\\t0\\nb\\t\\n' > day.ale");
    make_grey_clip(64, "-c:v v210 b.mov");
    assert_fails(try_lutgrade("b.mov --cdl day.ale -o out.mov"), 1, "day.ale");
}
END_TEST

START_TEST(a_folder_of_looks_has_one_for_each_name)
{
    must("mkdir looks; printf '%%s\\n' 'LUT_1D_SIZE 2' '1 1 1' '0 0 0' > looks/A.cube");
    make_grey_clip(64, "-c:v v210 a.mov");
    lutgrade("a.mov --lut looks/ -o out.mov");
    ck_assert_int_eq(luma_of("out.mov"), 940);
    assert_fails(sh("cp a.mov b.mov; lutgrade b.mov --lut looks/ -o b2.mov"), 1,
                 "preview --lut-dir");
}
END_TEST

void add_correction_tests(Suite *suite)
{
    TCase *tests = add_color_case(suite, "corrections");
    tcase_add_loop_test(tests, each_step_does_what_the_manual_says, 0, COUNT(evaluations));
    tcase_add_test(tests, each_clip_takes_its_own_correction_and_goes_out_of_date_alone);
    tcase_add_test(tests, the_one_correction_of_an_ale_is_not_for_its_other_clips);
    tcase_add_test(tests, a_folder_of_looks_has_one_for_each_name);
}
