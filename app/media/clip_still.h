#ifndef APP_MEDIA_CLIP_STILL_H
#define APP_MEDIA_CLIP_STILL_H

#include "photo/formats.h"
#include "video/video.h"

/* Writes the frame that is on screen at `time` as the job's output, a photo. Fails the job. */
bool grade_clip_still(job *j, double time, const video_settings *video, const photo_settings *photo,
                      const photo_format *format);

#endif
