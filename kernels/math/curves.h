/* Curves on one channel. Include math/real.h or simd/real.h first. */
#ifndef LG_MATH_CURVES_H
#define LG_MATH_CURVES_H

#include <float.h>

#include "formula.h"

#define LG_LN2 0.693147181f

/* y, negated where x is negative. */
LG_INLINE real lg_signed_like(real y, real x)
{
    return real_from_bits(real_to_bits(y) ^ (real_to_bits(x) & 0x80000000));
}

LG_INLINE real lg_log2(real x)
{
    return real_log2(real_max(x, FLT_MIN));
}

LG_INLINE real lg_exp2(real x)
{
    return real_exp2(real_min(x, LG_LARGEST_LOG2));
}

/* `small` is the result for a base under FLT_MIN. */
LG_INLINE real lg_power_or(real base, float exponent, real small)
{
    return real_if_less(base, FLT_MIN, small, lg_exp2(real_log2(base) * exponent));
}

LG_INLINE real lg_power(real base, float exponent)
{
    return lg_power_or(base, exponent, real_of(0));
}

LG_INLINE real lg_curve_apply(const lg_curve_channel *c, lg_curve_function function, bool mirror,
                              real signed_x)
{
    const real x = mirror ? real_abs(signed_x) : signed_x, in = x * c->in_scale + c->in_offset;
    const real out = function == LG_CURVE_LOG2   ? lg_log2(in)
                     : function == LG_CURVE_EXP2 ? lg_exp2(in)
                                                 : lg_power(in, c->exponent);
    const real y = real_if_less(x, c->toe_end, x * c->toe_slope + c->toe_offset,
                                out * c->out_scale + c->out_offset);
    return mirror ? lg_signed_like(y, signed_x) : y;
}

/* SMPTE ST 2084, mirrored. Its ratio stays near 1 and is raised to the power 78.8, which would
 * magnify rounding beyond a 16-bit code. So both directions work on the ratio's distance from 1,
 * with series for the logarithm and the exponential. */
#define LG_PQ_M1 0.1593017578125f
#define LG_PQ_M2 78.84375f
#define LG_PQ_GAP 0.1640625f /* 1 - c1, which is also c2 - c3 */
#define LG_PQ_C3 18.6875f
#define LG_PQ_BLACK 7.3e-7f /* the signal of no light */
#define LG_PQ_TOP 1.5f      /* the curve has a pole near 2 */

LG_INLINE real lg_pq_encode(real light)
{
    const real y = lg_power(real_abs(light), LG_PQ_M1), gap = LG_PQ_GAP * (y - 1);
    const real s = gap * real_reciprocal(2 * LG_PQ_C3 * y + 2 + gap), s2 = s * s;
    const real atanh_s = s + s * s2 * (1 / 3.f + s2 * (1 / 5.f + s2 * (1 / 7.f)));
    return lg_signed_like(real_exp2(atanh_s * (2 * LG_PQ_M2 / LG_LN2)), light);
}

LG_INLINE real lg_pq_decode(real signal)
{
    const real size = real_min(real_max(real_abs(signal), LG_PQ_BLACK), LG_PQ_TOP);
    const real t = real_log2(size) * (LG_LN2 / LG_PQ_M2);
    const real expm1_t =
        t + t * t * (1 / 2.f + t * (1 / 6.f + t * (1 / 24.f + t * (1 / 120.f + t * (1 / 720.f)))));
    const real y = (LG_PQ_GAP + expm1_t) * real_reciprocal(LG_PQ_GAP - LG_PQ_C3 * expm1_t);
    return lg_signed_like(lg_power(y, 1 / LG_PQ_M1), signal);
}

/* ITU-R BT.2100's OETF, mirrored. */
#define LG_HLG_A 0.17883277f
#define LG_HLG_B 0.28466892f
#define LG_HLG_C 0.55991073f

LG_INLINE real lg_hlg_encode(real light)
{
    const real x = real_abs(light);
    const real high = real_log2(12 * x - LG_HLG_B) * (LG_HLG_A * LG_LN2) + LG_HLG_C;
    return lg_signed_like(real_if_less(x, 1 / 12.f, real_sqrt(3 * x), high), light);
}

LG_INLINE real lg_hlg_decode(real signal)
{
    const real x = real_abs(signal);
    const real high = (lg_exp2((x - LG_HLG_C) * (1 / (LG_HLG_A * LG_LN2))) + LG_HLG_B) * (1 / 12.f);
    return lg_signed_like(real_if_less(x, 0.5f, x * x * (1 / 3.f), high), signal);
}

/* Apple Log: a parabola from its floor, then a logarithm. */
#define LG_APPLE_FLOOR (-0.05641088f)
#define LG_APPLE_C 47.28711236f
#define LG_APPLE_BETA 0.00964052f
#define LG_APPLE_GAMMA 0.08550479f
#define LG_APPLE_DELTA 0.69336945f

LG_INLINE real lg_apple_log_encode(real light)
{
    const real over = real_max(light - LG_APPLE_FLOOR, 0);
    return real_if_less(light, 0.01f, LG_APPLE_C * over * over,
                        real_log2(light + LG_APPLE_BETA) * LG_APPLE_GAMMA + LG_APPLE_DELTA);
}

LG_INLINE real lg_apple_log_decode(real signal)
{
    return real_if_less(signal, 0.20855532f,
                        real_sqrt(real_max(signal, 0) * (1 / LG_APPLE_C)) + LG_APPLE_FLOOR,
                        lg_exp2((signal - LG_APPLE_DELTA) * (1 / LG_APPLE_GAMMA)) - LG_APPLE_BETA);
}

/* Nikon N-Log: a cube root, then a logarithm, in 10-bit codes. The two miss each other by an eighth
 * of a code, and decoding changes over inside that gap. */
LG_INLINE real lg_nlog_encode(real light)
{
    const real base = light + 0.0075f;
    const real log = lg_log2(real_if_less(light, 0.328f, real_abs(base), light));
    return real_if_less(light, 0.328f,
                        lg_signed_like(real_exp2(log * (1 / 3.f)) * (650 / 1023.f), base),
                        log * (150 * LG_LN2 / 1023) + 619 / 1023.f);
}

LG_INLINE real lg_nlog_decode(real signal)
{
    const real root = real_max(signal * (1023 / 650.f), -0x1p21f);
    return real_if_less(signal, 451.72f / 1023, root * root * root - 0.0075f,
                        lg_exp2(signal * (1023 / (150 * LG_LN2)) - 619 / (150 * LG_LN2)));
}

/* ACEScc: a logarithm, which below 2^-15 levels off towards that of 2^-16. */
LG_INLINE real lg_acescc_encode(real light)
{
    const real low = real_max(light, 0) * 0.5f + 0x1p-16f;
    return (real_log2(real_max(light, low)) + 9.72f) * (1 / 17.52f);
}

LG_INLINE real lg_acescc_decode(real signal)
{
    const real light = lg_exp2(signal * 17.52f - 9.72f);
    return real_min(real_min(light, 2 * light - 0x1p-15f), 65504);
}

#endif
