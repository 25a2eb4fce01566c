/* FFmpeg's pixel formats, in the library's terms. A format is "direct" if the library reads it as
 * it is. */
#ifndef APP_VIDEO_FRAME_PIXELS_H
#define APP_VIDEO_FRAME_PIXELS_H

#include <lutgrade/lutgrade.h>

#include "video/libav/libav.h"

enum {
    LOSES_DEPTH = 1,
    LOSES_CHROMA = 2,
    LOSES_ALPHA = 4
};

/* The format of a frame's samples, without the yuvj aliases. */
enum AVPixelFormat pixels_format(const AVFrame *frame);
enum AVPixelFormat pixels_without_alias(enum AVPixelFormat format);

bool pixels_are_rgb(enum AVPixelFormat format);
bool pixels_are_grey(enum AVPixelFormat format);
bool pixels_have_alpha(enum AVPixelFormat format);
int pixels_depth(enum AVPixelFormat format);

/* Whether the frame has a palette, with a colour that is not opaque. */
bool pixels_have_transparent_palette(const AVFrame *frame);

/* What storing `from` as `to` would lose, as LOSES_ bits. */
int pixels_loss(enum AVPixelFormat from, enum AVPixelFormat to);

/* Planar Y'CbCr with at least this depth. The shifts are log2 of the chroma subsampling. */
enum AVPixelFormat pixels_planar(int shift_x, int shift_y, bool alpha, int depth);

/* Grey is direct: it is read as RGB whose three planes are the same. */
bool pixels_are_direct(enum AVPixelFormat format);

/* `format` if it is direct and has colour; else the direct format that holds all of it. */
enum AVPixelFormat pixels_nearest_direct(enum AVPixelFormat format);

/* For direct formats. The first leaves the matrix and the range to the caller. */
lg_format pixels_describe(enum AVPixelFormat format);
lg_image pixels_image(const AVFrame *frame);

#endif
