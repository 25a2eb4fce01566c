/* A frame as it passes between the code for clips and that for photos. */
#ifndef APP_RENDER_FRAME_VIEW_H
#define APP_RENDER_FRAME_VIEW_H

#include "base/timecode.h"
#include "look/resolve.h"
#include "render/picture.h"

/* Everything in it is borrowed. */
typedef struct frame_view {
    picture picture;
    look_input input;
    int depth;     /* the bits that its samples had in the file */
    double aspect; /* of a pixel */
    packed_timecode timecode;
} frame_view;

#endif
