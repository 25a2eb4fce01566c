/* Clips. This folder is the only code that includes libav*. */
#ifndef APP_VIDEO_VIDEO_H
#define APP_VIDEO_VIDEO_H

#include "render/picture.h"
#include "run/job.h"
#include "video/settings.h"

/* Refuses names of codecs and pixel formats that this FFmpeg does not know. */
bool video_check_settings(const video_settings *o, lg_error *error);

/* Both report failure through the job. */
bool video_grade(job *j, const video_settings *settings);
cJSON *video_describe(job *j, const video_settings *settings); /* the output may have no name */

typedef struct video_frame {
    picture picture; /* RGB floats, as a look would be given them; borrowed */
    double aspect;   /* of a pixel: its width over its height */
    double time,
        length; /* seconds from the first frame read, and in all; `length` is 0 if unknown */
    double from, until; /* when it and the next are due, as a `start` for video_read_frames */
    double rate;        /* the clip's usual frames a second */
} video_frame;

/* Returns false to stop. */
typedef bool frame_visitor(void *context, const video_frame *frame);

/* Shows each frame of a clip from `start` seconds on. True if that went well, stopped early or not.
 */
bool video_read_frames(run *r, const video_settings *settings, const char *path, double start,
                       frame_visitor *visit, void *context, lg_error *error);

/* Whether the extension is that of a format in which clips are written. */
bool video_writes(const char *name);

/* Whether FFmpeg can reach the decoder of the run's GPU. */
bool video_can_use_nvdec(run *r, lg_error *why);

#endif
