#ifndef APP_PHOTO_EXR_EXR_H
#define APP_PHOTO_EXR_EXR_H

#include "photo/codec/still.h"

/* metadata.native holds the source's headers. */
typedef struct exr_params {
    bool keeps_windows; /* the picture is the data window, and not the display window */
    unsigned strip;
} exr_params;

bool exr_decode(still *s, span file, decode_options how, lg_error *error);
bool exr_encode(still *s, buffer *file, lg_error *error);

#endif
