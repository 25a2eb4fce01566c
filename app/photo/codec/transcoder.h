/* A format's way to decode, grade and encode a file without its pixels leaving the GPU. */
#ifndef APP_PHOTO_CODEC_TRANSCODER_H
#define APP_PHOTO_CODEC_TRANSCODER_H

#include "photo/codec/renderer_pool.h"
#include "photo/codec/still.h"

typedef struct transcoder {
    /* Rough seconds for each byte of input, on one core and on the GPU, for --device auto. */
    double cpu_cost, gpu_cost;
    int concurrency; /* how many photos at once keep it busy */

    void (*before_cuda_starts)(void);
    /* Returns the state that the other calls take, or NULL. The run's GPU has started. */
    void *(*open)(run *r, lg_error *why);
    void (*close)(void *state);

    /* `header` is the file decoded with header_only. Any thread may call these two. After a
     * failure the caller tries the format's own decoder and encoder. */
    bool (*accepts)(const still *header);
    bool (*transcode)(void *state, renderer_pool *renderers, const resolved_look *look,
                      still *header, span file, buffer *out, lg_error *why);
} transcoder;

#endif
