/* Worker threads for parallel loops. Several loops may run at once, and one may start another. */
#ifndef APP_BASE_THREAD_POOL_H
#define APP_BASE_THREAD_POOL_H

#include <pthread.h>
#include <stdbool.h>

enum {
    MOST_WORKERS = 1024
};

typedef struct thread_pool {
    pthread_mutex_t lock;
    pthread_cond_t loop_started, loop_finished;
    struct parallel_loop *loops; /* the newest first */
    bool closing;
    int worker_count;
    pthread_t workers[MOST_WORKERS];
} thread_pool;

typedef void loop_body(void *context, int index);

/* Starts no thread: each is started when a loop first needs it. */
void thread_pool_init(thread_pool *pool);
void thread_pool_destroy(thread_pool *pool);

/* Calls `body` for each index below `count` on at most `threads` threads, and returns when all are
 * done. The caller's thread takes part, so the loop finishes even if no worker is free. */
void thread_pool_run(thread_pool *pool, int threads, loop_body *body, void *context, int count);

#endif
