/* Grades a clip in parts, so that a stopped run resumes and shards can share it. */
#ifndef APP_VIDEO_PIPELINE_SEGMENTS_H
#define APP_VIDEO_PIPELINE_SEGMENTS_H

#include "video/clip/output_plan.h"

/* Grades what is missing of the job's share, and joins the parts if all of them are then there. */
bool grade_in_segments(job *j, const video_settings *settings, const container *c);

#endif
