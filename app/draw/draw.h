/* The pictures that explain LUTs. Each is written to the output that the options name. */
#ifndef APP_DRAW_DRAW_H
#define APP_DRAW_DRAW_H

#include "folder/listing.h"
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

typedef struct sheet_counts {
    int shown, failed;
} sheet_counts;

/* `t`, then `t` through each LUT, labelled with its name. A LUT that cannot be read is reported and
 * left out; an ordinary picture among them is only left out. */
bool draw_sheet(const thumbnail *t, const file_list *luts, const options *o, sheet_counts *counts,
                lg_error *error);

/* The grey ramp's curves, and a test chart before and after. */
bool draw_plot(const lg_lut *lut, const char *name, const options *o, lg_error *error);

#endif
