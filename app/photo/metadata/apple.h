/* What lutgrade reads in Apple's maker note. */
#ifndef APP_PHOTO_METADATA_APPLE_H
#define APP_PHOTO_METADATA_APPLE_H

#include "base/bytes.h"

/* What a Live Photo's still shares with its clip, without a terminator; or nothing. */
span apple_content_identifier(span exif);

/* How many times brighter than white the gain map can make a photo; 0 if nothing says. */
double apple_headroom(span exif, span gain_map_xmp);

#endif
