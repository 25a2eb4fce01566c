/* math/real.h on vectors. As with the operators, an argument of a macro here may be a float. */
#ifndef LG_SIMD_REAL_H
#define LG_SIMD_REAL_H

#include "formula.h"
#include "simd/simd.h"

#define REAL_PIXELS LANES

typedef vfloat real;
typedef uint32_t real_bits __attribute__((vector_size(sizeof(real))));
typedef int32_t real_ints __attribute__((vector_size(sizeof(real))));
typedef struct real_rgb {
    real r, g, b;
} real_rgb;

#define real_of(x) ((x) - (real){0})
#define real_min(a, b) vmin(real_of(a), real_of(b))
#define real_max(a, b) vmax(real_of(a), real_of(b))
#define real_abs(x) real_from_bits(real_to_bits(x) & 0x7fffffff)
#define real_if_less(a, b, yes, no) \
    vselect(vless(real_of(a), real_of(b)), real_of(yes), real_of(no))
#define real_to_bits(x) ((real_bits)(x))
#define real_from_bits(bits) ((real)(bits))
#define real_from_int(bits) __builtin_convertvector((real_ints)(bits), real)
#define real_reciprocal(x) (1 / (x))
#define real_sqrt vsqrt
#define real_or_zero(x) vselect(vequal(x, x), x, real_of(0))

#include "math/logarithm.h"

#endif
