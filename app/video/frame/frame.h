/* A frame on its way from the decoder to the encoder, and pools that reuse the memory of frames. */
#ifndef APP_VIDEO_FRAME_FRAME_H
#define APP_VIDEO_FRAME_FRAME_H

#include "gpu/gpu.h"
#include "render/picture.h"
#include "video/frame/color.h"

enum {
    LARGEST_SIDE = 16384,
    MOST_MEGAPIXELS = 130 /* so that any frame is under the 2 GiB that FFmpeg can hold */
};

static inline bool frame_is_too_large(int width, int height)
{
    return FFMAX(width, height) > LARGEST_SIDE || (double)width * height > MOST_MEGAPIXELS * 1e6;
}

/* Passed by value, with one owner at a time. All zeros means no frame. */
typedef struct clip_frame {
    AVFrame *av;      /* the planes, the time and the side data */
    lg_device device; /* whose memory the planes are in */
    void *ready;      /* if set, a CUDA event that follows the work that writes the planes */
    AVFrame *input;   /* if set, a frame which that work reads, kept alive until it is done */
} clip_frame;

/* Returns the frame, and leaves none in its place. */
clip_frame frame_move(clip_frame *frame);

/* Another reference to the same planes. Its `av` is NULL if memory runs out. */
clip_frame frame_share(const clip_frame *frame);

/* Blocks until the planes have been written, and then releases the input. */
bool frame_wait(clip_frame *frame, lg_error *error);

/* Waits first, since the GPU may be using the memory. */
void frame_free(clip_frame *frame);

/* The renderer's view of a frame that has a direct pixel format. */
picture frame_picture(const clip_frame *frame, const video_color *color);

/* All zeros is a pool of ordinary memory. Serves one thread; any may free its frames. */
typedef struct frame_pool {
    gpu *gpu;          /* if set, frames come from the GPU's buffers, each with an event */
    gpu_memory memory; /* which kind of those */
    AVBufferPool *buffers;
    int size;
} frame_pool;

/* Rows are aligned for any kernel. Whoever has the GPU write the frame must record `ready`. Its
 * `av` is NULL if memory runs out. Frames may outlive the pool. */
clip_frame frame_pool_take(frame_pool *pool, enum AVPixelFormat format, int width, int height);
/* With the format, the time and the side data of `like`. */
clip_frame frame_pool_take_like(frame_pool *pool, const AVFrame *like, int width, int height);
void frame_pool_close(frame_pool *pool);

/* The bytes that a pooled frame takes, or an AVERROR. */
int frame_bytes(enum AVPixelFormat format, int width, int height);

#endif
