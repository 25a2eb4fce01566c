/* What the operators need beyond simd.h: partial vectors, and exp. */
#ifndef LG_SIMD_VMATH_H
#define LG_SIMD_VMATH_H

#include <math.h>

#include "simd/simd.h"

/* These touch only the first n lanes if n < LANES. The others load as `fill`. */
LG_INLINE vfloat vload_some(const float *at, int64_t n, float fill)
{
    return n >= LANES ? vload(at) : vselect(vfirst(n), vload_first(at, n), vsplat(fill));
}

LG_INLINE void vstore_some(float *at, int64_t n, vfloat a)
{
    if (n >= LANES)
        vstore(at, a);
    else
        vstore_first(at, n, a);
}

/* Within about an ulp. It is 0 below -87.7 and infinite above 88.4, and keeps NaN.
 * exp(x) = 2^n exp(r) with |r| <= ln(2) / 2, where Taylor's series to r^7 is exact enough. */
LG_INLINE vfloat vexp(vfloat x)
{
    x = vmin(vsplat(89), vmax(vsplat(-88), x));
    const vint n = vround(x * vsplat(1.44269504f));
    vfloat r = vfma(vconvert(n), vsplat(-0.693359375f), x); /* ln(2), in two parts */
    r = vfma(vconvert(n), vsplat(2.12194440e-4f), r);
    static const float series[] = {1 / 720.f, 1 / 120.f, 1 / 24.f, 1 / 6.f, 1 / 2.f, 1, 1};
    vfloat sum = vsplat(1 / 5040.f);
    LG_UNROLL
    for (int i = 0; i < 7; i++)
        sum = vfma(sum, r, vsplat(series[i]));
    return sum * (vfloat)vshift_left(vadd(n, vsplat_int(127)), 23);
}

/* As in math/silu.h. */
LG_INLINE vfloat vsilu(vfloat z)
{
    return z / (1 + vexp(-z));
}

LG_INLINE vfloat vsigmoid(vfloat z)
{
    return 1 / (1 + vexp(-z));
}

LG_INLINE vfloat vsilu_slope(vfloat z, vfloat sigmoid)
{
    return sigmoid * vfma(z, 1 - sigmoid, vsplat(1));
}

#endif
