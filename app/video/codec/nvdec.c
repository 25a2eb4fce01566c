#include "video/codec/nvdec.h"

#include <dlfcn.h>

#include <libavutil/hwcontext.h>
#include <libavutil/hwcontext_cuda.h>

#include "video/codec/libav_decoder.h"
#include "video/libav/log.h"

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

/* This thread's GPU as a libav device, which finishes each frame on `stream`. */
static AVBufferRef *open_device(void *stream, lg_error *why)
{
    /* Never closed: libavcodec opens it again for each decoder. */
    if (!dlopen("libnvcuvid.so.1", RTLD_LAZY)) {
        set_error(why, "the driver's video library, libnvcuvid, is not installed");
        return NULL;
    }
    AVBufferRef *device = av_hwdevice_ctx_alloc(AV_HWDEVICE_TYPE_CUDA);
    if (!device) {
        set_error(why, "this FFmpeg was built without CUDA");
        return NULL;
    }
    AVCUDADeviceContext *cuda = ((AVHWDeviceContext *)device->data)->hwctx;
    cuda->cuda_ctx = current_context();
    cuda->stream = stream;
    log_clear();
    const int code = av_hwdevice_ctx_init(device);
    if (code < 0) {
        set_error(why, "FFmpeg cannot use the GPU: %s", log_reason(code));
        av_buffer_unref(&device);
    }
    return device;
}

bool nvdec_is_usable(lg_error *why)
{
    AVBufferRef *device = open_device(NULL, why);
    const bool usable = device != NULL;
    av_buffer_unref(&device);
    return usable;
}

/* These codecs decode to the same samples everywhere. NVDEC rounds odd sizes, and has no alpha. */
static bool takes(const AVCodecParameters *video)
{
    const AVPixFmtDescriptor *format = av_pix_fmt_desc_get(video->format);
    return codec_is(video->codec_id, "h264,hevc,av1,vp9") && format && format->nb_components == 3 &&
           !(format->flags & AV_PIX_FMT_FLAG_RGB) && video->width % 2 == 0 &&
           video->height % 2 == 0;
}

static bool open_on_gpu(void **state, const decoder_config *config, lg_error *why)
{
    AVBufferRef *device = open_device(config->stream, why);
    const bool ok = device && libav_decoder_open(state, config, device, why);
    av_buffer_unref(&device);
    return ok;
}

/* The frame must have come from the GPU, and hold all that software would have decoded. */
static enum AVPixelFormat confirm(void *state, const AVFrame *first)
{
    const enum AVPixelFormat coded = ((libav_decoding *)state)->codec->sw_pix_fmt,
                             stored = pixels_format(first);
    return first->hw_frames_ctx && pixels_are_direct(stored) && !pixels_loss(coded, stored)
               ? coded
               : AV_PIX_FMT_NONE;
}

const decoder_ops nvdec_decoder = {
    .needs_gpu = true,
    .hardware = "NVDEC",
    .takes = takes,
    .open = open_on_gpu,
    .send = libav_decoder_send,
    .receive = libav_decoder_receive,
    .confirm = confirm,
    .close = libav_decoder_close,
};
