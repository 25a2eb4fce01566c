/* Photos as plain pixels, for commands that only look at pictures or make new ones. */
#ifndef APP_PHOTO_PICTURE_FILE_H
#define APP_PHOTO_PICTURE_FILE_H

#include "base/temp_output.h"
#include "photo/formats.h"
#include "render/picture.h"

/* Gives RGB, or RGBA if the file has alpha, in U8, U16, F16 or F32 as stored, with its colour
 * space. Grey, palettes and CMYK are expanded; RGB values are not converted. If `least_side` is not
 * 0, a format that decodes faster at a smaller size may do so, keeping each side at least that
 * long. On failure there is nothing to free. */
bool picture_read(picture *p, const char *path, int least_side, lg_error *error);

/* The same for a file that is in memory. `name` is for messages. */
bool picture_decode(picture *p, span file, const char *name, lg_error *error);

/* The size and the pixel format alone. There is nothing to free. */
bool picture_read_header(picture *p, const char *path, lg_error *error);

/* What a Live Photo's still shares with its clip. Empty if it has none, or cannot be read. */
buffer picture_content_identifier(const char *path);

/* Writes RGB or RGBA in the format that the extension names, at the nearest depth that it has.
 * Neither the orientation nor the colour space is recorded. */
bool picture_write(const picture *p, const destination *to, lg_error *error);

#endif
