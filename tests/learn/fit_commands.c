/* fit on edits as people export them, and match, as a user runs them. */
#include "commands.h"

/* left.png and right.png share two thirds of their pixels. */
static void make_views(void)
{
    must(FFMPEG "-i " SAMPLE " -filter_complex 'scale=160:160,format=rgb24,split[a][b];"
                "[a]crop=120:150:0:0[a];[b]crop=120:150:40:10[b]' -map [a] left.png -map [b] "
                "right.png");
}

/* The edits halve blue, but for a stop of exposure in b's, and d's, which is grey. */
START_TEST(fit_takes_edits_that_were_cropped_and_renamed)
{
    must("mkdir in out && " FFMPEG "-i " SAMPLE " -filter_complex "
         "'scale=256:256,format=rgb24,split=4[a][b][c][d];[a]crop=128:128:0:0,split[a][w];"
         "[b]crop=128:128:128:0,split[b][x];[c]crop=128:128:0:128,split[c][y];"
         "[d]crop=128:128:96:128,split[d][z];[w]crop=96:120:8:4,lutrgb=b=val/2[w];"
         "[x]lutrgb=r=val*0.75-3:g=val*0.75-3:b=(val*0.75-3)/2[x];"
         "[y]rotate=0.03,crop=112:112,lutrgb=b=val/2[y];[z]format=gray[z]' -map [a] in/a.png "
         "-map [b] in/b.png -map [c] in/c.png -map [d] in/d.png -map [w] out/a-Edit.png "
         "-map [x] 'out/b copy (2).png' -map [y] out/wedding.png -map [z] out/d.png && "
         "cp in/a.png in/a.tif.png && echo text >out/notes.png");
    const outcome run = sh("lutgrade fit in out --size 9 -o look.cube --json");
    assert_fails(run, 0, "2 pictures have no partner: 1 in in and 1 in out");
    assert_contains(run.err, "left out in/d.png: its edit has another look");
    assert_contains(run.out, "\"examples\":3,");
    ck_assert_double_eq_tol(number_after(run.out, "in/b.png\",\"exposure\":") -
                                number_after(run.out, "in/a.png\",\"exposure\":"),
                            -1, 0.1);
    ck_assert_double_gt(number_after(run.out, "\"balanced_psnr\":"), 35);

    must("mkdir mixed && cp out/wedding.png mixed/b.png && cp out/b* mixed/c.png");
    assert_contains(lutgrade("fit in mixed --size 3 -o mixed.cube --verbose"),
                    "mixed/b.png is an edit of in/c.png");
}
END_TEST

START_TEST(fit_learns_the_look_that_follows_a_model)
{
    must(FFMPEG "-i " SAMPLE " -vf scale=96:96,format=rgb24,lutrgb=r=val*0.6:g=val*0.5:b=val*0.5 "
                "dark.png && lutgrade dark.png --model auto --lut faded -o edit.png && "
                "lutgrade fit dark.png edit.png --model auto --size 9 -o look.cube && "
                "lutgrade dark.png --model auto --lut look.cube -o again.png");
    ck_assert_double_gt(psnr("again.png", "edit.png"), 40);
}
END_TEST

/* Each edit changes saturation a little. If they go opposite ways, none predicts the next. */
START_TEST(fit_warns_if_its_lut_is_worse_than_none)
{
    must("mkdir in out");
    for (int i = 1; i <= 4; i++)
        must(FFMPEG "-i " SAMPLE " -filter_complex 'scale=200:200,format=rgb24,crop=96:96:%d:%d,"
                    "split[a][b];[b]hue=s=%g[b]' -map [a] in/%d.png -map [b] out/%d.png",
             16 * i, 8 * i, _i && i % 2 ? 1.15 : 0.85, i, i);
    const outcome run = sh("lutgrade fit in out --size 9 -o look.cube --json");
    const double fitted = number_after(run.out, "\"psnr\":");
    ck_assert_double_gt(fitted, 27);
    ck_assert_int_eq(fitted < number_after(run.out, "\"untouched_psnr\":"), _i);
    ck_assert_int_eq(strstr(run.err, "explains these edits only in part") != NULL, _i);
}
END_TEST

START_TEST(match_writes_a_lut_for_each_input)
{
    make_views();
    must("mkdir day && lutgrade left.png --lut faded -o day/a.take2.png && echo text >day/b.png");
    const outcome run = sh("lutgrade match day --to right.png --each --size 9 -o fixes --json");
    assert_fails(run, 1, "day/b.png");
    ck_assert_double_gt(number_after(run.out, "\"trust\":"), 0.6);
    must("rm day/b.png && lutgrade day --lut fixes -o out");
    ck_assert_double_gt(psnr("out/a.take2.png", "left.png"), 36);
    assert_fails(sh("lutgrade match day --to right.png --each -o fixes"), 1, "--overwrite");
    assert_fails(sh("mkdir day/more && cp left.png day/more/A.take2.png && "
                    "lutgrade match day --to right.png --each -o new"),
                 1, "would both need");
}
END_TEST

/* The LUT must give the reference's space and values, with no option when it is applied. */
START_TEST(match_follows_colour_spaces)
{
    static const char *const spaces[][2] = {{"slog3", "bt709"}, {"slog3", "vlog"}};
    make_views();
    must(FFMPEG
         "-i left.png -i right.png -map 0 -c:v ffv1 -pix_fmt gbrp10 left.mkv -map 1 -c:v ffv1 "
         "-pix_fmt gbrp10 right.mkv && "
         "lutgrade left.mkv --lut faded --convert bt709:%s -o b.mkv && "
         "lutgrade right.mkv --convert bt709:%s -o a.mkv && "
         "lutgrade left.mkv --convert bt709:%s -o truth.mkv && "
         "lutgrade match b.mkv --to a.mkv --size 17 -o m.cube && "
         "lutgrade b.mkv --lut m.cube -o out.mkv",
         spaces[_i][0], spaces[_i][1], spaces[_i][1]);
    ck_assert_double_gt(psnr("out.mkv", "truth.mkv"), 33);
    ck_assert_str_eq(must("sed -n 's/^# Output space: //p' m.cube"), spaces[_i][1]);
}
END_TEST

/* The clip is too large to decode whole, and only its end shows the scene. MPEG-TS cannot seek. */
START_TEST(match_samples_all_along_a_clip)
{
    make_views();
    must(FFMPEG
         "-f lavfi -i color=gray:320x400:32:1 -loop 1 -r 32 -t 1 -i right.png -filter_complex "
         "'[1]scale=320:400,format=yuv420p[v]' -map 0 -preset ultrafast grey.mp4 -map [v] "
         "-preset ultrafast scene.mp4 && for i in $(seq 26); do echo file grey.mp4; done >list "
         "&& for i in 1 2 3 4; do echo file scene.mp4; done >>list && " FFMPEG
         "-f concat -i list -c copy a.mp4 -c copy a.ts");
    for (int i = 0; i < 2; i++) {
        const char *record = must("lutgrade match left.png --to a.%s --size 2 -o %d.cube --json",
                                  i ? "ts" : "mp4", i);
        ck_assert_double_eq(number_after(record, "\"reference_pictures\":"), 8);
        ck_assert_double_eq(number_after(record, "\"overlaps\":"), 1);
    }
}
END_TEST

START_TEST(match_is_a_command_only_with_to)
{
    must("cp " SAMPLE " a.jpg");
    assert_fails(sh("lutgrade match a.jpg -o m.cube"), 2, "--to is missing");
    assert_fails(sh("lutgrade match a.jpg --to a.jpg --each -o m.cube"), 2, "names a folder");
    assert_fails(sh("lutgrade match a.jpg --to none -o m.cube"), 1, "none: No such file");
    must("mkdir match && cp a.jpg match/b.jpg && lutgrade match a.jpg --lut mono -o out");
    ck_assert_str_eq(must("find out -name '*.jpg' | wc -l"), "2");
}
END_TEST

Suite *make_suite(void)
{
    Suite *suite = suite_create("fit-commands");
    TCase *tests = add_shell_case(suite, "commands");
    tcase_add_test(tests, fit_takes_edits_that_were_cropped_and_renamed);
    tcase_add_test(tests, fit_learns_the_look_that_follows_a_model);
    tcase_add_loop_test(tests, fit_warns_if_its_lut_is_worse_than_none, 0, 2);
    tcase_add_test(tests, match_writes_a_lut_for_each_input);
    tcase_add_loop_test(tests, match_follows_colour_spaces, 0, 2);
    tcase_add_test(tests, match_samples_all_along_a_clip);
    tcase_add_test(tests, match_is_a_command_only_with_to);
    add_learned_space_tests(suite);
    return suite;
}
