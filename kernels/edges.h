/* Tetrahedral tables in 16-bit integers for the CPU, for output that is coarse enough.
 *
 * A tetrahedron's four corners are the ends of two of its cell's edges: the first step away from
 * the lowest corner, and the last step to the highest. So these tables list edges: those along red,
 * green and blue from each node, padded as the nodes of an lg_lattice are. Two loads fetch a
 * tetrahedron, and one multiply-add weighs both ends of an edge. */
#ifndef LG_KERNELS_EDGES_H
#define LG_KERNELS_EDGES_H

#include <stdint.h>

enum {
    LG_EDGES_LARGEST_SIZE = 65, /* so that the offsets within a cell fit 14 bits */
    LG_EDGE_WEIGHT_BITS = 14,
    LG_EDGE_FULL_WEIGHT = 1 << LG_EDGE_WEIGHT_BITS
};

/* Three channels, each as two signed words: the near end below, and the far end above. */
typedef struct __attribute__((aligned(16))) lg_edge {
    uint32_t ends[4];
} lg_edge;

/* A table stage's nodes as edges, from R'G'B' to R'G'B'. */
typedef struct lg_edge_table {
    float centre, unit; /* an end stands for centre + unit * end */
    float error;        /* the most by which a result differs from the float table's */
    float gain;         /* the most by which the table magnifies an error in its input */
    lg_edge edges[];
} lg_edge_table;

#endif
