#ifndef APP_PHOTO_CODEC_SETTINGS_H
#define APP_PHOTO_CODEC_SETTINGS_H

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
} photo_settings;

#endif
