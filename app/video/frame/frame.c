#include "video/frame/frame.h"

#include <libavutil/imgutils.h>

#include "video/frame/cuda_frames.h"

enum {
    ROW_ALIGNMENT = 64,
    SPARE_ROWS = 32 /* some encoders read whole blocks past the last row */
};

clip_frame frame_move(clip_frame *frame)
{
    const clip_frame moved = *frame;
    *frame = (clip_frame){0};
    return moved;
}

clip_frame frame_share(const clip_frame *frame)
{
    return (clip_frame){av_frame_clone(frame->av), frame->device, .ready = frame->ready};
}

bool frame_wait(clip_frame *frame, lg_error *error)
{
    const bool ok = !(LG_HAVE_CUDA && frame->ready) || gpu_event_wait(frame->ready, error);
    frame->ready = NULL;
    av_frame_free(&frame->input);
    return ok;
}

void frame_free(clip_frame *frame)
{
    frame_wait(frame, &(lg_error){0});
    av_frame_free(&frame->av);
}

picture frame_picture(const clip_frame *frame, const video_color *color)
{
    return (picture){
        color_format(color, frame->av), pixels_image(frame->av), .orientation = 1,
        .space = color->space,          .device = frame->device, .ready = frame->ready};
}

int frame_bytes(enum AVPixelFormat format, int width, int height)
{
    return av_image_get_buffer_size(format, width, height + SPARE_ROWS, ROW_ALIGNMENT);
}

clip_frame frame_pool_take(frame_pool *pool, enum AVPixelFormat format, int width, int height)
{
    const int size = frame_bytes(format, width, height);
    if (size != pool->size || !pool->buffers) {
        frame_pool_close(pool);
        pool->size = size;
        if (size >= 0)
            pool->buffers = LG_HAVE_CUDA && pool->gpu
                                ? cuda_frames_pool(pool->gpu, pool->memory, size)
                                : av_buffer_pool_init(size, av_buffer_allocz);
    }
    AVFrame *av = pool->buffers ? av_frame_alloc() : NULL;
    if (!av || !(av->buf[0] = av_buffer_pool_get(pool->buffers)) ||
        av_image_fill_arrays(av->data, av->linesize, av->buf[0]->data, format, width, height,
                             ROW_ALIGNMENT) < 0) {
        av_frame_free(&av);
        return (clip_frame){0};
    }
    av->format = format;
    av->width = width;
    av->height = height;
    if (!pool->gpu)
        return (clip_frame){.av = av};
    const gpu_buffer *memory = av_buffer_pool_buffer_get_opaque(av->buf[0]);
    return (clip_frame){av, memory->kind == GPU_DEVICE_MEMORY ? LG_DEVICE_CUDA : LG_DEVICE_CPU,
                        .ready = memory->event};
}

clip_frame frame_pool_take_like(frame_pool *pool, const AVFrame *like, int width, int height)
{
    clip_frame out = frame_pool_take(pool, like->format, width, height);
    if (out.av && av_frame_copy_props(out.av, like) < 0)
        frame_free(&out);
    return out;
}

void frame_pool_close(frame_pool *pool)
{
    av_buffer_pool_uninit(&pool->buffers);
}
