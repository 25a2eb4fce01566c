/* What a model must leave alone: white, grey, skin, titles and black bars. */
#include "cases.h"

#include "learn/model.h"

static const lg_format rgb_bytes = {sizeof rgb_bytes, LG_LAYOUT_RGB, .sample = LG_SAMPLE_U8};
static const lg_format *const bytes = &rgb_bytes;

static lg_model *mending_model(int base_size, int seed)
{
    lg_model *model = lg_model_allocate(base_size);
    ck_assert_ptr_nonnull(model);
    model->guards = LG_GUARD_CONTENT | LG_GUARD_MENDING;
    lg_model_initialize(model, seed);
    return model;
}

/* A model that mends, whose controls are as wild as a seed makes them. */
static lg_look *wild_look(int seed)
{
    lg_model *model = mending_model(2, seed);
    rng r = rng_start(seed);
    float *bias = control_biases(model);
    for (int i = 0; i < LG_CONTROLS; i++)
        bias[i] = (float)rng_uniform(&r, -1, 1);
    return look_of(model, 1);
}

START_TEST(white_stays_white)
{
    lg_look *look = wild_look(_i);
    picture in = make_scene(bytes, 72, 48, _i, 0, 1);
    for (int i = 0; i < 3 * 216; i++) /* every colour from 250 to 255 */
        picture_set(&in, i % 3, i / 3 % 72, i / 216, 250 + i / 3 / (int[]){1, 6, 36}[i % 3] % 6);
    picture out = grade_alone(look, &in);
    for (int i = 0; i < 3 * 216; i++)
        ck_assert_double_eq(picture_get(&out, i % 3, i / 3 % 72, i / 216),
                            picture_get(&in, i % 3, i / 3 % 72, i / 216));
    ck_assert_double_gt(distance_freeing(in, out), 20);
    lg_look_destroy(look);
}
END_TEST

START_TEST(darkening_draws_no_hard_line_around_white)
{
    lg_look *look = look_named("auto", 1);
    picture in = make_scene(bytes, 96, 96, 0, 0, 1.7f);
    for (int x = 0; x < 96; x++)
        for (int c = 0; c < 3; c++)
            picture_set(&in, c, x, 0, 160 + x);
    picture out = grade_alone(look, &in);
    ck_assert_double_lt(picture_get(&out, 1, 0, 0), 140);
    for (int x = 1; x < 96; x++)
        ck_assert_double_le(picture_get(&out, 1, x, 0) - picture_get(&out, 1, x - 1, 0), 10);
    picture_free(&in);
    picture_free(&out);
    lg_look_destroy(look);
}
END_TEST

START_TEST(grey_stays_grey)
{
    lg_look *look = wild_look(_i);
    picture in = make_scene(&planar_floats, 64, 48, _i, 0, _i % 2 ? 1.5f : 0.8f);
    for (int i = 0; i < 2 * 64 * 48; i++)
        picture_set(&in, 1 + i % 2, i / 2 % 64, i / 128, picture_get(&in, 0, i / 2 % 64, i / 128));
    picture out = grade_alone(look, &in);
    for (int i = 0; i < 2 * 64 * 48; i++)
        ck_assert_double_eq_tol(picture_get(&out, 1 + i % 2, i / 2 % 64, i / 128),
                                picture_get(&out, 0, i / 2 % 64, i / 128), 1e-4);
    ck_assert_double_gt(distance_freeing(in, out), 0.02);
    lg_look_destroy(look);
}
END_TEST

static void fill(picture *p, int left, int top, int right, int bottom, const int *rgb)
{
    for (int y = top; y < bottom; y++)
        for (int x = left; x < right; x++)
            for (int c = 0; c < 3; c++)
                picture_set(p, c, x, y, rgb[c]);
}

/* It darkens every picture. With a base, even the identity, it spares nothing. */
static lg_look *darkening_look(bool has_base)
{
    lg_model *model = mending_model(has_base ? LG_BASE_SIZE : 2, 0);
    float *bias = control_biases(model);
    for (int c = 0; c < 3; c++)
        bias[c * LG_CHANNEL_CONTROLS] = -0.5f;
    const int nodes = LG_GLOBAL_SIZE * LG_GLOBAL_SIZE * LG_GLOBAL_SIZE;
    float *for_all = model->weights + lg_parameter_offset(LG_GLOBAL_TABLES + 1) - 3 * nodes;
    for (int i = 0; i < 3 * nodes; i++)
        for_all[i] = lg_node_is_pinned(model, LG_GLOBAL_SIZE, i % nodes) ? 0 : -0.2f;
    return look_of(model, 1);
}

static void darken(const int *rgb, bool has_base, double *darkened)
{
    lg_look *look = darkening_look(has_base);
    picture in = make_scene(bytes, 96, 96, 0, 0, 1);
    fill(&in, 0, 0, 8, 8, rgb);
    picture out = grade_alone(look, &in);
    for (int c = 0; c < 3; c++)
        darkened[c] = picture_get(&out, c, 4, 4);
    picture_free(&in);
    picture_free(&out);
    lg_look_destroy(look);
}

START_TEST(clipped_skin_stays_warm)
{
    /* Each before, and the least that it may become. */
    static const int skins[][2][3] = {{{255, 240, 220}, {232, 205, 173}},
                                      {{255, 228, 200}, {214, 164, 119}},
                                      {{251, 236, 224}, {228, 200, 181}}};
    const int *skin = skins[_i][0];
    double spared[3], plain[3];
    darken(skin, false, spared);
    darken(skin, true, plain);
    for (int c = 0; c < 3; c++)
        ck_assert_double_eq_tol(spared[c], fmax(plain[c], skins[_i][1][c]), 5);
    ck_assert_double_gt(spared[0] - spared[2], skin[0] - skin[2]);
    ck_assert_double_gt(spared[0], plain[0] + 5);
}
END_TEST

/* Pink, skin and grass, exposed from -0.5 to +1.5 stops. */
START_TEST(a_ramp_into_white_never_turns_back)
{
    static const double lights[][3] = {{1, 0.6, 0.8}, {1, 0.7, 0.5}, {0.9, 1, 0.4}};
    lg_look *look = darkening_look(false);
    picture in = make_scene(bytes, 96, 96, 0, 0, 1);
    for (int x = 0; x < 96; x++)
        for (int c = 0; c < 3; c++)
            picture_set(&in, c, x, 0,
                        round(255 * pow(fmin(lights[_i][c] * exp2(x / 48.0 - 0.5), 1), 1 / 2.2)));
    picture out = grade_alone(look, &in);
    for (int c = 0; c < 3; c++) {
        double highest = 0;
        for (int x = 0; x < 96; x++) {
            highest = fmax(highest, picture_get(&out, c, x, 0));
            ck_assert_double_ge(picture_get(&out, c, x, 0), highest - 1);
        }
    }
    picture_free(&in);
    picture_free(&out);
    lg_look_destroy(look);
}
END_TEST

/* Sky, grass, grey, and skin that is whole. */
START_TEST(other_pale_colors_darken_freely)
{
    static const int pales[][3] = {
        {190, 220, 255}, {215, 235, 185}, {242, 242, 242}, {220, 180, 155}};
    double spared[3], plain[3];
    darken(pales[_i], false, spared);
    darken(pales[_i], true, plain);
    for (int c = 0; c < 3; c++)
        ck_assert_double_eq_tol(spared[c], plain[c], 1.5);
    ck_assert_double_lt(spared[0], pales[_i][0] - 20);
}
END_TEST

static const int plain_colors[][3] = {{0, 0, 0}, {255, 255, 255}, {90, 90, 90}, {20, 40, 130}};

/* Each follows a dark shot, whose correction must not carry over. */
START_TEST(leaves_blank_frames_and_titles_alone)
{
    lg_look *look = look_named("auto", 1);
    frame_grader v = frame_grader_open(&test_target, look, bytes);
    picture dark = make_scene(bytes, 96, 96, 0, 0, 0.5f), title = picture_clone(&dark);
    fill(&title, 0, 0, 96, 96, plain_colors[_i / 2]);
    if (_i % 2)
        fill(&title, 20, 44, 76, 52, (const int[]){200, 180, 60});
    ck_assert_double_gt(distance_freeing(frame_grader_grade(&v, &dark), dark), 40);
    ck_assert_double_eq(distance_freeing(frame_grader_grade(&v, &title), title), 0);
    frame_grader_close(&v);
    lg_look_destroy(look);
}
END_TEST

START_TEST(keeps_bars_black_and_corrects_what_is_between)
{
    enum {
        SIDE = 96,
        BAR = 16
    };
    lg_look *look = look_named("auto", 1);
    const int left = _i ? BAR : 0, top = _i ? 0 : BAR;
    picture bare = make_scene(bytes, SIDE - 2 * left, SIDE - 2 * top, 0, 0, 0.6f);
    picture boxed = make_scene(bytes, SIDE, SIDE, 0, 0, 0), wanted = picture_clone(&boxed);
    picture corrected = grade_alone(look, &bare);
    for (int i = 0; i < 3 * bare.width * bare.height; i++) {
        const int c = i % 3, x = i / 3 % bare.width, y = i / 3 / bare.width;
        picture_set(&boxed, c, left + x, top + y, picture_get(&bare, c, x, y));
        picture_set(&wanted, c, left + x, top + y, picture_get(&corrected, c, x, y));
    }
    picture got = grade_alone(look, &boxed);
    for (int i = 0; i < 3 * SIDE; i++)
        ck_assert_double_eq(picture_get(&got, i % 3, _i ? BAR - 1 : i / 3, _i ? i / 3 : BAR - 1),
                            0);
    ck_assert_double_lt(distance_freeing(got, wanted), distance_freeing(corrected, bare) / 5);
    picture_free(&boxed);
    lg_look_destroy(look);
}
END_TEST

/* 6% of the picture is a photo, or rows of small letters with soft edges. */
START_TEST(tells_a_subject_on_a_backdrop_from_a_title)
{
    const bool subject = _i % 2;
    lg_look *look = wild_look(1);
    picture in = make_scene(bytes, 192, 192, 0, 0, 1), photo = make_scene(bytes, 48, 48, 0, 0, 1);
    const int *backdrop = plain_colors[_i / 2];
    fill(&in, 0, 0, 192, 192, backdrop);
    rng r = rng_start(_i);
    for (int i = 0; i < 48 * 48; i++) {
        const int x = i % 48, y = i / 48;
        const double ink = y % 8 < 5 && rng_int(&r, 0, 1) ? rng_uniform(&r, 0, 1) : 0;
        for (int c = 0; c < 3; c++)
            picture_set(&in, c, 70 + x, 60 + y,
                        subject ? picture_get(&photo, c, x, y)
                                : backdrop[c] + ink * (180 - backdrop[c]));
    }
    ck_assert_int_eq(distance_freeing(grade_alone(look, &in), in) > 0, subject);
    picture_free(&photo);
    lg_look_destroy(look);
}
END_TEST

void add_guard_tests(Suite *suite)
{
    TCase *tests = add_case(suite, "guards");
    tcase_add_loop_test(tests, white_stays_white, 0, 6);
    tcase_add_test(tests, darkening_draws_no_hard_line_around_white);
    tcase_add_loop_test(tests, grey_stays_grey, 0, 6);
    tcase_add_loop_test(tests, clipped_skin_stays_warm, 0, 3);
    tcase_add_loop_test(tests, a_ramp_into_white_never_turns_back, 0, 3);
    tcase_add_loop_test(tests, other_pale_colors_darken_freely, 0, 4);
    tcase_add_loop_test(tests, leaves_blank_frames_and_titles_alone, 0, 2 * COUNT(plain_colors));
    tcase_add_loop_test(tests, keeps_bars_black_and_corrects_what_is_between, 0, 2);
    tcase_add_loop_test(tests, tells_a_subject_on_a_backdrop_from_a_title, 0,
                        2 * COUNT(plain_colors));
}
