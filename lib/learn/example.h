#ifndef LG_LEARN_EXAMPLE_H
#define LG_LEARN_EXAMPLE_H

#include <stdbool.h>

#include <lutgrade/learn.h>

#include "align/orientation.h"
#include "math/rgb.h"

#define LG_EXAMPLE_WHITE 65535.0f

typedef struct lg_pixel {
    uint16_t rgb[3];
} lg_pixel;

/* Both pictures are resampled to the same square, whatever their aspect ratio. */
struct lg_example {
    int side;
    lg_color_space space; /* of `before` */
    lg_pixel *after;      /* NULL, or within this allocation */
    lg_pixel before[];
};

/* A black one in sRGB, or NULL if out of memory. */
lg_example *lg_example_allocate(int side, bool has_edit);

static inline uint16_t lg_example_code(float value)
{
    return (uint16_t)(lg_saturate(value) * LG_EXAMPLE_WHITE + 0.5f);
}

/* Checks an array of examples, and finds whether all have edits or none has. */
lg_status lg_examples_check(lg_example *const *examples, int count, bool *edited, lg_error *error);

#endif
