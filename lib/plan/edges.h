/* Makes the tables of kernels/edges.h. */
#ifndef LG_PLAN_EDGES_H
#define LG_PLAN_EDGES_H

#include "lut/lut.h"
#include "math/node_map.h"
#include "program.h"

/* The extremes of a table's mapped nodes. */
typedef struct lg_table_extremes {
    float farthest;    /* the largest magnitude */
    float rises[3][4]; /* from a node to the next, by axis and channel */
} lg_table_extremes;

bool lg_edges_supported(const lg_lattice *table);
size_t lg_edges_bytes(const lg_lattice *table);

/* Both read the table's nodes from host memory. Edges keep 16 bits of each mapped node. */
lg_table_extremes lg_edges_extremes(const lg_lattice *table, const lg_node_map *map);
void lg_edges_fill(const lg_lattice *table, const lg_node_map *map, lg_edge *edges);

/* A table keeps its edges, so that a new plan after a change of strength is cheap. If threads race
 * to make them, the first one wins. NULL if there is no memory. */
const lg_edge_table *lg_edges_of(lg_stored_table *stored, const lg_lattice *table);

#endif
