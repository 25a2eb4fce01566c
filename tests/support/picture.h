/* Pictures in any lg_format, with their samples as doubles. Shares no code with the library. */
#ifndef TESTS_SUPPORT_PICTURE_H
#define TESTS_SUPPORT_PICTURE_H

#include <lutgrade/lutgrade.h>

#include "support/random.h"
#include "support/target.h"

typedef struct picture {
    lg_format format;
    int width, height;
    unsigned char *memory; /* all the planes, and any gaps between rows */
    size_t bytes;
    ptrdiff_t starts[4], strides[4]; /* by plane */
    int plane[4], slot[4], slots[4]; /* by channel */
    int channels;
} picture;

/* Rows are dense. With `awkward`, they get random gaps, alignments and directions. */
picture picture_create(const lg_format *format, int width, int height, rng *awkward);
picture picture_clone(const picture *p);
void picture_free(picture *p);

/* The picture as the library takes it, with `memory` standing in for p->memory. */
lg_image picture_image(const picture *p, void *memory);

bool format_is_ycbcr(const lg_format *format);
bool format_is_float(const lg_format *format);
double format_top(const lg_format *format); /* the largest code; 1 for floats */

int picture_columns(const picture *p, int channel);
int picture_rows(const picture *p, int channel);

/* Codes, or float values, at a channel's own resolution. Setting rounds, and clamps integers. */
double picture_get(const picture *p, int channel, int x, int y);
void picture_set(picture *p, int channel, int x, int y, double code);

/* Encodes planes of R, G and B of the picture's size. */
void picture_paint(picture *p, const float *planes);

/* Any code at all; floats reach a little beyond 0..1. */
void picture_randomize(picture *p, rng *r);

/* Any premultiplied colour: random codes up to the alpha that each pixel has. */
void picture_randomize_under_alpha(picture *p, rng *r);

/* The largest difference, in codes. NaN if any is. */
double picture_distance(const picture *a, const picture *b);

/* The same, and frees both. */
double distance_freeing(picture a, picture b);

/* Runs a plan on the target, through copies of the pictures' memory. `in` may be `out`. */
lg_status picture_apply(const target *t, const lg_plan *plan, const picture *in, picture *out,
                        const lg_window *window, lg_error *error);

#endif
