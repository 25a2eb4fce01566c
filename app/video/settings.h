#ifndef APP_VIDEO_SETTINGS_H
#define APP_VIDEO_SETTINGS_H

#include <lutgrade/lutgrade.h>

#include "base/error.h"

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

typedef struct video_settings {
    const char *codec, *pixel_format;
    double crf;     /* negative if not given */
    double bitrate; /* bits a second */
    int preset;     /* 1 for ultrafast, to PRESET_COUNT for placebo */
    encoder_option_list encoder_options;
    lg_matrix in_matrix;
    range_option in_range, out_range;
    bool salvage;
} video_settings;

#define VIDEO_SETTINGS_DEFAULT \
    {                          \
        .crf = -1              \
    }

#endif
