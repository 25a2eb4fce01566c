/* TIFF, through libtiff. */
#ifndef APP_PHOTO_TIFF_TIFF_H
#define APP_PHOTO_TIFF_TIFF_H

#include "photo/codec/still.h"

enum {
    TIFF_MOST_SAMPLES = 64
};

/* A TIFF's storage.params. */
typedef struct tiff_params {
    int compression;
    uint16_t extra_kinds[TIFF_MOST_SAMPLES]; /* an EXTRASAMPLE value for each extra channel */
} tiff_params;

bool tiff_decode(still *s, span file, decode_options how, lg_error *error);
bool tiff_encode(still *s, buffer *file, lg_error *error);

#endif
