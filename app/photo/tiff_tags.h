/* A TIFF's metadata, as bytes. libtiff sees to the pixels alone: it would drop the tags that it
 * does not know, and move maker notes. */
#ifndef APP_PHOTO_TIFF_TAGS_H
#define APP_PHOTO_TIFF_TAGS_H

#include <lutgrade/base.h>

#include "photo/metadata.h"

/* Refuses raw files and documents of several pages. */
bool tiff_tags_read(span file, metadata *m, losses *lost, lg_error *error);

/* Gives a finished classic TIFF a new first directory, with `m` added. m->exif must lie at the
 * start of the file, but for its header, so that its offsets hold there too. */
void tiff_tags_write(const metadata *m, buffer *file, losses *lost);

#endif
