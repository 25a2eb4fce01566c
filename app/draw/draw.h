/* The pictures that explain LUTs. */
#ifndef APP_DRAW_DRAW_H
#define APP_DRAW_DRAW_H

#include "base/file_list.h"
#include "lut/colors.h"
#include "media/one_picture.h"

enum {
    SHEET_MOST_LUTS = 4000
};

/* An upright picture with square pixels. */
typedef struct thumbnail {
    color_list pixels;
    int width, height;
    look_input input; /* of the photo or clip that it was made from */
    buffer profile;   /* the bytes of input.space.icc */
    char reel[128];
} thumbnail;

/* Shrinks the source if need be to fit within a square of `side`. Free it even after a failure. */
bool thumbnail_load(thumbnail *t, run *r, const picture_source *source, int side, lg_error *error);
void thumbnail_free(thumbnail *t);

/* The left half as it is, and the right half through the look. Both are shown in sRGB. */
bool draw_split(run *r, const thumbnail *t, const loaded_look *l, const destination *to,
                lg_error *error);

typedef struct sheet_counts {
    int shown, failed;
} sheet_counts;

/* `t` through the look, and then through each LUT as well, labelled with its name. A LUT that
 * cannot be read is reported and left out. If none is shown, no file is written. */
bool draw_sheet(run *r, const thumbnail *t, const loaded_look *l, const file_list *luts,
                const destination *to, sheet_counts *counts, lg_error *error);

/* The grey ramp's curves, and a test chart before and after. */
bool draw_plot(const lg_look *steps, const char *name, const lg_plan_options *how,
               const destination *to, lg_error *error);

#endif
