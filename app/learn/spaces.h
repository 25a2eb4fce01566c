/* The colour space that a look is learned in. */
#ifndef APP_LEARN_SPACES_H
#define APP_LEARN_SPACES_H

#include "render/renderer.h"

/* One side of an example. */
typedef struct example_side {
    const picture *picture; /* NULL where there is no edit */
    look_input input;
    picture converted; /* `picture` points here once it has been converted */
} example_side;

/* If both sides are SDR, converts them to sRGB, which is what LUTs and models are given by default.
 * Fills in the spaces of `notes` where they are known. Free both sides even after a failure. */
bool bring_into_one_space(run *r, const loaded_look *no_steps, example_side sides[2],
                          lg_look_notes *notes, lg_error *error);

#endif
