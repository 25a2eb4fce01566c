/* LUTs by whatever a user calls them: a text file, a picture or a built-in name. */
#ifndef APP_LUT_LOAD_H
#define APP_LUT_LOAD_H

#include "cli/options.h"

/* A file of that name comes before a built-in look. Warnings go to stderr. */
bool load_lut(const char *name, const options *o, lg_lut **lut, lg_error *error);

bool is_builtin_look(const char *name);

/* Whether it is named like a text LUT, or is a PNG or TIFF of the size of a Hald image or tiles. */
bool may_be_lut(const char *path);

/* load_lut, for a file that only may be one. An ordinary picture succeeds, with *lut NULL. */
bool load_if_lut(const char *name, const options *o, lg_lut **lut, lg_error *error);

#endif
