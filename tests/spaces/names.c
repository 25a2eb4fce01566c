/* The named spaces: their published signals, their descriptions, and impossible ones. */
#include "spaces/cases.h"

#define CODE(ten_bits) ((ten_bits) / 1023.)
#define HALF_A_CODE (0.55 / 1023)

/* The signals of black, 18% grey and a white. Those of whole codes are for a white of 90%. */
static const struct {
    const char *name;
    double black, grey, white, white_light, tolerance;
} published[] = {
    {"slog3", CODE(95), CODE(420), CODE(598), 0.9, HALF_A_CODE},
    {"slog3-sgamut3", CODE(95), CODE(420), CODE(598), 0.9, HALF_A_CODE},
    {"slog2", CODE(90), CODE(347), CODE(582), 0.9, HALF_A_CODE},
    {"vlog", CODE(128), CODE(433), CODE(602), 0.9, HALF_A_CODE},
    {"clog2", CODE(95), CODE(407), CODE(575), 0.9, HALF_A_CODE},
    {"clog3", CODE(128), CODE(351), CODE(577), 0.9, HALF_A_CODE},
    {"logc3", CODE(95), CODE(400), CODE(572), 0.9, HALF_A_CODE},
    {"logc4", 0.0929, 0.2784, 1, 469.8, 1e-4},
    {"apple-log", CODE(154), CODE(500), CODE(697), 0.9, HALF_A_CODE},
    {"apple-log2", CODE(154), CODE(500), CODE(697), 0.9, HALF_A_CODE},
    {"log3g10", 0.091551, 1 / 3., 0.493449, 1, 2e-6},
    {"bmd-gen5", 0.092466, 0.383562, 0.530490, 1, 2e-6},
    {"davinci-intermediate", 0, 0.336043, 1, 100, 2e-6},
    {"dlog", CODE(95), CODE(408), CODE(586), 0.9, HALF_A_CODE},
    {"flog", CODE(95), CODE(470), CODE(705), 0.9, HALF_A_CODE},
    {"flog2", CODE(95), CODE(400), CODE(570), 0.9, HALF_A_CODE},
    {"nlog", CODE(127), CODE(372), CODE(603), 0.9, HALF_A_CODE},
    {"gp-log2", 0, 0.542, 1, 3.4822, 5e-4},
    {"acescct", 0.072906, 0.413588, 0.554795, 1, 2e-6},
    {"acescc", -0.358447, 0.413588, 0.554795, 1, 2e-6},
    {"acescg", 0, 0.18, 1, 1, 2e-6},
    {"aces2065-1", 0, 0.18, 1, 1, 2e-6},
    {"linear-709", 0, 0.18, 1, 1, 0},
};

START_TEST(a_scene_has_its_published_greys)
{
    const double lights[3] = {0, 0.18, published[_i].white_light};
    const double signals[3] = {published[_i].black, published[_i].grey, published[_i].white};
    for (int i = 0; i < 3; i++) {
        const color signal = converted("linear-709", published[_i].name, GREY(lights[i]));
        assert_color(signal, GREY(signals[i]), published[_i].tolerance);
        assert_color(converted(published[_i].name, "linear-709", signal), GREY(lights[i]),
                     1e-6 + 2e-5 * lights[i]);
    }
}
END_TEST

/* What OpenColorIO 2.5's studio config makes of 0.5, 0.4, 0.25, in ACES2065-1. */
static const struct {
    const char *name;
    color aces;
} ocio_config[] = {
    {"slog3", {{0.31268f, 0.17255f, 0.01997f}}},
    {"slog3-sgamut3", {{0.33962f, 0.17299f, 0.031583f}}},
    {"vlog", {{0.30452f, 0.14827f, 0.024022f}}},
    {"clog2", {{0.40595f, 0.20062f, -0.000517f}}},
    {"clog3", {{0.49171f, 0.30646f, 0.023266f}}},
    {"logc3", {{0.39909f, 0.23956f, 0.032791f}}},
    {"logc4", {{1.7755f, 0.74391f, 0.12377f}}},
    {"apple-log", {{0.15109f, 0.082211f, 0.019596f}}},
    {"log3g10", {{0.88065f, 0.42315f, -0.1032f}}},
    {"bmd-gen5", {{0.51144f, 0.26678f, 0.001158f}}},
    {"davinci-intermediate", {{0.71846f, 0.38162f, -0.030926f}}},
    {"dlog", {{0.3625f, 0.21181f, 0.020975f}}},
    {"acescct", {{0.38302f, 0.15659f, 0.0225f}}},
    {"acescc", {{0.38302f, 0.15659f, 0.0225f}}},
    {"acescg", {{0.44496f, 0.39015f, 0.24922f}}},
    {"linear-709", {{0.41736f, 0.39446f, 0.27112f}}},
};

START_TEST(a_scene_reaches_aces_as_in_opencolorio)
{
    const color signal = RGB(0.5, 0.4, 0.25);
    assert_color(converted(ocio_config[_i].name, "aces2065-1", signal), ocio_config[_i].aces, 1e-4);
}
END_TEST

/* The last column is what CSS Color 4 gives for sRGB's red. */
static const struct {
    const char *name;
    double grey;
    color red;
} displays[] = {
    {"srgb", 0.46136, {{1, 0, 0}}},
    {"bt709", 0.48944, {{1, 0, 0}}},
    {"display-p3", 0.46136, {{0.9175f, 0.2003f, 0.1386f}}},
    {"adobe-rgb", 0.45853, {{0.8586f, 0, 0}}},
    {"prophoto", 0.38571, {{0.7022f, 0.2757f, 0.1036f}}},
};

START_TEST(an_sdr_display_keeps_the_colors_of_srgb)
{
    const char *name = displays[_i].name;
    assert_color(converted("srgb", name, GREY(0)), GREY(0), 0);
    assert_color(converted("srgb", name, GREY(0.46136)), GREY(displays[_i].grey), 3e-5);
    assert_color(converted("srgb", name, GREY(1)), GREY(1), 1e-6);
    assert_color(converted("srgb", name, RGB(1, 0, 0)), displays[_i].red, 2e-4);
}
END_TEST

static lg_color_space_info describe(const lg_color_space *space)
{
    lg_error error;
    lg_color_space_info info = {.struct_size = sizeof info};
    assert_ok(lg_color_space_describe(space, &info, &error));
    return info;
}

START_TEST(every_name_is_tested_and_describes_itself)
{
    ck_assert_int_eq(COUNT(published) + COUNT(displays) + 2, oracle_space_count);
    ck_assert_ptr_null(lg_color_space_builtin_name(oracle_space_count));
    ck_assert_ptr_null(lg_color_space_builtin_name(-1));
    for (int i = 0; i < oracle_space_count; i++) {
        const char *name = lg_color_space_builtin_name(i);
        const lg_color_space space = space_named(name, 0);
        const lg_color_space_info info = describe(&space);
        ck_assert_str_eq(info.name, name);
        ck_assert_int_eq(space.kind, oracle_space_named(name)->kind);
        ck_assert_int_eq(info.full_range != 0,
                         strchr("svc", name[0]) && strstr(name, "log") == name + 1);
    }
}
END_TEST

START_TEST(code_points_name_the_usual_spaces)
{
    static const struct {
        int primaries, transfer;
        const char *name;
        bool wide;
    } rows[] = {{1, 1, "bt709", false},       {1, 13, "srgb", false}, {1, 8, "linear-709", false},
                {12, 13, "display-p3", true}, {9, 16, "pq", true},    {9, 18, "hlg", true},
                {6, 1, NULL, false},          {9, 1, NULL, true}};
    for (int i = 0; i < COUNT(rows); i++) {
        lg_error error;
        lg_color_space space = {.struct_size = sizeof space};
        assert_ok(lg_color_space_from_cicp(rows[i].primaries, rows[i].transfer, &space, &error));
        const lg_color_space_info info = describe(&space);
        ck_assert_pstr_eq(info.name, rows[i].name);
        ck_assert_int_eq(info.primaries, rows[i].primaries);
        ck_assert_int_eq(info.transfer, rows[i].transfer);
        ck_assert_int_eq(info.wide_gamut != 0, rows[i].wide);
    }
}
END_TEST

START_TEST(a_profile_that_spells_out_srgb_is_srgb)
{
    lg_color_space space = space_named("srgb", 0);
    space.transfer = LG_TRANSFER_PARAMETRIC;
    memcpy(space.curve, (float[7]){2.39999f, 0.94786f, 0.05214f, 0.07739f, 0.04045f},
           sizeof space.curve);
    space.primaries[0][0] += 5e-5f;
    ck_assert_pstr_eq(describe(&space).name, "srgb");
    memcpy(space.curve, (float[7]){2.2f, 1}, sizeof space.curve);
    ck_assert_ptr_null(describe(&space).name);
}
END_TEST

static void assert_impossible(lg_color_space space, const char *words)
{
    const lg_color_space srgb = space_named("srgb", 0);
    lg_error error;
    lg_look *look;
    assert_ok(lg_look_create(&look, &error));
    assert_refused(lg_look_add_conversion(look, &space, &srgb, &error), LG_ERROR_ARGUMENT, words);
    assert_refused(lg_look_add_conversion(look, &srgb, &space, &error), LG_ERROR_ARGUMENT, words);
    assert_refused(lg_look_add_exposure(look, &space, 1, 1, &error), LG_ERROR_ARGUMENT, words);
    lg_look_destroy(look);
}

START_TEST(impossible_spaces_are_refused)
{
    lg_error error;
    lg_color_space space = space_named("pq", 0);
    assert_refused(lg_color_space_from_name("dlog-m", &space, &error), LG_ERROR_ARGUMENT, "dlog-m");
    assert_refused(lg_color_space_from_cicp(2, 1, &space, &error), LG_ERROR_ARGUMENT, "primaries");
    assert_refused(lg_color_space_from_cicp(1, 99, &space, &error), LG_ERROR_ARGUMENT, "transfer");
    assert_impossible(space_named("pq", 20000), "peak");
    assert_impossible(space_named("pq", NAN), "peak");
    space.kind = LG_COLOR_SDR;
    assert_impossible(space, "has transfer");
    space.transfer = LG_TRANSFER_PARAMETRIC;
    assert_impossible(space, "does not rise");
    space = space_named("srgb", 0);
    memcpy(space.primaries[1], space.primaries[0], sizeof space.primaries[0]);
    assert_impossible(space, "no gamut");
}
END_TEST

void add_name_tests(Suite *suite)
{
    TCase *tests = add_case(suite, "names");
    tcase_add_loop_test(tests, a_scene_has_its_published_greys, 0, COUNT(published));
    tcase_add_loop_test(tests, a_scene_reaches_aces_as_in_opencolorio, 0, COUNT(ocio_config));
    tcase_add_loop_test(tests, an_sdr_display_keeps_the_colors_of_srgb, 0, COUNT(displays));
    tcase_add_test(tests, every_name_is_tested_and_describes_itself);
    tcase_add_test(tests, code_points_name_the_usual_spaces);
    tcase_add_test(tests, a_profile_that_spells_out_srgb_is_srgb);
    tcase_add_test(tests, impossible_spaces_are_refused);
}
