/* What a model predicts for a frame: tone curves, then a table with a fourth axis. A coarse map,
 * the context, gives each pixel's position on that axis. */
#ifndef LG_MATH_CONTEXT_H
#define LG_MATH_CONTEXT_H

#include "math/lattice.h"

enum {
    LG_TONE_NODES = 1021, /* of the curves, so that 8-bit values fall on nodes */
    LG_CONTEXT_SIDE = 16, /* of the map, whose values stand at the centres of their patches */
    LG_CONTEXT_SLICES = 3 /* 3D tables, one after another, for contexts from 0 to 1 */
};

/* Describes predicted curves, or the first slice of a predicted table, on the domain 0..1. */
LG_INLINE lg_lattice lg_predicted_lattice(const lg_node *nodes, int size, lg_lookup lookup)
{
    const float last = (float)(size - 1);
    const int side = lookup == LG_LOOKUP_CURVES ? 1 : size;
    const lg_lattice table = {
        nodes, 0, {1, 1, 1}, {0, 0, 0}, {last, last, last}, {1, side, side * side}, lookup};
    return table;
}

/* Maps a pixel's index on one axis to its position in the frame, from 0 to 1. */
typedef struct lg_axis_map {
    float scale, offset;
} lg_axis_map;

LG_INLINE float lg_place(lg_axis_map map, int pixel)
{
    return (float)pixel * map.scale + map.offset;
}

/* The index of the map value before a position, and how far the position is towards the next. */
LG_INLINE int lg_context_cell(float place, float *part)
{
    const float at = place * LG_CONTEXT_SIDE - 0.5f;
    const int cell = (int)lg_min(lg_max(at, 0), LG_CONTEXT_SIDE - 2);
    *part = lg_saturate(at - (float)cell);
    return cell;
}

LG_INLINE float lg_context_at(const float *map, float x, float y)
{
    float across, down;
    const float *above =
        map + lg_context_cell(y, &down) * LG_CONTEXT_SIDE + lg_context_cell(x, &across);
    const float *below = above + LG_CONTEXT_SIDE;
    const float left = above[0] + down * (below[0] - above[0]);
    const float right = above[1] + down * (below[1] - above[1]);
    return left + across * (right - left);
}

/* `table` describes the first slice. */
LG_INLINE lg_rgb lg_quadrilinear(const lg_lattice *table, lg_rgb x, float context)
{
    const int pitch = table->stride[1] * table->stride[2];
    const float depth = lg_saturate(context) * (LG_CONTEXT_SLICES - 1);
    const int slice = (int)lg_min(depth, LG_CONTEXT_SLICES - 2);
    lg_rgb part, y[2];
    const int at = lg_locate_cell(table, x, &part) + slice * pitch;
    LG_UNROLL
    for (int i = 0; i < 2; i++)
        y[i] = lg_rgb_mix(lg_bilinear(table, at + i * pitch, part),
                          lg_bilinear(table, at + i * pitch + table->stride[2], part), part.b);
    return lg_rgb_mix(y[0], y[1], depth - (float)slice);
}

#endif
