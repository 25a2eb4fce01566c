/* An editor's frame: bottom-up or padded, perhaps premultiplied, graded in place by many threads.
 */
#include <pthread.h>
#include <stdatomic.h>

#include "host/cases.h"

enum {
    THREADS = 8,
    TILE = 23, /* so that neighbours share cache lines and vectors */
    ACROSS = 7,
    DOWN = 2
};

typedef struct job {
    const lg_plan *plan;
    lg_image image;
    pthread_barrier_t start;
    atomic_int next, failures;
} job;

static void *take_tiles(void *argument)
{
    job *j = argument;
    pthread_barrier_wait(&j->start);
    for (int tile; (tile = j->next++) < ACROSS * DOWN;) {
        const lg_window window = {tile % ACROSS * TILE, tile / ACROSS * TILE, TILE, TILE};
        const lg_apply_options options = {sizeof options, &window, .stream = test_target.stream};
        j->failures += lg_plan_apply(j->plan, &j->image, &j->image, &options, NULL) != LG_OK;
    }
    return NULL;
}

static void grade_on_threads(const lg_plan *plan, picture *p)
{
    void *memory = target_clone(&test_target, p->memory, p->bytes);
    job j = {plan, .image = picture_image(p, memory)};
    pthread_t threads[THREADS];
    pthread_barrier_init(&j.start, NULL, THREADS);
    for (int i = 0; i < THREADS; i++)
        ck_assert_int_eq(pthread_create(&threads[i], NULL, take_tiles, &j), 0);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    pthread_barrier_destroy(&j.start);
    ck_assert_int_eq(j.failures, 0);
    target_copy(&test_target, p->memory, memory, p->bytes);
    target_free(&test_target, memory);
}

/* The frame is a view of a wider canvas, whose other pixels are its padding. */
START_TEST(threads_grade_tiles_in_place)
{
    static const lg_sample samples[] = {LG_SAMPLE_U8, LG_SAMPLE_F16, LG_SAMPLE_F32};
    const bool bgra = _i & 1, premultiplied = _i & 2, bottom_up = _i & 4;
    const lg_format format = {sizeof format, bgra ? LG_LAYOUT_BGRA : LG_LAYOUT_RGBA,
                              samples[_i >> 3], .premultiplied = premultiplied};
    rng r = rng_start(_i);
    recipe look = {0};
    recipe_add(&look, table_random(&r, 3, 33, 33, 33), 0.7f);
    picture in = picture_create(&format, ACROSS * TILE + 5, DOWN * TILE, NULL);
    if (bottom_up) {
        in.starts[0] += in.strides[0] * (in.height - 1);
        in.strides[0] *= -1;
    }
    picture_randomize(&in, &r);
    if (premultiplied)
        picture_randomize_under_alpha(&in, &r);
    picture out = picture_clone(&in);
    in.width = out.width = ACROSS * TILE;

    lg_plan *plan = recipe_plan(&look, &test_target, &format, &format);
    grade_on_threads(plan, &out);
    ck_assert_double_le(oracle_compare(&look, &in, &out, 1).worst, 1);
    int touched = 0;
    for (int y = 0; y < in.height; y++)
        for (int i = 4 * in.width; i < 4 * (in.width + 5); i++)
            touched += picture_get(&in, i % 4, i / 4, y) != picture_get(&out, i % 4, i / 4, y);
    ck_assert_int_eq(touched, 0);

    lg_plan_destroy(plan);
    picture_free(&in);
    picture_free(&out);
    recipe_free(&look);
}
END_TEST

/* Each tile is an image of its own, as in a host that renders into scratch buffers. */
START_TEST(dither_follows_the_frame)
{
    const lg_format format = {sizeof format, LG_LAYOUT_Y_CB_CR, LG_SAMPLE_U8,
                              .chroma = _i ? LG_CHROMA_420 : LG_CHROMA_444,
                              .matrix = LG_MATRIX_BT709};
    const lg_plan_options options = {sizeof options, test_target.device, test_target.cpu_level,
                                     .dither = 1};
    lg_look *look = look_named("golden", 0.5f);
    lg_plan *plan;
    assert_ok(lg_plan_create(look, &format, &format, &options, &plan, &error));
    rng r = rng_start(_i);
    picture tiled = picture_create(&format, 66, 44, NULL);
    picture_randomize(&tiled, &r);
    picture whole = picture_clone(&tiled);
    assert_ok(picture_apply(&test_target, plan, &whole, &whole, NULL, &error));

    void *memory = target_clone(&test_target, tiled.memory, tiled.bytes);
    const lg_image all = picture_image(&tiled, memory);
    for (int i = 0; i < 6; i++) {
        const int x = i % 3 * 22, y = i / 3 * 22;
        lg_image tile = {.width = 22, .height = 22};
        for (int p = 0; p < 3; p++) {
            const int shift = _i && p;
            const char *pixels = all.planes[p];
            lg_image_set_plane(&tile, p, pixels + (y >> shift) * all.strides[p] + (x >> shift),
                               all.strides[p]);
        }
        const lg_apply_options how = {sizeof how, .stream = test_target.stream,
                                      .frame = &(lg_window){-x, -y, all.width, all.height}};
        assert_ok(lg_plan_apply(plan, &tile, &tile, &how, &error));
    }
    target_copy(&test_target, tiled.memory, memory, tiled.bytes);
    ck_assert_double_eq(distance_freeing(tiled, whole), 0);
    target_free(&test_target, memory);
    lg_plan_destroy(plan);
    lg_look_destroy(look);
}
END_TEST

void add_frame_tests(Suite *suite)
{
    TCase *tests = add_case(suite, "frames");
    tcase_add_loop_test(tests, threads_grade_tiles_in_place, 0, 3 << 3);
    tcase_add_loop_test(tests, dither_follows_the_frame, 0, 2);
}
