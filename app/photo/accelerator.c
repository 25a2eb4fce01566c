#include "photo/accelerator.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "cli/report.h"
#include "photo/hardware.h"
#include "photo/skim.h"
#include "system/gpu.h"

#if LG_HAVE_CUDA

#include <cuda_runtime_api.h>

enum {
    LANE_COUNT = 3, /* enough for copies and kernels to overlap; each holds an encoder's memory */
    BAND_ROWS = 512
};

/* Memory on the card, kept for the next photo: freeing it would stall every stream. */
typedef struct block {
    void *memory;
    size_t size;
    struct block *next;
} block;

/* What one thread at a time grades and encodes with. */
typedef struct lane {
    bool taken;
    cudaStream_t stream;
    chain chain;
    block scratch, in, out;
    hardware_encoder *encoder;
} lane;

struct accelerator {
    int device;
    hardware *hardware;
    lg_error no_hardware;
    atomic_long jpegs_begun;

    pthread_mutex_t lock;
    pthread_cond_t lane_free;
    lane lanes[LANE_COUNT];
    block *spare_frames;
};

/* Streams that share one of the driver's queues wait for each other, and the decoders and the lanes
 * need more than its default of eight. Each queue costs time to make, so copies get few. The driver
 * reads these as it starts. */
static void ask_for_queues(void)
{
    setenv("CUDA_DEVICE_MAX_CONNECTIONS", "12", false);
    setenv("CUDA_DEVICE_MAX_COPY_CONNECTIONS", "2", false);
}

accelerator *accelerator_open(int device, bool for_jpegs, lg_error *error)
{
    if (for_jpegs)
        ask_for_queues();
    if (!gpu_enter(device, error))
        return NULL;
    accelerator *a = calloc(1, sizeof *a);
    if (!a) {
        set_error(error, "out of memory");
        return NULL;
    }
    a->device = device;
    pthread_mutex_init(&a->lock, NULL);
    pthread_cond_init(&a->lane_free, NULL);
    set_error(&a->no_hardware, "it is not worth starting");
    if (for_jpegs)
        a->hardware = hardware_open(&a->no_hardware);
    return a;
}

void accelerator_close(accelerator *a)
{
    if (!a)
        return;
    for (lane *l = a->lanes; l < a->lanes + LANE_COUNT; l++) {
        hardware_encoder_destroy(l->encoder);
        chain_free(&l->chain);
        cudaFree(l->scratch.memory);
        cudaFree(l->in.memory);
        cudaFree(l->out.memory);
        if (l->stream)
            cudaStreamDestroy(l->stream);
    }
    for (block *frame; (frame = a->spare_frames); free(frame)) {
        a->spare_frames = frame->next;
        cudaFree(frame->memory);
    }
    hardware_close(a->hardware);
    pthread_cond_destroy(&a->lane_free);
    pthread_mutex_destroy(&a->lock);
    free(a);
}

bool accelerator_takes_jpegs(const accelerator *a, lg_error *why)
{
    return a->hardware ? hardware_works(a->hardware, why) : fail(why, "%s", a->no_hardware.message);
}

static bool grow(block *b, size_t size, lg_error *error)
{
    if (size <= b->size)
        return true;
    if (b->memory)
        cudaFree(b->memory);
    *b = (block){0};
    if (!gpu_check(cudaMalloc(&b->memory, size), "make room for a photo", error))
        return false;
    b->size = size;
    return true;
}

static bool place(lg_image *image, block *b, const picture *like, int rows, lg_error *error)
{
    const int width = like->image.width;
    if (!grow(b, lay_out_image(image, &like->format, width, rows, NULL), error))
        return false;
    lay_out_image(image, &like->format, width, rows, b->memory);
    return true;
}

static lane *take_lane(accelerator *a)
{
    pthread_mutex_lock(&a->lock);
    lane *l = a->lanes;
    while (l->taken) {
        if (++l == a->lanes + LANE_COUNT) {
            pthread_cond_wait(&a->lane_free, &a->lock);
            l = a->lanes;
        }
    }
    l->taken = true;
    pthread_mutex_unlock(&a->lock);
    return l;
}

/* Waits for its work first, even after a failure, so that the memory in use can be reused. */
static bool leave_lane(accelerator *a, lane *l, bool ok, lg_error *error)
{
    const cudaError_t code = cudaStreamSynchronize(l->stream);
    pthread_mutex_lock(&a->lock);
    l->taken = false;
    pthread_cond_signal(&a->lane_free);
    pthread_mutex_unlock(&a->lock);
    return ok && gpu_check(code, "grade the photo", error);
}

static bool prepare(lane *l, const treatment *t, const picture *in, const picture *out,
                    lg_error *error)
{
    return (l->stream || gpu_check(cudaStreamCreateWithFlags(&l->stream, cudaStreamNonBlocking),
                                   "make a stream", error)) &&
           chain_prepare(&l->chain, t, &in->format, &out->format, LG_DEVICE_CUDA, error) &&
           grow(&l->scratch, chain_scratch_bytes(&l->chain, in->image.width, BAND_ROWS), error);
}

static bool grade_and_encode(accelerator *a, const treatment *t, const picture *p,
                             const storage *how, buffer *encoded, lg_error *why)
{
    lane *l = take_lane(a);
    bool ok = prepare(l, t, p, p, why) &&
              chain_predict(&l->chain, t, &p->image, LG_DEVICE_CUDA, l->stream, why);
    const int rows = l->chain.count > 1 ? BAND_ROWS : p->image.height;
    for (int top = 0; ok && top < p->image.height; top += rows)
        ok = chain_apply(&l->chain, &p->image, &p->image, top, rows, NULL, l->scratch.memory,
                         l->stream, why);
    if (ok && !l->encoder)
        l->encoder = hardware_encoder_create(a->hardware, l->stream, why);
    ok = ok && l->encoder && hardware_encode(l->encoder, p, how, encoded, why);
    return leave_lane(a, l, ok, why);
}

/* At some widths nvJPEG encodes blocks beyond the edge, which must not hold the last photo. */
static bool clear(const block *frame, lg_error *why)
{
    cudaStream_t own = cudaStreamPerThread; /* NOLINT(performance-no-int-to-ptr) */
    return gpu_check(cudaMemsetAsync(frame->memory, 0, frame->size, own), "clear a frame", why) &&
           gpu_check(cudaStreamSynchronize(own), "clear a frame", why);
}

/* A lane's first picture loads kernels and allocates, which stalls whatever else the card is doing.
 * So the first few go through blank, while the decoder is still starting. */
static bool rehearse(accelerator *a, const treatment *t, const picture *blank, const storage *how,
                     lg_error *why)
{
    buffer unwanted = {0};
    const bool ok = atomic_fetch_add(&a->jpegs_begun, 1) >= LANE_COUNT ||
                    grade_and_encode(a, t, blank, how, &unwanted, why);
    buffer_free(&unwanted);
    return ok;
}

bool accelerator_transcode(accelerator *a, const treatment *t, const still *header, span jpeg,
                           buffer *encoded, lg_error *why)
{
    if (!accelerator_takes_jpegs(a, why) ||
        !gpu_check(cudaSetDevice(a->device), "select the device", why))
        return false;
    if (!skim_finds_whole(jpeg))
        return fail(why, "it is unusual or damaged, and the card would not notice damage");
    pthread_mutex_lock(&a->lock);
    block *frame = a->spare_frames;
    a->spare_frames = frame ? frame->next : NULL;
    pthread_mutex_unlock(&a->lock);
    if (!frame && !(frame = calloc(1, sizeof *frame)))
        return fail(why, "out of memory");

    picture p = header->picture;
    const bool ok = place(&p.image, frame, &header->picture, p.image.height, why) &&
                    clear(frame, why) && rehearse(a, t, &p, &header->storage, why) &&
                    hardware_decode(a->hardware, jpeg, &p.image, why) &&
                    grade_and_encode(a, t, &p, &header->storage, encoded, why);
    pthread_mutex_lock(&a->lock);
    frame->next = a->spare_frames;
    a->spare_frames = frame;
    pthread_mutex_unlock(&a->lock);
    return ok;
}

static bool copy(const lg_image *to, const lg_image *from, const lg_format *format,
                 cudaStream_t stream, lg_error *error)
{
    for (int p = 0; p < (is_planar(format) ? 3 : 1); p++) {
        const size_t bytes = (size_t)plane_width(format, to->width, p) * pixel_bytes(format);
        if (!gpu_check(cudaMemcpy2DAsync(
                           to->planes[p], to->strides[p], from->planes[p], from->strides[p], bytes,
                           plane_height(format, to->height, p), cudaMemcpyDefault, stream),
                       "copy the photo", error))
            return false;
    }
    return true;
}

static bool grade_band(lane *l, const picture *in, const picture *out, int top, lg_error *error)
{
    const int rest = in->image.height - top, rows = rest < BAND_ROWS ? rest : BAND_ROWS;
    const lg_image source = image_rows(&in->image, &in->format, top, rows),
                   target = image_rows(&out->image, &out->format, top, rows);
    const lg_window whole = {0, -top, in->image.width, in->image.height};
    lg_image from, to;
    return place(&from, &l->in, in, rows, error) && place(&to, &l->out, out, rows, error) &&
           copy(&from, &source, &in->format, l->stream, error) &&
           chain_apply(&l->chain, &from, &to, 0, rows, &whole, l->scratch.memory, l->stream,
                       error) &&
           copy(&target, &to, &out->format, l->stream, error);
}

bool accelerator_grade(accelerator *a, const treatment *t, const picture *in, const picture *out,
                       lg_error *error)
{
    if (!gpu_check(cudaSetDevice(a->device), "select the device", error))
        return false;
    lane *l = take_lane(a);
    bool ok = prepare(l, t, in, out, error) &&
              chain_predict(&l->chain, t, &in->image, LG_DEVICE_CPU, l->stream, error);
    for (int top = 0; ok && top < in->image.height; top += BAND_ROWS)
        ok = grade_band(l, in, out, top, error);
    return leave_lane(a, l, ok, error);
}

#else

static bool absent(lg_error *why)
{
    return fail(why, "lutgrade was built without CUDA");
}

accelerator *accelerator_open(int device, bool for_jpegs, lg_error *error)
{
    (void)for_jpegs;
    gpu_enter(device, error); /* for the library's reason */
    return NULL;
}

void accelerator_close(accelerator *a)
{
    (void)a;
}

bool accelerator_takes_jpegs(const accelerator *a, lg_error *why)
{
    (void)a;
    return absent(why);
}

bool accelerator_transcode(accelerator *a, const treatment *t, const still *header, span jpeg,
                           buffer *encoded, lg_error *why)
{
    (void)a, (void)t, (void)header, (void)jpeg, (void)encoded;
    return absent(why);
}

bool accelerator_grade(accelerator *a, const treatment *t, const picture *in, const picture *out,
                       lg_error *error)
{
    (void)a, (void)t, (void)in, (void)out;
    return absent(error);
}

#endif
