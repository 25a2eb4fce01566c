/* Numbered photos that are the frames of one shot. */
#ifndef APP_MEDIA_SEQUENCE_H
#define APP_MEDIA_SEQUENCE_H

#include "base/pattern.h"
#include "run/job.h"
#include "video/feed.h"

typedef struct sequence {
    name_pattern pattern;
    int first, count; /* its numbers have no gap */
} sequence;

/* Whether it is a pattern with a photo's extension. */
bool is_photo_pattern(const char *path);

/* The same, unless there is a file of that very name. */
bool names_sequence(const char *path);

/* Lists the folder, in memory that does not grow with it. A gap is an error. */
bool sequence_open(sequence *s, const char *pattern, lg_error *error);

/* What a look that is chosen by name knows the sequence as: shot.exr for shot.%04d.exr. Where that
 * leaves no name, the folder lends its own. */
frame_path sequence_shot(const char *pattern);

typedef struct sequence_feed {
    frame_feed feed; /* first, so that its `read` can get back here */
    sequence sequence;
    frame_path shot, first_path;
    job *job;
} sequence_feed;

/* Makes a job whose input names a sequence read it as a clip, or fails the job. The feed must stay
 * where it is. Close it even after a failure; one that is all zeros may be closed too. */
bool sequence_feed_open(sequence_feed *f, job *j);
void sequence_feed_close(sequence_feed *f);

#endif
