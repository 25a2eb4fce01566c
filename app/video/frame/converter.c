#include "video/frame/converter.h"

#include <libavutil/imgutils.h>
#include <libswscale/swscale.h>

#include "video/libav/log.h"

static int scale(converter *c, const AVFrame *in, const AVFrame *out)
{
    /* Repacking repeats chroma samples, as grading itself does. */
    const int filter =
        out->width == in->width && out->height == in->height ? SWS_AREA : SWS_BICUBIC;
    c->scaler = sws_getCachedContext(
        c->scaler, in->width, in->height, pixels_format(in), out->width, out->height,
        pixels_format(out), filter | SWS_ACCURATE_RND | SWS_FULL_CHR_H_INT | SWS_FULL_CHR_H_INP,
        NULL, NULL, NULL);
    if (!c->scaler)
        return AVERROR(ENOSYS);
    /* swscale takes grey for full range, and would stretch it on the way to or from Y'CbCr. */
    if (pixels_are_grey(in->format) || pixels_are_grey(out->format)) {
        const int *matrix = sws_getCoefficients(SWS_CS_DEFAULT);
        sws_setColorspaceDetails(c->scaler, matrix, 1, matrix, 1, 0, 1 << 16, 1 << 16);
    }
    return sws_scale(c->scaler, (const uint8_t *const *)in->data, in->linesize, 0, in->height,
                     out->data, out->linesize);
}

static int scale_into(converter *c, const AVFrame *in, const frame_layout *layout, AVFrame *out)
{
    const lg_window *place = &layout->picture;
    if (place->width == out->width && place->height == out->height)
        return scale(c, in, out);
    const ptrdiff_t strides[4] = {out->linesize[0], out->linesize[1], out->linesize[2],
                                  out->linesize[3]};
    av_image_fill_black(out->data, strides, out->format,
                        layout->range == LG_RANGE_FULL ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG,
                        out->width, out->height);
    AVFrame *part = av_frame_clone(out);
    if (!part)
        return AVERROR(ENOMEM);
    part->crop_left = place->x;
    part->crop_top = place->y;
    part->crop_right = out->width - place->x - place->width;
    part->crop_bottom = out->height - place->y - place->height;
    int code = av_frame_apply_cropping(part, AV_FRAME_CROP_UNALIGNED);
    if (code >= 0)
        code = scale(c, in, part);
    av_frame_free(&part);
    return code;
}

bool converter_fit(converter *c, clip_frame *frame, const frame_layout *layout, lg_error *error)
{
    const enum AVPixelFormat format = layout->format;
    if (!frame_wait(frame, error))
        return false;
    log_clear();
    clip_frame in = frame_move(frame);
    *frame = frame_pool_take(&c->pool, format, layout->width, layout->height);
    int code = frame->av ? av_frame_copy_props(frame->av, in.av) : AVERROR(ENOMEM);
    if (code >= 0)
        code = scale_into(c, in.av, layout, frame->av);
    if (code < 0)
        set_error(error, "cannot convert %s to %s: %s", av_get_pix_fmt_name(in.av->format),
                  av_get_pix_fmt_name(format), log_reason(code));
    frame_free(&in);
    return code >= 0;
}

bool converter_make_direct(converter *c, clip_frame *frame, lg_error *error)
{
    const enum AVPixelFormat stored = pixels_format(frame->av);
    const int width = frame->av->width, height = frame->av->height;
    return pixels_are_direct(stored) ||
           converter_fit(c, frame,
                         &(frame_layout){pixels_nearest_direct(stored), width, height,
                                         .picture = {0, 0, width, height}},
                         error);
}

void converter_close(converter *c)
{
    sws_freeContext(c->scaler);
    frame_pool_close(&c->pool);
}
