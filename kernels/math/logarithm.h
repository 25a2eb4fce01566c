/* log2 and exp2 for the CPU, with no branches or tables, on the `real` of the including file. Each
 * is a minimax polynomial, good to about 1e-7. log2(1) and exp2(0) are exact. */
#ifndef LG_MATH_LOGARITHM_H
#define LG_MATH_LOGARITHM_H

/* x is at least FLT_MIN. It is split as 2^n * (1 + t), with 1 + t from sqrt(1/2) to sqrt(2). */
LG_INLINE real real_log2(real x)
{
    const uint32_t sqrt_half = 0x3f3504f3, exponent_field = 0xff800000;
    const real_bits n = (real_to_bits(x) - sqrt_half) & exponent_field;
    const real t = real_from_bits(real_to_bits(x) - n) - 1;
    real sum = -0.14574296f * t + 0.236889786f;
    sum = sum * t - 0.250069305f;
    sum = sum * t + 0.286707546f;
    sum = sum * t - 0.3600872f;
    sum = sum * t + 0.480939441f;
    sum = sum * t - 0.721357149f;
    sum = sum * t + 1.44269477f;
    return sum * t + real_from_int(n) * 0x1p-23f;
}

/* x is at most 127, and counts as at least -100, which keeps slow subnormal numbers away. Adding
 * 1.5 * 2^23 leaves the nearest integer in the low bits. */
LG_INLINE real real_exp2(real x)
{
    x = real_max(x, -100);
    const real rounded = x + 0x1.8p23f, t = x - (rounded - 0x1.8p23f);
    real sum = 0.00132647239f * t + 0.00967151287f;
    sum = sum * t + 0.0555073375f;
    sum = sum * t + 0.240222421f;
    sum = sum * t + 0.693146978f;
    return real_from_bits(real_to_bits(sum * t + 1) + (real_to_bits(rounded) << 23));
}

#endif
