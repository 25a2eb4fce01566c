/* Writes y4m frames in place of FFmpeg's muxer, which copies every row, and in 5.1 drops a byte
 * from each chroma row if the width is odd and the depth is over 8 bits. */
#ifndef APP_VIDEO_MUX_Y4M_H
#define APP_VIDEO_MUX_Y4M_H

#include "video/libav/libav.h"

bool y4m_is_output(const AVFormatContext *format);

/* Like av_interleaved_write_frame. */
int y4m_write_frame(AVFormatContext *format, AVPacket *packet);

#endif
