/* The inverses of curves and of 3D tables. */
#ifndef LG_INVERT_TABLES_H
#define LG_INVERT_TABLES_H

#include "lut/lut.h"

/* One node of one channel's curve. */
typedef struct lg_knot {
    float in, out;
} lg_knot;

/* Reorders and moves `count` knots so that their outputs never fall, and each lies on the curve.
 * Read from output to input they are then its inverse: exact where the curve is monotone, and at
 * the inner end of a flat stretch that begins or ends it. */
void lg_knots_invert(lg_knot *knots, int count);

/* With `half_domain`, a node's input is the half float whose bits are its index. */
lg_status lg_invert_curves(const lg_stored_table *curves, bool half_domain, lg_lut **inverse,
                           lg_error *error);

/* A 3D table whose nodes may be unevenly spaced. */
typedef struct lg_uneven_table {
    lg_lattice lattice;              /* its domain is not used */
    float inputs[3][LG_MAX_3D_SIZE]; /* of the nodes along each axis, rising */
} lg_uneven_table;

/* Makes a shaper and a table, to be read tetrahedrally, that give the input whose output is
 * nearest. Clamp the result to the inputs: it runs on past them, so that it has no kink there. */
lg_status lg_invert_table(const lg_uneven_table *table, lg_lut **inverse, lg_error *error);

#endif
