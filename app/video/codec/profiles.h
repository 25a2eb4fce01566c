/* The profiles of ProRes and DNxHR, each of which needs a certain depth and sampling. */
#ifndef APP_VIDEO_CODEC_PROFILES_H
#define APP_VIDEO_CODEC_PROFILES_H

#include "video/codec/codec.h"

typedef struct codec_profile {
    const char *name; /* for --codec */
    enum AVCodecID codec;
    int number;                    /* libavcodec's */
    const char *options;           /* the values of `profile=` that mean it */
    enum AVPixelFormat formats[3]; /* that libavcodec's encoder takes for it */
} codec_profile;

/* The one that `--encoder-opt profile=` names for the codec or encoder `name`, or else the one that
 * `name` is; or NULL. */
const codec_profile *find_profile(const char *name, const video_settings *settings);

/* The one that was asked for, or the source's if it suits plan->frames, or else HQ or 4444. */
int prores_profile_for(const encoder_info *info, const output_plan *plan);

#endif
