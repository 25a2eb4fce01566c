#include <stdlib.h>

#include "color/cases.h"

#define FFV1 "-c:v ffv1 "

enum {
    /* Limited-range codes. */
    PQ_GREY = 397,
    PQ_WHITE = 573,
    PQ_1000_NITS = 723,
    HLG_GREY = 396,
    BT709_GREY = 422,
    /* Of the whole range. */
    SLOG3_GREY = 420,
    SLOG3_BLACK = 95
};

static const char *tags_of(const char *clip)
{
    return must("ffprobe -v error -of csv=p=0 -show_entries "
                "stream=color_range,color_space,color_transfer,color_primaries %s",
                clip);
}

START_TEST(a_creative_look_gives_hdr_grey_what_it_gives_sdr_grey)
{
    make_grey_clip(_i ? HLG_GREY : PQ_GREY, _i ? HLG FFV1 "in.mkv" : PQ FFV1 "in.mkv");
    make_grey_clip(64 + 372, BT709 FFV1 "sdr.mkv"); /* 26 of 203 nits at gamma 2.4 */
    lutgrade("in.mkv --lut bleach-bypass -o got.mkv");
    lutgrade("sdr.mkv --lut bleach-bypass --convert bt709:%s -o want.mkv", _i ? "hlg" : "pq");
    assert_near(luma_of("got.mkv"), luma_of("want.mkv"), 3);
    assert_contains(tags_of("got.mkv"), _i ? "arib-std-b67" : "smpte2084");
}
END_TEST

START_TEST(highlights_pass_round_a_lut_that_is_stated_to_be_sdr)
{
    make_grey_clip(PQ_1000_NITS, PQ FFV1 "in.mkv");
    assert_lacks(lutgrade("in.mkv --lut same.cube --lut-space srgb -o out.mkv"), "warning");
    ck_assert_int_eq(luma_of("out.mkv"), PQ_1000_NITS);
    assert_contains(lutgrade("in.mkv --lut same.cube -o stored.mkv"), "--lut-space");
}
END_TEST

START_TEST(a_transform_is_refused_another_space_and_retags_its_own)
{
    make_grey_clip(HLG_GREY, HLG FFV1 "in.mkv");
    assert_fails(try_lutgrade("in.mkv --lut slog3-to-709 -o out.mkv"), 1, "--convert auto:bt709");
    lutgrade("in.mkv --lut hlg-to-709 -o out.mkv");
    ck_assert_str_eq(tags_of("out.mkv"), "tv,bt709,bt709,bt709");
}
END_TEST

START_TEST(a_space_without_standard_tags_is_named_or_warned_of)
{
    make_grey_clip(BT709_GREY, BT709 FFV1 "in.mkv");
    lutgrade("in.mkv --convert bt709:adobe-rgb -o out.mkv");
    ck_assert_str_eq(space_of("out.mkv"), "adobe-rgb");
    assert_contains(lutgrade("in.mkv --convert bt709:slog3 -o out.ts"), "--in-space slog3");
}
END_TEST

START_TEST(the_peak_comes_from_the_metadata)
{
    make_grey_clip(PQ_1000_NITS, PQ FFV1 "plain.mkv");
    make_grey_clip(PQ_1000_NITS, PQ "-c:v libx265 -x265-params "
                                    "log-level=error:lossless=1:max-cll=4000,400 bright.mkv");
    lutgrade("plain.mkv --convert auto:bt709 -o a.mkv");
    lutgrade("bright.mkv --convert auto:bt709 --codec ffv1 -o b.mkv");
    assert_near(luma_of("a.mkv"), 940, 1);
    ck_assert_int_lt(luma_of("b.mkv"), 936);
}
END_TEST

START_TEST(out_color_converts_what_is_known_and_tags_the_rest)
{
    make_grey_clip(940, BT709 FFV1 "in.mkv");
    lutgrade("in.mkv --exposure 0 --out-color pq -o converted.mkv");
    lutgrade("in.mkv --lut same.cube --out-color pq -o tagged.mkv");
    assert_near(luma_of("converted.mkv"), PQ_WHITE, 1);
    ck_assert_int_eq(luma_of("tagged.mkv"), 940);
    assert_contains(tags_of("tagged.mkv"), "smpte2084");
}
END_TEST

START_TEST(hdr_is_tone_mapped_for_a_container_without_tags)
{
    make_grey_clip(PQ_WHITE, PQ FFV1 "in.mkv");
    lutgrade("in.mkv --saturation 1 -o out.avi");
    assert_near(luma_of("out.avi"), 64 + 876 * 91 / 100, 44);
}
END_TEST

START_TEST(prores_and_dnxhr_hold_a_cameras_whole_range)
{
    make_grey_clip(SLOG3_GREY,
                   _i ? "-c:v dnxhd -profile:v dnxhr_hqx in.mov" : "-c:v prores_ks in.mov");
    lutgrade("in.mov --convert slog3:bt709 -o shown.mov");
    assert_near(luma_of("shown.mov"), BT709_GREY, 2);

    make_grey_clip(64, BT709 FFV1 "black.mkv");
    assert_lacks(
        lutgrade("black.mkv --convert bt709:slog3 --codec %s -o log.mov", _i ? "dnxhr" : "prores"),
        "warning");
    assert_near(luma_of("log.mov"), SLOG3_BLACK, 1);
    ck_assert_str_eq(space_of("log.mov"), "slog3");
}
END_TEST

START_TEST(tags_in_the_container_alone_are_read_and_kept)
{
    make_grey_clip(HLG_GREY, "-c:v prores_ks plain.mov");
    must(FFMPEG "-i plain.mov -c copy " HLG "in.mov");
    ck_assert_str_eq(space_of("in.mov"), "hlg");
    make_grey_clip(500, "-c:v libx264 -colorspace bt2020nc matrix.mov");
    lutgrade("matrix.mov --lut same.cube --codec v210 -o out.mov");
    assert_contains(tags_of("out.mov"), "bt2020nc");
}
END_TEST

START_TEST(quicktimes_gamma_is_read_and_kept)
{
    make_grey_clip(64 + 438, "-c:v v210 -movflags write_gama -mov_gamma 1.8 in.mov");
    lutgrade("in.mov --convert auto:bt709 -o out.mov");
    assert_near(luma_of("out.mov"), 64 + 521, 1); /* 0.5 ^ (1.8 / 2.4) */
    lutgrade("in.mov --lut same.cube -o kept.mov");
    must("grep -q gama kept.mov; ! grep -q gama out.mov");
}
END_TEST

START_TEST(in_space_applies_to_the_files_that_match)
{
    must("mkdir -p card/sony card/drone");
    make_grey_clip(SLOG3_GREY, "-c:v prores_ks card/sony/a.mov");
    must("cp card/sony/a.mov card/drone");
    assert_contains(
        lutgrade("card --in-space 'sony/*=slog3' --in-space 'x/*=vlog' --lut golden -o out"),
        "x/* matches no input");
    lutgrade("card/sony/a.mov --convert slog3:bt709 --lut golden -o sony.mov");
    lutgrade("card/sony/a.mov --lut golden -o drone.mov");
    assert_near(luma_of("out/sony/a.mov"), luma_of("sony.mov"), 1);
    ck_assert_int_eq(luma_of("out/drone/a.mov"), luma_of("drone.mov"));
    assert_contains(must("lutgrade info card --in-space 'sony/*=slog3' | tr -s ' '"),
                    "card/sony/a.mov - prores 256x128 25 fps slog3 (--in-space)");
}
END_TEST

START_TEST(an_output_of_the_stored_values_is_out_of_date)
{
    must("mkdir in");
    make_grey_clip(PQ_GREY, PQ FFV1 "in/hdr.mkv");
    make_grey_clip(PQ_GREY, BT709 FFV1 "in/sdr.mkv");
    lutgrade("in --lut golden --lut-space input -o out");
    assert_contains(lutgrade("in --lut golden --overwrite -o out"), "1 up to date");
    assert_contains(lutgrade("in --lut golden -o out"), "2 up to date");
}
END_TEST

void add_clip_tests(Suite *suite)
{
    TCase *tests = add_color_case(suite, "clips");
    tcase_add_loop_test(tests, a_creative_look_gives_hdr_grey_what_it_gives_sdr_grey, 0, 2);
    tcase_add_test(tests, highlights_pass_round_a_lut_that_is_stated_to_be_sdr);
    tcase_add_test(tests, a_transform_is_refused_another_space_and_retags_its_own);
    tcase_add_test(tests, a_space_without_standard_tags_is_named_or_warned_of);
    tcase_add_test(tests, the_peak_comes_from_the_metadata);
    tcase_add_test(tests, out_color_converts_what_is_known_and_tags_the_rest);
    tcase_add_test(tests, hdr_is_tone_mapped_for_a_container_without_tags);
    tcase_add_loop_test(tests, prores_and_dnxhr_hold_a_cameras_whole_range, 0, 2);
    tcase_add_test(tests, tags_in_the_container_alone_are_read_and_kept);
    tcase_add_test(tests, quicktimes_gamma_is_read_and_kept);
    tcase_add_test(tests, in_space_applies_to_the_files_that_match);
    tcase_add_test(tests, an_output_of_the_stored_values_is_out_of_date);
}
