/* Matches the frames of a clip with those of its edit, by their time from the first frame. */
#ifndef APP_LEARN_CLIPS_H
#define APP_LEARN_CLIPS_H

#include "learn/pairs.h"
#include "video/video.h"

typedef struct clip_timing {
    const char *path;
    double first, length; /* in seconds; `length` is 0 if unknown */
    double rate;
    space_origin origin; /* of its colour space */
} clip_timing;

typedef struct clip_pair {
    clip_timing clips[2]; /* before and after; the second's path is NULL if there is no edit */
    int slower;    /* the index of the one with the lower rate; each of its frames has a partner */
    double length; /* that they share; 0 if unknown */
} clip_pair;

/* Borrows the names. Warns if the clips differ in rate or length. */
bool clips_match(clip_pair *pair, const file_pair *names, run *r, const video_settings *video,
                 lg_error *error);

/* Where to start reading the other clip, to get the frame nearest to the slower clip's `time`. */
double clips_partner_start(const clip_pair *pair, double time);

/* Whether a frame of the other clip that ends at `until` is over by the slower clip's `time`. */
bool clips_partner_has_ended(const clip_pair *pair, double time, double until);

#endif
