/* A TIFF's metadata, as bytes. libtiff handles only the pixels, because it would drop the tags that
 * it does not know, and move maker notes. */
#ifndef APP_PHOTO_TIFF_TAGS_H
#define APP_PHOTO_TIFF_TAGS_H

#include <lutgrade/base.h>

#include "photo/metadata/metadata.h"

/* Refuses raw files and documents of several pages. */
bool tiff_tags_read(span file, metadata *m, losses *lost, lg_error *error);

/* Gives a finished classic TIFF a new first directory, with `m` added. The body of m->exif must
 * already follow the file's header, so that the offsets in it are valid in the file. */
bool tiff_tags_write(const metadata *m, buffer *file, losses *lost, lg_error *error);

#endif
