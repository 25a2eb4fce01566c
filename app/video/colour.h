/* How a clip's colour is read, and how the result is written and tagged. */
#ifndef APP_VIDEO_COLOUR_H
#define APP_VIDEO_COLOUR_H

#include "task.h"
#include "video/pixels.h"

typedef struct colour {
    lg_matrix matrix; /* LG_MATRIX_NONE for RGB and grey */
    lg_range range;
    bool range_was_forced; /* by the codec, against the source or the options */
    /* The tags, which may be unspecified. */
    enum AVColorSpace space_tag;
    enum AVColorRange range_tag;
    enum AVColorPrimaries primaries;
    enum AVColorTransferCharacteristic transfer;
    enum AVChromaLocation chroma_location;
} colour;

/* By the options, then the frame's tags, then convention. Fails for a matrix that is not linear. */
bool colour_of_frame(task *t, const AVFrame *frame, colour *c);

/* For output in `format` and of the size of `first`. `forced` is the only range that the codec has,
 * or LG_RANGE_USUAL. */
colour colour_for_output(const video_options *o, const colour *in, const AVFrame *first,
                         enum AVPixelFormat format, lg_range forced);

/* `c` with a direct pixel format, for a plan. */
lg_format colour_format(const colour *c, enum AVPixelFormat format, const AVFrame *frame);

const char *colour_matrix_name(lg_matrix matrix);

#endif
