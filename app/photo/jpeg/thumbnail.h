/* An EXIF thumbnail is a JPEG, whatever the format of the photo around it. */
#ifndef APP_PHOTO_JPEG_THUMBNAIL_H
#define APP_PHOTO_JPEG_THUMBNAIL_H

#include "render/renderer.h"

/* False, with the block unchanged, if the thumbnail is damaged or no longer fits. */
bool grade_exif_thumbnail(buffer *exif, run *r, const resolved_look *look);

#endif
