#ifndef LG_LEARN_EXAMPLE_H
#define LG_LEARN_EXAMPLE_H

#include <stdbool.h>

#include <lutgrade/learn.h>

#define LG_EXAMPLE_WHITE 65535.0f

typedef struct lg_pixel {
    uint16_t rgb[3];
} lg_pixel;

/* Both pictures are resampled to the same square, whatever their aspect ratio. */
struct lg_example {
    int side;
    lg_pixel *after; /* NULL, or within this allocation */
    lg_pixel before[];
};

/* Checks an array of examples, and finds whether all have edits or none has. */
lg_status lg_examples_check(lg_example *const *examples, int count, bool *edited, lg_error *error);

/* The index of (x, y) in a square that is rotated or mirrored. `orientation` is from 0, for no
 * change, to 7. */
static inline int lg_oriented_index(int x, int y, int side, int orientation)
{
    x = orientation & 1 ? side - 1 - x : x;
    y = orientation & 2 ? side - 1 - y : y;
    return orientation & 4 ? x * side + y : y * side + x;
}

#endif
