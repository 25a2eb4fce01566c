/* Memory for frames that the GPU reads or writes. Compiled only with CUDA; see gpu/gpu.h. */
#ifndef APP_VIDEO_FRAME_CUDA_FRAMES_H
#define APP_VIDEO_FRAME_CUDA_FRAMES_H

#include "gpu/gpu.h"
#include "video/libav/libav.h"

/* The opaque of each of the pool's buffers is its gpu_buffer. NULL if memory runs out. */
AVBufferPool *cuda_frames_pool(gpu *g, gpu_memory kind, size_t size);

#endif
