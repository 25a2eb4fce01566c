/* Users keep ledgers from release to release, so the hashes in them must never change. The values
 * here were written by 0.1.0. */
#include "cli/cases.h"

#define RUN "lutgrade in -o out --quiet --device cpu --cpu-level c "

/* Bytes that depend on no library: a 2x2 clip, a 1x1 PNG and a table of two nodes a side. */
static void make_inputs(void)
{
    must("mkdir in; { echo YUV4MPEG2 W2 H2 F25:1 C444;"
         "for n in $(seq 10); do printf 'FRAME\\n0Pp~bhtz|pdX'; done; } >in/clip.y4m;"
         "echo iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQd1PeAAAADElEQVR4nGNwaDgAAAKEAY"
         "Eml6crAAAAAElFTkSuQmCC | base64 -d >in/photo.png;"
         "printf 'LUT_3D_SIZE 2\\n0 0 .1\\n.9 0 0\\n0 1 0\\n1 1 0\\n0 0 1\\n1 0 .8\\n0 1 1\\n1 1 1"
         "\\n' >look.cube");
}

static const struct {
    const char *options, *photo, *clip; /* NULL where the result has changed since */
} recipes[] = {
    {"--lut look.cube", "692d9d888dfe2865", "b58cb43c69cd09a3"},
    {"--lut look.cube --strength 60% --lut look.cube --lut-bits 12", "16cd75c2cf8f59d3",
     "ffd1915859b89e7b"},
    {"--lut golden --interp trilinear --dither", "4bd24e5a2b9ccbc9", "442e4efe83bbe6d1"},
    {"--lut look.cube --lut mono --strength 0.5", "51d7addcd43505d2", "4fd76aae70828398"},
    {"--lut /dev/stdin", "61fda9b388f27666", "17a6344e321bd4d4"},
    {"--lut look.cube --format jpg --quality 80 --sampling 420 --lut-space srgb",
     "d18ac558f573dd8b", "b58cb43c69cd09a3"},
    {"--lut look.cube --in-matrix bt709 --in-range pc --out-range tv --out-color hlg", NULL,
     "9ac16137ff3ee7b6"},
    {"--lut look.cube --crf 20 --preset slow --pix-fmt yuv420p --duration 5 --salvage",
     "692d9d888dfe2865", "ad1f72380f641980"},
    {"--lut look.cube --bitrate 5M --encoder-opt g=1 --encoder-opt bf=0 --start 0.04",
     "692d9d888dfe2865", "51ab78ac15d60c78"},
    {"--lut look.cube --threads 1 --memory 1G --sync --overwrite --json", "692d9d888dfe2865",
     "b58cb43c69cd09a3"},
};

START_TEST(recipes_hash_as_in_the_first_release)
{
    must("cat look.cube | " RUN "%s", recipes[_i].options);
    const char *photo = must("sed -n 1p out/.lutgrade-ledger | cut -d' ' -f4");
    if (recipes[_i].photo)
        ck_assert_str_eq(photo, recipes[_i].photo);
    else
        ck_assert_str_ne(photo, recipes[0].photo);
    ck_assert_str_eq(must("sed -n 2p out/.lutgrade-ledger | cut -d' ' -f4"), recipes[_i].clip);
}
END_TEST

START_TEST(names_sources_and_pixels_are_as_in_the_first_release)
{
    must(RUN "--lut look.cube --strength 60%%");
    ck_assert_str_eq(must("cut -d' ' -f1-3 out/.lutgrade-ledger"),
                     "v1 12f61ab64da57be9 e201b904749227a8\nv1 7832e2cc7864324f fb8df114a97aeef2");
    ck_assert_str_eq(must("tail -c 12 out/clip.y4m | od -An -tu1 | xargs"),
                     "51 81 113 127 109 108 119 124 122 111 100 88");
    ck_assert_str_eq(must(FFMPEG "-i out/photo.png -f rawvideo - | od -An -tu1 | xargs"),
                     "64 128 196");
}
END_TEST

START_TEST(a_large_source_is_sampled_as_in_the_first_release)
{
    must("rm in/photo.png; truncate -s 300M in/clip.y4m; touch -d @1000000000 in/clip.y4m;" RUN
         "--lut look.cube --duration 0.04 --salvage");
    ck_assert_str_eq(must("cut -d' ' -f3 out/.lutgrade-ledger"), "ec899bdfc622b18f");
}
END_TEST

/* The second step is a pipe, which holds the run until the first one's file has been saved again.
 */
START_TEST(a_lut_saved_during_a_run_is_hashed_as_it_was_loaded)
{
    must("cp look.cube old.cube; mkfifo pipe.cube;" RUN "--lut look.cube --lut pipe.cube &"
         "{ echo '# saved again' >>look.cube; cat old.cube; } >pipe.cube; wait $!");
    must("cat old.cube | " RUN "--lut old.cube --lut /dev/stdin");
    assert_fails(sh("cat old.cube | " RUN "--lut look.cube --lut /dev/stdin"), 1, "another look");
}
END_TEST

void add_resume_tests(Suite *suite)
{
    TCase *tests = add_shell_case(suite, "resume");
    tcase_add_checked_fixture(tests, make_inputs, NULL);
    tcase_add_loop_test(tests, recipes_hash_as_in_the_first_release, 0, COUNT(recipes));
    tcase_add_test(tests, names_sources_and_pixels_are_as_in_the_first_release);
    tcase_add_test(tests, a_large_source_is_sampled_as_in_the_first_release);
    tcase_add_test(tests, a_lut_saved_during_a_run_is_hashed_as_it_was_loaded);
}
