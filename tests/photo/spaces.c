/* --lut-space, against lcms2's own conversions. */
#include <math.h>

#include <lcms2.h>

#include "photo/fixtures.h"

enum {
    WIDTH = 96,
    HEIGHT = 600
};

static void write_tagged(const char *path, span icc)
{
    buffer segments = {0};
    if (icc.size)
        add_segment(&segments, 0xe2, LITERAL("ICC_PROFILE\0\1\1"), icc);
    write_whole(
        path, make_jpeg((jpeg_recipe){WIDTH, HEIGHT, .quality = 100, .segments = keep(segments)}));
}

static cmsHTRANSFORM open_transform(span from, span to)
{
    cmsHPROFILE a = from.size ? cmsOpenProfileFromMem(from.data, from.size)
                              : cmsCreate_sRGBProfile(),
                b = to.size ? cmsOpenProfileFromMem(to.data, to.size) : cmsCreate_sRGBProfile();
    cmsHTRANSFORM transform =
        cmsCreateTransform(a, TYPE_RGB_DBL, b, TYPE_RGB_DBL, INTENT_RELATIVE_COLORIMETRIC, 0);
    cmsCloseProfile(a);
    cmsCloseProfile(b);
    return transform;
}

static void convert(cmsHTRANSFORM transform, double rgb[3])
{
    cmsDoTransform(transform, rgb, rgb, 1);
    for (int c = 0; c < 3; c++)
        rgb[c] = fmin(fmax(rgb[c], 0), 1);
}

/* The root mean square distance, in codes, from the scene tinted in the LUT's space. */
static double error_of(const char *path, span own, span luts)
{
    const jpeg_facts graded = read_jpeg(read_whole(path));
    cmsHTRANSFORM into = open_transform(own, luts), back = open_transform(luts, own);
    double sum = 0;
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        double before[3], after[3];
        for (int c = 0; c < 3; c++)
            before[c] = scene(i % WIDTH, i / WIDTH, c);
        convert(into, before);
        tint(before, after);
        convert(back, after);
        for (int c = 0; c < 3; c++)
            sum += pow(graded.rgb.data[3 * i + c] - 255 * after[c], 2);
    }
    cmsDeleteTransform(into);
    cmsDeleteTransform(back);
    return sqrt(sum / (3 * WIDTH * HEIGHT));
}

START_TEST(photos_go_into_the_space_and_back)
{
    const span p3 = make_icc(false), srgb = {0};
    must("mkdir in");
    write_whole("p3.icc", p3);
    write_tagged("in/wide.jpg", p3);
    write_tagged("in/plain.jpg", srgb);
    assert_lacks(lutgrade("in" TINT "--lut-space srgb -o a"), "wide gamut");
    ck_assert_double_lt(error_of("a/wide.jpg", p3, srgb), 1.2);
    ck_assert_double_gt(error_of("a/wide.jpg", p3, p3), 3);
    ck_assert_double_lt(error_of("a/plain.jpg", srgb, srgb), 1.2);
    ck_assert(holds(read_whole("a/wide.jpg"), p3));
    lutgrade("in" TINT "--lut-space p3.icc -o b");
    ck_assert_double_lt(error_of("b/wide.jpg", p3, p3), 1.2);
    ck_assert_double_lt(error_of("b/plain.jpg", srgb, p3), 1.2);
}
END_TEST

START_TEST(wide_gamut_gets_one_note_a_run)
{
    must("mkdir in");
    write_tagged("in/a.jpg", make_icc(false));
    write_tagged("in/b.jpg", make_icc(false));
    const char *note = strstr(lutgrade("in" TINT "-o out"), "wide gamut");
    ck_assert_ptr_nonnull(note);
    assert_lacks(note + 1, "wide gamut");
}
END_TEST

START_TEST(bad_profiles_are_named)
{
    write_tagged("a.jpg", LITERAL("not a profile"));
    write_whole("grey.icc", make_icc(true));
    assert_fails(try_lutgrade("a.jpg" TINT "--lut-space grey.icc -o b.jpg"), 1, "grey.icc");
    assert_fails(try_lutgrade("a.jpg" TINT "--lut-space adobe -o b.jpg"), 1, "give srgb or");
    assert_fails(try_lutgrade("a.jpg" TINT "--lut-space srgb -o b.jpg"), 1, "profile is unusable");
}
END_TEST

void add_space_tests(Suite *suite)
{
    TCase *tests = add_photo_case(suite, "spaces");
    tcase_add_test(tests, photos_go_into_the_space_and_back);
    if (test_target.device != LG_DEVICE_CPU)
        return;
    tcase_add_test(tests, wide_gamut_gets_one_note_a_run);
    tcase_add_test(tests, bad_profiles_are_named);
}
