/* Turns quality, speed and profile into the options of each of libavcodec's software encoders. */
#ifndef APP_VIDEO_CODEC_TUNING_H
#define APP_VIDEO_CODEC_TUNING_H

#include "video/codec/codec.h"

/* Both are false if memory runs out. The first also sets fields of `codec`. */
bool tune_encoder(AVCodecContext *codec, const encoder_info *info, const output_plan *plan,
                  AVDictionary **options);
bool add_user_options(const AVCodec *codec, const video_settings *settings, AVDictionary **options);

/* Whether `message` mentions a key that the user gave within x264-params or a similar option. */
bool names_user_parameter(const char *message, const AVCodec *codec,
                          const video_settings *settings);

/* Whether --crf means anything to this encoder. */
bool has_quality_scale(const AVCodec *codec);

/* ---- Shared with hardware_tuning.c ---- */

/* The value of an --encoder-opt, or NULL. */
const char *user_option(const video_settings *settings, const char *key);

/* Whether --encoder-opt gives a bit rate or a quantiser, which a default quality would override. */
bool user_sets_rate(const video_settings *settings);

/* Returns whether that settles the rate. If not, the caller must set a quality. */
bool set_bit_rate(AVCodecContext *codec, const video_settings *settings, bool has_quality_scale);

/* A lossless master stays one, unless a quality is asked for. */
bool stays_lossless(const output_plan *plan, enum AVCodecID id);

/* From 0 for ultrafast. */
int preset_of(const video_settings *settings);
extern const char *const x264_presets[PRESET_COUNT];

#endif
