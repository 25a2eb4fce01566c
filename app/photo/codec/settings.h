#ifndef APP_PHOTO_CODEC_SETTINGS_H
#define APP_PHOTO_CODEC_SETTINGS_H

#include "render/size.h"

enum {
    QUALITY_LOSSLESS = 100 /* in every format but JPEG */
};

/* A field that was not given is zero. */
typedef struct photo_settings {
    const struct photo_format *format;
    int quality;
    enum {
        SAMPLING_444 = 1,
        SAMPLING_422,
        SAMPLING_420
    } sampling;
    unsigned strip; /* see run/strip.h */
    scale_settings scale;
    bool drops_attachments; /* further pictures, and a motion clip */
} photo_settings;

#endif
