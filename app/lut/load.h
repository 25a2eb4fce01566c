/* A look's files by whatever a user calls them: text, a picture or a built-in name. */
#ifndef APP_LUT_LOAD_H
#define APP_LUT_LOAD_H

#include "base/reporter.h"
#include "look/look.h"

typedef struct lut_loader {
    const reporter *warnings;
    int bits;            /* the depth of a .3dl; 0 to go by the file */
    look_digest *digest; /* if set, the bytes that are loaded are added to it */
    bool skips_photos;   /* an ordinary picture succeeds with no look, and is not taken for a LUT */
    bool trilinear;      /* so that a table is inverted, and written to CLF, as it is applied */
} lut_loader;

/* Gives a look of one step, and what the file says of itself. A file of that name comes before a
 * built-in look. Destroy *step even after a failure. */
bool load_lut(const char *name, const lut_loader *loader, lg_look **step, lg_look_notes *notes,
              lg_error *error);

bool is_builtin_look(const char *name);

/* Whether it is named like a file of ASC CDL corrections. */
bool names_cdl_file(const char *name);

/* Whether it is named like a look's file, or is a lossless picture with the shape of a LUT. */
bool may_be_lut(const char *path);

/* Reads a file or a pipe of up to `limit` bytes, and adds it to `digest`, which may be NULL. */
bool load_step_file(const char *path, size_t limit, look_digest *digest, buffer *content,
                    lg_error *error);

/* For the library's readers. */
lg_read_options read_options(const reporter *warnings, int bits);

#endif
