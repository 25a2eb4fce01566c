/* Lends our CUDA context to libavcodec. Compiled only with CUDA; see gpu/gpu.h. */
#ifndef APP_VIDEO_CODEC_CUDA_DEVICE_H
#define APP_VIDEO_CODEC_CUDA_DEVICE_H

#include "video/libav/libav.h"

/* Makes an AVHWDeviceContext over the primary context of GPU `index`, which must have been started.
 * Returns an AVERROR. Unreference `device` even after a failure. */
int cuda_device_wrap(int index, AVBufferRef **device);

#endif
