#include "video/frame/color.h"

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

void color_set_matrix(video_color *c, lg_matrix matrix)
{
    c->matrix = matrix;
    c->matrix_tag = matrices[matrix].tag;
}

void color_set_range(video_color *c, lg_range range)
{
    c->range = range;
    c->range_tag = range == LG_RANGE_FULL ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
}

/* For primaries and transfers alike, H.273 reserves 0 and 3. */
static int unless_reserved(int code_point)
{
    return code_point == 0 || code_point == 3 ? CODE_UNSPECIFIED : code_point;
}

static lg_range range_of_option(range_option given)
{
    return given == RANGE_FULL || given == RANGE_PC ? LG_RANGE_FULL : LG_RANGE_LIMITED;
}

static bool is_ycbcr(enum AVPixelFormat format)
{
    return !pixels_are_rgb(format) && !pixels_are_grey(format);
}

static void read_matrix(const video_settings *settings, const AVFrame *frame, video_color *c)
{
    /* Encoders that know nothing of colour write "RGB" or "reserved" on plain Y'CbCr. */
    if (c->matrix_tag == AVCOL_SPC_RGB || c->matrix_tag == AVCOL_SPC_RESERVED)
        c->matrix_tag = AVCOL_SPC_UNSPECIFIED;
    if (settings->in_matrix)
        color_set_matrix(c, settings->in_matrix);
    else if (c->matrix_tag == AVCOL_SPC_UNSPECIFIED)
        c->matrix = lg_matrix_for_size(frame->width, frame->height);
    for (int m = LG_MATRIX_BT601; m < COUNT(matrices); m++)
        if (matrices[m].tag ==
            (c->matrix_tag == AVCOL_SPC_BT470BG ? AVCOL_SPC_SMPTE170M : c->matrix_tag))
            c->matrix = m;
}

video_color color_of_frame(const video_settings *settings, const AVFrame *frame)
{
    const enum AVPixelFormat format = pixels_format(frame);
    video_color c = {.primaries_tag = unless_reserved(frame->color_primaries),
                     .transfer_tag = unless_reserved(frame->color_trc),
                     .matrix_tag = frame->colorspace,
                     .range_tag = frame->color_range,
                     .chroma_location = frame->chroma_location};
    if (is_ycbcr(format))
        read_matrix(settings, frame, &c);
    if (settings->in_range)
        color_set_range(&c, range_of_option(settings->in_range));
    else if (c.range_tag == AVCOL_RANGE_JPEG ||
             pixels_without_alias(frame->format) != frame->format)
        color_set_range(&c, LG_RANGE_FULL);
    else if (is_ycbcr(format) || (pixels_are_grey(format) && c.range_tag == AVCOL_RANGE_MPEG))
        c.range = LG_RANGE_LIMITED;
    else /* containers tag RGB as limited by default, and players take it as full regardless */
        c.range = LG_RANGE_FULL;
    return c;
}

bool color_check(job *j, const video_color *c, const AVFrame *frame)
{
    if (c->matrix || !is_ycbcr(pixels_format(frame)))
        return true;
    const char *name = av_color_space_name(c->matrix_tag);
    return job_fail(
        j, "%s: its colour matrix (%s) is not supported; if that tag is wrong, give --in-matrix",
        job_input_name(j), name ? name : "unknown");
}

video_color color_for_output(const video_settings *settings, const resolved_look *look,
                             const video_color *in, const AVFrame *first, enum AVPixelFormat format)
{
    video_color c = *in;
    c.space = look->output;
    if (look->retagged) {
        const lg_color_space_info info = color_space_info(&c.space);
        c.primaries_tag = info.primaries;
        c.transfer_tag = info.transfer;
        const bool wide = color_space_is_hdr(&c.space) || c.primaries_tag == AVCOL_PRI_BT2020;
        color_set_matrix(&c, wide ? LG_MATRIX_BT2020 : LG_MATRIX_BT709);
        color_set_range(&c, look->output_range ? look->output_range : c.range);
    }
    if (pixels_are_rgb(format)) {
        color_set_matrix(&c, LG_MATRIX_NONE);
        if (in->matrix || !pixels_are_rgb(first->format) || look->output_range)
            color_set_range(&c, LG_RANGE_FULL);
    } else if (!in->matrix) {
        if (!look->retagged)
            color_set_matrix(&c, c.primaries_tag == AVCOL_PRI_BT2020
                                     ? LG_MATRIX_BT2020
                                     : lg_matrix_for_size(first->width, first->height));
        color_set_range(&c, pixels_are_rgb(first->format) ? LG_RANGE_LIMITED : c.range);
    }
    if (settings->out_range)
        color_set_range(&c, range_of_option(settings->out_range));
    return c;
}

lg_format color_format(const video_color *c, const AVFrame *frame)
{
    lg_format described = pixels_describe(pixels_format(frame));
    described.matrix = c->matrix ? c->matrix : LG_MATRIX_BT709; /* any will do for grey */
    described.range = described.sample <= LG_SAMPLE_U16 ? c->range : LG_RANGE_FULL;
    described.premultiplied = frame_is_premultiplied(frame);
    described.interlaced = frame_fields(frame) != AV_FIELD_PROGRESSIVE;
    return described;
}
