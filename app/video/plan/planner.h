/* Makes the output plan, by trying encoders and headers until they work. */
#ifndef APP_VIDEO_PLAN_PLANNER_H
#define APP_VIDEO_PLAN_PLANNER_H

#include "video/encode/encoder.h"

/* Completes a plan that has only what it is made from. Opens `e`, and warns of all that will not be
 * kept. Close `e` and then free the plan, even after a failure. */
bool output_plan_make(output_plan *plan, encoder *e);
void output_plan_free(output_plan *plan);

/* The part of that which concerns the picture alone. */
bool plan_picture(output_plan *plan, encoder *e);

/* The steps. choose_encoder opens the best that suits the clip and the container. */
bool plan_look(output_plan *plan);
bool choose_encoder(output_plan *plan, encoder *e);
void warn_of_picture_losses(const output_plan *plan, const encoder *e);
void choose_track_action(output_plan *plan, track *t);

/* Fills in the survey of each track of sound or subtitles, the first time that it is called. */
void survey_tracks(output_plan *plan);

/* A track in words, such as "audio" and "aac". */
typedef struct track_label {
    const char *kind;
    char codec[AV_FOURCC_MAX_STRING_SIZE];
} track_label;
track_label label_track(const AVStream *stream);

#endif
