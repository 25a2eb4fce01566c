/* Which pixel format an encoder is given. */
#include "video/codec/hardware_encoder.h"
#include "video/encode/encoder.h"

enum {
    MOST_FORMATS = 128
};

/* The source's format, widened to hold the colours that a look adds to grey or to a palette. */
static enum AVPixelFormat natural_format(const output_plan *plan)
{
    enum AVPixelFormat format = pixels_format(plan->clip->first);
    if (format == AV_PIX_FMT_PAL8)
        format = plan->clip->has_transparent_palette ? AV_PIX_FMT_RGBA : AV_PIX_FMT_RGB24;
    else if (pixels_are_grey(format))
        format = pixels_planar(1, 1, pixels_have_alpha(format), pixels_depth(format));
    else if (pixels_depth(format) < 8)
        format = pixels_nearest_direct(format);

    const AVPixFmtDescriptor *d = av_pix_fmt_desc_get(format);
    const resolved_look *look = &plan->look;
    /* Eight bits would band in HDR, and in a log space that the source was not in. */
    const bool needs_depth =
        color_space_is_hdr(&look->output) ||
        (color_space_is_scene(&look->output) && !color_spaces_equal(&look->input, &look->output));
    if (look->retagged && needs_depth && pixels_depth(format) < 10)
        return pixels_planar(d->log2_chroma_w, d->log2_chroma_h, pixels_have_alpha(format), 10);
    return format;
}

static bool fits_size(const encoder_info *codec, enum AVPixelFormat format, const output_plan *plan)
{
    const AVPixFmtDescriptor *d = av_pix_fmt_desc_get(format);
    const reshaping shape = reshaping_for(codec, plan);
    int width = plan->clip->first->width, height = plan->clip->first->height;
    reshaping_output_size(&shape, &width, &height);
    return (codec->id != AV_CODEC_ID_H264 && codec->id != AV_CODEC_ID_HEVC) ||
           (width % (1 << d->log2_chroma_w) == 0 && height % (1 << d->log2_chroma_h) == 0);
}

/* The formats that the encoder takes in host memory, ending with AV_PIX_FMT_NONE. */
static void list_formats(const encoder_info *codec, enum AVPixelFormat wanted,
                         enum AVPixelFormat list[MOST_FORMATS])
{
    const AVPixFmtDescriptor *d = av_pix_fmt_desc_get(wanted);
    /* y4m holds planar Y'CbCr, with alpha only in 8-bit 4:4:4. */
    const enum AVPixelFormat planar =
        pixels_have_alpha(wanted) && pixels_depth(wanted) == 8
            ? AV_PIX_FMT_YUVA444P
            : pixels_planar(d->log2_chroma_w, d->log2_chroma_h, false, pixels_depth(wanted));
    const enum AVPixelFormat any[] = {
        codec->id == AV_CODEC_ID_WRAPPED_AVFRAME && !pixels_are_grey(wanted) ? planar : wanted,
        AV_PIX_FMT_NONE};
    const enum AVPixelFormat *offered = codec->formats ? codec->formats : any;
    int count = 0;
    for (; *offered != AV_PIX_FMT_NONE && count < MOST_FORMATS - 1; offered++)
        if (!(av_pix_fmt_desc_get(*offered)->flags &
              (AV_PIX_FMT_FLAG_HWACCEL | AV_PIX_FMT_FLAG_PAL)))
            list[count++] = pixels_without_alias(*offered);
    list[count] = AV_PIX_FMT_NONE;
}

/* The richest that adds nothing, since few players take 4:4:4 and older hardware refuses it. Only
 * an odd size gets finer chroma than it had. */
static enum AVPixelFormat format_for_hardware(const encoder_info *codec, const output_plan *plan,
                                              enum AVPixelFormat wanted)
{
    const AVPixFmtDescriptor *d = av_pix_fmt_desc_get(wanted);
    const enum AVPixelFormat most =
        pixels_planar(d->log2_chroma_w, d->log2_chroma_h, false, pixels_depth(wanted) > 8 ? 10 : 8);
    const int no_more = LOSES_DEPTH | (fits_size(codec, most, plan) ? LOSES_CHROMA : 0);
    const enum AVPixelFormat *f = codec->formats;
    for (; *f != AV_PIX_FMT_NONE; f++)
        if (plan->settings->pixel_format
                ? *f == wanted || hardware_layout(*f) == wanted
                : !(pixels_loss(*f, most) & no_more) && fits_size(codec, *f, plan))
            break;
    return *f;
}

static enum AVPixelFormat nearest_format(const encoder_info *codec, const output_plan *plan,
                                         enum AVPixelFormat wanted)
{
    const char *asked = plan->settings->pixel_format;
    enum AVPixelFormat list[MOST_FORMATS];
    list_formats(codec, wanted, list);

    int count = 0;
    for (int i = 0; list[i] != AV_PIX_FMT_NONE; i++) {
        if (list[i] == wanted && (asked || fits_size(codec, wanted, plan)))
            return wanted;
        if (!asked && !pixels_are_grey(list[i]) && fits_size(codec, list[i], plan))
            list[count++] = list[i];
    }
    list[count] = AV_PIX_FMT_NONE;
    return count ? avcodec_find_best_pix_fmt_of_list(list, wanted, pixels_have_alpha(wanted), NULL)
                 : AV_PIX_FMT_NONE;
}

enum AVPixelFormat choose_pixel_format(const encoder_info *codec, const output_plan *plan,
                                       int *losses)
{
    const char *asked = plan->settings->pixel_format;
    const enum AVPixelFormat natural = natural_format(plan);
    const enum AVPixelFormat plain =
        color_space_is_hdr(&plan->look.output) ? AV_PIX_FMT_YUV420P10 : AV_PIX_FMT_YUV420P;
    const enum AVPixelFormat wanted = asked ? pixels_without_alias(av_get_pix_fmt(asked))
                                      : makes_plain_video(codec, plan) ? plain
                                                                       : natural;
    const enum AVPixelFormat format = codec->is_hardware ? format_for_hardware(codec, plan, wanted)
                                                         : nearest_format(codec, plan, wanted);
    *losses = format == AV_PIX_FMT_NONE ? 0 : pixels_loss(wanted, format);
    /* VP8 and VP9 keep alpha beside the packet, where only Matroska has a place for it. */
    if (format != AV_PIX_FMT_NONE && pixels_have_alpha(natural) &&
        (!pixels_have_alpha(format) ||
         (codec_is(codec->id, "vp8,vp9") && !plan->container->matroska)))
        *losses |= LOSES_ALPHA;
    return format;
}
