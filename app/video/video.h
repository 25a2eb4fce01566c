/* Clips. This folder is the only code that includes libav*. */
#ifndef APP_VIDEO_VIDEO_H
#define APP_VIDEO_VIDEO_H

#include "task.h"

/* Refuses names of codecs and pixel formats that this FFmpeg does not know. */
bool video_check_options(const video_options *o, lg_error *error);

/* Both report failure through the task. */
bool video_grade(task *t);
cJSON *video_describe(task *t);

/* Whether FFmpeg can reach the decoder of CUDA device `index`. */
bool video_can_use_nvdec(int index, lg_error *why);

#endif
