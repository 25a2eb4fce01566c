/* The CUDA renderers that the photos of a run share, each with its own stream. */
#ifndef APP_PHOTO_CODEC_RENDERER_POOL_H
#define APP_PHOTO_CODEC_RENDERER_POOL_H

#include "render/renderer.h"

enum {
    RENDERER_POOL_SIZE = 3 /* enough for copies and kernels to overlap */
};

typedef struct renderer_pool {
    pthread_mutex_t lock;
    pthread_cond_t released;
    bool taken[RENDERER_POOL_SIZE];
    renderer renderers[RENDERER_POOL_SIZE];
} renderer_pool;

/* After a failure there is nothing to close. */
bool renderer_pool_open(renderer_pool *pool, run *r, lg_error *error);
void renderer_pool_close(renderer_pool *pool);

/* Waits for a free renderer, resets it, and returns its index. */
int renderer_pool_take(renderer_pool *pool);
void renderer_pool_release(renderer_pool *pool, int index);

#endif
