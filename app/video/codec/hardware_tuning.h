/* Turns quality and speed into the options of hardware encoders, whose scales all differ. */
#ifndef APP_VIDEO_CODEC_HARDWARE_TUNING_H
#define APP_VIDEO_CODEC_HARDWARE_TUNING_H

#include "video/codec/codec.h"

/* Sets fields of `codec`, and adds its private options to `options`. */
bool tune_hardware(AVCodecContext *codec, const output_plan *plan, AVDictionary **options,
                   lg_error *why);

/* Whether --crf means anything to this encoder. */
bool hardware_has_quality_scale(const AVCodec *codec);

#endif
