/* Whether two frames show the same picture, by their first component: luma, or red. Either may be
 * on the GPU, whose decoder stores samples in formats of its own. */
#ifndef APP_VIDEO_FRAME_COMPARE_H
#define APP_VIDEO_FRAME_COMPARE_H

#include "video/frame/frame.h"

enum {
    THUMBNAIL_SIDE = 4
};

/* Exactly, on a spread of rows. `host` is as software decoded it. */
bool frames_have_same_luma(const clip_frame *host, const clip_frame *other);

/* The mean of each part of a frame, from 0 to 1, which survives any compression. */
typedef struct thumbnail {
    double means[THUMBNAIL_SIDE][THUMBNAIL_SIDE];
} thumbnail;

bool frame_thumbnail(const clip_frame *frame, thumbnail *t);

/* The mean difference. */
double thumbnail_distance(const thumbnail *a, const thumbnail *b);

#endif
