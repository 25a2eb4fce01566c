/* Grades FFmpeg's frames as they are, with no conversion to RGB: avframe < in.yuv > out.yuv
 * Copy the first four functions; main only feeds them. */
#include <libavutil/frame.h>
#include <libavutil/pixdesc.h>
#include <stdio.h>

#include <lutgrade/lutgrade.h>

/* One that the library lacks, such as YCgCo, gives LG_MATRIX_NONE, which a plan refuses. */
static lg_matrix matrix_of(const AVFrame *frame)
{
    static const lg_matrix matrices[AVCOL_SPC_NB] = {
        [AVCOL_SPC_BT709] = LG_MATRIX_BT709,         [AVCOL_SPC_BT470BG] = LG_MATRIX_BT601,
        [AVCOL_SPC_SMPTE170M] = LG_MATRIX_BT601,     [AVCOL_SPC_BT2020_NCL] = LG_MATRIX_BT2020,
        [AVCOL_SPC_SMPTE240M] = LG_MATRIX_SMPTE240M, [AVCOL_SPC_FCC] = LG_MATRIX_FCC};
    const enum AVColorSpace tag = frame->colorspace;
    if (tag == AVCOL_SPC_UNSPECIFIED || tag == AVCOL_SPC_RESERVED || tag == AVCOL_SPC_RGB)
        return lg_matrix_for_size(frame->width, frame->height);
    return tag < AVCOL_SPC_NB ? matrices[tag] : LG_MATRIX_NONE;
}

/* For planar Y'CbCr, NV12 and P010. Any other format gets no layout, which a plan refuses. */
static lg_format format_of(const AVFrame *frame)
{
    const AVPixFmtDescriptor *d = av_pix_fmt_desc_get(frame->format);
    lg_format format = {
        sizeof format,
        .sample = d->comp[0].depth > 8 ? LG_SAMPLE_U16 : LG_SAMPLE_U8,
        .depth = d->comp[0].depth,
        .shift = d->comp[0].shift,
        .chroma = d->log2_chroma_h   ? LG_CHROMA_420
                  : d->log2_chroma_w ? LG_CHROMA_422
                                     : LG_CHROMA_444,
        .matrix = matrix_of(frame),
        .range = frame->color_range == AVCOL_RANGE_JPEG ? LG_RANGE_FULL : LG_RANGE_LIMITED,
#ifdef AV_FRAME_FLAG_INTERLACED
        .interlaced = (frame->flags & AV_FRAME_FLAG_INTERLACED) != 0,
#else
        .interlaced = frame->interlaced_frame,
#endif
    };
    if (d->flags != AV_PIX_FMT_FLAG_PLANAR || d->log2_chroma_w > 1 ||
        d->log2_chroma_h > d->log2_chroma_w)
        return format;
    format.layout = d->comp[2].plane == 2 ? LG_LAYOUT_Y_CB_CR
                    : d->comp[1].offset   ? LG_LAYOUT_Y_CRCB
                                          : LG_LAYOUT_Y_CBCR;
    return format;
}

static lg_image image_of(const AVFrame *frame)
{
    lg_image image = {.width = frame->width, .height = frame->height};
    for (int p = 0; p < 4; p++) {
        image.planes[p] = frame->data[p];
        image.strides[p] = frame->linesize[p];
    }
    return image;
}

/* Returns a new frame, or NULL. A decoder may still refer to `in`, so it is never written. */
static AVFrame *grade(const lg_plan *plan, const AVFrame *in, lg_error *error)
{
    AVFrame *out = av_frame_alloc();
    if (out) {
        out->format = in->format, out->width = in->width, out->height = in->height;
        if (av_frame_get_buffer(out, 0) == 0 && av_frame_copy_props(out, in) == 0) {
            const lg_image from = image_of(in), to = image_of(out);
            if (lg_plan_apply(plan, &from, &to, NULL, error) == LG_OK)
                return out;
        }
    }
    av_frame_free(&out);
    return NULL;
}

/* Reads a frame of yuv420p from stdin, or writes it to stdout. */
static int transfer(const AVFrame *frame, FILE *file)
{
    for (int p = 0; p < 3; p++) {
        const size_t bytes = frame->width >> (p > 0);
        for (int y = 0; y < frame->height >> (p > 0); y++) {
            uint8_t *row = frame->data[p] + y * frame->linesize[p];
            if (!(file == stdin ? fread(row, bytes, 1, file) : fwrite(row, bytes, 1, file)))
                return 0;
        }
    }
    return 1;
}

int main(void)
{
    AVFrame *frame = av_frame_alloc();
    if (!frame)
        return 1;
    frame->format = AV_PIX_FMT_YUV420P, frame->width = 640, frame->height = 360;
    frame->colorspace = AVCOL_SPC_BT709;

    /* Make a new plan whenever a stream's format changes. */
    const lg_format format = format_of(frame);
    lg_look *look = NULL;
    lg_plan *plan = NULL;
    lg_error error = {.message = "out of memory, or cannot read or write"};
    int failed = av_frame_get_buffer(frame, 0) || lg_look_create(&look, &error) ||
                 lg_look_add_builtin(look, "teal-orange", 1, &error) ||
                 lg_plan_create(look, &format, &format, NULL, &plan, &error);
    while (!failed && transfer(frame, stdin)) {
        AVFrame *graded = grade(plan, frame, &error);
        failed = !graded || !transfer(graded, stdout);
        av_frame_free(&graded);
    }
    failed = failed || ferror(stdin) || fflush(stdout);
    if (failed)
        fprintf(stderr, "%s\n", error.message);

    lg_plan_destroy(plan);
    lg_look_destroy(look);
    av_frame_free(&frame);
    return failed;
}
