#include "photo/gpu_photos.h"

#include <stdatomic.h>
#include <stdlib.h>

#include <cuda_runtime_api.h>

#include "photo/nvjpeg.h"
#include "photo/skim.h"

enum {
    LANE_COUNT = 3 /* enough for copies and kernels to overlap; each holds an encoder's memory */
};

/* A stream, with what one thread at a time grades and encodes on it. */
typedef struct lane {
    bool taken;
    renderer renderer;
    nvjpeg_encoder *encoder;
} lane;

struct gpu_photos {
    run *run;
    nvjpeg *nvjpeg;
    lg_error why_no_nvjpeg;
    atomic_long jpegs_begun;

    pthread_mutex_t lock;
    pthread_cond_t lane_free;
    lane lanes[LANE_COUNT];
};

gpu_photos *gpu_photos_open(run *r, bool for_jpegs, lg_error *error)
{
    gpu_photos *g = malloc(sizeof *g);
    if (!g) {
        set_error(error, "out of memory");
        return NULL;
    }
    *g = (gpu_photos){r, .lock = PTHREAD_MUTEX_INITIALIZER, .lane_free = PTHREAD_COND_INITIALIZER};
    set_error(&g->why_no_nvjpeg, "it is not worth starting");
    if (for_jpegs)
        g->nvjpeg = nvjpeg_open(r->reporter, &g->why_no_nvjpeg);
    for (lane *l = g->lanes; l < g->lanes + LANE_COUNT; l++) {
        if (!renderer_open(&l->renderer, r, LG_DEVICE_CUDA, error)) {
            gpu_photos_close(g);
            return NULL;
        }
    }
    return g;
}

void gpu_photos_close(gpu_photos *g)
{
    for (lane *l = g->lanes; l < g->lanes + LANE_COUNT; l++) {
        nvjpeg_encoder_destroy(l->encoder);
        renderer_close(&l->renderer);
    }
    nvjpeg_close(g->nvjpeg);
    pthread_cond_destroy(&g->lane_free);
    pthread_mutex_destroy(&g->lock);
    free(g);
}

bool gpu_photos_has_nvjpeg(const gpu_photos *g, lg_error *why)
{
    return g->nvjpeg ? nvjpeg_works(g->nvjpeg, why) : fail(why, "%s", g->why_no_nvjpeg.message);
}

static lane *take_lane(gpu_photos *g)
{
    pthread_mutex_lock(&g->lock);
    lane *l = g->lanes;
    while (l->taken) {
        if (++l == g->lanes + LANE_COUNT) {
            pthread_cond_wait(&g->lane_free, &g->lock);
            l = g->lanes;
        }
    }
    l->taken = true;
    pthread_mutex_unlock(&g->lock);
    renderer_reset(&l->renderer);
    return l;
}

static void release_lane(gpu_photos *g, lane *l)
{
    pthread_mutex_lock(&g->lock);
    l->taken = false;
    pthread_cond_signal(&g->lane_free);
    pthread_mutex_unlock(&g->lock);
}

static bool grade_and_encode(gpu_photos *g, const resolved_look *look, picture *p,
                             const storage *how, buffer *encoded, lg_error *why)
{
    lane *l = take_lane(g);
    bool ok = render(&l->renderer, look, p, p, why);
    if (ok && !l->encoder)
        l->encoder = nvjpeg_encoder_create(g->nvjpeg, l->renderer.stream, why);
    ok = ok && l->encoder && nvjpeg_encode(l->encoder, p, how, encoded, why);
    if (!ok) /* work in flight may still be using the picture */
        gpu_stream_wait(l->renderer.stream, &(lg_error){0});
    release_lane(g, l);
    return ok;
}

/* At some widths nvJPEG encodes blocks beyond the edge, which must not hold an earlier photo. */
static bool clear(const gpu_buffer *b, lg_error *why)
{
    cudaStream_t own = cudaStreamPerThread; /* NOLINT(performance-no-int-to-ptr) */
    return gpu_check(cudaMemsetAsync(b->data, 0, b->size, own), "clear a frame", why) &&
           gpu_stream_wait(own, why);
}

/* A lane's first picture loads kernels and allocates, which stalls whatever else the GPU is doing.
 * So the first few photos send a blank picture through while the decoder is still starting. */
static bool warm_up(gpu_photos *g, const resolved_look *look, picture *blank, const storage *how,
                    lg_error *why)
{
    buffer unwanted = {0};
    const bool ok = atomic_fetch_add(&g->jpegs_begun, 1) >= LANE_COUNT ||
                    grade_and_encode(g, look, blank, how, &unwanted, why);
    buffer_free(&unwanted);
    return ok;
}

bool gpu_photos_transcode(gpu_photos *g, const resolved_look *look, const still *header, span jpeg,
                          buffer *encoded, lg_error *why)
{
    if (!gpu_photos_has_nvjpeg(g, why) || !gpu_bind(g->run->gpu, why))
        return false;
    if (!skim_finds_whole(jpeg))
        return fail(why, "it is unusual or damaged, and the GPU would not notice damage");
    picture p = header->picture;
    const int width = p.image.width, height = p.image.height;
    gpu_buffer *pixels =
        gpu_buffer_take(g->run->gpu, GPU_DEVICE_MEMORY,
                        lay_out_image(&p.image, &p.format, width, height, NULL), why);
    if (!pixels)
        return false;
    lay_out_image(&p.image, &p.format, width, height, pixels->data);
    p.device = LG_DEVICE_CUDA;
    p.ready = pixels->event;
    const bool ok = clear(pixels, why) && warm_up(g, look, &p, &header->storage, why) &&
                    nvjpeg_decode(g->nvjpeg, jpeg, &p.image, why) &&
                    grade_and_encode(g, look, &p, &header->storage, encoded, why);
    gpu_buffer_release(pixels);
    return ok;
}

bool gpu_photos_render(gpu_photos *g, const resolved_look *look, const picture *in, picture *out,
                       lg_error *error)
{
    lane *l = take_lane(g);
    const bool ok = render(&l->renderer, look, in, out, error);
    release_lane(g, l);
    return ok;
}
