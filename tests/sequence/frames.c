#include "base/pattern.h"
#include "sequence/cases.h"

static const struct {
    const char *pattern, *name;
    int number;
} names[] = {
    {"a.%04d.exr", "a.0007.exr", 7}, {"d/a.####.exr", "a.12345.exr", 12345},
    {"a.%04d.exr", "a.007.exr", -1}, {"a.%04d.exr", "a.00007.exr", -1},
    {"%d.png", "0.png", 0},          {"%d.png", "1000000000.png", -1},
    {"#1 %02d.png", "#1 09.png", 9}, {"a.#.png", "a..png", -1},
    {"a.#.png", "a.-1.png", -1},     {"v2%d2.png", "v2222.png", 22},
};

START_TEST(a_name_matches_only_as_the_pattern_would_write_it)
{
    name_pattern p;
    for (int i = 0; i < COUNT(names); i++) {
        ck_assert(pattern_parse(names[i].pattern, &p));
        ck_assert_int_eq(pattern_number(&p, names[i].name), names[i].number);
    }
    ck_assert(!pattern_parse("#/a.png", &p) &&
              !pattern_parse("50%20d %s %n %099999999999d.png", &p));
}
END_TEST

/* in.y4m has 4x2 grey frames at 10 a second. The level of the top left pixel is 20 times the
 * frame's number, and the rest is black. */
static void write_clip(int frames, const char *tags)
{
    buffer clip = {0};
    buffer_add(&clip, LITERAL("YUV4MPEG2 W4 H2 F10:1 Cmono XCOLORRANGE=FULL"));
    buffer_add(&clip, span_of_text(tags));
    for (int i = 0; i < frames; i++) {
        buffer_add(&clip, i ? LITERAL("FRAME\n") : LITERAL("\nFRAME\n"));
        buffer_add_number(&clip, 20 * i % 256, 8, !BIG);
    }
    write_file("in.y4m", span_of(&clip));
    buffer_free(&clip);
}

/* Of a pixel of a 10-bit DPX, in 8 bits. */
static int level_in(const char *path, int pixel)
{
    return ((int)span_number(read_file(path), 2048 + 4 * pixel, 2, BIG) / 64 * 255 + 511) / 1023;
}

START_TEST(frames_keep_their_numbers_and_a_rerun_does_only_what_it_must)
{
    write_clip(4, "");
    lutgrade("in.y4m --lut identity --first 0 -o in/#.dpx");
    lutgrade("in/%%d.dpx --cdl '2 2 2 0 0 0 1 1 1 1' -o out/");
    ck_assert_str_eq(must("ls out | xargs"), "0.dpx 1.dpx 2.dpx 3.dpx");
    ck_assert_int_eq(level_in("out/3.dpx", 0), 120);
    must("rm out/1.dpx; cp in/0.dpx in/3.dpx");
    const outcome rerun = try_lutgrade("in/#.dpx --cdl '2 2 2 0 0 0 1 1 1 1' -o out/#.dpx");
    assert_fails(rerun, 1, "out/3.dpx was made from another source");
    assert_contains(rerun.err, "graded 1 frame into");
    assert_contains(rerun.err, "2 up to date");
    assert_fails(try_lutgrade("in/#.dpx" TURN "--overwrite -o in/1#.dpx"), 1, "never replaced");
    must("rm in/2.dpx");
    assert_fails(try_lutgrade("in/#.dpx" TURN "-o out.mov"), 1, "in/2.dpx is missing");
}
END_TEST

START_TEST(a_sequence_is_a_clip_with_its_timecode)
{
    write_clip(6, "");
    must(FFMPEG "-i in.y4m -c:v png -timecode 01:00:00:07 in.mov");
    lutgrade("in.mov --lut identity -o a.####.dpx");
    ck_assert_uint_eq(span_number(read_file("a.0004.dpx"), 1920, 4, BIG), 0x01000100);
    lutgrade(
        "a.####.dpx --rate 10 --start 0.2 --duration 0.3 --codec ffv1 --pix-fmt gbrp10 -o a.mkv");
    lutgrade("a.mkv --lut identity -o b.#.dpx");
    must("cmp a.0003.dpx b.1.dpx; cmp a.0005.dpx b.3.dpx; test ! -e b.4.dpx");
    must("truncate -s 2050 a.0002.dpx");
    assert_fails(try_lutgrade("a.####.dpx --codec ffv1 -o c.mkv"), 1,
                 "a.0002.dpx: it is a damaged");
}
END_TEST

START_TEST(a_still_for_the_web_is_srgb)
{
    must(FFMPEG "-f lavfi -i color=gray:s=16x16:d=0.1 -vf "
                "setparams=color_primaries=bt709:color_trc=bt709:colorspace=bt709 in.mp4");
    lutgrade("in.mp4 --for web --at 0 -o still.jpg");
    assert_contains(must("lutgrade info still.jpg"), "srgb");
}
END_TEST

START_TEST(a_still_is_the_frame_on_screen_and_upright)
{
    write_clip(6, "");
    must(FFMPEG "-i in.y4m -c:v png plain.mov;" FFMPEG
                "-i plain.mov -c copy -metadata:s:v rotate=90 turned.mov");
    lutgrade("in.y4m --at 0.39 -o a.dpx");
    ck_assert_int_eq(level_in("a.dpx", 0), 60);
    lutgrade("turned.mov --at 0.4 -o b.dpx");
    ck_assert_uint_eq(span_number(read_file("b.dpx"), 772, 8, BIG), 0x200000004);
    ck_assert_int_eq(level_in("b.dpx", 6), 80);
    assert_fails(try_lutgrade("in.y4m --at 0.6 -o c.dpx"), 1, "past its last frame");

    write_clip(1, " A2:1");
    lutgrade("in.y4m --at 0 -o wide.png");
    const char *facts = must("lutgrade info wide.png");
    assert_contains(facts, "width 8, height 2");
    assert_contains(facts, "name bt709");
}
END_TEST

START_TEST(a_model_remembers_across_a_rerun)
{
    must(FFMPEG
         "-f lavfi -i testsrc2=s=160x96:d=0.04,eq=0.4:-0.2,format=rgb24,loop=3:1,crop=128:96:n:0 "
         "-pix_fmt gbrp10 in.%%d.dpx");
    lutgrade("in.#.dpx --model auto -o out.#.dpx");
    must("mv out.4.dpx whole.dpx");
    assert_contains(lutgrade("in.#.dpx --model auto -o out.#.dpx"), "3 up to date");
    lutgrade("in.4.dpx --model auto -o alone.dpx");
    must("cmp whole.dpx out.4.dpx; ! cmp whole.dpx alone.dpx");
}
END_TEST

/* The second model sees what the first made of still earlier frames. */
START_TEST(each_model_adds_its_preroll)
{
#define TWO_MODELS "in.#.png --model auto --model auto --overwrite -o out.#.png"
    must(FFMPEG "-f lavfi -i testsrc2=s=32x32 -frames:v 516 in.%%d.png");
    lutgrade(TWO_MODELS);
    must("cp in.100.png in.1.png");
    assert_contains(lutgrade(TWO_MODELS " --dry-run"), " 3 up to date");
}
END_TEST

static const char *const misuses[][2] = {
    {"in.y4m --at 0 -o a.mov", "--at picks one frame"},
    {"in.y4m --lut mono -o a.png", "pick its frame with --at"},
    {"a.#.png b.#.png --lut mono -o out", "graded on its own"},
};

START_TEST(misuse_is_explained)
{
    write_clip(1, "");
    assert_fails(try_lutgrade("%s", misuses[_i][0]), 2, misuses[_i][1]);
}
END_TEST

void add_frame_tests(Suite *suite)
{
    TCase *tests = add_sequence_case(suite, "frames");
    tcase_add_test(tests, a_name_matches_only_as_the_pattern_would_write_it);
    tcase_add_test(tests, frames_keep_their_numbers_and_a_rerun_does_only_what_it_must);
    tcase_add_test(tests, a_sequence_is_a_clip_with_its_timecode);
    tcase_add_test(tests, a_still_for_the_web_is_srgb);
    tcase_add_test(tests, a_still_is_the_frame_on_screen_and_upright);
    tcase_add_test(tests, a_model_remembers_across_a_rerun);
    tcase_add_loop_test(tests, misuse_is_explained, 0, COUNT(misuses));

    tests = add_sequence_case(suite, "preroll");
    tcase_set_tags(tests, "long");
    tcase_add_test(tests, each_model_adds_its_preroll);
}
