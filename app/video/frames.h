/* Frames whose memory is used again, and conversions that the library does not do. */
#ifndef APP_VIDEO_FRAMES_H
#define APP_VIDEO_FRAMES_H

#include "video/libav.h"

/* Zero-initialise it. Each frame is a single buffer, with rows aligned for any kernel. */
typedef struct frame_pool {
    struct gpu *pinned_by; /* NULL for ordinary memory */
    AVBufferPool *buffers;
    int size;
} frame_pool;

/* NULL if memory runs out. Frames may outlive the pool. */
AVFrame *frame_pool_take(frame_pool *pool, enum AVPixelFormat format, int width, int height);
void frame_pool_close(frame_pool *pool);

/* Zero-initialise it. */
typedef struct converter {
    struct SwsContext *scaler;
    frame_pool pool;
} converter;

/* Repacks or resizes within RGB or within Y'CbCr, and leaves the range alone. The result has the
 * properties of `frame`. Returns an AVERROR. */
int converter_run(converter *c, const AVFrame *frame, enum AVPixelFormat format, int width,
                  int height, AVFrame **result);
void converter_close(converter *c);

#endif
