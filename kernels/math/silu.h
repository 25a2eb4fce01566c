/* silu(z) = z * sigmoid(z). Far below zero the exponential overflows to infinity, and every
 * function here then gives a zero, not NaN. */
#ifndef LG_MATH_SILU_H
#define LG_MATH_SILU_H

#include <math.h>

#include "math/inline.h"

LG_INLINE float lg_silu(float z)
{
    return z / (1 + expf(-z));
}

LG_INLINE float lg_sigmoid(float z)
{
    return 1 / (1 + expf(-z));
}

LG_INLINE float lg_silu_slope(float z, float sigmoid)
{
    return sigmoid * (1 + z * (1 - sigmoid));
}

LG_INLINE double lg_sigmoid_f64(double z)
{
    return 1 / (1 + exp(-z));
}

LG_INLINE double lg_silu_slope_f64(double z, double sigmoid)
{
    return sigmoid * (1 + z * (1 - sigmoid));
}

#endif
