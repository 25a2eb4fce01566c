/* A row is shared by the lanes of a warp on CUDA, and has a single lane on the CPU. */
#ifndef LG_MATH_LANES_H
#define LG_MATH_LANES_H

#include "math/inline.h"

#ifdef __CUDACC__
#define LG_ROW_LANES 32
#else
#define LG_ROW_LANES 1
#endif

/* Every lane must call it, and each gets the sum. */
LG_INLINE float lg_sum_lanes(float x)
{
#ifdef __CUDACC__
    for (int distance = LG_ROW_LANES / 2; distance; distance /= 2)
        x += __shfl_xor_sync(0xffffffff, x, distance);
#endif
    return x;
}

/* Adds 1 to a counter that the job's other threads share. */
LG_INLINE void lg_atomic_increment(int *count)
{
#ifdef __CUDACC__
    atomicAdd(count, 1);
#else
    ++*count;
#endif
}

#endif
