/* One picture from a photo or a clip, for the commands that take either. */
#ifndef APP_MEDIA_ONE_PICTURE_H
#define APP_MEDIA_ONE_PICTURE_H

#include "video/video.h"

typedef struct picture_source {
    const char *path;
    double time; /* of a clip's frame, in seconds */
    const video_settings *video;
    const loaded_look *look; /* which can decide the range that a clip is read in */
} picture_source;

/* The picture is RGB or RGBA, and is only lent. `aspect` is a pixel's width over its height. */
typedef bool picture_visitor(void *context, const picture *p, const look_input *input,
                             double aspect, lg_error *error);

/* Fails if reading or `visit` does. `least_side` is as for picture_read. */
bool visit_one_picture(run *r, const picture_source *source, int least_side, picture_visitor *visit,
                       void *context, lg_error *error);

/* What a photo that picture_read gave says of itself. */
look_input photo_look_input(const picture *p, const char *path);

#endif
