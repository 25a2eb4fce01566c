/* A JPEG from file to file on the GPU. The host only validates it and writes its metadata. */
#include <stdatomic.h>
#include <stdlib.h>

#include <cuda_runtime_api.h>

#include "photo/codec/transcoder.h"
#include "photo/jpeg/jpeg.h"
#include "photo/jpeg/nvjpeg.h"
#include "photo/jpeg/segments.h"
#include "photo/jpeg/validate.h"

typedef struct transcoder_state {
    gpu *gpu;
    nvjpeg *nvjpeg;
    atomic_long photos_begun;
    /* Each is made on first use, and belongs to whoever holds the renderer of that index. */
    nvjpeg_encoder *encoders[RENDERER_POOL_SIZE];
} transcoder_state;

/* Streams that share one of the driver's work queues wait for each other, and the decoders and the
 * renderers need more than the default of eight. Each queue is slow to make, so copies get few. */
static void request_work_queues(void)
{
    setenv("CUDA_DEVICE_MAX_CONNECTIONS", "12", false);
    setenv("CUDA_DEVICE_MAX_COPY_CONNECTIONS", "2", false);
}

static void *open_state(run *r, lg_error *why)
{
    transcoder_state *t = malloc(sizeof *t);
    if (t)
        *t = (transcoder_state){r->gpu, .nvjpeg = nvjpeg_open(r->reporter, why)};
    if (t ? t->nvjpeg != NULL : fail(why, "out of memory"))
        return t;
    free(t);
    return NULL;
}

static void close_state(void *state)
{
    transcoder_state *t = state;
    for (int i = 0; i < RENDERER_POOL_SIZE; i++)
        nvjpeg_encoder_destroy(t->encoders[i]);
    nvjpeg_close(t->nvjpeg);
    free(t);
}

static bool accepts(const still *header)
{
    const jpeg_params *params = header->storage.params;
    return is_planar(&header->picture.format) && params->sequential;
}

static bool grade_and_encode(transcoder_state *t, renderer_pool *pool, const resolved_look *look,
                             picture *p, const storage *how, buffer *encoded, lg_error *why)
{
    const int index = renderer_pool_take(pool);
    renderer *r = &pool->renderers[index];
    bool ok = render(r, look, p, p, why);
    if (ok && !t->encoders[index])
        t->encoders[index] = nvjpeg_encoder_create(t->nvjpeg, r->stream, why);
    ok = ok && t->encoders[index] && nvjpeg_encode(t->encoders[index], p, how, encoded, why);
    if (!ok) /* work in flight may still be using the picture */
        gpu_stream_wait(r->stream, &(lg_error){0});
    renderer_pool_release(pool, index);
    return ok;
}

/* At some widths nvJPEG encodes blocks beyond the edge, which must not hold an earlier photo. */
static bool clear(const gpu_buffer *b, lg_error *why)
{
    cudaStream_t own = cudaStreamPerThread; /* NOLINT(performance-no-int-to-ptr) */
    return gpu_check(cudaMemsetAsync(b->data, 0, b->size, own), "clear a frame", why) &&
           gpu_stream_wait(own, why);
}

/* A renderer's first picture loads kernels and allocates, which stalls all other work on the GPU.
 * So the first few photos send a blank picture through while the decoder is still starting. */
static bool warm_up(transcoder_state *t, renderer_pool *pool, const resolved_look *look,
                    picture *blank, const storage *how, lg_error *why)
{
    buffer unwanted = {0};
    const bool ok = atomic_fetch_add(&t->photos_begun, 1) >= RENDERER_POOL_SIZE ||
                    grade_and_encode(t, pool, look, blank, how, &unwanted, why);
    buffer_free(&unwanted);
    return ok;
}

static bool transcode(void *state, renderer_pool *pool, const resolved_look *look, still *header,
                      span file, buffer *out, lg_error *why)
{
    transcoder_state *t = state;
    const storage *how = &header->storage;
    const span jpeg = span_part(file, 0, ((const jpeg_params *)how->params)->size);
    if (!nvjpeg_works(t->nvjpeg, why) || !gpu_bind(t->gpu, why))
        return false;
    if (!jpeg_validate(jpeg))
        return fail(why, "it is unusual or damaged, and the GPU would not notice damage");

    picture p = {header->picture.format, .space = header->picture.space, .device = LG_DEVICE_CUDA};
    const int width = header->picture.image.width, height = header->picture.image.height;
    const size_t size = lay_out_image(&p.image, &p.format, width, height, NULL);
    gpu_buffer *pixels = gpu_buffer_take(t->gpu, GPU_DEVICE_MEMORY, size, why);
    if (!pixels)
        return false;
    lay_out_image(&p.image, &p.format, width, height, pixels->data);
    p.ready = pixels->event;

    buffer encoded = {0};
    const bool ok = clear(pixels, why) && warm_up(t, pool, look, &p, how, why) &&
                    nvjpeg_decode(t->nvjpeg, jpeg, &p.image, why) &&
                    grade_and_encode(t, pool, look, &p, how, &encoded, why);
    gpu_buffer_release(pixels);
    if (ok)
        segments_write(&header->metadata, span_of(&encoded), out);
    buffer_free(&encoded);
    return ok;
}

const transcoder nvjpeg_transcoder = {
    .cpu_cost = 40e-9,
    .gpu_cost = 1e-9,
    .concurrency = 32, /* two batches for the decoder, and some photos being read or written */
    .before_cuda_starts = request_work_queues,
    .open = open_state,
    .close = close_state,
    .accepts = accepts,
    .transcode = transcode,
};
