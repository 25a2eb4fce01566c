#ifndef APP_VIDEO_DEMUX_ENDING_H
#define APP_VIDEO_DEMUX_ENDING_H

#include "video/libav/libav.h"

/* Whether the bytes of an MPEG-TS, Ogg, ASF or DV file show that its end is missing. Their demuxers
 * take the length from what is there. False for other formats, and for pipes. */
bool ending_is_missing(AVFormatContext *format);

#endif
