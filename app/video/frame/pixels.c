#include "video/frame/pixels.h"

enum AVPixelFormat pixels_without_alias(enum AVPixelFormat format)
{
    const char *name = av_get_pix_fmt_name(format);
    if (!name || !av_strstart(name, "yuvj", &name))
        return format;
    char plain[32];
    snprintf(plain, sizeof plain, "yuv%s", name);
    return av_get_pix_fmt(plain);
}

enum AVPixelFormat pixels_format(const AVFrame *frame)
{
    return pixels_without_alias(frame->format);
}

bool pixels_are_rgb(enum AVPixelFormat format)
{
    return av_pix_fmt_desc_get(format)->flags & (AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_PAL);
}

bool pixels_are_grey(enum AVPixelFormat format)
{
    return av_pix_fmt_desc_get(format)->nb_components < 3 && !pixels_are_rgb(format);
}

bool pixels_have_alpha(enum AVPixelFormat format)
{
    return av_pix_fmt_desc_get(format)->flags & AV_PIX_FMT_FLAG_ALPHA;
}

int pixels_depth(enum AVPixelFormat format)
{
    return av_pix_fmt_desc_get(format)->comp[0].depth;
}

bool pixels_have_transparent_palette(const AVFrame *frame)
{
    if (frame->format != AV_PIX_FMT_PAL8)
        return false;
    const uint32_t *palette = (const uint32_t *)frame->data[1];
    for (int i = 0; i < AVPALETTE_COUNT; i++)
        if (palette[i] && palette[i] >> 24 != 0xff) /* unused entries are zero */
            return true;
    for (int y = 0; y < frame->height; y++)
        for (int x = 0; x < frame->width; x++)
            if (!palette[frame->data[0][(ptrdiff_t)y * frame->linesize[0] + x]])
                return true;
    return false;
}

int pixels_loss(enum AVPixelFormat from, enum AVPixelFormat to)
{
    const AVPixFmtDescriptor *a = av_pix_fmt_desc_get(from), *b = av_pix_fmt_desc_get(to);
    const bool coarser = b->log2_chroma_w > a->log2_chroma_w || b->log2_chroma_h > a->log2_chroma_h;
    return (pixels_depth(to) < pixels_depth(from) ? LOSES_DEPTH : 0) |
           (coarser ? LOSES_CHROMA : 0) |
           (pixels_have_alpha(from) && !pixels_have_alpha(to) ? LOSES_ALPHA : 0);
}

enum AVPixelFormat pixels_planar(int shift_x, int shift_y, bool alpha, int depth)
{
    const char *sampling = !shift_x ? "444" : !shift_y ? "422" : "420";
    for (depth = av_clip(depth, 8, 16);; depth++) {
        char name[32];
        snprintf(name, sizeof name, depth > 8 ? "yuv%s%sp%d" : "yuv%s%sp", alpha ? "a" : "",
                 sampling, depth);
        if (av_get_pix_fmt(name) != AV_PIX_FMT_NONE)
            return av_get_pix_fmt(name);
    }
}

static int component_bytes(const AVPixFmtDescriptor *d)
{
    return (d->comp[0].depth + d->comp[0].shift + 7) / 8;
}

/* Every component has whole samples of its own, all alike and in this machine's byte order. */
static bool has_plain_samples(const AVPixFmtDescriptor *d)
{
    const unsigned exotic = AV_PIX_FMT_FLAG_PAL | AV_PIX_FMT_FLAG_BITSTREAM |
                            AV_PIX_FMT_FLAG_HWACCEL | AV_PIX_FMT_FLAG_BAYER;
    const int bytes = component_bytes(d), depth = d->comp[0].depth;
    if (d->flags & exotic || depth < 8 || (bytes > 2 && !(d->flags & AV_PIX_FMT_FLAG_FLOAT)) ||
        av_strstart(d->name, "xyz", NULL))
        return false;
    if (bytes > 1 && !(d->flags & AV_PIX_FMT_FLAG_BE) != !AV_HAVE_BIGENDIAN)
        return false;
    for (int c = 0; c < d->nb_components; c++)
        if (d->comp[c].depth != depth || d->comp[c].shift != d->comp[0].shift ||
            d->comp[c].offset % bytes)
            return false;
    return true;
}

static lg_layout packed_rgb_layout(const AVPixFmtDescriptor *d)
{
    const int bytes = component_bytes(d), slots = d->comp[0].step / bytes;
    const bool red_first = d->comp[0].offset < d->comp[2].offset;
    if (slots == 3)
        return red_first ? LG_LAYOUT_RGB : LG_LAYOUT_BGR;
    if (slots != 4)
        return 0;
    if (d->comp[1].offset == bytes)
        return red_first ? LG_LAYOUT_RGBA : LG_LAYOUT_BGRA;
    return red_first ? LG_LAYOUT_ARGB : LG_LAYOUT_ABGR;
}

/* 0 if the library has none. */
static lg_layout layout_of(const AVPixFmtDescriptor *d)
{
    const bool alpha = d->nb_components == 4, planar = d->flags & AV_PIX_FMT_FLAG_PLANAR;
    if (!has_plain_samples(d) || d->nb_components == 2)
        return 0;
    if (d->nb_components == 1)
        return LG_LAYOUT_R_G_B;
    if (d->flags & AV_PIX_FMT_FLAG_RGB)
        return !planar ? packed_rgb_layout(d) : alpha ? LG_LAYOUT_R_G_B_A : LG_LAYOUT_R_G_B;
    if (!planar || d->log2_chroma_w > 1 || d->log2_chroma_h > d->log2_chroma_w)
        return 0;
    if (d->comp[1].plane != d->comp[2].plane)
        return alpha ? LG_LAYOUT_Y_CB_CR_A : LG_LAYOUT_Y_CB_CR;
    return d->comp[1].offset < d->comp[2].offset ? LG_LAYOUT_Y_CBCR : LG_LAYOUT_Y_CRCB;
}

bool pixels_are_direct(enum AVPixelFormat format)
{
    return layout_of(av_pix_fmt_desc_get(format)) != 0;
}

enum AVPixelFormat pixels_nearest_direct(enum AVPixelFormat format)
{
    const AVPixFmtDescriptor *d = av_pix_fmt_desc_get(format);
    const bool alpha = pixels_have_alpha(format);
    const int depth = pixels_depth(format);
    if (pixels_are_direct(format) && !pixels_are_grey(format))
        return format;
    if (!pixels_are_rgb(format))
        return pixels_planar(d->log2_chroma_w, d->log2_chroma_h, alpha, depth);
    if (d->flags & AV_PIX_FMT_FLAG_FLOAT)
        return alpha ? AV_PIX_FMT_GBRAPF32 : AV_PIX_FMT_GBRPF32;
    if (depth <= 8)
        return alpha ? AV_PIX_FMT_RGBA : AV_PIX_FMT_RGB24;
    return alpha ? AV_PIX_FMT_RGBA64 : depth == 10 ? AV_PIX_FMT_GBRP10 : AV_PIX_FMT_RGB48;
}

lg_format pixels_describe(enum AVPixelFormat format)
{
    const AVPixFmtDescriptor *d = av_pix_fmt_desc_get(format);
    const bool floating = d->flags & AV_PIX_FMT_FLAG_FLOAT;
    return (lg_format){
        .struct_size = sizeof(lg_format),
        .layout = layout_of(d),
        .sample = component_bytes(d) == 1   ? LG_SAMPLE_U8
                  : component_bytes(d) == 4 ? LG_SAMPLE_F32
                  : floating                ? LG_SAMPLE_F16
                                            : LG_SAMPLE_U16,
        .depth = d->comp[0].depth,
        .shift = d->comp[0].shift,
        .chroma = d->log2_chroma_h   ? LG_CHROMA_420
                  : d->log2_chroma_w ? LG_CHROMA_422
                                     : LG_CHROMA_444,
    };
}

lg_image pixels_image(const AVFrame *frame)
{
    const AVPixFmtDescriptor *d = av_pix_fmt_desc_get(pixels_format(frame));
    lg_image image = {.width = frame->width, .height = frame->height};
    /* Components come in the library's order. FFmpeg's planes do not: green is first. */
    for (int c = 0, count = 0; c < FFMAX(d->nb_components, 3); c++) {
        const int plane = d->comp[c < d->nb_components ? c : 0].plane;
        if (c == 0 || c >= d->nb_components || plane != d->comp[c - 1].plane) {
            image.planes[count] = frame->data[plane];
            image.strides[count++] = frame->linesize[plane];
        }
    }
    return image;
}
