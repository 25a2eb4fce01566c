/* An iPhone's Live Photo is a still and a QuickTime clip of one name, which share an identifier.
 * The phone shows one and then the other, so any difference in their look is seen as a jump. */
#ifndef APP_MEDIA_LIVE_PHOTO_H
#define APP_MEDIA_LIVE_PHOTO_H

#include <limits.h>

#include "run/job.h"

/* Starts as {0}. */
typedef struct live_photo {
    char still[PATH_MAX];
    uint64_t additions; /* what pairing adds to the recipe; see resolved_look */
    loaded_look look;   /* borrows from the job's own, except for `frozen` */
    lg_look *frozen[LG_MAX_STEPS];
} live_photo;

/* If the job's input is half of a Live Photo, and that matters to its look, gives the job the
 * pair's look. That takes the clip's LUTs to be for sRGB, as a photo's are. Fails the job. */
bool live_photo_join(live_photo *pair, job *j, bool is_clip);

/* Before grading: replaces each model of a joined job by what it predicts for the still, without
 * the part that varies across the picture, which would not follow the clip. Fails the job. */
bool live_photo_freeze(live_photo *pair, job *j);

void live_photo_free(live_photo *pair);

#endif
