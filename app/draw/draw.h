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

/* A copy of its pixels through a look, in sRGB. `messages` may be NULL. Free the copy even after a
 * failure. */
bool thumbnail_graded(color_list *copy, run *r, const thumbnail *t, const loaded_look *l,
                      const reporter *messages, lg_error *error);

/* The same as a player would show it, which leaves log flat. */
bool thumbnail_ungraded(color_list *copy, run *r, const thumbnail *t, const loaded_look *l,
                        lg_error *error);

/* The left half as it is, and the right half through the look. Both are shown in sRGB. */
bool draw_split(run *r, const thumbnail *t, const loaded_look *l, const destination *to,
                lg_error *error);

/* Starts as zeros; the caller deletes `tiles`. */
typedef struct sheet_contents {
    int shown, failed;
    cJSON *tiles; /* an array of each one's number, label and file */
} sheet_contents;

/* `t` through the look, and then through each LUT as well, numbered and labelled. A LUT that cannot
 * be read is reported and left out. If none is shown, no file is written. */
bool draw_sheet(run *r, const thumbnail *t, const loaded_look *l, const file_list *luts,
                const destination *to, sheet_contents *contents, lg_error *error);

/* The grey ramp's curves, and a test chart before and after. */
bool draw_plot(const lg_look *steps, const char *name, const lg_plan_options *how,
               const destination *to, lg_error *error);

#endif
