/* Which pixel format an encoder is given. */
#include "video/encoder.h"

enum {
    MOST_FORMATS = 128
};

static bool has_transparent_color(const AVFrame *paletted)
{
    const uint32_t *palette = (const uint32_t *)paletted->data[1];
    for (int i = 0; i < AVPALETTE_COUNT; i++)
        if (palette[i] && palette[i] >> 24 != 0xff) /* unused entries are zero */
            return true;
    for (int y = 0; y < paletted->height; y++)
        for (int x = 0; x < paletted->width; x++)
            if (!palette[paletted->data[0][(ptrdiff_t)y * paletted->linesize[0] + x]])
                return true;
    return false;
}

/* The source's format, widened where grading needs it: a look tints grey and outgrows a palette. */
static enum AVPixelFormat natural_format(const source *s)
{
    enum AVPixelFormat format = pixels_format(s->first);
    if (format == AV_PIX_FMT_PAL8)
        format = has_transparent_color(s->first) ? AV_PIX_FMT_RGBA : AV_PIX_FMT_RGB24;
    else if (pixels_are_grey(format))
        format = pixels_planar(1, 1, pixels_have_alpha(format), pixels_depth(format));
    else if (pixels_depth(format) < 8)
        format = pixels_nearest_direct(format);

    const AVPixFmtDescriptor *d = av_pix_fmt_desc_get(format);
    if (s->look.retagged && color_space_is_hdr(&s->look.output) && pixels_depth(format) < 10)
        return pixels_planar(d->log2_chroma_w, d->log2_chroma_h, pixels_have_alpha(format), 10);
    return format;
}

static bool fits_size(const AVCodec *codec, enum AVPixelFormat format, const AVFrame *frame)
{
    const AVPixFmtDescriptor *d = av_pix_fmt_desc_get(format);
    return (codec->id != AV_CODEC_ID_H264 && codec->id != AV_CODEC_ID_HEVC) ||
           (frame->width % (1 << d->log2_chroma_w) == 0 &&
            frame->height % (1 << d->log2_chroma_h) == 0);
}

/* What the encoder takes in ordinary memory, terminated. */
static void list_formats(const AVCodec *codec, enum AVPixelFormat wanted,
                         enum AVPixelFormat list[MOST_FORMATS])
{
    static const enum AVPixelFormat uploadable[] = {AV_PIX_FMT_NV12, AV_PIX_FMT_P010,
                                                    AV_PIX_FMT_NONE};
    const AVPixFmtDescriptor *d = av_pix_fmt_desc_get(wanted);
    /* y4m holds planar Y'CbCr, with alpha only in 8-bit 4:4:4. */
    const enum AVPixelFormat planar =
        pixels_have_alpha(wanted) && pixels_depth(wanted) == 8
            ? AV_PIX_FMT_YUVA444P
            : pixels_planar(d->log2_chroma_w, d->log2_chroma_h, false, pixels_depth(wanted));
    const enum AVPixelFormat any[] = {
        codec->id == AV_CODEC_ID_WRAPPED_AVFRAME && !pixels_are_grey(wanted) ? planar : wanted,
        AV_PIX_FMT_NONE};
    const enum AVPixelFormat *offered =
        CODEC_PIXEL_FORMATS(codec) ? CODEC_PIXEL_FORMATS(codec) : any;
    if (encoder_needs_upload(codec))
        offered = uploadable;
    int count = 0;
    for (; *offered != AV_PIX_FMT_NONE && count < MOST_FORMATS - 1; offered++)
        if (!(av_pix_fmt_desc_get(*offered)->flags &
              (AV_PIX_FMT_FLAG_HWACCEL | AV_PIX_FMT_FLAG_PAL)))
            list[count++] = pixels_without_alias(*offered);
    list[count] = AV_PIX_FMT_NONE;
}

bool encoder_needs_upload(const AVCodec *codec)
{
    const enum AVPixelFormat *format = CODEC_PIXEL_FORMATS(codec);
    while (format && *format != AV_PIX_FMT_NONE &&
           av_pix_fmt_desc_get(*format)->flags & AV_PIX_FMT_FLAG_HWACCEL)
        format++;
    return format && *format == AV_PIX_FMT_NONE;
}

enum AVPixelFormat encoder_choose_format(const AVCodec *codec, const source *s, int *loss)
{
    const char *asked = s->input.settings->pixel_format;
    const enum AVPixelFormat wanted =
        asked ? pixels_without_alias(av_get_pix_fmt(asked)) : natural_format(s);
    enum AVPixelFormat list[MOST_FORMATS];
    list_formats(codec, wanted, list);

    int count = 0;
    *loss = 0;
    for (int i = 0; list[i] != AV_PIX_FMT_NONE; i++) {
        if (list[i] == wanted && (asked || fits_size(codec, wanted, s->first)))
            return wanted;
        if (!asked && !pixels_are_grey(list[i]) && fits_size(codec, list[i], s->first))
            list[count++] = list[i];
    }
    list[count] = AV_PIX_FMT_NONE;
    const enum AVPixelFormat best =
        count ? avcodec_find_best_pix_fmt_of_list(list, wanted, pixels_have_alpha(wanted), NULL)
              : AV_PIX_FMT_NONE;
    if (best != AV_PIX_FMT_NONE)
        *loss = pixels_loss(wanted, best);
    return best;
}
