#include "video/card.h"

#include "cli/report.h"
#include "system/gpu.h"

#if LG_HAVE_CUDA

#include <dlfcn.h>
#include <stdlib.h>

#include <cuda_runtime_api.h>
#include <libavutil/hwcontext.h>
#include <libavutil/hwcontext_cuda.h>

#include "video/frames.h"
#include "video/log.h"
#include "video/pixels.h"

/* Device memory that is laid out like the pinned frames of one pool. */
typedef struct mirror {
    frame_pool pinned;
    uint8_t *memory;
    size_t size;
} mirror;

struct card {
    /* NVDEC finishes each frame on this stream too, so grading needs no event to wait for it. */
    cudaStream_t stream;
    AVBufferRef *nvdec;
    mirror in, out;
};

static void free_pinned(void *opaque, uint8_t *data)
{
    (void)opaque;
    cudaFreeHost(data);
}

static AVBufferRef *allocate_pinned(size_t size)
{
    void *data;
    if (!gpu_check(cudaMallocHost(&data, size), "pin a frame", &(lg_error){0}))
        return NULL;
    AVBufferRef *buffer = av_buffer_create(data, size, free_pinned, NULL, 0);
    if (!buffer)
        cudaFreeHost(data);
    return buffer;
}

card *card_open(int index, lg_error *error)
{
    if (!gpu_enter(index, error))
        return NULL;
    card *c = calloc(1, sizeof *c);
    if (!c) {
        set_error(error, "out of memory");
    } else if (gpu_check(cudaStreamCreateWithFlags(&c->stream, cudaStreamNonBlocking),
                         "create a stream", error)) {
        c->in.pinned.allocate = c->out.pinned.allocate = allocate_pinned;
        return c;
    }
    free(c);
    return NULL;
}

void card_close(card *c)
{
    if (!c)
        return;
    av_buffer_unref(&c->nvdec);
    frame_pool_close(&c->in.pinned);
    frame_pool_close(&c->out.pinned);
    cudaFree(c->in.memory);
    cudaFree(c->out.memory);
    cudaStreamDestroy(c->stream);
    free(c);
}

/* The runtime has loaded the driver; linking to it would stop the program where there is none. */
static CUcontext current_context(void)
{
    CUcontext context = NULL;
    void *driver = dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD);
    CUresult (*get_current)(CUcontext *) = driver ? dlsym(driver, "cuCtxGetCurrent") : NULL;
    if (get_current)
        get_current(&context);
    if (driver)
        dlclose(driver);
    return context;
}

AVBufferRef *card_nvdec(card *c, lg_error *why)
{
    if (c->nvdec)
        return c->nvdec;
    /* Never closed: libavcodec opens it again for each decoder. */
    if (!dlopen("libnvcuvid.so.1", RTLD_LAZY)) {
        set_error(why, "the driver's video library, libnvcuvid, is not installed");
        return NULL;
    }
    c->nvdec = av_hwdevice_ctx_alloc(AV_HWDEVICE_TYPE_CUDA);
    if (!c->nvdec) {
        set_error(why, "this FFmpeg was built without CUDA");
        return NULL;
    }
    AVCUDADeviceContext *device = ((AVHWDeviceContext *)c->nvdec->data)->hwctx;
    device->cuda_ctx = current_context();
    device->stream = c->stream;
    log_clear();
    const int code = av_hwdevice_ctx_init(c->nvdec);
    if (code < 0) {
        set_error(why, "FFmpeg cannot use the card: %s", log_reason(code));
        av_buffer_unref(&c->nvdec);
    }
    return c->nvdec;
}

/* A pinned frame of the size of `like`, and its twin on the card. */
static AVFrame *take_frame(card *c, mirror *m, enum AVPixelFormat format, const AVFrame *like,
                           lg_image *twin, lg_error *error)
{
    AVFrame *frame = frame_pool_take(&m->pinned, format, like->width, like->height);
    bool ok = frame || fail(error, "out of pinned memory");
    if (ok && m->size < frame->buf[0]->size) {
        cudaFree(m->memory);
        m->memory = NULL;
        ok = gpu_check(cudaMalloc((void **)&m->memory, frame->buf[0]->size), "allocate a frame",
                       error) &&
             gpu_check(cudaMemsetAsync(m->memory, 0, frame->buf[0]->size, c->stream),
                       "clear a frame", error);
        m->size = ok ? frame->buf[0]->size : 0;
    }
    if (!ok) {
        av_frame_free(&frame);
        return NULL;
    }
    *twin = pixels_image(frame);
    for (int p = 0; p < 4 && twin->planes[p]; p++)
        twin->planes[p] = m->memory + ((uint8_t *)twin->planes[p] - frame->buf[0]->data);
    return frame;
}

static bool copy(card *c, void *to, const void *from, const AVFrame *frame, lg_error *error)
{
    return gpu_check(cudaMemcpyAsync(to, from, frame->buf[0]->size, cudaMemcpyDefault, c->stream),
                     "copy a frame", error);
}

AVFrame *card_grade(card *c, const lg_plan *plan, lg_predictor *predictor, const AVFrame *in,
                    enum AVPixelFormat format, lg_error *error)
{
    lg_image from = pixels_image(in), to;
    AVFrame *staged = NULL, *out = take_frame(c, &c->out, format, in, &to, error);
    bool ok = out != NULL;
    if (ok && !in->hw_frames_ctx) {
        staged = take_frame(c, &c->in, in->format, in, &from, error);
        ok = staged && (av_frame_copy(staged, in) >= 0 || fail(error, "cannot copy a frame")) &&
             copy(c, c->in.memory, staged->buf[0]->data, staged, error);
    }
    const lg_apply_options how = {sizeof how, .stream = c->stream, .predictor = predictor};
    const lg_predict_options looking = {sizeof looking, .stream = c->stream};
    ok = ok && lg_predictor_update(predictor, &from, &looking, error) == LG_OK &&
         lg_plan_apply(plan, &from, &to, &how, error) == LG_OK &&
         copy(c, out->buf[0]->data, c->out.memory, out, error);
    /* Also after a failure: work in flight may still be using the frames. */
    const cudaError_t finished = cudaStreamSynchronize(c->stream);
    if (!ok || !gpu_check(finished, "grade a frame", error))
        av_frame_free(&out);
    av_frame_free(&staged);
    return out;
}

#else

card *card_open(int index, lg_error *error)
{
    gpu_enter(index, error); /* which says that this build has no CUDA */
    return NULL;
}

/* With no card to pass, nothing reaches the rest. */

void card_close(card *c)
{
    (void)c;
}

AVBufferRef *card_nvdec(card *c, lg_error *why)
{
    (void)c, (void)why;
    return NULL;
}

AVFrame *card_grade(card *c, const lg_plan *plan, lg_predictor *predictor, const AVFrame *in,
                    enum AVPixelFormat format, lg_error *error)
{
    (void)c, (void)plan, (void)predictor, (void)in, (void)format, (void)error;
    return NULL;
}

#endif
