/* LUTs by whatever a user calls them: a text file, a picture or a built-in name. */
#ifndef APP_LUT_LOAD_H
#define APP_LUT_LOAD_H

#include "base/error.h"
#include "base/reporter.h"
#include "look/look.h"

typedef struct lut_loader {
    const reporter *warnings;
    int bits;            /* the depth of a .3dl; 0 to go by the file */
    look_digest *digest; /* if set, the bytes that are loaded are added to it */
} lut_loader;

/* A file of that name comes before a built-in look. */
bool load_lut(const char *name, const lut_loader *loader, lg_lut **lut, lg_error *error);

/* The same for a file that may turn out to be an ordinary picture. That succeeds, with *lut NULL.
 */
bool load_if_lut(const char *name, const lut_loader *loader, lg_lut **lut, lg_error *error);

bool is_builtin_look(const char *name);

/* Whether it is named like a text LUT, or is a PNG or TIFF of the size of a Hald image or tiles. */
bool may_be_lut(const char *path);

/* Loads a regular file of up to `limit` bytes, and adds it to `digest`, which may be NULL. Anything
 * else succeeds with content->data NULL, and is left for the library to read or refuse. */
bool load_step_file(const char *path, size_t limit, look_digest *digest, buffer *content,
                    lg_error *error);

#endif
