/* A clip's further moving picture, such as a second lens. Each is read, graded and encoded by
 * stages of its own, which the mux thread drives so that it keeps pace with the first. */
#ifndef APP_VIDEO_PIPELINE_FURTHER_TRACK_H
#define APP_VIDEO_PIPELINE_FURTHER_TRACK_H

#include "video/mux/muxer.h"

typedef struct further_track further_track;

/* Makes a list of those that the plan grades, and completes their part of it. Close the list even
 * after a failure, and before the plan is freed. */
bool further_tracks_open(further_track **list, output_plan *plan, muxer *m);
void further_tracks_close(further_track *list);

/* Writes their frames up to `time` in the output, in AV_TIME_BASE units; INT64_MAX for all. */
bool further_tracks_advance(further_track *list, int64_t time);

#endif
