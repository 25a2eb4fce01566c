/* One run of a program on a picture, and the entry points on CUDA. Valid C11 and CUDA. */
#ifndef LG_KERNELS_GRADE_H
#define LG_KERNELS_GRADE_H

#include <stddef.h>

#include "math/node_map.h"
#include "program.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct lg_frame {
    uint8_t *planes[4];
    ptrdiff_t strides[4];
} lg_frame;

/* A window that is not empty and splits no chroma sample. */
typedef struct lg_job {
    lg_frame in, out;
    int left, top, right, bottom; /* right and bottom are excluded */
    int height;                   /* of the whole picture */
    lg_axis_map across, down;     /* where pixels lie in a model's context map */
    int dither_x, dither_y;       /* where the picture begins in the dither's pattern, in pixels */
} lg_job;

/* The dither for a sample of one plane of the output. */
LG_INLINE float lg_job_dither(const lg_job *job, const lg_plane *plane, int x, int y)
{
    return lg_dither(x + (job->dither_x >> plane->shift_x), y + (job->dither_y >> plane->shift_y));
}

/* Returns a cudaError_t. The job's frames are in device memory. */
int lg_grade_cuda(const lg_program *program, const lg_job *job, void *stream);

/* Returns a cudaError_t. Writes LG_FOLDED_CELL_BYTES to `cells` for each node of the table. */
int lg_fold_cuda(const lg_lattice *table, const lg_node_map *map, int step, void *cells,
                 void *stream);

#ifdef __cplusplus
}
#endif

#endif
