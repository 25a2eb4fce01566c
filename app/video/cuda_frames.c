#include "video/cuda_frames.h"

#include <dlfcn.h>
#include <string.h>

#include <libavutil/hwcontext.h>
#include <libavutil/hwcontext_cuda.h>

#include "video/log.h"

static void release_pinned(void *buffer,
                           uint8_t *data) /* NOLINT(readability-non-const-parameter) */
{
    (void)data;
    gpu_buffer_release(buffer);
}

AVBufferRef *allocate_pinned(void *opaque, size_t size)
{
    gpu_buffer *pinned = gpu_buffer_take(opaque, GPU_PINNED_MEMORY, size, &(lg_error){0});
    AVBufferRef *ref =
        pinned ? av_buffer_create(pinned->data, size, release_pinned, pinned, 0) : NULL;
    if (ref)
        memset(ref->data, 0, size); /* encoders read the padding */
    else
        gpu_buffer_release(pinned);
    return ref;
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

AVBufferRef *nvdec_open(void *stream, lg_error *why)
{
    /* Never closed: libavcodec opens it again for each decoder. */
    if (!dlopen("libnvcuvid.so.1", RTLD_LAZY)) {
        set_error(why, "the driver's video library, libnvcuvid, is not installed");
        return NULL;
    }
    AVBufferRef *nvdec = av_hwdevice_ctx_alloc(AV_HWDEVICE_TYPE_CUDA);
    if (!nvdec) {
        set_error(why, "this FFmpeg was built without CUDA");
        return NULL;
    }
    AVCUDADeviceContext *device = ((AVHWDeviceContext *)nvdec->data)->hwctx;
    device->cuda_ctx = current_context();
    device->stream = stream;
    log_clear();
    const int code = av_hwdevice_ctx_init(nvdec);
    if (code < 0) {
        set_error(why, "FFmpeg cannot use the GPU: %s", log_reason(code));
        av_buffer_unref(&nvdec);
    }
    return nvdec;
}
