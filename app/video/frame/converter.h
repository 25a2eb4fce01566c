/* The conversions that the library does not do, through libswscale, in host memory. */
#ifndef APP_VIDEO_FRAME_CONVERTER_H
#define APP_VIDEO_FRAME_CONVERTER_H

#include "video/frame/frame.h"

/* Starts as all zeros. */
typedef struct converter {
    struct SwsContext *scaler;
    frame_pool pool;
} converter;

typedef struct frame_layout {
    enum AVPixelFormat format;
    int width, height;
    lg_window picture; /* the rest is black */
    lg_range range;    /* for that black */
} frame_layout;

/* Replaces `frame` with a repacked or resized copy. RGB stays RGB, Y'CbCr stays Y'CbCr, and the
 * range is unchanged. The caller owns the frame after a failure too. */
bool converter_fit(converter *c, clip_frame *frame, const frame_layout *layout, lg_error *error);

/* Repacks `frame` if the library cannot read its format. */
bool converter_make_direct(converter *c, clip_frame *frame, lg_error *error);
void converter_close(converter *c);

#endif
