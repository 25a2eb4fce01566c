/* What the grading kernels are given: plain data that lib/grade fills in. Valid C11 and CUDA. */
#ifndef LG_KERNELS_GRADE_H
#define LG_KERNELS_GRADE_H

#include <stdbool.h>
#include <stddef.h>

#include "edges.h"
#include "folded.h"
#include "math/context.h"
#include "math/node_map.h"
#include "math/sample.h"
#include "math/ycbcr.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Channels are numbered R, G, B, A or Y', Cb, Cr, A. */
enum {
    LG_ALPHA = 3,
    LG_PROGRAM_STEPS = 16
};

typedef struct lg_plane {
    int slots;      /* channels interleaved in this plane */
    int channel[4]; /* the one in each slot */
    int shift_x, shift_y;
} lg_plane;

/* How one side of a plan stores its pixels. */
typedef struct lg_coding {
    lg_storage storage;
    int plane_count;
    lg_plane planes[4];
    int plane_of[4], slot_of[4]; /* by channel */
    lg_levels levels[4];         /* by channel */
    lg_ycbcr matrix;
    int shift_x, shift_y; /* of chroma: 1 where it is halved */
    bool ycbcr, alpha, premultiplied;
} lg_coding;

typedef struct lg_step {
    lg_lattice tables[2]; /* applied in order */
    int table_count;
    const lg_edge_table *edges; /* if set, it stands in for the last of them */
    float strength;
    /* Set for a model: its map. Then tables[1] follows, uncounted, as the first of its slices. */
    const float *context;
} lg_step;

typedef struct lg_program {
    lg_coding in, out;
    bool interlaced, dither;
    bool adaptive; /* a step has a context */
    int step_count;
    lg_step steps[LG_PROGRAM_STEPS];
    lg_folded folded; /* if it has a table, it can stand in for the steps and both matrices */
} lg_program;

typedef struct lg_frame {
    uint8_t *planes[4];
    ptrdiff_t strides[4];
} lg_frame;

/* A window that is not empty and splits no chroma sample. */
typedef struct lg_job {
    lg_frame in, out;
    int left, top, right, bottom; /* right and bottom are excluded */
    int height;                   /* of the whole picture */
    lg_placing across, down;      /* for a context */
} lg_job;

/* Returns a cudaError_t. The program's tables and the job's frames are device memory. */
int lg_grade_cuda(const lg_program *program, const lg_job *job, void *stream);

/* Likewise. Writes LG_FOLDED_CELL_BYTES to `cells` for each node of the table. */
int lg_fold_cuda(const lg_lattice *table, const lg_node_map *map, int step, void *cells,
                 void *stream);

#ifdef __cplusplus
}
#endif

#endif
