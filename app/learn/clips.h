/* Matches the frames of a clip with those of its edit, by their time from the first frame. */
#ifndef APP_LEARN_CLIPS_H
#define APP_LEARN_CLIPS_H

#include "cli/options.h"
#include "learn/pairs.h"

typedef struct clip_timing {
    const char *path;
    double first, length; /* in seconds; `length` is 0 if unknown */
    double rate;
} clip_timing;

typedef struct clip_pair {
    clip_timing clips[2]; /* before and after; the second's path is NULL if there is no edit */
    int leader;           /* the slower one, each of whose frames has a partner */
    double length;        /* that they share; 0 if unknown */
} clip_pair;

/* Borrows the names. Warns if the clips differ in rate or length. */
bool clips_match(clip_pair *pair, const file_pair *names, const options *o, lg_error *error);

/* Where to start reading the other clip, to get the frame nearest to the leader's at `time`. */
double clips_partner_start(const clip_pair *pair, double time);

/* Whether the other clip's frame, which lasts `until` then, is over by the leader's `time`. */
bool clips_have_parted(const clip_pair *pair, double time, double until);

#endif
