/* JPEG, PNG and TIFF as plain pixels, for commands that only look at pictures or make new ones. */
#ifndef APP_PHOTO_PICTURE_FILE_H
#define APP_PHOTO_PICTURE_FILE_H

#include "base/temp_output.h"
#include "render/picture.h"

typedef enum picture_type {
    PICTURE_NONE,
    PICTURE_JPEG,
    PICTURE_PNG,
    PICTURE_TIFF
} picture_type;

/* By content. Anything but a readable regular file is PICTURE_NONE, and is left unread. */
picture_type picture_type_of_file(const char *path);
picture_type picture_type_of_bytes(const void *data, size_t size);

/* By extension. */
picture_type picture_type_of_name(const char *name);
const char *picture_extension(picture_type type); /* without the dot */

/* Gives RGB, or RGBA if the file has alpha, in U8, U16, F16 or F32 as stored. Grey, palettes and
 * CMYK are expanded, and no profile is applied to RGB. If `least_side` is not 0, a JPEG may come at
 * a half, a quarter or an eighth of its size, with no side below that. On failure there is
 * nothing to free. */
bool picture_read(picture *p, const char *path, int least_side, lg_error *error);

/* The same for a file that is in memory. `name` is for messages. */
bool picture_decode(picture *p, span file, const char *name, lg_error *error);

/* The size and the format alone. There is nothing to free. */
bool picture_read_header(picture *p, const char *path, lg_error *error);

/* Writes RGB or RGBA of any sample type, in the format that the extension names, at the nearest
 * depth that it has.  `p` may be
 * a view of the caller's own pixels. Its orientation is not recorded. */
bool picture_write(const picture *p, const destination *to, lg_error *error);

#endif
