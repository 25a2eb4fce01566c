#include <stdio.h>

#include <jpeglib.h>

#include "photo/fixtures.h"

static const jpeg_recipe kinds[] = {
    {.across = 1},
    {.across = 2},
    {.across = 2, .down = 2},
    {.down = 2},
    {.across = 2, .restart_interval = 3, .optimized = true},
    {.across = 4},
    {.across = 2, .down = 2, .progressive = true},
    {.across = 2, .down = 2, .arithmetic = true},
    {.space = JCS_GRAYSCALE},
    {.space = JCS_RGB},
    {.space = JCS_CMYK},
    {.space = JCS_YCCK},
};

static span read_numbered(const char *folder, int number)
{
    char path[32];
    snprintf(path, sizeof path, "%s/%d.jpg", folder, number);
    return read_whole(path);
}

static void write_numbered(int number, span file)
{
    char path[32];
    snprintf(path, sizeof path, "in/%d.jpg", number);
    write_whole(path, file);
}

START_TEST(every_kind_at_any_size_is_graded_and_keeps_its_settings)
{
    rng r = rng_start(1);
    jpeg_recipe recipes[5 * COUNT(kinds)];
    must("mkdir in");
    for (int i = 0; i < COUNT(recipes); i++) {
        const int largest = i < COUNT(kinds) ? 3 : i < 2 * COUNT(kinds) ? 20 : 150;
        recipes[i] = kinds[i % COUNT(kinds)];
        recipes[i].width = rng_int(&r, 1, largest);
        recipes[i].height = rng_int(&r, 1, 4 * largest);
        recipes[i].quality = rng_int(&r, 93, 100);
        write_numbered(i, make_jpeg(recipes[i]));
    }
    lutgrade("in" TINT "-o out");
    for (int i = 0; i < COUNT(recipes); i++) {
        const jpeg_facts after = read_jpeg(read_numbered("out", i));
        ck_assert_int_eq(after.recipe.width, recipes[i].width);
        ck_assert_int_eq(after.recipe.height, recipes[i].height);
        ck_assert_int_eq(after.recipe.progressive, recipes[i].progressive);
        const double error = tint_error(&after, recipes[i].space == JCS_GRAYSCALE);
        ck_assert_msg(error < 2.5, "%d.jpg is off by %.1f", i, error);
        if (recipes[i].space)
            continue;
        const jpeg_facts before = read_jpeg(read_numbered("in", i));
        ck_assert_int_eq(after.recipe.across, before.recipe.across);
        ck_assert_int_eq(after.recipe.down, before.recipe.down);
        ck_assert_mem_eq(after.tables, before.tables, sizeof after.tables);
    }
}
END_TEST

/* Without this, the other tests would pass on a GPU even if every JPEG fell back to libjpeg. */
START_TEST(baseline_jpegs_go_through_nvjpeg)
{
    jpeg_recipe recipe = kinds[_i];
    recipe.width = 640;
    recipe.height = 480;
    write_whole("in.jpg", make_jpeg(recipe));
    const outcome run = try_lutgrade("in.jpg" TINT "--verbose --json -o out.jpg");
    ck_assert_msg(run.status == 0 && strstr(run.out, "with nvJPEG"), "nvJPEG was not used: %.1500s",
                  run.err);
    const jpeg_facts graded = read_jpeg(read_whole("out.jpg"));
    ck_assert_double_lt(tint_error(&graded, false), 2.5);
}
END_TEST

START_TEST(quality_and_sampling_can_be_chosen)
{
    write_whole("in.jpg", make_jpeg((jpeg_recipe){64, 48, .across = 1}));
    const jpeg_facts wanted = read_jpeg(make_jpeg((jpeg_recipe){8, 8, .quality = 60}));
    lutgrade("in.jpg" TINT "--quality 60 -o coarse.jpg");
    const jpeg_facts coarse = read_jpeg(read_whole("coarse.jpg"));
    ck_assert_mem_eq(coarse.tables, wanted.tables, sizeof wanted.tables);
    lutgrade("in.jpg" TINT "--sampling 420 -o halved.jpg");
    const jpeg_facts halved = read_jpeg(read_whole("halved.jpg"));
    ck_assert_int_eq(halved.recipe.across * halved.recipe.down, 4);
    ck_assert_double_lt(tint_error(&halved, false), 2);
}
END_TEST

START_TEST(grey_stays_grey_unless_tinted_and_its_profile_follows)
{
    buffer segments = {0};
    add_segment(&segments, 0xe2, LITERAL("ICC_PROFILE\0\1\1"), make_icc(true));
    write_whole("in.jpg",
                make_jpeg((jpeg_recipe){40, 30, JCS_GRAYSCALE, .segments = keep(segments)}));
    lutgrade("in.jpg --lut grey.cube -o grey.jpg");
    ck_assert_int_eq(read_jpeg(read_whole("grey.jpg")).recipe.space, JCS_GRAYSCALE);
    ck_assert(holds(read_whole("grey.jpg"), LITERAL("mntrGRAY")));
    lutgrade("in.jpg" TINT "-o tinted.jpg");
    ck_assert_int_eq(read_jpeg(read_whole("tinted.jpg")).recipe.space, JCS_YCbCr);
    ck_assert(holds(read_whole("tinted.jpg"), LITERAL("mntrRGB ")));
}
END_TEST

/* Also when a recovery tool has put the end marker back. */
START_TEST(a_file_cut_anywhere_is_an_error)
{
    enum {
        CUTS = 60
    };
    rng r = rng_start(2);
    must("mkdir in");
    for (int i = 0; i < CUTS; i++) {
        jpeg_recipe recipe = kinds[i % 3];
        recipe.width = rng_int(&r, 200, 400);
        recipe.height = rng_int(&r, 200, 300);
        const span whole = make_jpeg(recipe);
        const bool mended = i % 4 > 0;
        const int at = rng_int(&r, 3, (int)whole.size - (mended ? 400 : 1));
        write_numbered(i, with_splice(whole, at, mended ? whole.size - 2 : whole.size));
    }
    assert_fails(try_lutgrade("in" TINT "-o out"), 1, "cut short");
    ck_assert_str_eq(must("ls out"), "");
}
END_TEST

/* A hardware decoder fills the gap from its memory, which here holds the same photo, whole. */
START_TEST(a_gap_is_an_error_beside_whole_copies)
{
    const span whole = make_jpeg((jpeg_recipe){640, 480, .across = 2, .down = 2, .grain = 30});
    must("mkdir in");
    for (int i = 0; i < 80; i++)
        write_numbered(i, whole);
    write_whole("in/gapped.jpg", with_splice(whole, whole.size / 2, whole.size / 2 + 5000));
    assert_fails(try_lutgrade("in" TINT "-o out"), 1, "gapped.jpg");
    ck_assert_str_eq(must("ls out | wc -l"), "80");
}
END_TEST

/* On a GPU they are decoded in batches. */
START_TEST(photos_graded_side_by_side_do_not_mingle)
{
    rng r = rng_start(3);
    must("mkdir in");
    for (int i = 0; i < 64; i++)
        write_numbered(i, make_jpeg((jpeg_recipe){640, 480, .across = 2, .down = 2,
                                                  .quality = 35 + i, .grain = rng_int(&r, 0, 60)}));
    lutgrade("in" TINT "-o together");
    lutgrade("in" TINT "--memory 1M -o singly");
    must("diff -r -x '.lutgrade*' together singly");
}
END_TEST

/* At the narrower size nvJPEG encodes a column of blocks that lies beyond the edge. There are
 * several of each, since they are taken in any order and a run's first few start from blank. */
START_TEST(a_file_holds_nothing_of_the_photo_before_it)
{
    const span photos[] = {make_jpeg((jpeg_recipe){3840, 1200, .across = 2, .down = 2}),
                           make_jpeg((jpeg_recipe){3800, 1200, .across = 2, .down = 2})};
    must("mkdir in");
    for (int i = 0; i < 8; i++)
        write_numbered(i, photos[i % 2]);
    lutgrade("in" TINT "--memory 1M -o out");
    lutgrade("in/1.jpg" TINT "-o alone.jpg");
    must("for i in 1 3 5 7; do cmp alone.jpg out/$i.jpg; done");
}
END_TEST

START_TEST(a_huge_picture_is_refused_by_its_header)
{
    buffer file = {0};
    buffer_add(&file, make_jpeg((jpeg_recipe){8, 8, .across = 1}));
    store_number(file.data + span_find(span_of(&file), LITERAL("\xff\xc0")) + 5,
                 60000U << 16 | 50000U, 4, BIG);
    write_whole("huge.jpg", keep(file));
    assert_fails(try_lutgrade("huge.jpg" TINT "-o out.jpg"), 1, "50000x60000; the limit");
}
END_TEST

START_TEST(sampling_that_one_scan_cannot_hold_becomes_444)
{
    write_whole("in.jpg",
                make_jpeg((jpeg_recipe){64, 48, .across = 4, .down = 4, .separate_scans = true}));
    lutgrade("in.jpg" TINT "-o out.jpg");
    const jpeg_facts graded = read_jpeg(read_whole("out.jpg"));
    ck_assert_int_eq(graded.recipe.across * graded.recipe.down, 1);
    ck_assert_double_lt(tint_error(&graded, false), 2.5);
}
END_TEST

START_TEST(padding_is_harmless_but_a_tail_of_zeros_is_damage)
{
    const span whole = make_jpeg((jpeg_recipe){64, 48, .across = 1, .grain = 30});
    for (int lost = 0; lost <= 500; lost += 500) {
        buffer file = {0};
        buffer_add(&file, span_part(whole, 0, whole.size - 2 - lost));
        for (int i = 0; i < 5000; i++)
            buffer_add_number(&file, 0, 1, BIG);
        buffer_add(&file, LITERAL("\xff\xd9"));
        write_whole("in.jpg", keep(file));
        if (lost)
            assert_fails(try_lutgrade("in.jpg" TINT "-o cut.jpg"), 1, "bytes of zeros");
        else
            assert_lacks(lutgrade("in.jpg" TINT "-o padded.jpg"), "warning");
    }
}
END_TEST

void add_jpeg_tests(Suite *suite)
{
    TCase *tests = add_photo_case(suite, "jpeg");
    tcase_add_test(tests, every_kind_at_any_size_is_graded_and_keeps_its_settings);
    tcase_add_test(tests, quality_and_sampling_can_be_chosen);
    tcase_add_test(tests, grey_stays_grey_unless_tinted_and_its_profile_follows);
    tcase_add_test(tests, a_file_cut_anywhere_is_an_error);
    tcase_add_test(tests, padding_is_harmless_but_a_tail_of_zeros_is_damage);
    tcase_add_test(tests, a_gap_is_an_error_beside_whole_copies);
    tcase_add_test(tests, photos_graded_side_by_side_do_not_mingle);
    tcase_add_test(tests, a_file_holds_nothing_of_the_photo_before_it);
    tcase_add_test(tests, a_huge_picture_is_refused_by_its_header);
    tcase_add_test(tests, sampling_that_one_scan_cannot_hold_becomes_444);
    if (test_target.device != LG_DEVICE_CUDA)
        return;
    /* On a GPU with no JPEG decoder, set CK_EXCLUDE_TAGS=nvjpeg. */
    tests = add_photo_case(suite, "nvjpeg");
    tcase_set_tags(tests, "nvjpeg");
    tcase_add_loop_test(tests, baseline_jpegs_go_through_nvjpeg, 0, 3);
}
