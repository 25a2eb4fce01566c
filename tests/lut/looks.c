/* The looks that work by name. */
#include <math.h>

#include "lut/cases.h"

static lg_lut *builtin(const char *name)
{
    lg_lut *lut;
    assert_ok(lg_lut_create_builtin(name, &lut, &error));
    return lut;
}

static void assert_grey(const lg_lut *lut, float signal, double want, double tolerance)
{
    float rgb[3] = {signal, signal, signal};
    evaluate(lut, rgb);
    for (int c = 0; c < 3; c++)
        ck_assert_double_eq_tol(rgb[c], want, tolerance);
}

/* The makers' 10-bit codes, or shares of the signal, for 0%, 18% and 90% reflectance. */
static const struct {
    const char *name;
    float black, grey, white;
} cameras[] = {
    {"slog3-to-709", 95 / 1023.f, 420 / 1023.f, 598 / 1023.f},
    {"vlog-to-709", 128 / 1023.f, 433 / 1023.f, 602 / 1023.f},
    {"clog3-to-709", 128 / 1023.f, 351 / 1023.f, 577 / 1023.f},
    {"logc3-to-709", 95 / 1023.f, 400 / 1023.f, 572 / 1023.f},
    {"apple-log-to-709", 154 / 1023.f, 500 / 1023.f, 697 / 1023.f},
    {"hlg-to-709", 0, 0.38f, 0.73f},
};

START_TEST(cameras_put_grey_where_rec709_has_it)
{
    lg_lut *lut = builtin(cameras[_i].name);
    assert_grey(lut, cameras[_i].black, 0, 0.012);
    assert_grey(lut, cameras[_i].grey, 0.409, 0.002);
    assert_grey(lut, cameras[_i].white, 0.815, 0.012);
    assert_grey(lut, 1, 1, 1e-5);
    lg_lut_destroy(lut);
}
END_TEST

/* BT.2087 gives the matrix from BT.709 to BT.2020. Dark colours meet no roll-off. */
START_TEST(primaries_are_converted)
{
    static const double to_2020[3][3] = {
        {0.6274, 0.3293, 0.0433}, {0.0691, 0.9195, 0.0114}, {0.0164, 0.0880, 0.8956}};
    static const double light[3] = {0.28, 0.08, 0.15};
    float rgb[3];
    for (int c = 0; c < 3; c++)
        rgb[c] = (float)(0.38 * sqrt((to_2020[c][0] * light[0] + to_2020[c][1] * light[1] +
                                      to_2020[c][2] * light[2]) /
                                     0.18));
    lg_lut *lut = builtin("hlg-to-709");
    evaluate(lut, rgb);
    for (int c = 0; c < 3; c++)
        ck_assert_double_eq_tol(rgb[c], 1.099 * pow(light[c], 0.45) - 0.099, 0.002);
    lg_lut_destroy(lut);
}
END_TEST

START_TEST(every_look_stays_in_range_and_never_darkens_a_brighter_grey)
{
    int count = 0;
    for (const char *name; (name = lg_lut_builtin_name(count)); count++) {
        ck_assert_ptr_nonnull(lg_lut_builtin_summary(count));
        lg_lut *lut = builtin(name);
        lg_lut_info info = {.struct_size = sizeof info};
        assert_ok(lg_lut_describe(lut, &info, &error));
        float before[3] = {0};
        for (int step = 0; step <= 64; step++) {
            float rgb[3] = {step / 64.f, step / 64.f, step / 64.f};
            evaluate(lut, rgb);
            for (int c = 0; c < 3; c++) {
                ck_assert_msg(rgb[c] >= before[c], "%s falls at step %d", name, step);
                ck_assert_msg(info.value_min[c] >= 0 && info.value_max[c] <= 1, "%s leaves 0..1",
                              name);
                before[c] = rgb[c];
            }
        }
        lg_lut_destroy(lut);
    }
    ck_assert_int_eq(count, 12);
    assert_refused(lg_lut_create_builtin("teal", &(lg_lut *){NULL}, &error), LG_ERROR_ARGUMENT,
                   "teal");
}
END_TEST

START_TEST(mono_leaves_no_color)
{
    lg_lut *lut = builtin("mono");
    float rgb[3] = {0.9f, 0.3f, 0.1f};
    evaluate(lut, rgb);
    ck_assert(rgb[0] == rgb[1] && rgb[1] == rgb[2]);
    lg_lut_destroy(lut);
}
END_TEST

void add_look_tests(Suite *suite)
{
    TCase *tests = add_case(suite, "looks");
    tcase_add_loop_test(tests, cameras_put_grey_where_rec709_has_it, 0, COUNT(cameras));
    tcase_add_test(tests, primaries_are_converted);
    tcase_add_test(tests, every_look_stays_in_range_and_never_darkens_a_brighter_grey);
    tcase_add_test(tests, mono_leaves_no_color);
}
