/* What the encoder's and decoder's kernels share: sums across threads, and a thread's 8x8 block. */
#ifndef PRORES_CUDA_THREADS_CUH
#define PRORES_CUDA_THREADS_CUH

#include "cuda/cuda.h"

#define CONSTANT const __grid_constant__ /* a parameter that can be indexed without a copy */

constexpr int WARP = 32;
constexpr unsigned ALL_LANES = 0xffffffff;
constexpr int TRANSFORM_THREADS = 128;
constexpr int SCAN_THREADS = WARP * WARP;

INLINE int lane_index()
{
    return threadIdx.x % WARP;
}

/* The sum over this lane and those before it. */
INLINE uint32_t warp_scan(uint32_t value)
{
    UNROLL
    for (int distance = 1; distance < WARP; distance *= 2) {
        const uint32_t below = __shfl_up_sync(ALL_LANES, value, distance);
        value += lane_index() >= distance ? below : 0;
    }
    return value;
}

INLINE uint32_t warp_sum(uint32_t value)
{
#if __CUDA_ARCH__ >= 800
    return __reduce_add_sync(ALL_LANES, value);
#else
    return __shfl_sync(ALL_LANES, warp_scan(value), WARP - 1);
#endif
}

struct prefix_sum {
    uint32_t before, total;
};

/* Over a thread block of SCAN_THREADS. */
INLINE prefix_sum block_scan(uint32_t value)
{
    __shared__ uint32_t totals[WARP];
    const int warp = threadIdx.x / WARP;
    const uint32_t within = warp_scan(value);
    __syncthreads(); /* the last call has been read */
    if (lane_index() == WARP - 1)
        totals[warp] = within;
    __syncthreads();
    const uint32_t total = totals[lane_index()];
    return {warp_sum(lane_index() < warp ? total : 0) + within - value, warp_sum(total)};
}

/* The transforms give a thread to each 8x8 block that a full slice has, so that a warp's
 * coefficients of one frequency lie side by side. */
struct block_task {
    int slice_index, component;
    region r;
    int x, y;           /* in the region */
    size_t coefficient; /* its first */
};

static inline int transform_grid(const frame_layout &layout)
{
    const int threads = layout.slices * (layout.chroma_shift ? 8 : 12) << layout.slice_log2;
    return (threads + TRANSFORM_THREADS - 1) / TRANSFORM_THREADS;
}

INLINE bool find_block_task(const frame_layout &layout, const lg_image &image, block_task &task)
{
    const int thread = blockIdx.x * TRANSFORM_THREADS + threadIdx.x;
    const int per_slice = blocks_before(&layout, ALPHA) << layout.slice_log2;
    task.slice_index = thread / per_slice;
    if (task.slice_index >= layout.slices)
        return false;
    const slice s = slice_at(&layout, task.slice_index);
    const int slot = thread % per_slice, in_macroblock = slot >> s.mb_log2;
    if (in_macroblock >= blocks_before(&layout, ALPHA))
        return false;
    task.component = (in_macroblock >= 4) + (in_macroblock >= blocks_before(&layout, 2));
    const int block = slot - (blocks_before(&layout, task.component) << s.mb_log2);
    task.r = slice_region(&layout, &image, s, task.component);
    task.x = block_x(&task.r, block);
    task.y = block_y(&task.r, block);
    task.coefficient = first_coefficient(&layout, s, task.component) + block;
    return true;
}

/* Whether each of the block's rows is one aligned vector inside the image's width. */
INLINE bool has_vector_rows(const block_task &task)
{
    return task.x + 8 <= task.r.columns && ((uintptr_t)task.r.origin | task.r.stride) % 16 == 0;
}

#endif
