/* The commonest job on the CPU, in 16-bit integers and one loop: planar 8-bit 4:2:0 through one
 * tetrahedral table on the domain 0..1.
 *
 * A tetrahedron's four corners are the ends of two of the cell's edges: its first step and its
 * last. So the table lists edges, and one multiply-add weighs both ends in all three channels. */
#ifndef LG_KERNELS_FIXED_H
#define LG_KERNELS_FIXED_H

#include "grade.h"

enum {
    LG_FIXED_LARGEST_SIZE = 65, /* indices must fit 16 bits */
    LG_FIXED_UNIT_BITS = 14,    /* of a coordinate, and of a weight */
    LG_FIXED_CODE_BITS = 6,     /* the fraction of an output code */
    LG_FIXED_FARTHEST = 400     /* from code 128, so that the sum of four pixels fits 32 bits */
};

/* Y', Cb and Cr at the two ends, as output codes less 128. */
typedef struct lg_edge {
    _Alignas(16) int16_t ends[4][2];
} lg_edge;

typedef struct lg_fixed {
    lg_edge *edges; /* along red, green and blue from each node */
    int size;
    /* A coordinate is offset + (luma * (Y' << 7) + cb * (Cb - 128 << 8) + cr * ...) / 2^15. */
    int16_t offset, luma, cb[3], cr[3];
} lg_fixed;

void lg_grade_fixed_avx2(const lg_fixed *table, bool interlaced, const lg_job *job);

#endif
