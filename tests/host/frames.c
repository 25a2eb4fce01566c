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

void add_frame_tests(Suite *suite)
{
    tcase_add_loop_test(add_case(suite, "frames"), threads_grade_tiles_in_place, 0, 3 << 3);
}
