/* The XMP that tells Android where a photo's gain map and motion clip lie. */
#ifndef APP_PHOTO_METADATA_DIRECTORY_H
#define APP_PHOTO_METADATA_DIRECTORY_H

#include "base/bytes.h"

/* Counted from the end of the main picture. The size is 0 if there is no such thing. */
typedef struct extent {
    size_t offset, size;
} extent;

/* Rewrites the directory, if the packet has one. `type` is the main picture's media type. */
void directory_update(buffer *xmp, const char *type, extent gain_map, extent clip);

#endif
