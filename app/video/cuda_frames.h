/* AVFrames that the GPU reads or writes. Compiled only with CUDA; see gpu/gpu.h. */
#ifndef APP_VIDEO_CUDA_FRAMES_H
#define APP_VIDEO_CUDA_FRAMES_H

#include "gpu/gpu.h"
#include "video/libav.h"

/* The current device as a libav device for NVDEC, which finishes each frame on `stream`. NULL, with
 * the reason, if there is none. */
AVBufferRef *nvdec_open(void *stream, lg_error *why);

/* For av_buffer_pool_init2, with a `gpu` as its opaque: cleared pinned memory. */
AVBufferRef *allocate_pinned(void *opaque, size_t size);

#endif
