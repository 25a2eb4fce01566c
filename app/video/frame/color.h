/* What a clip's samples mean: a colour space, and how its RGB values are coded as Y'CbCr. */
#ifndef APP_VIDEO_FRAME_COLOR_H
#define APP_VIDEO_FRAME_COLOR_H

#include "run/job.h"
#include "video/frame/pixels.h"
#include "video/settings.h"

typedef struct video_color {
    color_space space;
    lg_matrix matrix; /* LG_MATRIX_NONE for RGB and grey */
    lg_range range;
    /* What the stream says. Unspecified where the above are only assumed, or have no code. */
    enum AVColorPrimaries primaries_tag;
    enum AVColorTransferCharacteristic transfer_tag;
    enum AVColorSpace matrix_tag;
    enum AVColorRange range_tag;
    enum AVChromaLocation chroma_location;
} video_color;

/* By the settings, then the frame's tags, then convention. The space is the clip's, and is left to
 * the caller. */
video_color color_of_frame(const video_settings *settings, const AVFrame *frame);

/* Fails the job if `frame`, whose colour is `c`, has a matrix that the library lacks. */
bool color_check(job *j, const video_color *c, const AVFrame *frame);

/* The colour of the graded frames in `format`, for a clip that begins with `first`. */
video_color color_for_output(const video_settings *settings, const resolved_look *look,
                             const video_color *in, const AVFrame *first,
                             enum AVPixelFormat format);

/* These set the tag too. */
void color_set_matrix(video_color *c, lg_matrix matrix);
void color_set_range(video_color *c, lg_range range);

/* The library's description of a frame that has a direct pixel format. */
lg_format color_format(const video_color *c, const AVFrame *frame);

const char *color_matrix_name(lg_matrix matrix);

#endif
