/* Samples a look on a grid, and measures what that costs. */
#ifndef APP_LUT_BAKE_H
#define APP_LUT_BAKE_H

#include "lut/colors.h"

/* Starts with only `steps` and `how` set. */
typedef struct baker {
    const lg_look *steps;
    const lg_plan_options *how;

    lg_look *unshape;  /* from the grid to the input, if there is a shaper */
    color_list curve;  /* the shaper's nodes */
    lg_table shaper;   /* valid if `unshape` is set */
    color_list inputs; /* test colours */
    color_list wanted; /* what the steps make of them */

    color_list nodes;
    int size;
} baker;

/* With `shaped`, the input is linear light, and the grid is spaced by a log curve. Free the baker
 * even after a failure. */
bool baker_open(baker *b, bool shaped, lg_error *error);
void baker_free(baker *b);

/* These set b->nodes and b->size. The second takes the smallest usual size that is close enough, or
 * else the largest. */
bool baker_sample(baker *b, int size, lg_error *error);
bool baker_sample_finely(baker *b, lg_error *error);

/* How far `baked` is from the steps. */
bool baker_measure(const baker *b, const lg_look *baked, deviation *d, lg_error *error);

/* The spaces that a file of `look` should state. */
lg_look_notes notes_for_baked(const resolved_look *look);

#endif
