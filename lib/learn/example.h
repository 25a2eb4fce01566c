#ifndef LG_LEARN_EXAMPLE_H
#define LG_LEARN_EXAMPLE_H

#include <stdbool.h>

#include <lutgrade/learn.h>

#define LG_EXAMPLE_WHITE 65535.0f

typedef struct lg_pixel {
    uint16_t rgb[3];
} lg_pixel;

/* Both pictures are squeezed into the same square. */
struct lg_example {
    int side;
    lg_pixel *after; /* NULL, or within this allocation */
    lg_pixel before[];
};

/* Checks an array of examples, and finds whether all have edits or none has. */
lg_status lg_examples_check(lg_example *const *examples, int count, bool *edited, lg_error *error);

/* The index of (x, y) in a square that is turned or mirrored in one of eight ways, 0 for none. */
static inline int lg_turned(int x, int y, int side, int way)
{
    x = way & 1 ? side - 1 - x : x;
    y = way & 2 ? side - 1 - y : y;
    return way & 4 ? x * side + y : y * side + x;
}

#endif
