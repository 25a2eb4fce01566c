#include "photo/codec/renderer_pool.h"

bool renderer_pool_open(renderer_pool *pool, run *r, lg_error *error)
{
    *pool = (renderer_pool){PTHREAD_MUTEX_INITIALIZER, .released = PTHREAD_COND_INITIALIZER};
    bool ok = true;
    for (int i = 0; ok && i < RENDERER_POOL_SIZE; i++)
        ok = renderer_open(&pool->renderers[i], r, LG_DEVICE_CUDA, error);
    if (!ok)
        renderer_pool_close(pool);
    return ok;
}

void renderer_pool_close(renderer_pool *pool)
{
    for (int i = 0; i < RENDERER_POOL_SIZE; i++)
        renderer_close(&pool->renderers[i]);
    pthread_cond_destroy(&pool->released);
    pthread_mutex_destroy(&pool->lock);
}

int renderer_pool_take(renderer_pool *pool)
{
    int index = 0;
    pthread_mutex_lock(&pool->lock);
    while (pool->taken[index]) {
        index = (index + 1) % RENDERER_POOL_SIZE;
        if (index == 0)
            pthread_cond_wait(&pool->released, &pool->lock);
    }
    pool->taken[index] = true;
    pthread_mutex_unlock(&pool->lock);
    renderer_reset(&pool->renderers[index]);
    return index;
}

void renderer_pool_release(renderer_pool *pool, int index)
{
    pthread_mutex_lock(&pool->lock);
    pool->taken[index] = false;
    pthread_cond_signal(&pool->released);
    pthread_mutex_unlock(&pool->lock);
}
