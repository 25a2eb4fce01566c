/* IEEE half precision, held in a uint16_t. */
#ifndef LG_MATH_HALF_H
#define LG_MATH_HALF_H

#include <stdint.h>
#include <string.h>

#include "math/inline.h"

#ifdef __CUDACC__
#include <cuda_fp16.h>
#endif

LG_INLINE uint32_t lg_float_to_bits(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

LG_INLINE float lg_float_from_bits(uint32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

LG_INLINE float lg_half_to_float(uint16_t half)
{
#ifdef __CUDACC__
    return __half2float(__ushort_as_half(half));
#else
    const uint32_t sign = (uint32_t)(half & 0x8000) << 16, size = half & 0x7fff;
    if (size < 0x0400)
        return lg_float_from_bits(sign | lg_float_to_bits((float)size * 0x1p-24f));
    const uint32_t exponent_bias = size < 0x7c00 ? 127 - 15 : 255 - 31;
    return lg_float_from_bits(sign | ((size << 13) + (exponent_bias << 23)));
#endif
}

/* Rounds to nearest, ties to even. */
LG_INLINE uint16_t lg_half_from_float(float value)
{
#ifdef __CUDACC__
    return __half_as_ushort(__float2half_rn(value));
#else
    const uint32_t bits = lg_float_to_bits(value);
    const uint32_t sign = bits >> 16 & 0x8000, size = bits & 0x7fffffff;
    if (size >= lg_float_to_bits(65520.0f))
        return (uint16_t)(sign | (size > 0x7f800000 ? 0x7e00 : 0x7c00));
    /* Floats near 0.5 are 2^-24 apart, like subnormal halves, so the addition does the rounding. */
    if (size < lg_float_to_bits(0x1p-14f))
        return (uint16_t)(sign | (lg_float_to_bits(lg_float_from_bits(size) + 0.5f) & 0x7ff));
    const uint32_t rounded = size + 0xfff + (size >> 13 & 1);
    return (uint16_t)(sign | (rounded - ((127u - 15) << 23)) >> 13);
#endif
}

#endif
