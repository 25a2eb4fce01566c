/* How a clip's colour is read, and how the result is written and tagged. */
#ifndef APP_VIDEO_COLOUR_H
#define APP_VIDEO_COLOUR_H

#include "task.h"
#include "video/pixels.h"

typedef struct colour {
    lg_matrix matrix; /* LG_MATRIX_NONE for RGB and grey */
    lg_range range;
    bool matrix_was_forced, range_was_forced; /* by the codec, against the source or options */
    /* The tags, which may be unspecified. */
    enum AVColorSpace space_tag;
    enum AVColorRange range_tag;
    enum AVColorPrimaries primaries;
    enum AVColorTransferCharacteristic transfer;
    enum AVChromaLocation chroma_location;
} colour;

/* By the options, then the frame's tags, then convention. Fails for a matrix that is not linear. */
bool colour_of_frame(task *t, const AVFrame *frame, colour *c);

/* The only matrix and range that a codec can signal. Zero leaves either free. */
typedef struct colour_limits {
    lg_matrix matrix;
    lg_range range;
} colour_limits;

/* For output in `format` and of the size of `first`. */
colour colour_for_output(const video_options *o, const colour *in, const AVFrame *first,
                         enum AVPixelFormat format, colour_limits only);

/* `c` with a direct pixel format, for a plan. */
lg_format colour_format(const colour *c, enum AVPixelFormat format, const AVFrame *frame);

const char *colour_matrix_name(lg_matrix matrix);

#endif
