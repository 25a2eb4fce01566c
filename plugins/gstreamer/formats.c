#include "formats.h"

/* In the machine's byte order. */
#if G_BYTE_ORDER == G_LITTLE_ENDIAN
#define DEEP(stem) #stem "LE, "
#else
#define DEEP(stem) #stem "BE, "
#endif

GstCaps *supported_caps(void)
{
    /* clang-format off */
    return gst_caps_from_string(GST_VIDEO_CAPS_MAKE("{ "
        DEEP(RGBA64_) DEEP(BGRA64_) DEEP(ARGB64_) DEEP(ABGR64_) "ARGB64, "
        DEEP(GBRA_12) DEEP(GBRA_10) DEEP(A444_10) DEEP(A422_10) DEEP(A420_10)
        "RGBA, BGRA, ARGB, ABGR, GBRA, A420, "
        DEEP(Y444_16) DEEP(Y444_12) DEEP(GBR_12) DEEP(I422_12) DEEP(P016_) DEEP(I420_12) DEEP(P012_)
        DEEP(Y444_10) DEEP(GBR_10) DEEP(I422_10) DEEP(I420_10) DEEP(P010_10)
        "RGBx, BGRx, xRGB, xBGR, RGB, BGR, GBR, RGBP, BGRP, "
        "Y444, NV24, Y42B, NV16, NV61, I420, YV12, NV12, NV21 }"));
    /* clang-format on */
}

static gboolean is_planar(const GstVideoFormatInfo *f)
{
    return f->n_planes == f->n_components;
}

static lg_layout layout_of(const GstVideoFormatInfo *f)
{
    const gboolean alpha = GST_VIDEO_FORMAT_INFO_HAS_ALPHA(f);
    if (GST_VIDEO_FORMAT_INFO_IS_YUV(f)) {
        if (is_planar(f))
            return alpha ? LG_LAYOUT_Y_CB_CR_A : LG_LAYOUT_Y_CB_CR;
        return f->poffset[GST_VIDEO_COMP_U] == 0 ? LG_LAYOUT_Y_CBCR : LG_LAYOUT_Y_CRCB;
    }
    if (is_planar(f))
        return alpha ? LG_LAYOUT_R_G_B_A : LG_LAYOUT_R_G_B;
    const guint red = f->poffset[GST_VIDEO_COMP_R], blue = f->poffset[GST_VIDEO_COMP_B];
    if (f->pixel_stride[0] == 3)
        return red < blue ? LG_LAYOUT_RGB : LG_LAYOUT_BGR;
    if (red < blue)
        return red == 0 ? LG_LAYOUT_RGBA : LG_LAYOUT_ARGB;
    return blue == 0 ? LG_LAYOUT_BGRA : LG_LAYOUT_ABGR;
}

static lg_matrix matrix_of(const GstVideoInfo *info)
{
    switch (info->colorimetry.matrix) {
    case GST_VIDEO_COLOR_MATRIX_BT601:
        return LG_MATRIX_BT601;
    case GST_VIDEO_COLOR_MATRIX_BT709:
        return LG_MATRIX_BT709;
    case GST_VIDEO_COLOR_MATRIX_BT2020:
        return LG_MATRIX_BT2020;
    case GST_VIDEO_COLOR_MATRIX_SMPTE240M:
        return LG_MATRIX_SMPTE240M;
    case GST_VIDEO_COLOR_MATRIX_FCC:
        return LG_MATRIX_FCC;
    default:
        return lg_matrix_for_size(info->width, info->height);
    }
}

lg_format format_of(const GstVideoInfo *info, gboolean interlaced)
{
    const GstVideoFormatInfo *f = info->finfo;
    const GstVideoColorRange range = info->colorimetry.range;
    const gboolean deep = f->depth[0] > 8;
    return (lg_format){
        .struct_size = sizeof(lg_format),
        .layout = layout_of(f),
        .sample = deep ? LG_SAMPLE_U16 : LG_SAMPLE_U8,
        .depth = deep ? (int)f->depth[0] : 0,
        .shift = (int)f->shift[0],
        .chroma = f->h_sub[1]   ? LG_CHROMA_420
                  : f->w_sub[1] ? LG_CHROMA_422
                                : LG_CHROMA_444,
        .matrix = GST_VIDEO_INFO_IS_YUV(info) ? matrix_of(info) : LG_MATRIX_NONE,
        .range = range == GST_VIDEO_COLOR_RANGE_0_255    ? LG_RANGE_FULL
                 : range == GST_VIDEO_COLOR_RANGE_16_235 ? LG_RANGE_LIMITED
                                                         : LG_RANGE_USUAL,
        .premultiplied = GST_VIDEO_INFO_FLAG_IS_SET(info, GST_VIDEO_FLAG_PREMULTIPLIED_ALPHA),
        .interlaced = interlaced,
    };
}

lg_image image_of(const GstVideoFrame *frame)
{
    const GstVideoFormatInfo *f = frame->info.finfo;
    lg_image image = {.width = GST_VIDEO_FRAME_WIDTH(frame),
                      .height = GST_VIDEO_FRAME_HEIGHT(frame)};
    /* The library wants planes in the order of their channels, which YV12's and GBR's are not. */
    for (int p = 0; p < (int)f->n_planes; p++) {
        const guint theirs = is_planar(f) ? f->plane[p] : (guint)p;
        lg_image_set_plane(&image, p, frame->data[theirs], frame->info.stride[theirs]);
    }
    return image;
}
