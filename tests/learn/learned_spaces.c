/* The colour spaces that fit and train learn in, and that their results state. */
#include "commands.h"

static void make_clip(void)
{
    must(FFMPEG "-i " SAMPLE " -vf scale=96:96 -c:v ffv1 -pix_fmt gbrp10 -color_primaries bt709 "
                "-color_trc bt709 sdr.mkv");
}

/* views/ has four pictures that overlap, and edits/ has them with a look. */
static void make_photos(void)
{
    must("mkdir views in && " FFMPEG "-loop 1 -i " SAMPLE " -vf scale=128:128,format=rgb24,"
         "crop=96:96:n*10:n*6 -frames:v 4 views/%%d.png && lutgrade views --lut faded -o edits");
}

START_TEST(a_model_ends_in_the_space_of_its_edits)
{
    static const char *const spaces[][2] = {{"hlg", "bt709"}, {"slog3", "slog3"}, {"bt709", "pq"}};
    make_clip();
    must("lutgrade sdr.mkv --convert bt709:%s -o in.mkv && "
         "lutgrade sdr.mkv --lut faded --convert bt709:%s -o edit.mkv && "
         "lutgrade train in.mkv edit.mkv --steps 1 -o m.safetensors && "
         "lutgrade in.mkv --model m.safetensors -o out.mkv",
         spaces[_i][0], spaces[_i][1]);
    ck_assert_str_eq(space_of("out.mkv"), spaces[_i][1]);
}
END_TEST

START_TEST(without_edits_a_model_learns_in_sdr_unless_its_base_takes_log)
{
    make_clip();
    must("lutgrade sdr.mkv --convert bt709:slog3 -o log.mkv && "
         "lutgrade train log.mkv %s --steps 1 -o m.safetensors && "
         "lutgrade log.mkv --model m.safetensors -o out.mkv",
         _i ? "--lut slog3-to-709" : "");
    assert_contains(must("lutgrade info m.safetensors --json"),
                    _i ? "\"input_space\":\"slog3\",\"output_space\":\"bt709\""
                       : "\"input_space\":\"bt709\",\"parameters\"");
    ck_assert_str_eq(space_of("out.mkv"), "bt709");
    ck_assert_double_gt(psnr("out.mkv", "sdr.mkv"), 25);
}
END_TEST

START_TEST(originals_in_several_spaces_give_one_look)
{
    make_photos();
    must(
        "cp views/[12].png in && lutgrade views/[34].png --convert bt709:slog3 --format dpx -o in");
    assert_fails(sh("lutgrade fit in edits --in-space '*.dpx=slog3' --size 9 -o l.cube"), 0,
                 "in has several colour spaces");
    must("lutgrade views/4.png --lut l.cube -o a.png && "
         "lutgrade in/4.dpx --in-space slog3 --lut l.cube -o b.png");
    ck_assert_double_gt(psnr("a.png", "edits/4.png"), 40);
    ck_assert_double_gt(psnr("b.png", "edits/4.png"), 38);
}
END_TEST

START_TEST(one_stray_space_is_left_out)
{
    make_photos();
    must("cp views/4.png in && lutgrade views/[123].png --convert srgb:pq -o in");
    const outcome run = sh("lutgrade fit in edits --size 5 -o l.cube");
    assert_fails(run, 0, "left out in/4.png: it is srgb, and most are pq");
    assert_contains(run.err, "l.cube takes pq and gives srgb");
}
END_TEST

START_TEST(linear_highlights_reach_an_sdr_edit)
{
    must(FFMPEG "-i " SAMPLE " -vf scale=96:96 a.png && "
                "lutgrade a.png --convert bt709:linear-709 --exposure 2 -o in.exr && "
                "lutgrade in.exr --in-space linear-709 --lut faded -o edit.png && "
                "lutgrade fit in.exr edit.png --in-space linear-709 --size 9 -o l.cube && "
                "lutgrade in.exr --in-space linear-709 --lut l.cube -o out.png");
    ck_assert_double_gt(psnr("out.png", "edit.png"), 40);
}
END_TEST

START_TEST(a_look_that_converts_refuses_another_space)
{
    make_clip();
    must("lutgrade sdr.mkv --convert bt709:hlg -o hlg.mkv && lutgrade fit sdr.mkv hlg.mkv --size 3 "
         "-o up.cube");
    assert_fails(sh("lutgrade hlg.mkv --lut up.cube -o out.mkv"), 1,
                 "takes bt709, but it would get hlg");
    assert_fails(sh("lutgrade train hlg.mkv --lut slog3-to-709 --steps 1 -o m.safetensors"), 1,
                 "hlg.mkv is hlg, but the model's base takes slog3");
}
END_TEST

START_TEST(exposures_are_in_stops_of_light_in_any_space)
{
    static const char *const spaces[] = {"slog3", "pq"};
    make_photos();
    must("lutgrade views/[123].png --convert srgb:%s --format dpx -o in && "
         "lutgrade views/4.png --convert srgb:%s --exposure -2 -o in/4.dpx",
         spaces[_i], spaces[_i]);
    const char *record =
        must("lutgrade fit in edits --in-space %s --size 9 -o l.cube --json", spaces[_i]);
    ck_assert_double_eq_tol(number_after(record, "1.dpx\",\"exposure\":"), 0, 0.05);
    ck_assert_double_eq_tol(number_after(record, "4.dpx\",\"exposure\":"), 2, 0.1);
}
END_TEST

START_TEST(a_space_for_all_inputs_leaves_a_tagged_edit_alone)
{
    make_clip();
    must("lutgrade sdr.mkv --convert bt709:slog3 -o tagged.mkv && " FFMPEG
         "-i tagged.mkv -map_metadata -1 -c copy log.mkv");
    assert_fails(sh("lutgrade fit log.mkv sdr.mkv --in-space slog3 --size 5 -o a.cube"), 0,
                 "a.cube takes slog3 and gives bt709");
    const outcome alike = sh("lutgrade fit log.mkv log.mkv --in-space slog3 --size 5 -o b.cube");
    assert_fails(alike, 0, "b.cube takes slog3 and gives slog3");
    assert_contains(alike.err, "--in-space is taken to describe it too");
    assert_fails(sh("lutgrade tagged.mkv --in-space vlog --lut a.cube -o out.mkv"), 1,
                 "--convert auto:slog3 before it");
}
END_TEST

START_TEST(a_guess_at_any_edits_space_is_reported)
{
    make_photos();
    must("head -c 300 views/1.png >edits/1.png && cp views/* in && for i in 2 3 4; do " FFMPEG
         "-i views/$i.png edits/$i.png; done");
    assert_fails(sh("lutgrade fit in edits --in-space adobe-rgb --size 3 -o l.cube"), 0,
                 "--in-space is taken to describe it too");
}
END_TEST

START_TEST(a_stray_original_stays_out_when_the_edits_are_converted)
{
    make_photos();
    must("cp views/[123].png in && lutgrade views/4.png --convert srgb:hlg -o in/4.png && "
         "mkdir mixed && cp edits/[12].png mixed && "
         "lutgrade edits/3.png --convert srgb:pq -o mixed/3.png && "
         "lutgrade edits/4.png --convert srgb:pq -o mixed/4.png && "
         "cp views/3.png in/5.png && cp mixed/3.png mixed/5.png");
    const outcome run = sh("lutgrade fit in mixed --size 5 -o l.cube");
    assert_fails(run, 0, "mixed has several colour spaces");
    assert_contains(run.err, "left out in/4.png: it is hlg, and most are srgb");
    ck_assert_str_eq(must("grep -c hlg l.cube || true"), "0");
}
END_TEST

START_TEST(a_look_between_untagged_exrs_ends_in_linear_light)
{
    make_photos();
    must(FFMPEG "-i views/1.png in.exr && " FFMPEG "-i edits/1.png edit.exr && "
                "lutgrade fit in.exr edit.exr --size 9 -o l.cube && "
                "lutgrade in.exr --lut l.cube -o out.png && "
                "lutgrade edit.exr --saturation 1 -o edit.png");
    ck_assert_double_gt(psnr("out.png", "edit.png"), 40);
}
END_TEST

START_TEST(a_base_gets_the_display_space_that_it_states)
{
    make_photos();
    must("lutgrade bake --lut teal-orange --saturation 1.3 --size 17 -o plain.cube && "
         "(echo '# Input space: prophoto' && grep -v '^#' plain.cube) >wide.cube && "
         "lutgrade train views --lut wide.cube --steps 1 -o m.safetensors && "
         "lutgrade views/1.png --lut wide.cube -o look.png && "
         "lutgrade views/1.png --model m.safetensors -o model.png");
    ck_assert_double_gt(psnr("model.png", "look.png"), 40);
}
END_TEST

START_TEST(a_base_leads_from_the_originals_space_to_the_edits)
{
    static const char *const spaces[][2] = {{"hlg", "hlg"}, {"hlg", "bt709"}, {"slog3", "slog3"}};
    make_clip();
    must("lutgrade sdr.mkv --convert bt709:%s -o in.mkv && "
         "lutgrade in.mkv --lut teal-orange --convert auto:%s -o edit.mkv && "
         "lutgrade train in.mkv edit.mkv --lut teal-orange --steps 1 -o m.safetensors && "
         "lutgrade in.mkv --model m.safetensors -o out.mkv",
         spaces[_i][0], spaces[_i][1]);
    ck_assert_double_gt(psnr("out.mkv", "edit.mkv"), 42);
}
END_TEST

START_TEST(a_base_that_states_no_space_is_not_converted)
{
    make_clip();
    must("lutgrade sdr.mkv --convert bt709:hlg -o in.mkv && "
         "lutgrade bake --convert hlg:bt709 -o stated.cube && grep -v '^#' stated.cube >bare.cube "
         "&& "
         "lutgrade in.mkv --lut stated.cube -o edit.mkv && "
         "lutgrade train in.mkv edit.mkv --lut bare.cube --steps 1 -o m.safetensors && "
         "lutgrade in.mkv --model m.safetensors -o out.mkv");
    ck_assert_double_gt(psnr("out.mkv", "edit.mkv"), 42);
}
END_TEST

START_TEST(a_base_that_cannot_suit_the_originals_is_refused)
{
    static const char *const cases[][2] = {
        {"hlg edits --lut slog3-to-709", "hlg is hlg, but the model's base takes slog3"},
        {"p3 --lut slog3-to-709", "but the model's base takes slog3"},
        {"views --lut luts", "luts has a look for each input"}};
    make_photos();
    must("lutgrade views --convert srgb:hlg -o hlg && lutgrade views --convert srgb:display-p3 -o "
         "p3 && "
         "mkdir luts && lutgrade bake --lut faded --size 3 -o luts/1.cube");
    assert_fails(sh("lutgrade train %s --steps 1 -o m.safetensors", cases[_i][0]), 1, cases[_i][1]);
}
END_TEST

void add_learned_space_tests(Suite *suite)
{
    TCase *tests = add_shell_case(suite, "spaces");
    tcase_add_loop_test(tests, a_model_ends_in_the_space_of_its_edits, 0, 3);
    tcase_add_loop_test(tests, without_edits_a_model_learns_in_sdr_unless_its_base_takes_log, 0, 2);
    tcase_add_test(tests, originals_in_several_spaces_give_one_look);
    tcase_add_test(tests, one_stray_space_is_left_out);
    tcase_add_test(tests, linear_highlights_reach_an_sdr_edit);
    tcase_add_test(tests, a_look_that_converts_refuses_another_space);
    tcase_add_loop_test(tests, exposures_are_in_stops_of_light_in_any_space, 0, 2);
    tcase_add_test(tests, a_space_for_all_inputs_leaves_a_tagged_edit_alone);
    tcase_add_test(tests, a_guess_at_any_edits_space_is_reported);
    tcase_add_test(tests, a_stray_original_stays_out_when_the_edits_are_converted);
    tcase_add_test(tests, a_look_between_untagged_exrs_ends_in_linear_light);
    tcase_add_test(tests, a_base_gets_the_display_space_that_it_states);
    tcase_add_loop_test(tests, a_base_leads_from_the_originals_space_to_the_edits, 0, 3);
    tcase_add_test(tests, a_base_that_states_no_space_is_not_converted);
    tcase_add_loop_test(tests, a_base_that_cannot_suit_the_originals_is_refused, 0, 3);
}
