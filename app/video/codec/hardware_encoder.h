/* libavcodec's hardware encoders: NVENC, VAAPI, Quick Sync and their kin. They are used only when
 * named. */
#ifndef APP_VIDEO_CODEC_HARDWARE_ENCODER_H
#define APP_VIDEO_CODEC_HARDWARE_ENCODER_H

#include "video/codec/codec.h"

extern const encoder_ops hardware_encoder;

/* How frames must lie in memory for hardware to code them as `coded`, which is one of its
 * encoder_info's formats. Samples of 10 bits are at the top of 16. */
enum AVPixelFormat hardware_layout(enum AVPixelFormat coded);

#endif
