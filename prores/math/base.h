/* The headers in this folder are valid C11 and valid CUDA, so all devices share their formulas. */
#ifndef PRORES_MATH_BASE_H
#define PRORES_MATH_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifdef __CUDACC__
#define INLINE static __device__ __forceinline__
#else
#define INLINE static inline __attribute__((always_inline))
#endif

/* Put before a loop of constant length over an array that should stay in registers. */
#if defined(__CUDACC__) || defined(__clang__)
#define UNROLL _Pragma("unroll")
#else
#define UNROLL _Pragma("GCC unroll 8")
#endif

INLINE int min_int(int a, int b)
{
    return a < b ? a : b;
}

INLINE int max_int(int a, int b)
{
    return a > b ? a : b;
}

INLINE int abs_int(int a)
{
    return a < 0 ? -a : a;
}

/* At least 31 for 0. */
INLINE int leading_zeros(uint32_t bits)
{
#ifdef __CUDACC__
    return __clz(bits);
#elif defined(__LZCNT__)
    return (int)__builtin_ia32_lzcnt_u32(bits);
#else
    return __builtin_clz(bits | 1);
#endif
}

/* For 0 < value < 2^24; harmless otherwise. A float's exponent is what AVX2 can compute. */
INLINE int floor_log2(int value)
{
#ifdef __CUDACC__
    return 31 - __clz(value);
#else
    const float real = (float)value;
    int32_t bits;
    memcpy(&bits, &real, sizeof bits);
    return (bits >> 23) - 127;
#endif
}

INLINE uint32_t get_be16(const uint8_t *bytes)
{
    return (uint32_t)bytes[0] << 8 | bytes[1];
}

INLINE uint32_t get_be32(const uint8_t *bytes)
{
    return get_be16(bytes) << 16 | get_be16(bytes + 2);
}

INLINE void put_be16(uint8_t *bytes, uint32_t value)
{
    bytes[0] = (uint8_t)(value >> 8);
    bytes[1] = (uint8_t)value;
}

INLINE void put_be32(uint8_t *bytes, uint32_t value)
{
    put_be16(bytes, value >> 16);
    put_be16(bytes + 2, value);
}

#endif
