#ifndef APP_VIDEO_OPTIONS_H
#define APP_VIDEO_OPTIONS_H

#include <lutgrade/lutgrade.h>

#include "cli/option.h"

enum {
    MOST_ENCODER_OPTIONS = 64,
    PRESET_COUNT = 10
};

typedef struct encoder_option_list {
    int count;
    const char *pairs[MOST_ENCODER_OPTIONS]; /* "KEY=VALUE" */
} encoder_option_list;

/* Not given is 0. Cameras and editors use two names for each range. */
typedef enum range_option {
    RANGE_LIMITED = 1,
    RANGE_FULL,
    RANGE_TV,
    RANGE_PC
} range_option;

typedef struct video_options {
    const char *codec, *pixel_format;
    double crf;     /* negative if not given */
    double bitrate; /* bits a second */
    int preset;     /* 1 for ultrafast, to PRESET_COUNT for placebo */
    encoder_option_list encoder_options;
    lg_matrix in_matrix;
    range_option in_range, out_range;
    enum {
        COLOR_BT709 = 1,
        COLOR_HLG,
        COLOR_PQ
    } out_color;
    double start, duration; /* seconds */
    bool salvage;
} video_options;

#define VIDEO_OPTIONS_DEFAULT \
    {                         \
        .crf = -1             \
    }

extern const option video_option_table[];

#endif
