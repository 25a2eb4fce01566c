/* Multilinear interpolation and its derivatives. Pass `axes` as a constant, so that the loops
 * unroll. Bit a of a corner's number says whether it is the far node on axis a. */
#ifndef LG_MATH_LOOKUP_H
#define LG_MATH_LOOKUP_H

#include <math.h>

#include "math/inline.h"
#include "operators.h"

typedef struct lg_lookup_cell {
    int origin;        /* the offset of corner 0 */
    float fraction[4]; /* 0 to 1, or NaN if the input is */
    float gain[4];     /* the fraction's derivative: 0 outside the table, NaN if the input is */
} lg_lookup_cell;

/* Clamps to 0..last, and keeps NaN. */
LG_INLINE float lg_lookup_clamp(float t, float last)
{
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
    asm("max.NaN.f32 %0, %0, 0f00000000;" : "+f"(t));
    asm("min.NaN.f32 %0, %0, %1;" : "+f"(t) : "f"(last));
    return t;
#else
    const float above = t < 0 ? 0 : t;
    return above > last ? last : above;
#endif
}

/* Multiplying by the density is accurate enough for values, which are continuous. Slopes jump at
 * the nodes, so they need the `exact` division to land in the right cell. */
LG_INLINE lg_lookup_cell lg_lookup_locate(const lg_lookup_grid *grid, int axes, const float *x,
                                          bool exact)
{
    lg_lookup_cell cell = {0, {0}, {0}};
    LG_UNROLL
    for (int a = 0; a < axes; a++) {
        const float t = exact && a < 3 ? x[a] / grid->binsize : x[a] * grid->density[a];
        const float last = (float)(grid->nodes[a] - 1), clamped = lg_lookup_clamp(t, last);
#ifdef __CUDACC__
        const int node = (int)fminf(clamped, last - 1);
#else
        const int node = (int)(clamped < last - 1 ? clamped : last - 1); /* NaN takes the last */
#endif
        cell.origin += node * grid->pitch[a];
        cell.fraction[a] = clamped - (float)node;
        cell.gain[a] = (t == clamped ? grid->density[a] : 0) + 0 * clamped;
    }
    return cell;
}

LG_INLINE int lg_lookup_corners(int axes)
{
    return 1 << axes;
}

/* A corner's offset from corner 0. */
LG_INLINE int lg_lookup_corner(const int *pitch, int corner)
{
    return (corner & 1 ? 1 : 0) + (corner & 2 ? pitch[1] : 0) + (corner & 4 ? pitch[2] : 0) +
           (corner & 8 ? pitch[3] : 0);
}

/* Corner k > 0 is one step along this axis from corner k - (1 << axis). Walking the corners up
 * therefore splits a cell axis by axis, and walking them down folds it. */
LG_INLINE int lg_lookup_last_axis(int k)
{
    return (k >= 2) + (k >= 4) + (k >= 8);
}

/* Each corner's weight, times `scale`. */
LG_INLINE void lg_lookup_weights(float *weight, int axes, const float *fraction, float scale)
{
    weight[0] = scale;
    LG_UNROLL
    for (int k = 1; k < lg_lookup_corners(axes); k++) {
        const int a = lg_lookup_last_axis(k), near = k - (1 << a);
        weight[k] = weight[near] * fraction[a];
        weight[near] *= 1 - fraction[a];
    }
}

/* Blends the corners' values along the first `axes` axes, in place, into value[0]. */
LG_INLINE float lg_lookup_blend(float *value, int axes, const float *fraction)
{
    LG_UNROLL
    for (int k = 15; k > 0; k--) {
        const int a = lg_lookup_last_axis(k), near = k - (1 << a);
        if (a < axes)
            value[near] += fraction[a] * (value[k] - value[near]);
    }
    return value[0];
}

/* One output channel of one pixel. */
LG_INLINE float lg_lookup_value(const float *table, const lg_lookup_grid *grid, int axes,
                                const lg_lookup_cell *cell)
{
    const float *origin = table + cell->origin;
    float value[16];
    LG_UNROLL
    for (int k = 0; k < lg_lookup_corners(axes); k++)
        value[k] = origin[lg_lookup_corner(grid->pitch, k)];
    return lg_lookup_blend(value, axes, cell->fraction);
}

/* The gradient of one pixel's inputs. The three channels are folded into one table first. */
LG_INLINE void lg_lookup_slopes(float *din, const float *const *table, const lg_lookup_grid *grid,
                                int axes, const lg_lookup_cell *cell, const float *dout)
{
    float value[16], rise[8];
    LG_UNROLL
    for (int k = 0; k < lg_lookup_corners(axes); k++) {
        const int at = cell->origin + lg_lookup_corner(grid->pitch, k);
        value[k] = dout[0] * table[0][at] + dout[1] * table[1][at] + dout[2] * table[2][at];
    }
    LG_UNROLL
    for (int k = lg_lookup_corners(axes) - 1; k > 0; k--) {
        const int a = lg_lookup_last_axis(k), near = k - (1 << a);
        rise[near] = value[k] - value[near];
        value[near] += cell->fraction[a] * rise[near];
        if (near == 0)
            din[a] = cell->gain[a] * lg_lookup_blend(rise, a, cell->fraction);
    }
}

#endif
