/* IEEE half precision, read apart from kernels/math. */
#ifndef TESTS_SUPPORT_HALF_H
#define TESTS_SUPPORT_HALF_H

#include <math.h>
#include <stdint.h>

static inline double decode_half(uint16_t half)
{
    const int exponent = half >> 10 & 31, fraction = half & 1023;
    const double size = exponent == 31  ? (fraction ? NAN : INFINITY)
                        : exponent == 0 ? fraction * 0x1p-24
                                        : (1024 + fraction) * 0x1p-25 * (1 << exponent);
    return half & 0x8000 ? -size : size;
}

#endif
