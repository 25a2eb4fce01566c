/* Writes y4m frames in place of FFmpeg's muxer. That copies every row, and in 5.1 it cuts a byte
 * from each row of deep chroma if the width is odd. */
#ifndef APP_VIDEO_Y4M_H
#define APP_VIDEO_Y4M_H

#include "video/libav.h"

bool y4m_is_output(const AVFormatContext *format);

/* Like av_interleaved_write_frame. */
int y4m_write_frame(AVFormatContext *format, AVPacket *packet);

#endif
