/* Maps a table's nodes to the units of an integer table. Affine maps commute with interpolation. */
#ifndef LG_MATH_NODE_MAP_H
#define LG_MATH_NODE_MAP_H

#include "math/half.h"
#include "math/lattice.h"

/* The fourth channel is zero. It lets the compiler use one vector for a node. */
typedef struct lg_node_map {
    float by_channel[3][4], offset[4];
} lg_node_map;

typedef struct lg_mapped_node {
    float channel[4];
} lg_mapped_node;

LG_INLINE lg_mapped_node lg_map_node(const lg_node_map *map, const lg_node *nodes, int index)
{
    const lg_rgb x = lg_node_at(nodes, index);
    lg_mapped_node y;
    for (int c = 0; c < 4; c++)
        y.channel[c] = map->offset[c] + x.r * map->by_channel[0][c] + x.g * map->by_channel[1][c] +
                       x.b * map->by_channel[2][c];
    return y;
}

/* The bits of the nearest int16_t, if `value` is in its range. */
LG_INLINE uint32_t lg_round_to_word(float value)
{
    return lg_float_to_bits(value + 0x1.8p23f) & 0xffff;
}

#endif
