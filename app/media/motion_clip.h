/* Joins photos to video, for the clip inside a motion photo. */
#ifndef APP_MEDIA_MOTION_CLIP_H
#define APP_MEDIA_MOTION_CLIP_H

#include "photo/photo.h"

/* It takes none of the run's video settings, since a phone must still be able to play the clip. */
clip_grader grade_motion_clip;

#endif
