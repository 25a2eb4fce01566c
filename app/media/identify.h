/* What a file is, by its first bytes and, where those leave doubt, by its name. */
#ifndef APP_MEDIA_IDENTIFY_H
#define APP_MEDIA_IDENTIFY_H

#include "photo/formats.h"

typedef struct file_identity {
    enum file_kind {
        KIND_OTHER,
        KIND_PHOTO,
        KIND_CLIP,
        KIND_UNSUPPORTED /* a picture in a format that is not read */
    } kind;
    /* Of a photo, unless only its name says that it is one; or one that this build lacks. */
    const photo_format *format;
    const char *description; /* of an unsupported picture */
    const char *problem;     /* why it cannot be read, or NULL */
} file_identity;

/* `path` is a regular file. A damaged or unreadable one is judged by its name, so that it fails
 * instead of being skipped. */
file_identity identify_file(const char *path);

/* Whether a clip is the low-resolution copy that a camera keeps of another, which lies beside it.
 */
bool is_camera_proxy(const char *path);

/* Whether it is a photo, or a clip that is no such copy. */
bool is_footage(const char *path);

#endif
