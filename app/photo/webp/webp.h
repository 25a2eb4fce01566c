/* WebP, through libwebp. The functions exist only if LG_HAVE_LIBWEBP. */
#ifndef APP_PHOTO_WEBP_WEBP_H
#define APP_PHOTO_WEBP_WEBP_H

#include "photo/codec/still.h"

enum {
    WEBP_DEFAULT_QUALITY = 92
};

bool libwebp_decode(still *s, span file, decode_options how, lg_error *error);
bool libwebp_encode(still *s, buffer *file, lg_error *error);

#endif
