/* Interpolation in 1D and 3D colour tables. */
#ifndef LG_MATH_LATTICE_H
#define LG_MATH_LATTICE_H

#include <stddef.h>

#include "math/rgb.h"

/* Padded so that one load fetches a node. */
typedef struct __attribute__((aligned(16))) lg_node {
    float rgb[3], padding;
} lg_node;

typedef enum lg_lookup {
    LG_LOOKUP_TETRAHEDRAL,
    LG_LOOKUP_TRILINEAR,
    LG_LOOKUP_CURVES,
    LG_LOOKUP_UNEVEN_CURVES,
    LG_LOOKUP_COUNT
} lg_lookup;

/* An input at the top of its domain falls in the cell that begins at the last node. That cell's
 * far corners have weight 0 but are read, so finite nodes follow the table: as many as the sum of
 * the strides. This saves a clamp for each axis of each pixel. */
typedef struct lg_lattice {
    const lg_node *nodes;
    const lg_node *positions;  /* uneven curves: each node's input */
    float scale[3], offset[3]; /* map the domain to 0..1 */
    float last[3];             /* the index of the last node on each axis */
    int stride[3];             /* in nodes; 1 for curves */
    lg_lookup lookup;
} lg_lattice;

LG_INLINE lg_rgb lg_node_at(const lg_node *nodes, int index)
{
#ifdef __CUDACC__
    const float4 node = __ldg((const float4 *)nodes + (unsigned)index);
    const lg_rgb rgb = {node.x, node.y, node.z};
#else
    const lg_rgb rgb = {nodes[index].rgb[0], nodes[index].rgb[1], nodes[index].rgb[2]};
#endif
    return rgb;
}

/* The cell that holds `x` on one axis, and how far into it `x` lies. NaN lands in cell 0. */
LG_INLINE int lg_locate(const lg_lattice *table, int axis, float x, float *part)
{
    const float unit = lg_saturate(x * table->scale[axis] + table->offset[axis]);
#ifdef __CUDACC__
    /* Conversions run at an eighth of the rate of arithmetic. Adding 2^23, rounded down, leaves
     * the floor in the low bits. */
    const float floored = __fmaf_rd(unit, table->last[axis], 0x1p23f);
    *part = __fmaf_rn(unit, table->last[axis], 0x1p23f - floored);
    return __float_as_int(floored) - __float_as_int(0x1p23f);
#else
    const float at = unit * table->last[axis];
    const int cell = (int)at;
    *part = at - (float)cell;
    return cell;
#endif
}

/* The index of the lowest corner of the cell that holds `x`. */
LG_INLINE int lg_locate_cell(const lg_lattice *table, lg_rgb x, lg_rgb *part)
{
    return lg_locate(table, 0, x.r, &part->r) +
           lg_locate(table, 1, x.g, &part->g) * table->stride[1] +
           lg_locate(table, 2, x.b, &part->b) * table->stride[2];
}

typedef struct lg_tetrahedron {
    int corner[4];
    float weight[4];
} lg_tetrahedron;

/* Walks from the cell's lowest corner to its highest, along the axes in order of falling part. */
LG_INLINE lg_tetrahedron lg_find_tetrahedron(const lg_lattice *table, lg_rgb x)
{
    lg_rgb p;
    const int lowest = lg_locate_cell(table, x, &p);
    const int green = table->stride[1], blue = table->stride[2];

    const float upper = lg_max(p.r, p.g), lower = lg_min(p.r, p.g);
    const float most = lg_max(upper, p.b), least = lg_min(lower, p.b);
    const float middle = lg_max(lower, lg_min(upper, p.b));
    const int leader = p.g > p.r ? green : 1;
    const int one_step = p.b > upper ? blue : leader;
    const int two_steps = p.b > lower ? blue + leader : 1 + green;

    const lg_tetrahedron t = {
        {lowest, lowest + one_step, lowest + two_steps, lowest + 1 + green + blue},
        {1 - most, most - middle, middle - least, least}};
    return t;
}

LG_INLINE lg_rgb lg_blend_tetrahedron(const lg_node *nodes, const lg_tetrahedron *t)
{
    lg_rgb y = lg_rgb_scale(lg_node_at(nodes, t->corner[0]), t->weight[0]);
    LG_UNROLL
    for (int i = 1; i < 4; i++)
        y = lg_rgb_add_scaled(y, lg_node_at(nodes, t->corner[i]), t->weight[i]);
    return y;
}

LG_INLINE lg_rgb lg_tetrahedral(const lg_lattice *table, lg_rgb x)
{
    const lg_tetrahedron t = lg_find_tetrahedron(table, x);
    return lg_blend_tetrahedron(table->nodes, &t);
}

LG_INLINE lg_rgb lg_bilinear(const lg_lattice *table, int at, lg_rgb part)
{
    const lg_node *nodes = table->nodes;
    const int above = at + table->stride[1];
    return lg_rgb_mix(lg_rgb_mix(lg_node_at(nodes, at), lg_node_at(nodes, at + 1), part.r),
                      lg_rgb_mix(lg_node_at(nodes, above), lg_node_at(nodes, above + 1), part.r),
                      part.g);
}

LG_INLINE lg_rgb lg_trilinear(const lg_lattice *table, lg_rgb x)
{
    lg_rgb part;
    const int at = lg_locate_cell(table, x, &part);
    return lg_rgb_mix(lg_bilinear(table, at, part), lg_bilinear(table, at + table->stride[2], part),
                      part.b);
}

/* The cell that holds `x` among rising values from 0 to `last`, which lie `stride` apart, and how
 * far into it `x` lies. */
LG_INLINE int lg_bisect(const float *values, ptrdiff_t stride, int last, float x, float *part)
{
    int low = 0, high = last;
    while (high - low > 1) {
        const int middle = (low + high) / 2;
        if (values[middle * stride] <= x)
            low = middle;
        else
            high = middle;
    }
    const float from = values[low * stride], to = values[high * stride];
    *part = x >= to ? 1 : x > from ? (x - from) / (to - from) : 0;
    return low;
}

/* lg_locate for a curve whose nodes have positions of their own. */
LG_INLINE int lg_search(const lg_lattice *table, int channel, float x, float *part)
{
    return lg_bisect((const float *)table->positions + channel, sizeof(lg_node) / sizeof(float),
                     (int)table->last[channel], x, part);
}

LG_INLINE float lg_curve(const lg_lattice *table, int channel, float x)
{
    float part;
    const int at = table->lookup == LG_LOOKUP_CURVES ? lg_locate(table, channel, x, &part)
                                                     : lg_search(table, channel, x, &part);
    return table->nodes[at].rgb[channel] * (1 - part) + table->nodes[at + 1].rgb[channel] * part;
}

LG_INLINE lg_rgb lg_curves(const lg_lattice *table, lg_rgb x)
{
    const lg_rgb y = {lg_curve(table, 0, x.r), lg_curve(table, 1, x.g), lg_curve(table, 2, x.b)};
    return y;
}

#endif
