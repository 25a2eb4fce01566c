/* The arithmetic of math/formulas.h, on one float. simd/real.h has it on vectors. */
#ifndef LG_MATH_REAL_H
#define LG_MATH_REAL_H

#include <math.h>

#include "formula.h"
#include "math/half.h"
#include "math/rgb.h"

#define REAL_PIXELS 1

typedef float real;
typedef uint32_t real_bits;
typedef lg_rgb real_rgb;

#define real_of(x) ((float)(x))
#define real_min lg_min
#define real_max lg_max
#define real_abs fabsf
#define real_if_less(a, b, yes, no) real_select((a) < (b), yes, no)
#define real_to_bits lg_float_to_bits
#define real_from_bits lg_float_from_bits
#define real_from_int(bits) ((float)(int32_t)(bits))

/* A compiler would turn ?: into a branch round the work for either value, and then not vectorise.
 */
LG_INLINE float real_select(bool condition, float yes, float no)
{
#ifdef __CUDACC__
    return condition ? yes : no;
#else
    const uint32_t mask = -(uint32_t)condition;
    return real_from_bits((real_to_bits(yes) & mask) | (real_to_bits(no) & ~mask));
#endif
}

/* NaN becomes 0. */
LG_INLINE float real_or_zero(float x)
{
    return real_select(isnan(x), 0, x);
}

#ifdef __CUDACC__
/* One instruction each. CUDA's intrinsics add several more for subnormal numbers. */
#define LG_APPROXIMATE(name, instruction)                     \
    LG_INLINE float name(float x)                             \
    {                                                         \
        asm(instruction ".approx.ftz.f32 %0, %0;" : "+f"(x)); \
        return x;                                             \
    }
LG_APPROXIMATE(real_reciprocal, "rcp")
LG_APPROXIMATE(real_sqrt, "sqrt")
LG_APPROXIMATE(real_log2, "lg2")
LG_APPROXIMATE(real_exp2, "ex2")
#else
#define real_reciprocal(x) (1 / (x))
#define real_sqrt sqrtf
#include "math/logarithm.h"
#endif

#endif
