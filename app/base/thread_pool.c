#include "base/thread_pool.h"

typedef struct parallel_loop {
    loop_body *body;
    void *context;
    int count, taken, finished;
    int vacancies; /* how many more workers may join */
    struct parallel_loop *next;
} parallel_loop;

/* Entered and left with the lock held. */
static void work_on(thread_pool *pool, parallel_loop *loop)
{
    while (loop->taken < loop->count) {
        const int index = loop->taken++;
        pthread_mutex_unlock(&pool->lock);
        loop->body(loop->context, index);
        pthread_mutex_lock(&pool->lock);
        if (++loop->finished == loop->count)
            pthread_cond_broadcast(&pool->loop_finished);
    }
}

static void *worker_main(void *argument)
{
    thread_pool *pool = argument;
    pthread_mutex_lock(&pool->lock);
    while (!pool->closing) {
        parallel_loop *loop = pool->loops;
        while (loop && (loop->vacancies <= 0 || loop->taken == loop->count))
            loop = loop->next;
        if (loop) {
            loop->vacancies--;
            work_on(pool, loop);
        } else {
            pthread_cond_wait(&pool->loop_started, &pool->lock);
        }
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

void thread_pool_init(thread_pool *pool)
{
    *pool = (thread_pool){.lock = PTHREAD_MUTEX_INITIALIZER,
                          .loop_started = PTHREAD_COND_INITIALIZER,
                          .loop_finished = PTHREAD_COND_INITIALIZER};
}

void thread_pool_destroy(thread_pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    pool->closing = true;
    pthread_cond_broadcast(&pool->loop_started);
    pthread_mutex_unlock(&pool->lock);
    for (int i = 0; i < pool->worker_count; i++)
        pthread_join(pool->workers[i], NULL);
    pthread_cond_destroy(&pool->loop_started);
    pthread_cond_destroy(&pool->loop_finished);
    pthread_mutex_destroy(&pool->lock);
}

void thread_pool_run(thread_pool *pool, int threads, loop_body *body, void *context, int count)
{
    const int helpers = (threads < count ? threads : count) - 1;
    pthread_mutex_lock(&pool->lock);
    parallel_loop loop = {body, context, count, .vacancies = helpers, .next = pool->loops};
    pool->loops = &loop;
    while (pool->worker_count < helpers && pool->worker_count < MOST_WORKERS &&
           pthread_create(&pool->workers[pool->worker_count], NULL, worker_main, pool) == 0)
        pool->worker_count++;
    pthread_cond_broadcast(&pool->loop_started);

    work_on(pool, &loop);
    while (loop.finished < count)
        pthread_cond_wait(&pool->loop_finished, &pool->lock);

    parallel_loop **link = &pool->loops;
    while (*link != &loop)
        link = &(*link)->next;
    *link = loop.next;
    pthread_mutex_unlock(&pool->lock);
}
