#include "invert/grid.h"

#include <math.h>

#include "invert/solve.h"

enum {
    SMALLEST_INVERSE = 65,
    MOST_GREYS = 81,
    ADDED_NODES = 32
};

/* Of one channel's values. */
typedef struct extent {
    float least, most;
} extent;

static extent extent_of(const lg_lattice *lattice, int channel)
{
    extent e = {INFINITY, -INFINITY};
    for (int i = 0; i < lattice->stride[2] * ((int)lattice->last[2] + 1); i++) {
        e.least = lg_min(e.least, lattice->nodes[i].rgb[channel]);
        e.most = lg_max(e.most, lattice->nodes[i].rgb[channel]);
    }
    return e;
}

/* How much of the grid the values up to this one deserve: most of it goes to 0..1. */
static double importance(double value)
{
    const double inside = fmin(fmax(value, 0), 1), beyond = value - inside;
    return inside + copysign(0.1 * log1p(fabs(beyond) / 0.1), beyond);
}

/* The channel's grey ramp, inverted, with a knot for each end of its extent and no two alike. */
static int grey_knots(const lg_lattice *lattice, int channel, int greys, const extent *e,
                      lg_knot *knots)
{
    const lg_solver_goal goal = {.table = lattice};
    lg_knot ramp[MOST_GREYS];
    for (int i = 0; i < greys; i++) {
        double at[3];
        for (int axis = 0; axis < 3; axis++)
            at[axis] = (double)lattice->last[axis] * i / (greys - 1);
        ramp[i] = (lg_knot){(float)at[channel], (float)-lg_preimage_at(&goal, at).miss[channel]};
    }
    lg_knots_invert(ramp, greys);
    int count = 1;
    knots[0] = (lg_knot){ramp[0].in, e->least};
    for (int i = 0; i < greys; i++)
        if (ramp[i].out > knots[count - 1].out && ramp[i].out < e->most)
            knots[count++] = ramp[i];
    knots[count++] = (lg_knot){ramp[greys - 1].in, e->most};
    return count;
}

/* Keeps the knots, and gives each spare node to the gap whose cells are then the widest. */
static void subdivide(const lg_knot *knots, int count, int channel, lg_inverse_grid *grid)
{
    const double whole = importance(knots[count - 1].out) - importance(knots[0].out);
    double widths[MOST_GREYS + 1] = {0};
    int cells[MOST_GREYS + 1] = {0};
    for (int i = 0; i < count - 1; i++) {
        widths[i] = (importance(knots[i + 1].out) - importance(knots[i].out)) / (whole + 1e-30) +
                    0.5 / count;
        cells[i] = 1;
    }
    for (int spare = grid->size - count; spare > 0; spare--) {
        int widest = 0;
        for (int i = 1; i < count - 1; i++)
            widest = widths[i] / cells[i] > widths[widest] / cells[widest] ? i : widest;
        cells[widest]++;
    }
    float *output = grid->outputs[channel], *guess = grid->guesses[channel];
    for (int i = 0; i < count - 1; i++) {
        const lg_knot from = knots[i], to = knots[i + 1];
        for (int cell = 0; cell < cells[i]; cell++) {
            *output++ = (float)(from.out + ((double)to.out - from.out) * cell / cells[i]);
            *guess++ = (float)(from.in + ((double)to.in - from.in) * cell / cells[i]);
        }
    }
    *output = knots[count - 1].out;
    *guess = knots[count - 1].in;
}

void lg_inverse_grid_choose(const lg_lattice *lattice, lg_inverse_grid *grid)
{
    const float *last = lattice->last;
    const int longest = (int)lg_max(last[0], lg_max(last[1], last[2])) + 1;
    const int greys = longest > MOST_GREYS ? SMALLEST_INVERSE : longest;
    grid->size = (int)fmin(fmax(greys + ADDED_NODES, SMALLEST_INVERSE), LG_LARGEST_INVERSE);
    for (int channel = 0; channel < 3; channel++) {
        const extent e = extent_of(lattice, channel);
        lg_knot knots[MOST_GREYS + 2];
        subdivide(knots, grey_knots(lattice, channel, greys, &e, knots), channel, grid);
    }
}
