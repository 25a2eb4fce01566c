#include "video/frame/cuda_frames.h"

#include <string.h>

static void release(void *memory, uint8_t *data) /* NOLINT(readability-non-const-parameter) */
{
    (void)data;
    gpu_buffer_release(memory);
}

static AVBufferRef *allocate(gpu *g, gpu_memory kind, size_t size)
{
    gpu_buffer *memory = gpu_buffer_take(g, kind, size, &(lg_error){0});
    AVBufferRef *ref = memory ? av_buffer_create(memory->data, size, release, memory, 0) : NULL;
    if (!ref)
        gpu_buffer_release(memory);
    else if (kind == GPU_PINNED_MEMORY)
        memset(ref->data, 0, size); /* libavcodec's encoders read the padding */
    return ref;
}

static AVBufferRef *allocate_pinned(void *g, size_t size)
{
    return allocate(g, GPU_PINNED_MEMORY, size);
}

static AVBufferRef *allocate_on_device(void *g, size_t size)
{
    return allocate(g, GPU_DEVICE_MEMORY, size);
}

AVBufferPool *cuda_frames_pool(gpu *g, gpu_memory kind, size_t size)
{
    return av_buffer_pool_init2(
        size, g, kind == GPU_PINNED_MEMORY ? allocate_pinned : allocate_on_device, NULL);
}
