/* HEIC's parts of a heif_codec. */
#ifndef APP_PHOTO_HEIC_HEVC_H
#define APP_PHOTO_HEIC_HEVC_H

#include "photo/heif/codec.h"

bool hevc_read_coding(span configuration, coding *c);
bool hevc_is_whole(span configuration, span data);
bool hevc_decode(const item *it, int width, int height, int threads, tile_visitor *visit,
                 void *context, lg_error *error);

/* Only if LG_HAVE_LIBHEIF. */
bool libheif_encode(const tile *t, int quality, int threads, buffer *file, lg_error *error);

#endif
