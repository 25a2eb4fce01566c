#include "video/codec/cuda_device.h"

#define FFNV_LOG_FUNC(context, ...) av_log(context, AV_LOG_ERROR, __VA_ARGS__)
#define FFNV_DEBUG_LOG_FUNC(context, ...) ((void)(context))
#include <ffnvcodec/dynlink_loader.h>

#include <libavutil/hwcontext.h>
#include <libavutil/hwcontext_cuda.h>

/* The CUDA runtime keeps the context alive, so no reference of ours is needed. */
static int find_primary_context(int index, CUcontext *context)
{
    CudaFunctions *cuda = NULL;
    CUdevice device;
    const bool found = cuda_load_functions(&cuda, NULL) == 0 &&
                       cuda->cuDeviceGet(&device, index) == CUDA_SUCCESS &&
                       cuda->cuDevicePrimaryCtxRetain(context, device) == CUDA_SUCCESS &&
                       cuda->cuDevicePrimaryCtxRelease(device) == CUDA_SUCCESS;
    cuda_free_functions(&cuda);
    return found ? 0 : AVERROR_EXTERNAL;
}

/* av_hwdevice_ctx_create can use the primary context too, but only if that has FFmpeg's flags. */
int cuda_device_wrap(int index, AVBufferRef **device)
{
    *device = av_hwdevice_ctx_alloc(AV_HWDEVICE_TYPE_CUDA);
    if (!*device)
        return AVERROR(ENOMEM);
    AVCUDADeviceContext *cuda = ((AVHWDeviceContext *)(*device)->data)->hwctx;
    const int code = find_primary_context(index, &cuda->cuda_ctx);
    return code < 0 ? code : av_hwdevice_ctx_init(*device);
}
