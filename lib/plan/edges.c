#include "plan/edges.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The largest error in a position within a cell, once it is rounded to a weight. */
#define WEIGHT_ERROR (0.75f / LG_EDGE_FULL_WEIGHT)

static int count_nodes(const lg_lattice *table)
{
    return table->stride[2] * ((int)table->last[2] + 1);
}

bool lg_edges_supported(const lg_lattice *table)
{
    const float last = lg_max(lg_max(table->last[0], table->last[1]), table->last[2]);
    return table->lookup == LG_LOOKUP_TETRAHEDRAL && last < LG_EDGES_LARGEST_SIZE;
}

size_t lg_edges_bytes(const lg_lattice *table)
{
    return (count_nodes(table) + 1 + table->stride[1] + table->stride[2]) * sizeof(lg_edge[3]);
}

/* The index offset from a node in this row to its neighbours along green and blue. The caller sets
 * red's, which depends on the node. The offset is 0 where an edge would leave the table. */
static void find_steps(const lg_lattice *table, int row_start, int steps[3])
{
    const int row = table->stride[1], slice = table->stride[2];
    steps[1] = (row_start + row) % slice ? row : 0;
    steps[2] = row_start + slice < count_nodes(table) ? slice : 0;
}

/* Magnitudes are compared as integers, which vectorises and ranks a NaN from overflow highest. */
static void track_magnitudes(lg_mapped_node x, int32_t largest[4])
{
    for (int c = 0; c < 4; c++) {
        const int32_t size = (int32_t)(lg_float_to_bits(x.channel[c]) & INT32_MAX);
        largest[c] = size > largest[c] ? size : largest[c];
    }
}

lg_table_extremes lg_edges_extremes(const lg_lattice *table, const lg_node_map *map)
{
    const lg_node_map m = *map;
    int32_t farthest[4] = {0}, rises[3][4] = {{0}};
    for (int start = 0, steps[3]; start < count_nodes(table); start += table->stride[1]) {
        find_steps(table, start, steps);
        for (int i = start; i < start + table->stride[1]; i++) {
            const lg_mapped_node near = lg_map_node(&m, table->nodes, i);
            steps[0] = i + 1 < start + table->stride[1];
            track_magnitudes(near, farthest);
            LG_UNROLL
            for (int axis = 0; axis < 3; axis++) {
                lg_mapped_node rise = lg_map_node(&m, table->nodes, i + steps[axis]);
                for (int c = 0; c < 4; c++)
                    rise.channel[c] -= near.channel[c];
                track_magnitudes(rise, rises[axis]);
            }
        }
    }
    lg_table_extremes extremes = {0};
    for (int c = 0; c < 3; c++)
        extremes.farthest =
            lg_max(extremes.farthest, lg_min(lg_float_from_bits(farthest[c]), INFINITY));
    memcpy(extremes.rises, rises, sizeof rises);
    return extremes;
}

void lg_edges_fill(const lg_lattice *table, const lg_node_map *map, lg_edge *restrict edges)
{
    const lg_node_map m = *map;
    const int count = count_nodes(table);
    for (int start = 0, steps[3]; start < count; start += table->stride[1]) {
        find_steps(table, start, steps);
        for (int i = start; i < start + table->stride[1]; i++) {
            const lg_mapped_node near = lg_map_node(&m, table->nodes, i);
            steps[0] = i + 1 < start + table->stride[1];
            LG_UNROLL
            for (int axis = 0; axis < 3; axis++) {
                const lg_mapped_node far = lg_map_node(&m, table->nodes, i + steps[axis]);
                for (int c = 0; c < 4; c++)
                    edges[3 * i + axis].ends[c] =
                        lg_round_to_word(near.channel[c]) | lg_round_to_word(far.channel[c]) << 16;
            }
        }
    }
    memset(edges + 3 * count, 0, lg_edges_bytes(table) - count * sizeof(lg_edge[3]));
}

/* Scales the table's range of values to 16 bits, equally in each channel so that grey stays
 * grey. */
static lg_node_map choose_unit(const lg_lattice *table, lg_edge_table *to)
{
    float low = table->nodes[0].rgb[0], high = low;
    for (int i = 0; i < count_nodes(table); i++) {
        const lg_rgb x = lg_node_at(table->nodes, i);
        low = lg_min(low, lg_min(lg_min(x.r, x.g), x.b));
        high = lg_max(high, lg_max(lg_max(x.r, x.g), x.b));
    }
    to->centre = low / 2 + high / 2;
    to->unit = lg_max(high / 2 - low / 2, 0x1p-4f) / (INT16_MAX - 1);
    const float scale = 1 / to->unit, offset = -to->centre * scale;
    return (lg_node_map){{{scale, 0, 0}, {0, scale, 0}, {0, 0, scale}}, {offset, offset, offset}};
}

static lg_edge_table *make_table(const lg_lattice *table)
{
    lg_edge_table *made = malloc(sizeof *made + lg_edges_bytes(table));
    if (!made)
        return NULL;
    const lg_node_map map = choose_unit(table, made);
    const lg_table_extremes extremes = lg_edges_extremes(table, &map);
    lg_edges_fill(table, &map, made->edges);
    made->error = extremes.farthest <= INT16_MAX ? 0 : INFINITY;
    made->gain = 0;
    for (int c = 0; c < 3; c++) {
        float error = made->unit / 2, gain = 0;
        for (int axis = 0; axis < 3; axis++) {
            const float rise = (extremes.rises[axis][c] + 1) * made->unit;
            error += rise * WEIGHT_ERROR;
            gain += rise * table->last[axis] * table->scale[axis];
        }
        made->error = lg_max(made->error, error);
        made->gain = lg_max(made->gain, gain);
    }
    return made;
}

const lg_edge_table *lg_edges_of(lg_stored_table *stored, const lg_lattice *table)
{
    lg_edge_table *kept = atomic_load(&stored->edges);
    if (kept)
        return kept;
    lg_edge_table *made = make_table(table);
    if (!made || atomic_compare_exchange_strong(&stored->edges, &kept, made))
        return made;
    free(made);
    return kept;
}
