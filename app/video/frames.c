#include "video/frames.h"

#include <libavutil/imgutils.h>
#include <libswscale/swscale.h>

#include "video/cuda_frames.h"
#include "video/pixels.h"

enum {
    ROW_ALIGNMENT = 64,
    SPARE_ROWS = 32 /* some encoders read whole blocks past the last row */
};

AVFrame *frame_pool_take(frame_pool *pool, enum AVPixelFormat format, int width, int height)
{
    const int size = av_image_get_buffer_size(format, width, height + SPARE_ROWS, ROW_ALIGNMENT);
    if (size != pool->size || !pool->buffers) {
        frame_pool_close(pool);
        pool->buffers = size < 0 ? NULL
                        : LG_HAVE_CUDA && pool->pinned_by
                            ? av_buffer_pool_init2(size, pool->pinned_by, allocate_pinned, NULL)
                            : av_buffer_pool_init(size, av_buffer_allocz);
        pool->size = size;
    }
    AVFrame *frame = pool->buffers ? av_frame_alloc() : NULL;
    if (!frame)
        return NULL;
    frame->format = format;
    frame->width = width;
    frame->height = height;
    frame->buf[0] = av_buffer_pool_get(pool->buffers);
    if (!frame->buf[0] || av_image_fill_arrays(frame->data, frame->linesize, frame->buf[0]->data,
                                               format, width, height, ROW_ALIGNMENT) < 0)
        av_frame_free(&frame);
    return frame;
}

void frame_pool_close(frame_pool *pool)
{
    av_buffer_pool_uninit(&pool->buffers);
}

int converter_run(converter *c, const AVFrame *frame, enum AVPixelFormat format, int width,
                  int height, AVFrame **result)
{
    /* Repacking repeats chroma samples, as grading itself does. */
    const int filter = width == frame->width && height == frame->height ? SWS_AREA : SWS_BICUBIC;
    c->scaler = sws_getCachedContext(
        c->scaler, frame->width, frame->height, pixels_format(frame), width, height,
        pixels_without_alias(format),
        filter | SWS_ACCURATE_RND | SWS_FULL_CHR_H_INT | SWS_FULL_CHR_H_INP, NULL, NULL, NULL);
    if (!c->scaler)
        return AVERROR(ENOSYS);
    /* swscale takes grey for full range, and would stretch it on the way to or from Y'CbCr. */
    if (pixels_are_grey(frame->format) || pixels_are_grey(format)) {
        const int *matrix = sws_getCoefficients(SWS_CS_DEFAULT);
        sws_setColorspaceDetails(c->scaler, matrix, 1, matrix, 1, 0, 1 << 16, 1 << 16);
    }
    *result = frame_pool_take(&c->pool, format, width, height);
    int code = *result ? av_frame_copy_props(*result, frame) : AVERROR(ENOMEM);
    if (code >= 0)
        code = sws_scale(c->scaler, (const uint8_t *const *)frame->data, frame->linesize, 0,
                         frame->height, (*result)->data, (*result)->linesize);
    if (code < 0)
        av_frame_free(result);
    return code;
}

void converter_close(converter *c)
{
    sws_freeContext(c->scaler);
    frame_pool_close(&c->pool);
}
