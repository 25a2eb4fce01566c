/* What a file is, by its first bytes and, where those leave doubt, by its name. */
#ifndef APP_FOLDER_KIND_H
#define APP_FOLDER_KIND_H

#include "photo/picture.h"

typedef struct identity {
    enum file_kind {
        KIND_OTHER,
        KIND_PHOTO,
        KIND_CLIP,
        KIND_FOREIGN /* a picture in a format that is not read */
    } kind;
    picture_type type;  /* of a photo; PICTURE_NONE if only its name says that it is one */
    const char *format; /* of a foreign picture, in words */
} identity;

/* `path` is a regular file. One that is damaged or unreadable goes by its name, so that it fails
 * instead of being skipped. */
identity identify_file(const char *path);

/* The dot that begins the extension of the last part of `path`, or else the end of the string. */
const char *extension_of(const char *path);

#endif
