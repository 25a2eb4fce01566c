/* Makes the tables of kernels/edges.h, and decides where they are exact enough. */
#ifndef LG_PLAN_EDGES_H
#define LG_PLAN_EDGES_H

#include "plan/plan.h"

/* The largest error that a shortcut may add, in output codes. Being under one code, it keeps the
 * result within one code of the rounded reference. */
#define LG_ERROR_BUDGET 0.5f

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

/* Gives edges to each table stage whose error fits the budget. A table keeps its edges, so that a
 * new plan after a change of strength is cheap. */
lg_status lg_plan_use_edges(lg_plan *plan, lg_error *error);

#endif
