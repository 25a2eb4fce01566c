/* fit, train and --model as a user runs them. */
#include "commands.h"

static const char *device(void)
{
    return test_target.device == LG_DEVICE_CUDA ? "--device cuda" : "--device cpu";
}

static void copy_sample(void)
{
    must("cp " SAMPLE " sample.jpg");
}

/* before/ has three crops, and after/ their edits as smaller JPEGs. */
static void make_pairs(void)
{
    copy_sample();
    must("mkdir before after && ffmpeg -v error -i sample.jpg -filter_complex "
         "'scale=192:192,format=rgb24,split=3[a][b][c];[a]crop=96:96:0:0,split[a][x];"
         "[b]crop=96:96:96:0,split[b][y];[c]crop=96:96:48:96,split[c][z];"
         "[x]scale=64:64,lutrgb=b=val/2[x];[y]scale=64:64,lutrgb=b=val/2,transpose[y];"
         "[z]scale=64:64,lutrgb=b=val/2[z]' -map [a] before/a.png -map [b] before/b.png -map [c] "
         "before/c.png -map [x] -q 2 after/a.jpg -map [y] -q 2 after/b.jpg -map [z] -q 2 "
         "after/c.jpg");
}

START_TEST(fit_pairs_folders_and_names_the_rest)
{
    make_pairs();
    must("cp before/a.png before/alone.png && cp before/a.png before/wrong.png && "
         "cp after/c.jpg after/wrong.jpg && cp before/a.png before/cut.png && "
         "head -c 300 before/a.png >after/cut.png && " FFMPEG
         "-i before/a.png -c:v ffv1 before/clip.mkv");
    const outcome run = sh("lutgrade fit before after --size 9 -o look.cube --json %s", device());
    assert_fails(run, 0, "before/alone.png has no partner in after");
    assert_contains(run.err, "before/wrong.png and after/wrong.jpg: they do not line up");
    assert_contains(run.err, "left out after/cut.png");
    assert_contains(run.err, "left out 1 clip in before");
    assert_contains(run.out,
                    "\"examples\":3,\"unpaired\":[\"before/clip.mkv\",\"before/alone.png\"]");
    ck_assert_double_gt(number_after(run.out, "\"psnr\":"), 30);
    const char *grey = must("echo 0.6 0.6 0.6 | lutgrade eval --lut look.cube | cut -d' ' -f3");
    ck_assert_double_eq_tol(strtod(grey, NULL), 0.3, 0.02);
}
END_TEST

START_TEST(one_folder_may_be_inside_the_other)
{
    make_pairs();
    must("cp before/a.png before/alone.png && %s", _i ? "mv before after/ && ln -s after/before ."
                                                      : "mv after before/ && ln -s before/after .");
    must("cp '%s/astronaut.mp4' %s/clip.mp4", SAMPLES, _i ? "before" : "after");
    const char *record = must("lutgrade fit before after --size 2 -o l.cube --json %s", device());
    assert_contains(record,
                    _i ? "\"examples\":3,\"unpaired\":[\"before/clip.mp4\",\"before/alone.png\"]"
                       : "\"examples\":3,\"unpaired\":[\"after/clip.mp4\",\"before/alone.png\"]");
}
END_TEST

START_TEST(fit_takes_clips)
{
    copy_sample();
    must("ffmpeg -v error -loop 1 -r 4 -i sample.jpg -t 1 -vf scale=96:96,crop=48:48:n*12:n*12 "
         "-c:v ffv1 in.mkv && lutgrade in.mkv --lut teal-orange -o out.mkv");
    const char *record = must("lutgrade fit in.mkv out.mkv --size 9 -o l.cube --json %s", device());
    ck_assert_double_eq(number_after(record, "\"examples\":"), 4);
    ck_assert_double_gt(number_after(record, "\"psnr\":"),
                        number_after(record, "\"untouched_psnr\":") + 5);
}
END_TEST

/* Each frame shows another place, so a wrong partner would be left out. */
START_TEST(fit_pairs_clips_by_time_and_names_a_mismatch)
{
    copy_sample();
    must("ffmpeg -v error -loop 1 -r 6 -i sample.jpg -filter_complex "
         "'scale=128:128,crop=48:48:n*12:n*12,trim=end_frame=6,split=3[a][b][c];"
         "[b]framestep=2[b];[c]trim=end_frame=2[c]' -map [a] -c:v ffv1 in.mkv "
         "-map [b] -c:v ffv1 slow.mkv -map [c] -c:v ffv1 short.mkv");
    const outcome slow = sh("lutgrade fit in.mkv slow.mkv --size 5 -o a.cube --json %s", device());
    assert_fails(slow, 0, "in.mkv has 6 frames a second and slow.mkv has 3");
    assert_contains(slow.out, "\"examples\":3,\"unpaired\":[],\"left_out\":[]");
    const outcome cut = sh("lutgrade fit in.mkv short.mkv --size 5 -o b.cube --json %s", device());
    assert_fails(cut, 0, "in.mkv lasts 1.00 s and short.mkv 0.33 s");
    assert_contains(cut.out, "\"examples\":2,\"unpaired\":[],\"left_out\":[]");
}
END_TEST

START_TEST(refuses_before_it_works)
{
    copy_sample();
    must("mkdir empty && echo kept >old.cube && echo text >bad.safetensors");
    assert_fails(sh("lutgrade fit sample.jpg sample.jpg -o old.cube"), 1, "--overwrite");
    assert_fails(sh("lutgrade fit empty sample.jpg -o l.cube"), 1, "empty is a folder");
    assert_fails(sh("lutgrade fit empty empty -o l.cube"), 1, "has no JPEG");
    assert_fails(sh("lutgrade fit missing empty -o l.cube"), 1, "missing: No such file");
    assert_fails(sh("lutgrade fit empty empty --size 99 -o l.cube"), 2, "at most 65");
    assert_fails(sh("lutgrade train empty -o l.cube"), 2, ".safetensors");
    assert_fails(sh("lutgrade train sample.jpg --resume -o bad.safetensors"), 1,
                 "not a safetensors");
    assert_fails(sh("lutgrade train sample.jpg -o bad.safetensors"), 1, "add --resume");
    assert_fails(sh("lutgrade train sample.jpg --resume -o new.safetensors"), 1,
                 "nothing to resume");
    assert_fails(sh("lutgrade bake --model auto --from sample.jpg --at 2 -o l.cube"), 2,
                 "sample.jpg is a photo");
    assert_fails(sh("lutgrade preview sample.jpg --lut mono --at 2 -o p.png"), 2,
                 "sample.jpg is a photo");
    assert_fails(sh("lutgrade bake --lut mono --at 2 -o l.cube"), 2, "--from");
    assert_fails(sh("lutgrade sample.jpg --model bad.safetensors -o o.jpg"), 1, "bad.safetensors");
    assert_fails(sh("lutgrade sample.jpg --lut auto -o o.jpg"), 1, "use --model");
    assert_fails(sh("lutgrade bake --model auto -o l.cube"), 2, "--from");
    ck_assert_str_eq(must("cat old.cube bad.safetensors; ls | wc -l"), "kept\ntext\n4");
}
END_TEST

START_TEST(train_leaves_a_model_when_stopped_and_resumes)
{
    make_pairs();
    const outcome stopped = sh("lutgrade train before after -o m.safetensors %s & "
                               "until [ -e m.safetensors ] || ! kill -0 $!; do sleep 0.05; done; "
                               "kill $!; wait $!",
                               device());
    assert_fails(stopped, 143, "m.safetensors is usable");
    const double before = number_after(must("lutgrade info m.safetensors --json"), "\"steps\":");
    must("lutgrade train before after --resume --steps 3 -o m.safetensors %s", device());
    ck_assert_double_eq(number_after(must("lutgrade info m.safetensors --json"), "\"steps\":"),
                        before + 3);
    const outcome brief =
        sh("lutgrade train before --time 0.001 --json -o t.safetensors %s", device());
    assert_fails(brief, 0, "trained 1 step on 3 examples");
    assert_contains(brief.out, "\"steps\":1,");
    lutgrade("before --model m.safetensors --model t.safetensors --strength 50%% -o graded");
}
END_TEST

/* A picture that is its own edit leaves nothing to improve on. */
START_TEST(train_says_when_it_has_learnt_nothing)
{
    copy_sample();
    assert_fails(sh("lutgrade train sample.jpg sample.jpg --steps 1 -o m.safetensors --device cpu"),
                 0, "no step improved the score");
    must("cp m.safetensors whole && lutgrade train sample.jpg sample.jpg --steps 1 --resume "
         "--without taps -o m.safetensors --device cpu && ! cmp m.safetensors whole");
}
END_TEST

START_TEST(auto_mends_a_photo_as_it_does_a_clip_and_a_lut)
{
    copy_sample();
    must("ffmpeg -v error -i sample.jpg -vf scale=256:256 good.png && ffmpeg -v error -i good.png "
         "-vf lutrgb=r=val*0.7:g=val*0.6:b=val*0.55 dark.png && "
         "ffmpeg -v error -loop 1 -i dark.png -frames 3 -c:v ffv1 dark.mkv");
    lutgrade("dark.png --model auto -o mended.png");
    ck_assert_double_gt(psnr("mended.png", "good.png"), psnr("dark.png", "good.png") + 10);

    lutgrade("dark.mkv --model auto -o mended.mkv");
    must("ffmpeg -v error -i mended.mkv -update 1 -pix_fmt rgb24 last.png");
    ck_assert_double_gt(psnr("last.png", "mended.png"), 55);

    assert_contains(must("lutgrade bake --model auto --from dark.mkv --json -o shot.cube"),
                    "\"local_mean\":");
    lutgrade("dark.png --lut shot.cube -o baked.png");
    ck_assert_double_gt(psnr("baked.png", "mended.png"), 35);
    must("lutgrade preview dark.png --model auto -o split.png");
}
END_TEST

START_TEST(auto_leaves_a_grey_photo_in_one_channel)
{
    must(FFMPEG "-i " SAMPLE
                " -vf scale=192:192,format=gray16be,lut=y=val/3 -pix_fmt gray16be dark.png");
    lutgrade("dark.png --model auto -o mended.png");
    ck_assert_double_lt(psnr("mended.png", "dark.png"), 20);
    ck_assert_str_eq(must("ffprobe -v error -show_entries stream=pix_fmt -of csv=p=0 mended.png"),
                     "gray16be");
}
END_TEST

/* With these variables the driver has no code that it may run, as on a GPU that is too old. */
#define NO_KERNELS "CUDA_FORCE_PTX_JIT=1 CUDA_DISABLE_PTX_JIT=1 "

START_TEST(train_leaves_a_gpu_that_cannot_do_the_work)
{
    copy_sample();
    const char *train = NO_KERNELS "lutgrade train sample.jpg --steps 100000 --time 1 --verbose";
    const outcome run = sh("%s -o a.safetensors", train);
    assert_fails(run, 0, "using the CPU");
    assert_contains(run.err, "a.safetensors on cpu (");
    assert_fails(sh("%s -o b.safetensors --device cuda", train), 1, "--device cuda: ");
}
END_TEST

Suite *make_suite(void)
{
    Suite *suite = suite_create("learn-commands");
    TCase *tests = add_shell_case(suite, "commands");
    tcase_add_test(tests, fit_pairs_folders_and_names_the_rest);
    tcase_add_loop_test(tests, one_folder_may_be_inside_the_other, 0, 2);
    tcase_add_test(tests, fit_takes_clips);
    tcase_add_test(tests, fit_pairs_clips_by_time_and_names_a_mismatch);
    tcase_add_test(tests, refuses_before_it_works);
    tcase_add_test(tests, train_leaves_a_model_when_stopped_and_resumes);
    tcase_add_test(tests, train_says_when_it_has_learnt_nothing);
    tcase_add_test(tests, auto_mends_a_photo_as_it_does_a_clip_and_a_lut);
    tcase_add_test(tests, auto_leaves_a_grey_photo_in_one_channel);
    if (test_target.device == LG_DEVICE_CUDA)
        tcase_add_test(tests, train_leaves_a_gpu_that_cannot_do_the_work);
    return suite;
}
