/* A source of frames that is no file of video, such as a sequence of photos. A job that has one
 * reads it as a clip with one track, at the rate in its settings. */
#ifndef APP_VIDEO_FEED_H
#define APP_VIDEO_FEED_H

#include "render/frame_view.h"

enum {
    USUAL_FEED_RATE = 24
};

typedef struct frame_feed {
    int count, first_number;
    frame_view first; /* upright RGB or RGBA, without its pixels */

    /* Fills a picture of the first frame's size. Several threads call it at once. */
    bool (*read)(const struct frame_feed *self, int index, const picture *into, lg_error *error);

    /* Adds to a chain of base/hash.h what changes if any frame does, without reading them. */
    void (*hash)(const struct frame_feed *self, uint64_t *chain);
} frame_feed;

#endif
