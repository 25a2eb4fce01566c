/* XMP packets, edited as text so that all other properties stay byte for byte. */
#ifndef APP_PHOTO_METADATA_XMP_H
#define APP_PHOTO_METADATA_XMP_H

#include "base/bytes.h"

typedef enum xmp_topic {
    XMP_ULTRA_HDR = 1 << 0,
    XMP_MOTION = 1 << 1,
    XMP_CLIP_LENGTH = 1 << 2, /* from the start of a motion clip to the end of the file */
    XMP_CONTAINER = 1 << 3,   /* a directory of whatever follows the picture */
    XMP_DEVICE = 1 << 4,      /* the same for Dynamic Depth */
    XMP_THUMBNAIL = 1 << 5,
    XMP_DEPTH = 1 << 6,
    XMP_PICTURE = 1 << 7, /* any other embedded picture, such as a portrait's unblurred original */
    XMP_EXTENSION = 1 << 8, /* the link to a JPEG's extended packet */
    XMP_COLOR_SPACE = 1 << 9,
    XMP_LOCATION = 1 << 10, /* in any namespace; see names_a_place */
    XMP_APPLE_HDR = 1 << 11,
    XMP_GAIN_MAP = XMP_ULTRA_HDR | XMP_APPLE_HDR,
    XMP_OF_CLIP = XMP_MOTION | XMP_CLIP_LENGTH | XMP_CONTAINER
} xmp_topic;

/* Whether a property, with or without a prefix, states a place. Makers have their own namespaces.
 */
bool names_a_place(span name);

/* Removes the properties of these topics. Returns the topics that it found. */
unsigned xmp_erase(buffer *xmp, unsigned topics);

/* Gives those properties of the topic that are there a new value, which is XML. */
void xmp_set(buffer *xmp, xmp_topic topic, const char *value);

/* Adds the properties of another packet, such as a JPEG's extended one. */
void xmp_merge(buffer *xmp, span extended);

/* The same, or a copy of the packet if there is none yet. */
void xmp_add(buffer *xmp, span packet);

/* Adds a description with these attributes and elements, which are XML. */
void xmp_add_properties(buffer *xmp, const char *attributes, const char *elements);

/* The value of the first property of this name, under any prefix; XML if it is not simple. */
span xmp_text(span xmp, const char *name);

/* Reads up to `most` numbers from it, one or a list. Returns how many. */
int xmp_numbers(span xmp, const char *name, double *numbers, int most);

/* The packet without its <?xpacket?> wrapper and padding. */
span xmp_unwrapped(span xmp);

#endif
