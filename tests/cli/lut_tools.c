/* bake, info on a LUT, and preview. */
#include <stdlib.h>

#include "cli/cases.h"
#include "support/files.h"

static void write_luts(void)
{
    write_turn_cube();
    must("printf '%%s\\n' 'LUT_1D_SIZE 3' '0 0 0' '1 1 1' '0 0 0' > peak.cube");
}

static const char *pixel(const char *file, int x, int y)
{
    return must(FFMPEG "-i %s -vf format=rgb24,crop=1:1:%d:%d -f rawvideo - | od -An -tu1 | xargs",
                file, x, y);
}

START_TEST(a_baked_chain_means_the_same_here_and_to_ffmpeg)
{
    static const char *const cases[][2] = {{"out.cube", "lut3d=out.cube"},
                                           {"out.3dl", "lut3d=out.3dl"},
                                           {"out.png", "null[a];movie=out.png[b];[a][b]haldclut"}};
    assert_contains(
        must("lutgrade bake --lut turn.cube --lut turn.cube --strength 25%% --json -o %s",
             cases[_i][0]),
        "\"max_error\":0");
    ck_assert_str_eq(
        must("echo 0.2 0.6 1 | lutgrade eval --lut %s | xargs printf '%%.3f '", cases[_i][0]),
        "0.700 0.800 0.300 ");
    const char *theirs = must(
        FFMPEG "-f lavfi -i color=0x3399ff:s=2x2,format=rgb24 -vf 'format=rgb48,%s,format=rgb48' "
               "-frames:v 1 -f rawvideo - | od -An -j2 -N2 -tu2",
        cases[_i][1]);
    ck_assert_double_eq_tol(strtod(theirs, NULL) / 65535, 0.8, 0.006);
}
END_TEST

START_TEST(bake_reports_what_resampling_costs)
{
    assert_contains(must("lutgrade bake --lut peak.cube --size 3 --json -o exact.cube"),
                    "\"size\":3,\"max_error\":0,");
    /* Four nodes straddle the peak, and cut a third of it off. */
    assert_contains(must("lutgrade bake --lut peak.cube --size 4 --json -o rough.cube"),
                    "\"max_error\":8");
    ck_assert_str_eq(must("lutgrade bake --lut turn.cube -o same.cube && head -n3 same.cube"),
                     "LUT_3D_SIZE 2\n0.000000 0.000000 0.000000\n0.000000 0.000000 1.000000");
    assert_fails(sh("lutgrade bake --lut turn.cube --overwrite -o turn.cube"), 1, "never replaced");
    assert_fails(sh("lutgrade bake --lut turn.cube --size 33 -o a.png"), 2, "needs a square");
    assert_fails(sh("lutgrade bake --lut turn.cube -o a.csp"), 2, "extension");
}
END_TEST

START_TEST(every_format_reads_back_as_it_was_baked)
{
    static const char *const cases[][2] = {{"-o a.clf", "clf"},
                                           {"-o a.vlt", "vlt"},
                                           {"--layout strip --size 5 -o a.png", "strip"},
                                           {"--layout tiles --size 9 -o a.tif", "tiles"}};
    must("lutgrade bake --lut turn.cube %s", cases[_i][0]);
    ck_assert_str_eq(must("lutgrade info a.* | sed -n 's/^format *//p'"), cases[_i][1]);
    ck_assert_str_eq(must("echo 0.2 0.6 1 | lutgrade eval --lut a.* | xargs printf '%%.3f '"),
                     "0.600 1.000 0.200 ");
}
END_TEST

START_TEST(a_chain_gets_the_smallest_size_that_will_do)
{
    assert_contains(must("lutgrade bake --saturation 0.5 --json -o a.cube"), "\"size\":17,");
    assert_contains(must("lutgrade bake --lut slog3-to-709 --lut golden --json -o b.cube"),
                    "\"size\":65,");
}
END_TEST

START_TEST(linear_light_is_baked_through_a_shaper)
{
    must("lutgrade bake --convert acescg:acescct -o a.cube");
    ck_assert_str_eq(must("echo 0.18 16 200 | lutgrade eval --lut a.cube | xargs printf '%%.3f '"),
                     "0.414 0.783 0.991 ");
}
END_TEST

START_TEST(a_baked_file_states_the_spaces_that_are_known)
{
    static const char *const cases[][2] = {
        {"--lut golden -o a.cube", "srgb "},
        {"--exposure 1 -o a.3dl", "srgb "},
        {"--convert vlog:pq -o a.clf", "vlog pq "},
        {"--lut slog3-to-709 --invert --size 5 -o a.cube", "bt709 slog3 "},
        {"--in-space acescct --contrast 1.2 -o a.cube", "acescct acescct "},
        {"--lut turn.cube --saturation 2 -o a.cube", ""}};
    must("lutgrade bake %s", cases[_i][0]);
    ck_assert_str_eq(
        must("lutgrade info a.* > facts; sed -n 's/^.*put space *//p' facts | tr '\\n' ' '"),
        cases[_i][1]);
}
END_TEST

START_TEST(info_measures_a_lut)
{
    const char *facts = must("lutgrade info peak.cube --json");
    assert_contains(facts, "\"format\":\"cube\",\"size\":[3]");
    assert_contains(facts, "\"black\":[0,0,0],\"grey_18\":[0.818,0.818,0.818],\"white\":[0,0,0]");
    assert_contains(facts, "\"grey_tint\":{\"hue\":\"none\"},\"grey_reversals\":1");

    must("printf '%%s\\n' 'LUT_1D_SIZE 2' '0 0 0.2' '2 2 2' > hot.cube");
    facts = must("lutgrade info hot.cube");
    assert_contains(facts, "low 0, high 88.");
    assert_contains(facts, "hue blue, amount 0.2, at 0");
    assert_contains(must("lutgrade info teal-orange"), "built-in");
    assert_contains(must("lutgrade info --list"), "slog3-to-709");
    assert_fails(sh("echo hello > a.txt; lutgrade info a.txt"), 1, "a.txt: not a");
}
END_TEST

START_TEST(a_photo_of_a_hald_images_size_is_no_lut)
{
    must(FFMPEG
         "-f lavfi -i mandelbrot=s=512x512 -frames:v 1 photo.png && lutgrade bake --lut mono "
         "-o hald.png");
    assert_contains(must("lutgrade info hald.png --json"), "\"format\":\"hald\"");
    assert_contains(must("lutgrade info photo.png --json"), "\"type\":\"photo\"");
    assert_fails(sh("lutgrade eval --lut photo.png"), 0, "looks like an ordinary picture");
    assert_contains(must("lutgrade preview photo.png --lut-dir . --json -o sheet.jpg"),
                    "\"shown\":3,\"failed\":0");
}
END_TEST

START_TEST(the_suggested_command_makes_a_safe_copy)
{
    must("{ echo LUT_IN_VIDEO_RANGE; cat turn.cube; } > \"Bob's \\$look.cube\"");
    assert_contains(must("lutgrade info Bob*"), "video-range flag");
    must("lutgrade info Bob* | sed -n 's/^safe copy *//p' | sh");
    assert_contains(must("lutgrade info safe.cube --json"), "\"hazards\":[]");
    ck_assert_str_eq(must("echo 0 0 0 | lutgrade eval --lut safe.cube"),
                     "0.062561 0.062561 0.062561");
}
END_TEST

START_TEST(a_plot_shows_the_chart_before_and_after)
{
    must("lutgrade info turn.cube -o plot.png");
    ck_assert_str_eq(pixel("plot.png", 730, 185), "97 143 204");
    ck_assert_str_eq(pixel("plot.png", 730, 409), "143 204 97");
}
END_TEST

START_TEST(a_split_takes_a_clips_frame_upright)
{
    must(FFMPEG "-f lavfi -i color=red:s=160x80:d=1 -f lavfi -i "
                "color=0x00ff00:s=160x80:d=1,drawbox=0:0:80:80:white:fill "
                "-filter_complex concat -c:v png flat.mov && " FFMPEG
                "-i flat.mov -c copy -metadata:s:v rotate=90 in.mov");
    must("lutgrade preview in.mov --at 1.5 --lut turn.cube -o split.png");
    ck_assert_str_eq(
        must("ffprobe -v error -show_entries stream=width,height -of csv=p=0 split.png"), "80,184");
    ck_assert_str_eq(pixel("split.png", 10, 150), "255 255 255");
    assert_contains(pixel("split.png", 10, 10), "0 25");
    assert_contains(pixel("split.png", 70, 10), " 0 0");
}
END_TEST

START_TEST(a_sheet_shows_every_lut_and_names_a_bad_one)
{
    must("mkdir -p luts/sub && cp turn.cube 'luts/é 2.CUBE' && echo junk > luts/bad.cube && echo x "
         "> luts/._x.cube && echo x > luts/read.me &&"
         "lutgrade bake --lut turn.cube --lut turn.cube --size 4 -o luts/sub/hald.png && " FFMPEG
         "-f lavfi -i color=0x3399ff:s=120x120,format=rgb24 -frames:v 1 luts/photo.png");
    const outcome result = sh("lutgrade preview luts/photo.png --lut-dir luts --json -o sheet.png");
    assert_fails(result, 1, "luts/bad.cube");
    assert_contains(result.out, "\"shown\":2,\"failed\":1");
    ck_assert_str_eq(pixel("sheet.png", 70, 70), "51 153 255");
    ck_assert_str_eq(pixel("sheet.png", 200, 70), "255 51 153");
    ck_assert_str_eq(pixel("sheet.png", 330, 70), "153 255 51");
    assert_fails(
        sh("lutgrade preview luts/photo.png --lut-dir luts --overwrite -o luts/sub/hald.png"), 1,
        "never replaced");
}
END_TEST

START_TEST(a_sheet_gives_each_lut_the_strength_after_the_steps)
{
    must("mkdir luts && cp turn.cube luts && " FFMPEG
         "-f lavfi -i color=0x3399ff:s=120x120,format=rgb24 -frames:v 1 photo.png;"
         "lutgrade preview photo.png --lut-dir luts --strength 50%% --lut turn.cube -o sheet.png");
    ck_assert_str_eq(pixel("sheet.png", 70, 70), "153 255 51");
    ck_assert_str_eq(pixel("sheet.png", 200, 70), "204 153 102");
}
END_TEST

#define PACK "ACME Cinematic Film Emulation Collection"
#define LONG_AND_COMMON "with_many_more_words_than_two_lines_of_a_label_could_ever_hold"

static const struct {
    const char *names, *labels;
} packs[] = {
    {"'Portra 160' 'Portra 400'", "Portra 160|Portra 400|"},
    {"'" PACK " Warm 33pt' '" PACK " Cool 33pt'", "Cool|Warm|"},
    {"'1 " PACK " Warm' '2 " PACK " Cool'", "1 … Warm|2 … Cool|"},
    {"'" PACK " +1 stop' '" PACK " -1 stop'", "+1|-1|"},
    {"'" PACK " A to B' '" PACK " B to A'", "A|B|"},
    {"'" PACK "' '" PACK " II'", "II|Collection|"},
    {"'映画風カラーグレーディング集の第二巻 桜' '映画風カラーグレーディング集の第二巻 雨'",
     "桜|雨|"},
    {"a_" LONG_AND_COMMON "_v1 a_" LONG_AND_COMMON "_v2 b", "… v1|"},
};

START_TEST(labels_keep_what_tells_the_names_apart)
{
    must("mkdir luts; for name in %s; do cp turn.cube \"luts/$name.cube\"; done;"
         "printf 'YUV4MPEG2 W16 H16 F1:1 Cmono\\nFRAME\\n%%256s' '' >a.y4m;"
         "lutgrade preview a.y4m --lut-dir luts --json -o sheet.png >list",
         packs[_i].names);
    assert_contains(must("grep -o 'label\":\"[^\"]*' list | cut -c9- | tr '\\n' '|'"),
                    packs[_i].labels);
    assert_contains(must("cat list"), "{\"number\":2,");
}
END_TEST

void add_lut_tool_tests(Suite *suite)
{
    TCase *tests = add_shell_case(suite, "lut-tools");
    tcase_add_checked_fixture(tests, write_luts, NULL);
    tcase_add_loop_test(tests, a_baked_chain_means_the_same_here_and_to_ffmpeg, 0, 3);
    tcase_add_test(tests, a_sheet_gives_each_lut_the_strength_after_the_steps);
    tcase_add_loop_test(tests, labels_keep_what_tells_the_names_apart, 0, COUNT(packs));
    tcase_add_test(tests, bake_reports_what_resampling_costs);
    tcase_add_loop_test(tests, every_format_reads_back_as_it_was_baked, 0, 4);
    tcase_add_test(tests, a_chain_gets_the_smallest_size_that_will_do);
    tcase_add_test(tests, linear_light_is_baked_through_a_shaper);
    tcase_add_loop_test(tests, a_baked_file_states_the_spaces_that_are_known, 0, 6);
    tcase_add_test(tests, info_measures_a_lut);
    tcase_add_test(tests, a_photo_of_a_hald_images_size_is_no_lut);
    tcase_add_test(tests, the_suggested_command_makes_a_safe_copy);
    tcase_add_test(tests, a_plot_shows_the_chart_before_and_after);
    tcase_add_test(tests, a_split_takes_a_clips_frame_upright);
    tcase_add_test(tests, a_sheet_shows_every_lut_and_names_a_bad_one);
}
