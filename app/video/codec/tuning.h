/* Turns quality, speed and profile into the options of each of libavcodec's encoders. */
#ifndef APP_VIDEO_CODEC_TUNING_H
#define APP_VIDEO_CODEC_TUNING_H

#include "video/codec/codec.h"

/* Sets fields of `codec`, and adds its private options to `options`, with the user's own last.
 * False if memory runs out. */
bool tune_encoder(AVCodecContext *codec, const encoder_info *info, const output_plan *plan,
                  AVDictionary **options);

/* Whether `message` mentions a key that the user gave within x264-params or a similar option. */
bool names_user_parameter(const char *message, const AVCodec *codec,
                          const video_settings *settings);

/* Whether --crf means anything to this encoder. */
bool has_quality_scale(const AVCodec *codec);

#endif
