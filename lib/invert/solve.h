/* Finds the input at which a 3D table comes nearest to a colour. */
#ifndef LG_INVERT_SOLVE_H
#define LG_INVERT_SOLVE_H

#include "lut/lut.h"

/* An input in units of the table's cells, and what the table makes of it. */
typedef struct lg_preimage {
    double at[3];
    double miss[3]; /* the target less the table's value */
    double squared_miss;
    double slope[3][3]; /* by axis, then channel */
} lg_preimage;

typedef struct lg_solver_goal {
    const lg_lattice *table;
    double target[3];
    double tolerance[3]; /* a miss within this is a hit */
} lg_solver_goal;

bool lg_preimage_hits(const lg_preimage *p, const lg_solver_goal *goal);

/* Evaluates the table at `at`, clamped to its cells. */
lg_preimage lg_preimage_at(const lg_solver_goal *goal, const double at[3]);

/* Walks downhill from `start`, within the table, by damped Gauss-Newton steps. It does not move in
 * a direction that changes nothing, and may end in a local minimum. */
lg_preimage lg_preimage_find(const lg_solver_goal *goal, const double start[3]);

/* The move that would hit the target if the table went on beyond its edges as it is at `p`. */
void lg_preimage_extrapolate(const lg_preimage *p, double move[3]);

#endif
