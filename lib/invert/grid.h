/* Where the inverse of a 3D table has its nodes. They include what the table makes of each grey
 * node, so that they crowd where it is flat, and a table that is only curves is undone exactly. */
#ifndef LG_INVERT_GRID_H
#define LG_INVERT_GRID_H

#include "invert/tables.h"

enum {
    LG_LARGEST_INVERSE = 97
};

/* By channel, then node. */
typedef struct lg_inverse_grid {
    int size;
    float outputs[3][LG_LARGEST_INVERSE]; /* from the table's least to its most */
    float guesses[3][LG_LARGEST_INVERSE]; /* the grey that gives that output, in cells */
} lg_inverse_grid;

void lg_inverse_grid_choose(const lg_lattice *lattice, lg_inverse_grid *grid);

#endif
