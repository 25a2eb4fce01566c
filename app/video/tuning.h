/* Each encoder's way of saying "visually transparent, this fast, with this profile". */
#ifndef APP_VIDEO_TUNING_H
#define APP_VIDEO_TUNING_H

#include "video/encoder.h"

/* Sets fields of `codec`, and adds its private options to `settings`, with the user's own last.
 * False if memory runs out. */
bool tune_encoder(AVCodecContext *codec, const source *s, const picture_spec *spec,
                  AVDictionary **settings);

/* Whether `message` has one of the keys in --encoder-opt x264-params=KEY=VALUE:... or its kin. */
bool names_user_parameter(const char *message, const AVCodec *codec, const video_settings *o);

/* Whether --crf means anything to this encoder. */
bool encoder_has_quality_scale(const AVCodec *codec);

#endif
