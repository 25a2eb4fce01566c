/* The headers in this folder are valid C11 and valid CUDA, so both devices share their formulas. */
#ifndef LG_MATH_INLINE_H
#define LG_MATH_INLINE_H

#ifdef __CUDACC__
#define LG_INLINE static __device__ __forceinline__
#else
#define LG_INLINE static inline __attribute__((always_inline))
#endif

/* Put before a loop of constant length over an array that must stay in registers. */
#if defined(__CUDACC__) || defined(__clang__)
#define LG_UNROLL _Pragma("unroll")
#else
#define LG_UNROLL _Pragma("GCC unroll 16")
#endif

#endif
