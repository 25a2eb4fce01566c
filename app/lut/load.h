/* LUTs by whatever a user calls them: a text file, a picture or a built-in name. */
#ifndef APP_LUT_LOAD_H
#define APP_LUT_LOAD_H

#include "cli/options.h"

/* A file of that name comes before a built-in look. Warnings go to stderr. */
bool load_lut(const char *name, const options *o, lg_lut **lut, lg_error *error);

bool is_builtin_look(const char *name);

/* Whether it is a PNG or TIFF with the shape and the pattern of a Hald image or tiles. */
bool is_lut_picture(const char *path);

/* Whether it is named like one of the text formats. */
bool has_lut_extension(const char *name);

#endif
