/* The registry of photo formats. A look-up gives NULL if no format matches. */
#ifndef APP_PHOTO_FORMATS_H
#define APP_PHOTO_FORMATS_H

#include "photo/codec/format.h"

/* Ends with NULL. */
extern const photo_format *const photo_formats[];

const photo_format *photo_format_of_bytes(span head);
const photo_format *photo_format_of_file(const char *path); /* opens only a regular file */
const photo_format *photo_format_of_name(const char *name); /* by its extension */

/* Its row in the registry, from 1, or 0 for NULL. Ledgers store a hash of this. */
int photo_format_number(const photo_format *format);

/* Whether it came after the first release. Such a file gives way to another of the same name, so
 * that a folder with both gives what it always did. Accepts NULL. */
bool photo_format_is_later(const photo_format *format);

typedef enum list_style {
    LIST_NAMES,      /* JPEG, PNG or TIFF */
    LIST_NOUNS,      /* a JPEG, a PNG or a TIFF */
    LIST_EXTENSIONS, /* .jpg, .png or .tif */
    LIST_CHOICES     /* jpg|png|tif */
} list_style;

typedef struct format_list {
    char text[256];
} format_list;

/* For messages: the formats of this build that store all of `features`, which may be 0. */
format_list list_photo_formats(list_style style, unsigned features);

/* As still_decode, in whichever format the file has. */
bool photo_decode(struct still *s, span file, struct decode_options how, lg_error *error);

#endif
