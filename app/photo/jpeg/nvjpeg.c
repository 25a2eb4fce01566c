#include "photo/jpeg/nvjpeg.h"

#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include <nvjpeg.h>

#include "gpu/gpu.h"
#include "photo/jpeg/jpeg.h"

/* clang-format off */
#define NVJPEG_CALLS(X)                                                                        \
    X(CreateEx) X(Destroy) X(JpegStateCreate) X(JpegStateDestroy) X(JpegStreamCreate)          \
    X(JpegStreamDestroy) X(JpegStreamParse) X(JpegStreamParseHeader) X(DecodeBatchedSupported) \
    X(DecodeBatchedInitialize) X(DecodeBatched) X(EncoderStateCreate) X(EncoderStateDestroy)   \
    X(EncoderParamsCreate) X(EncoderParamsDestroy) X(EncoderParamsSetSamplingFactors)          \
    X(EncoderParamsCopyQuantizationTables) X(EncodeYUV) X(EncodeRetrieveBitstream)
/* clang-format on */

enum {
    /* Two for each of an H100's decoders. Asking nvJPEG for their number takes 0.3 s. */
    LARGEST_BATCH = 14
};

typedef struct request {
    span jpeg;
    nvjpegImage_t planes;
    bool finished, decoded;
    lg_error *why;
    struct request *next;
} request;

struct nvjpeg {
    const reporter *reporter;
#define DECLARE(name) __typeof__(nvjpeg##name) *name; /* NOLINT(bugprone-macro-parentheses) */
    NVJPEG_CALLS(DECLARE)
    nvjpegHandle_t handle;
    atomic_bool broken; /* the decoder could not be made */
    lg_error failure;

    /* These belong to the thread that is `decoding`. */
    nvjpegJpegState_t decoder;
    cudaStream_t stream;

    pthread_mutex_t lock;
    pthread_cond_t changed;
    request *waiting;
    bool decoding;
};

struct nvjpeg_encoder {
    nvjpeg *nv;
    cudaStream_t stream;
    nvjpegEncoderState_t state;
    nvjpegEncoderParams_t settings;
    nvjpegJpegStream_t example;
};

static bool check(nvjpegStatus_t status, const char *action, lg_error *why)
{
    if (status == NVJPEG_STATUS_SUCCESS)
        return true;
    (void)cudaGetLastError(); /* or the next launch would report this failure again */
    if (status == NVJPEG_STATUS_ARCH_MISMATCH)
        return fail(why, "this GPU has no JPEG decoder");
    return fail(why, "nvJPEG could not %s (status %d)", action, status);
}

static bool find_call(void *library, const char *name, void *pointer, lg_error *why)
{
    void *address = dlsym(library, name);
    memcpy(pointer, &address, sizeof address);
    return address || fail(why, "this nvJPEG lacks %s", name);
}

/* By its soname, and else in the toolkits' own folders, which the loader is seldom told of. The
 * library stays loaded: it leaves handlers with CUDA that run at exit. */
static bool load(nvjpeg *nv, lg_error *why)
{
    static const char *const folders[] = {"", LG_CUDA_LIBRARY_DIR "/", "/usr/local/cuda/lib64/"};
    void *library = NULL;
    for (int i = 0; !library && i < COUNT(folders); i++) {
        char name[PATH_MAX];
        snprintf(name, sizeof name, "%slibnvjpeg.so.%d", folders[i], NVJPEG_VER_MAJOR);
        library = dlopen(name, RTLD_NOW);
        if (!library && i == 0)
            set_error(why, "%s; install it, or add its folder to LD_LIBRARY_PATH", dlerror());
    }
    if (!library)
        return false;
#define FIND(call) &&find_call(library, "nvjpeg" #call, &nv->call, why)
    return true NVJPEG_CALLS(FIND);
}

nvjpeg *nvjpeg_open(const reporter *to, lg_error *why)
{
    nvjpeg *nv = calloc(1, sizeof *nv);
    if (!nv) {
        set_error(why, "out of memory");
        return NULL;
    }
    nv->reporter = to;
    pthread_mutex_init(&nv->lock, NULL);
    pthread_cond_init(&nv->changed, NULL);
    if (load(nv, why) &&
        check(nv->CreateEx(NVJPEG_BACKEND_HARDWARE, NULL, NULL, 0, &nv->handle), "start", why) &&
        gpu_check(cudaStreamCreateWithFlags(&nv->stream, cudaStreamNonBlocking), "make a stream",
                  why))
        return nv;
    nvjpeg_close(nv);
    return NULL;
}

void nvjpeg_close(nvjpeg *nv)
{
    if (!nv)
        return;
    if (nv->decoder)
        nv->JpegStateDestroy(nv->decoder);
    if (nv->handle)
        nv->Destroy(nv->handle);
    if (nv->stream)
        cudaStreamDestroy(nv->stream);
    pthread_cond_destroy(&nv->changed);
    pthread_mutex_destroy(&nv->lock);
    free(nv);
}

bool nvjpeg_works(const nvjpeg *nv, lg_error *why)
{
    return !nv->broken || fail(why, "%s", nv->failure.message);
}

static nvjpegImage_t planes_of(const lg_image *image)
{
    return (nvjpegImage_t){{image->planes[0], image->planes[1], image->planes[2]},
                           {image->strides[0], image->strides[1], image->strides[2]}};
}

static bool is_supported(const nvjpeg *nv, span jpeg, lg_error *why)
{
    nvjpegJpegStream_t header = NULL;
    int unsupported = 1;
    const bool parsed =
        check(nv->JpegStreamCreate(nv->handle, &header), "make a parser", why) &&
        check(nv->JpegStreamParseHeader(nv->handle, jpeg.data, jpeg.size, header), "parse it",
              why) &&
        check(nv->DecodeBatchedSupported(nv->handle, header, &unsupported), "judge it", why);
    if (header)
        nv->JpegStreamDestroy(header);
    return parsed && (!unsupported || fail(why, "the decoder does not take this kind of JPEG"));
}

/* This takes 0.4 s, so the first batch does it, while the other threads read their photos. */
static bool make_decoder(nvjpeg *nv, lg_error *why)
{
    if (!nv->decoder && !nv->broken &&
        !check(nv->JpegStateCreate(nv->handle, &nv->decoder), "make a decoder", &nv->failure)) {
        report_note(
            nv->reporter,
            "nvJPEG loaded but its decoder failed to start, so libjpeg-turbo takes over: %s",
            nv->failure.message);
        nv->broken = true;
    }
    return nvjpeg_works(nv, why);
}

static bool decode_batch(nvjpeg *nv, request *const *batch, int count, lg_error *why)
{
    const unsigned char *data[LARGEST_BATCH];
    size_t sizes[LARGEST_BATCH];
    nvjpegImage_t planes[LARGEST_BATCH];
    for (int i = 0; i < count; i++) {
        data[i] = batch[i]->jpeg.data;
        sizes[i] = batch[i]->jpeg.size;
        planes[i] = batch[i]->planes;
    }
    const bool begun =
        make_decoder(nv, why) &&
        check(nv->DecodeBatchedInitialize(nv->handle, nv->decoder, count, 1, NVJPEG_OUTPUT_YUV),
              "begin a batch", why) &&
        check(nv->DecodeBatched(nv->handle, nv->decoder, data, sizes, planes, nv->stream),
              "decode a batch", why);
    const cudaError_t code = cudaStreamSynchronize(nv->stream); /* a failed one may have begun */
    return begun && gpu_check(code, "decode a batch", why);
}

/* Entered and left with the lock held. Batches must not overlap: nvJPEG accepts the next while the
 * last is in flight, but at some sizes, such as eight on an H100, neither may ever finish. */
static void decode_waiting(nvjpeg *nv)
{
    request *batch[LARGEST_BATCH];
    int count = 0;
    for (; nv->waiting && count < LARGEST_BATCH; nv->waiting = nv->waiting->next)
        batch[count++] = nv->waiting;
    nv->decoding = true;
    pthread_mutex_unlock(&nv->lock);
    lg_error why = {0};
    const bool decoded = decode_batch(nv, batch, count, &why);
    pthread_mutex_lock(&nv->lock);
    nv->decoding = false;
    for (int i = 0; i < count; i++) {
        batch[i]->finished = true;
        batch[i]->decoded = decoded;
        *batch[i]->why = why;
    }
    pthread_cond_broadcast(&nv->changed);
}

bool nvjpeg_decode(nvjpeg *nv, span jpeg, const lg_image *planes, lg_error *why)
{
    if (!is_supported(nv, jpeg, why))
        return false;
    request mine = {jpeg, planes_of(planes), .why = why};
    pthread_mutex_lock(&nv->lock);
    request **end = &nv->waiting;
    while (*end)
        end = &(*end)->next;
    *end = &mine;
    while (!mine.finished) {
        if (nv->waiting == &mine && !nv->decoding)
            decode_waiting(nv);
        else
            pthread_cond_wait(&nv->changed, &nv->lock);
    }
    pthread_mutex_unlock(&nv->lock);
    return mine.decoded; /* NOLINT(clang-analyzer-core.StackAddressEscape): it has left the list */
}

nvjpeg_encoder *nvjpeg_encoder_create(nvjpeg *nv, void *stream, lg_error *why)
{
    nvjpeg_encoder *e = malloc(sizeof *e);
    if (!e) {
        set_error(why, "out of memory");
        return NULL;
    }
    *e = (nvjpeg_encoder){.nv = nv, .stream = stream};
    if (check(nv->EncoderStateCreate(nv->handle, &e->state, stream), "make an encoder", why) &&
        check(nv->EncoderParamsCreate(nv->handle, &e->settings, stream), "make an encoder", why) &&
        check(nv->JpegStreamCreate(nv->handle, &e->example), "make a parser", why))
        return e;
    nvjpeg_encoder_destroy(e);
    return NULL;
}

void nvjpeg_encoder_destroy(nvjpeg_encoder *e)
{
    if (!e)
        return;
    if (e->example)
        e->nv->JpegStreamDestroy(e->example);
    if (e->settings)
        e->nv->EncoderParamsDestroy(e->settings);
    if (e->state)
        e->nv->EncoderStateDestroy(e->state);
    free(e);
}

/* nvJPEG can only copy quantizers from another JPEG, so libjpeg writes a 1x1 example.
 */
static bool set_quantizers(const nvjpeg_encoder *e, const storage *how, lg_error *why)
{
    const nvjpeg *nv = e->nv;
    uint8_t black[3] = {0};
    const picture dot = {
        rgb_format(LG_SAMPLE_U8, false), {1, 1, {black}, {sizeof black}}, .orientation = 1};
    buffer jpeg = {0};
    const bool ok =
        jpeg_compress(&dot, how, &jpeg, why) &&
        check(nv->JpegStreamParse(nv->handle, jpeg.data, jpeg.size, 0, 0, e->example),
              "parse the quantizers", why) &&
        check(nv->EncoderParamsCopyQuantizationTables(e->settings, e->example, e->stream),
              "set the quantizers", why);
    buffer_free(&jpeg);
    return ok;
}

bool nvjpeg_encode(nvjpeg_encoder *e, const picture *p, const storage *how, buffer *out,
                   lg_error *why)
{
    static const nvjpegChromaSubsampling_t samplings[] = {[LG_CHROMA_444] = NVJPEG_CSS_444,
                                                          [LG_CHROMA_422] = NVJPEG_CSS_422,
                                                          [LG_CHROMA_420] = NVJPEG_CSS_420};
    const nvjpeg *nv = e->nv;
    const nvjpegChromaSubsampling_t sampling = samplings[p->format.chroma];
    const nvjpegImage_t planes = planes_of(&p->image);
    size_t size = 0;
    const bool ok = check(nv->EncoderParamsSetSamplingFactors(e->settings, sampling, e->stream),
                          "set the sampling", why) &&
                    set_quantizers(e, how, why) &&
                    check(nv->EncodeYUV(nv->handle, e->state, e->settings, &planes, sampling,
                                        p->image.width, p->image.height, e->stream),
                          "encode it", why) &&
                    check(nv->EncodeRetrieveBitstream(nv->handle, e->state, NULL, &size, e->stream),
                          "encode it", why) &&
                    gpu_check(cudaStreamSynchronize(e->stream), "encode the JPEG", why) &&
                    (buffer_reserve(out, size) || fail(why, "out of memory")) &&
                    check(nv->EncodeRetrieveBitstream(nv->handle, e->state, out->data + out->size,
                                                      &size, e->stream),
                          "fetch the JPEG", why) &&
                    gpu_check(cudaStreamSynchronize(e->stream), "fetch the JPEG", why);
    out->size += ok ? size : 0;
    return ok;
}
