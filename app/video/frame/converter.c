#include "video/frame/converter.h"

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

bool converter_run(converter *c, clip_frame *frame, enum AVPixelFormat format, int width,
                   int height, lg_error *error)
{
    if (!frame_wait(frame, error))
        return false;
    log_clear();
    clip_frame in = frame_move(frame);
    *frame = frame_pool_take(&c->pool, format, width, height);
    int code = frame->av ? av_frame_copy_props(frame->av, in.av) : AVERROR(ENOMEM);
    if (code >= 0)
        code = scale(c, in.av, frame->av);
    if (code < 0)
        set_error(error, "cannot convert %s to %s: %s", av_get_pix_fmt_name(in.av->format),
                  av_get_pix_fmt_name(format), log_reason(code));
    frame_free(&in);
    return code >= 0;
}

bool converter_make_direct(converter *c, clip_frame *frame, lg_error *error)
{
    const enum AVPixelFormat stored = pixels_format(frame->av);
    return pixels_are_direct(stored) || converter_run(c, frame, pixels_nearest_direct(stored),
                                                      frame->av->width, frame->av->height, error);
}

void converter_close(converter *c)
{
    sws_freeContext(c->scaler);
    frame_pool_close(&c->pool);
}
