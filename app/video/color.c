#include "video/color.h"

static const struct {
    const char *name;
    enum AVColorSpace tag;
} matrices[] = {
    [LG_MATRIX_NONE] = {"rgb", AVCOL_SPC_RGB},
    [LG_MATRIX_BT601] = {"bt601", AVCOL_SPC_SMPTE170M},
    [LG_MATRIX_BT709] = {"bt709", AVCOL_SPC_BT709},
    [LG_MATRIX_BT2020] = {"bt2020", AVCOL_SPC_BT2020_NCL},
    [LG_MATRIX_SMPTE240M] = {"smpte240m", AVCOL_SPC_SMPTE240M},
    [LG_MATRIX_FCC] = {"fcc", AVCOL_SPC_FCC},
};

const char *color_matrix_name(lg_matrix matrix)
{
    return matrices[matrix].name;
}

static void set_matrix(color *c, lg_matrix matrix)
{
    c->matrix = matrix;
    c->space_tag = matrices[matrix].tag;
}

static void set_range(color *c, lg_range range)
{
    c->range = range;
    c->range_tag = range == LG_RANGE_FULL ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
}

static lg_range range_of_option(range_option given)
{
    return given == RANGE_FULL || given == RANGE_PC ? LG_RANGE_FULL : LG_RANGE_LIMITED;
}

static bool read_matrix(job *t, const video_settings *settings, const AVFrame *frame, color *c)
{
    /* Encoders that know nothing of colour write "RGB" or "reserved" on plain Y'CbCr. */
    if (c->space_tag == AVCOL_SPC_RGB || c->space_tag == AVCOL_SPC_RESERVED)
        c->space_tag = AVCOL_SPC_UNSPECIFIED;
    if (settings->in_matrix)
        set_matrix(c, settings->in_matrix);
    else if (c->space_tag == AVCOL_SPC_UNSPECIFIED)
        c->matrix = lg_matrix_for_size(frame->width, frame->height);
    for (int m = LG_MATRIX_BT601; m < COUNT(matrices); m++)
        if (matrices[m].tag ==
            (c->space_tag == AVCOL_SPC_BT470BG ? AVCOL_SPC_SMPTE170M : c->space_tag))
            c->matrix = m;
    const char *name = av_color_space_name(c->space_tag);
    return c->matrix || job_fail(t,
                                 "%s: its colour matrix (%s) is not supported; if that tag is "
                                 "wrong, give --in-matrix",
                                 job_input_name(t), name ? name : "unknown");
}

bool color_of_frame(job *t, const video_settings *settings, const AVFrame *frame, color *c)
{
    const enum AVPixelFormat format = pixels_format(frame);
    const bool ycbcr = !pixels_are_rgb(format) && !pixels_are_grey(format);
    *c = (color){.space_tag = frame->colorspace,
                 .range_tag = frame->color_range,
                 .primaries = frame->color_primaries,
                 .transfer = frame->color_trc,
                 .chroma_location = frame->chroma_location};
    if (c->primaries == AVCOL_PRI_RESERVED0 || c->primaries == AVCOL_PRI_RESERVED)
        c->primaries = AVCOL_PRI_UNSPECIFIED;
    if (c->transfer == AVCOL_TRC_RESERVED0 || c->transfer == AVCOL_TRC_RESERVED)
        c->transfer = AVCOL_TRC_UNSPECIFIED;

    /* Containers call RGB limited by default, and FFmpeg and players take it as full regardless. */
    if (settings->in_range)
        set_range(c, range_of_option(settings->in_range));
    else if (c->range_tag == AVCOL_RANGE_JPEG ||
             pixels_without_alias(frame->format) != frame->format)
        set_range(c, LG_RANGE_FULL);
    else
        c->range = ycbcr || (pixels_are_grey(format) && c->range_tag == AVCOL_RANGE_MPEG)
                       ? LG_RANGE_LIMITED
                       : LG_RANGE_FULL;
    return !ycbcr || read_matrix(t, settings, frame, c);
}

color color_for_output(const video_settings *o, const resolved_look *look, const color *in,
                       const AVFrame *first, enum AVPixelFormat format, color_limits only)
{
    color c = *in;
    if (look->retagged) {
        const bool hdr = color_space_is_hdr(&look->output);
        c.primaries = look->output.primaries;
        c.transfer = look->output.transfer;
        set_matrix(&c, hdr ? LG_MATRIX_BT2020 : LG_MATRIX_BT709);
        set_range(&c, c.range);
    }
    if (pixels_are_rgb(format)) {
        set_matrix(&c, LG_MATRIX_NONE);
        if (in->matrix || !pixels_are_rgb(first->format))
            set_range(&c, LG_RANGE_FULL);
    } else if (!in->matrix) {
        if (!look->retagged)
            set_matrix(&c, c.primaries == AVCOL_PRI_BT2020
                               ? LG_MATRIX_BT2020
                               : lg_matrix_for_size(first->width, first->height));
        set_range(&c, pixels_are_rgb(first->format) ? LG_RANGE_LIMITED : c.range);
    }

    if (o->out_range)
        set_range(&c, range_of_option(o->out_range));
    c.matrix_was_forced = c.matrix && only.matrix && c.matrix != only.matrix;
    c.range_was_forced = c.matrix && only.range && c.range != only.range;
    if (c.matrix_was_forced)
        set_matrix(&c, only.matrix);
    if (c.range_was_forced)
        set_range(&c, only.range);
    return c;
}

lg_format color_format(const color *c, enum AVPixelFormat format, const AVFrame *frame)
{
    lg_format described = pixels_describe(format);
    described.matrix = c->matrix ? c->matrix : LG_MATRIX_BT709; /* any will do for grey */
    described.range = described.sample <= LG_SAMPLE_U16 ? c->range : LG_RANGE_FULL;
    described.premultiplied = frame_is_premultiplied(frame);
    described.interlaced = frame_fields(frame) != AV_FIELD_PROGRESSIVE;
    return described;
}
