#ifndef APP_VIDEO_DEMUX_OPEN_H
#define APP_VIDEO_DEMUX_OPEN_H

#include "run/job.h"
#include "video/libav/libav.h"

/* Opens the job's input, in one of the formats that lutgrade reads and within its limits. Fails the
 * job. */
bool open_input(job *j, AVFormatContext **format);

/* The track to grade first, or NULL. */
AVStream *find_video(const AVFormatContext *format);

#endif
