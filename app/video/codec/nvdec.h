/* NVIDIA's hardware decoder, through libavcodec. Compiled only with CUDA; see gpu/gpu.h. */
#ifndef APP_VIDEO_CODEC_NVDEC_H
#define APP_VIDEO_CODEC_NVDEC_H

#include "base/error.h"

/* Whether FFmpeg can reach the decoder of the GPU that this thread is bound to. */
bool nvdec_is_usable(lg_error *why);

#endif
