/* Parts of a frame, threads, and grading in place. */
#include <pthread.h>

#include "grade/cases.h"

START_TEST(tiles_in_place_equal_the_whole)
{
    lg_error error;
    rng r = rng_start(_i);
    recipe look = random_recipe(&r);
    lg_format format = random_format(&r);
    format.interlaced = _i % 2;
    const int width = rng_int(&r, 30, 200), height = rng_int(&r, 9, 19);
    picture in = picture_create(&format, width, height, &r);
    picture_randomize(&in, &r);
    picture whole = picture_clone(&in), tiled = picture_clone(&in);
    grade(&look, &in, &whole);

    lg_plan *plan = recipe_plan(&look, &test_target, &format, &format);
    const int x = 2 * rng_int(&r, 1, 14), y = 4 * rng_int(&r, 1, 2);
    const lg_window tiles[] = {
        {x, y, width - x, height - y}, {0, 0, x, y}, {x, 0, width - x, y}, {0, y, x, height - y}};
    for (int i = 0; i < 4; i++)
        assert_ok(picture_apply(&test_target, plan, &tiled, &tiled, &tiles[i], &error));
    ck_assert_double_le(oracle_compare(&look, &in, &tiled, 1).worst, 1);
    /* On CUDA a tile's alignment may pick another kernel, which rounds in another order. */
    if (test_target.device == LG_DEVICE_CPU)
        ck_assert_mem_eq(tiled.memory, whole.memory, whole.bytes);

    lg_plan_destroy(plan);
    picture_free(&in);
    picture_free(&whole);
    picture_free(&tiled);
    recipe_free(&look);
}
END_TEST

typedef struct band {
    const lg_plan *plan;
    lg_image image;
    lg_window window;
    lg_status status;
} band;

static void *grade_band(void *argument)
{
    band *b = argument;
    const lg_apply_options options = {sizeof options, &b->window, .stream = test_target.stream};
    b->status = lg_plan_apply(b->plan, &b->image, &b->image, &options, NULL);
    return NULL;
}

/* The second time, the threads race to fill the plan's cache of ramps. */
START_TEST(threads_share_a_plan_and_a_frame)
{
    enum {
        THREADS = 8,
        ROWS = 136
    };
    const lg_format format = {sizeof format, LG_LAYOUT_Y_CBCR, LG_SAMPLE_U8,
                              .chroma = LG_CHROMA_420, .matrix = LG_MATRIX_BT709};
    rng r = rng_start(0);
    recipe look = {0};
    recipe_add(&look, table_random(&r, 3, 17, 17, 17), 1);
    if (_i)
        look.within = formula_conversion("display-p3", "srgb");
    picture in = picture_create(&format, 40, ROWS * THREADS, NULL), out = picture_clone(&in);
    picture_randomize(&in, &r);
    void *memory = target_clone(&test_target, in.memory, in.bytes);
    lg_plan *plan = recipe_plan(&look, &test_target, &format, &format);

    pthread_t threads[THREADS];
    band bands[THREADS];
    for (int i = 0; i < THREADS; i++) {
        bands[i] = (band){plan, picture_image(&in, memory), {0, ROWS * i, 40, ROWS}, LG_OK};
        ck_assert_int_eq(pthread_create(&threads[i], NULL, grade_band, &bands[i]), 0);
    }
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
        ck_assert_int_eq(bands[i].status, LG_OK);
    }
    target_copy(&test_target, out.memory, memory, out.bytes);
    ck_assert_double_le(oracle_compare(&look, &in, &out, 1).worst, 1);

    lg_plan_destroy(plan);
    target_free(&test_target, memory);
    picture_free(&in);
    picture_free(&out);
    recipe_free(&look);
}
END_TEST

void add_window_tests(Suite *suite)
{
    TCase *tests = add_case(suite, "windows");
    tcase_add_loop_test(tests, tiles_in_place_equal_the_whole, 0, 60);
    tcase_add_loop_test(tests, threads_share_a_plan_and_a_frame, 0, 2);
}
