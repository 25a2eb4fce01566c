/* Shared by source.c, which finds the first frame of the range, and range.c, which reads it. */
#ifndef APP_VIDEO_DECODE_RANGE_H
#define APP_VIDEO_DECODE_RANGE_H

#include "video/decode/source.h"

/* As decoder_read, but passes over the frames before the start of the range. */
read_result read_from_start(source *s, clip_frame *frame, AVPacket *packet);

#endif
