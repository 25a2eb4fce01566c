#ifndef APP_PHOTO_OPTIONS_H
#define APP_PHOTO_OPTIONS_H

#include "cli/option.h"

typedef struct photo_options {
    int format; /* a picture_type */
    int quality;
    enum {
        SAMPLING_444 = 1,
        SAMPLING_422,
        SAMPLING_420
    } sampling;
    const char *lut_space;
} photo_options;

extern const option photo_option_table[];

#endif
