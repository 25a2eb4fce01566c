/* Reads photos as the frames of a clip. Errors name the file. */
#ifndef APP_PHOTO_TO_CLIP_H
#define APP_PHOTO_TO_CLIP_H

#include "render/frame_view.h"
#include "run/job.h"

/* Without its pixels. Give first->picture to picture_free, even after a failure. */
bool photo_describe_frame(frame_view *first, const char *path, lg_error *error);

/* Converts the photo into a picture of the first one's size, with straight alpha. One that differs
 * from the first in its size or its space, or holds more, is refused. Warnings go to `clip`. */
bool photo_read_frame(job *clip, const frame_view *first, const char *path, const picture *into,
                      lg_error *error);

#endif
