/* The small copies of a picture in its metadata. They are JPEGs, whatever the photo's own format.
 */
#ifndef APP_PHOTO_JPEG_PREVIEWS_H
#define APP_PHOTO_JPEG_PREVIEWS_H

#include "photo/codec/still.h"
#include "render/renderer.h"

/* Grades or removes each, so that none shows the ungraded picture. The still has its output's
 * format. */
void grade_previews(still *s, run *r, const resolved_look *look);

#endif
