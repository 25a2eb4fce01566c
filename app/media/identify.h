/* What a file is, by its first bytes and, where those leave doubt, by its name. */
#ifndef APP_MEDIA_IDENTIFY_H
#define APP_MEDIA_IDENTIFY_H

#include "photo/picture_file.h"

typedef struct file_identity {
    enum file_kind {
        KIND_OTHER,
        KIND_PHOTO,
        KIND_CLIP,
        KIND_UNSUPPORTED /* a picture in a format that is not read */
    } kind;
    picture_type type;  /* of a photo; PICTURE_NONE if only its name says that it is one */
    const char *format; /* of an unsupported picture, in words */
} file_identity;

/* `path` is a regular file. One that is damaged or unreadable goes by its name, so that it fails
 * instead of being skipped. */
file_identity identify_file(const char *path);

#endif
