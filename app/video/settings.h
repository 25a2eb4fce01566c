#ifndef APP_VIDEO_SETTINGS_H
#define APP_VIDEO_SETTINGS_H

#include <lutgrade/lutgrade.h>

#include "base/error.h"
#include "render/size.h"

enum {
    MOST_ENCODER_OPTIONS = 64,
    PRESET_COUNT = 10
};

typedef struct encoder_option_list {
    int count;
    const char *pairs[MOST_ENCODER_OPTIONS]; /* "KEY=VALUE" */
} encoder_option_list;

/* 0 if not given. Each range has two names, and users may give either. */
typedef enum range_option {
    RANGE_LIMITED = 1,
    RANGE_FULL,
    RANGE_TV,
    RANGE_PC
} range_option;

/* Each is a bit's number. */
typedef enum burn_field {
    BURN_TIMECODE,
    BURN_NAME,
    BURN_REEL,
    BURN_FRAME,
    BURN_FIELD_COUNT
} burn_field;

typedef struct frame_rate {
    int frames, seconds;
} frame_rate;

typedef struct video_settings {
    const char *codec, *pixel_format;
    double crf;     /* negative if not given */
    double bitrate; /* bits a second */
    int preset;     /* 1 for ultrafast, to PRESET_COUNT for placebo */
    encoder_option_list encoder_options;
    lg_matrix in_matrix;
    range_option in_range, out_range;
    bool salvage;
    double segment; /* the seconds in each part; 0 for one pass */

    const char *extension; /* of the outputs of a folder run */
    scale_settings scale;
    frame_rate rate;
    enum {
        AUDIO_COPY = 1,
        AUDIO_AAC,
        AUDIO_PCM,
        AUDIO_NONE,
        AUDIO_FIRST_AS_STEREO /* in AAC */
    } audio;
    unsigned burn;  /* by burn_field */
    unsigned strip; /* see run/strip.h */
    bool keeps_date;
    bool has_constant_rate;   /* `rate`, or else the source's nominal one */
    bool takes_usual_profile; /* and not the source's */
    bool plays_anywhere;      /* progressive 8-bit 4:2:0 in BT.709 */
} video_settings;

#define VIDEO_SETTINGS_DEFAULT \
    {                          \
        .crf = -1              \
    }

#endif
