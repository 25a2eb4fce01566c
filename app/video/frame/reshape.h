/* What is done to the pixels because the output cannot state it. */
#ifndef APP_VIDEO_FRAME_RESHAPE_H
#define APP_VIDEO_FRAME_RESHAPE_H

#include "video/frame/frame.h"

/* In this order. All zeros change nothing. */
typedef struct reshaping {
    enum AVFieldOrder deinterlaces; /* AV_FIELD_TT or AV_FIELD_BB, whose first field is kept */
    int crop_left, crop_top, crop_right, crop_bottom;
    bool transposes, flips_across, flips_down;
    bool makes_even;                 /* by repeating the last row and column */
    int scaled_width, scaled_height; /* which is left to the renderer */
    bool squares_pixels;             /* by that scaling */
} reshaping;

bool reshaping_moves_pixels(const reshaping *r);

/* These take the size of a source's frame to that before scaling, and to that after. */
void reshaping_resize(const reshaping *r, int *width, int *height);
void reshaping_output_size(const reshaping *r, int *width, int *height);

/* Starts as all zeros. */
typedef struct reshaper {
    frame_pool deinterlaced, moved;
    clip_frame previous;
} reshaper;

/* Replaces a frame that has a direct format and is in host memory. To be transposed, it must have
 * the same subsampling both ways. The caller owns the frame after a failure too. */
bool reshape(reshaper *s, const reshaping *r, clip_frame *frame, lg_error *error);
void reshaper_close(reshaper *s);

#endif
