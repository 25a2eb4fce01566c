#ifndef LG_LUT_LUT_H
#define LG_LUT_LUT_H

#include <stdatomic.h>

#include <lutgrade/lut.h>

#include "math/lattice.h"

/* A table as the kernels read it. */
typedef struct lg_stored_table {
    int dimensions;
    int size[3]; /* 1D: the length, 1, 1 */
    float domain_min[3], domain_max[3];
    lg_node *nodes;     /* padded as lg_lattice demands */
    lg_node *positions; /* NULL, or within the allocation of `nodes` */
    size_t bytes;       /* of that allocation */
    /* Integer copies, which lib/plan makes when a plan first needs them. */
    struct lg_edge_table *_Atomic edges;
    struct lg_folded_edges *_Atomic folded;
} lg_stored_table;

struct lg_lut {
    atomic_int references;
    lg_lut_format format; /* these three say where it came from */
    unsigned quirks;
    int bits;
    int table_count;
    lg_stored_table tables[2];
};

/* Another reference, to be dropped with lg_lut_destroy. */
lg_lut *lg_lut_share(const lg_lut *lut);

/* Describes `table` to the kernels. `lookup_3d` does not apply to curves. */
lg_lattice lg_table_lattice(const lg_stored_table *table, lg_lookup lookup_3d);

#endif
