#include <sched.h>
#include <stdatomic.h>

#include "base/thread_pool.h"
#include "run/cases.h"

enum {
    OUTER = 23,
    INNER = 37
};

static thread_pool pool;

static void count_call(void *calls, int index)
{
    ((atomic_int *)calls)[index]++;
}

static void start_inner_loop(void *calls, int index)
{
    thread_pool_run(&pool, 3, count_call, (atomic_int *)calls + index * INNER, INNER);
}

START_TEST(nested_loops_visit_each_index_once)
{
    atomic_int calls[OUTER * INNER] = {0};
    thread_pool_init(&pool);
    thread_pool_run(&pool, _i, start_inner_loop, calls, OUTER);
    thread_pool_destroy(&pool);
    for (int i = 0; i < OUTER * INNER; i++)
        ck_assert_int_eq(calls[i], 1);
}
END_TEST

typedef struct crowd {
    int expected;
    atomic_int arrived, inside;
    atomic_bool too_many;
} crowd;

/* Hangs unless the expected number of threads get in at once. */
static void wait_for_the_others(void *context, int index)
{
    (void)index;
    crowd *c = context;
    if (++c->inside > c->expected)
        c->too_many = true;
    for (c->arrived++; c->arrived < c->expected;)
        sched_yield();
    sched_yield();
    c->inside--;
}

START_TEST(a_loop_gets_the_threads_that_it_asks_for_and_no_more)
{
    crowd wide = {.expected = 8}, narrow = {.expected = 2};
    thread_pool_init(&pool);
    ck_assert_int_eq(pool.worker_count, 0);
    thread_pool_run(&pool, 8, wait_for_the_others, &wide, 50);
    thread_pool_run(&pool, 2, wait_for_the_others, &narrow, 50);
    ck_assert_int_eq(pool.worker_count, 7);
    thread_pool_destroy(&pool);
    ck_assert(!wide.too_many && !narrow.too_many);
}
END_TEST

void add_thread_tests(Suite *suite)
{
    TCase *tests = add_case(suite, "threads");
    tcase_add_loop_test(tests, nested_loops_visit_each_index_once, 1, 6);
    tcase_add_test(tests, a_loop_gets_the_threads_that_it_asks_for_and_no_more);
}
