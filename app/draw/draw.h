/* The pictures that explain LUTs. Each is written to the output that the options name. */
#ifndef APP_DRAW_DRAW_H
#define APP_DRAW_DRAW_H

#include "lut/colours.h"

enum {
    SHEET_MOST_LUTS = 4000
};

/* An upright picture with square pixels. */
typedef struct thumbnail {
    colour_list pixels;
    int width, height;
} thumbnail;

/* A photo, or a clip's frame at --at, shrunk if need be to fit within a square of `side`. */
bool thumbnail_load(thumbnail *t, const char *path, int side, const options *o, lg_error *error);

/* The left half as it is, and the right half through `look`. */
bool draw_split(const thumbnail *t, const lg_look *look, const options *o, lg_error *error);

/* `t`, then `t` through each LUT, labelled with its path from character `prefix` on. A LUT that
 * cannot be read is reported, left out, and counted in *failures. */
bool draw_sheet(const thumbnail *t, char *const *paths, int count, size_t prefix, const options *o,
                int *failures, lg_error *error);

/* The grey ramp's curves, and a test chart before and after. */
bool draw_plot(const lg_lut *lut, const char *name, const options *o, lg_error *error);

#endif
