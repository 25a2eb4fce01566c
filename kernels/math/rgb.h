#ifndef LG_MATH_RGB_H
#define LG_MATH_RGB_H

#include "math/inline.h"

typedef struct lg_rgb {
    float r, g, b;
} lg_rgb;

/* Plain comparisons, unlike fminf and fmaxf, compile to one instruction on every CPU.
 * On the CPU a NaN gives `b`; on CUDA it gives the other argument. */
LG_INLINE float lg_min(float a, float b)
{
#ifdef __CUDACC__
    return fminf(a, b);
#else
    return a < b ? a : b;
#endif
}

LG_INLINE float lg_max(float a, float b)
{
#ifdef __CUDACC__
    return fmaxf(a, b);
#else
    return a > b ? a : b;
#endif
}

/* Clamps to 0..1. NaN becomes 0. */
LG_INLINE float lg_saturate(float x)
{
#ifdef __CUDACC__
    return __saturatef(x);
#else
    return lg_min(lg_max(x, 0), 1);
#endif
}

LG_INLINE lg_rgb lg_rgb_scale(lg_rgb x, float factor)
{
    const lg_rgb y = {x.r * factor, x.g * factor, x.b * factor};
    return y;
}

/* sum + x * factor */
LG_INLINE lg_rgb lg_rgb_add_scaled(lg_rgb sum, lg_rgb x, float factor)
{
    const lg_rgb y = {sum.r + x.r * factor, sum.g + x.g * factor, sum.b + x.b * factor};
    return y;
}

/* Exactly `from` at 0 and exactly `to` at 1. */
LG_INLINE lg_rgb lg_rgb_mix(lg_rgb from, lg_rgb to, float amount)
{
    return lg_rgb_add_scaled(lg_rgb_scale(from, 1 - amount), to, amount);
}

#endif
