/* How a clip's colour is read, and how the result is written and tagged. */
#ifndef APP_VIDEO_COLOR_H
#define APP_VIDEO_COLOR_H

#include "run/job.h"
#include "video/pixels.h"
#include "video/settings.h"

typedef struct color {
    lg_matrix matrix; /* LG_MATRIX_NONE for RGB and grey */
    lg_range range;
    bool matrix_was_forced, range_was_forced; /* by the codec, against the source or options */
    /* The tags, which may be unspecified. */
    enum AVColorSpace space_tag;
    enum AVColorRange range_tag;
    enum AVColorPrimaries primaries;
    enum AVColorTransferCharacteristic transfer;
    enum AVChromaLocation chroma_location;
} color;

/* By the options, then the frame's tags, then convention. Fails for a matrix that is not linear. */
bool color_of_frame(job *t, const video_settings *settings, const AVFrame *frame, color *c);

/* The only matrix and range that a codec can signal. Zero leaves either free. */
typedef struct color_limits {
    lg_matrix matrix;
    lg_range range;
} color_limits;

/* For output in `format` and of the size of `first`. */
color color_for_output(const video_settings *o, const resolved_look *look, const color *in,
                       const AVFrame *first, enum AVPixelFormat format, color_limits only);

/* `c` with a direct pixel format, for a plan. */
lg_format color_format(const color *c, enum AVPixelFormat format, const AVFrame *frame);

const char *color_matrix_name(lg_matrix matrix);

#endif
