/* One AV1 picture, through libavif, as a heif_codec wants it. Only if LG_HAVE_LIBAVIF. */
#ifndef APP_PHOTO_AVIF_LIBAVIF_H
#define APP_PHOTO_AVIF_LIBAVIF_H

#include "photo/heif/codec.h"

bool libavif_decode(const item *it, int width, int height, int threads, tile_visitor *visit,
                    void *context, lg_error *error);
bool libavif_encode(const tile *t, int quality, int threads, buffer *file, lg_error *error);

#endif
