/* The structure of a JPEG file, and the metadata in its segments. No pixels are decoded here. */
#ifndef APP_PHOTO_SEGMENTS_H
#define APP_PHOTO_SEGMENTS_H

#include <lutgrade/base.h>

#include "photo/metadata.h"

enum {
    LARGEST_JPEG_EXIF = 65527
};

/* Walks the whole file, and so refuses one that is cut short. Collects the metadata that stays true
 * of a graded picture. *size is where the main picture ends. */
bool segments_read(span file, metadata *m, losses *lost, size_t *size, lg_error *error);

/* Appends a JPEG with the picture in `encoded`, whose own metadata gives way to `m`. */
void segments_write(const metadata *m, span encoded, buffer *out, losses *lost);

#endif
