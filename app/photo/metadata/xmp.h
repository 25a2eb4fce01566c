/* XMP packets, edited as text so that all other properties stay byte for byte. */
#ifndef APP_PHOTO_METADATA_XMP_H
#define APP_PHOTO_METADATA_XMP_H

#include "base/bytes.h"

typedef enum xmp_topic {
    XMP_GAIN_MAP = 1 << 0,
    XMP_MOTION = 1 << 1,
    XMP_APPENDED = 1 << 2, /* a directory of whatever follows the picture */
    XMP_THUMBNAIL = 1 << 3,
    XMP_EXTENSION = 1 << 4, /* the link to a JPEG's extended packet */
    XMP_COLOR_SPACE = 1 << 5
} xmp_topic;

/* Overwrites the properties of these topics with spaces. Returns the topics that it found. */
unsigned xmp_erase(buffer *xmp, unsigned topics);

/* Adds the properties of another packet, such as a JPEG's extended one. */
void xmp_merge(buffer *xmp, span extended);

/* The packet without its <?xpacket?> wrapper and padding. */
span xmp_unwrapped(span xmp);

#endif
