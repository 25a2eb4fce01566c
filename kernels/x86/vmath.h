/* What the operators need beyond simd.h: partial vectors, sums across lanes, and exp. */
#ifndef LG_X86_VMATH_H
#define LG_X86_VMATH_H

#include <math.h>

#include "x86/simd.h"

#ifdef __AVX512F__

#define vbits _mm512_castps_si512
#define vfrom_bits _mm512_castsi512_ps
#define vload_masked(at, mask) _mm512_maskz_loadu_ps(mask, at)

/* The first n lanes, for n < LANES. */
LG_INLINE vmask vfirst(int64_t n)
{
    return (vmask)((1u << n) - 1);
}

#define vfold(op, a) _mm256_##op(_mm512_castps512_ps256(a), _mm512_extractf32x8_ps(a, 1))

#else

#define vbits _mm256_castps_si256
#define vfrom_bits _mm256_castsi256_ps
#define vload_masked(at, mask) _mm256_maskload_ps(at, vbits(mask))

LG_INLINE vmask vfirst(int64_t n)
{
    return vcompare(_mm256_setr_ps(0, 1, 2, 3, 4, 5, 6, 7), vsplat((float)n), _CMP_LT_OQ);
}

#define vfold(op, a) (a)

#endif

/* These touch only the first n lanes if n < LANES. The others load as `fill`. */
LG_INLINE vfloat vload_some(const float *at, int64_t n, float fill)
{
    return n >= LANES ? vload(at) : vselect(vfirst(n), vload_masked(at, vfirst(n)), vsplat(fill));
}

LG_INLINE void vstore_some(float *at, int64_t n, vfloat a)
{
    if (n >= LANES) {
        vstore(at, a);
        return;
    }
#ifdef __AVX512F__
    _mm512_mask_storeu_ps(at, vfirst(n), a);
#else /* AMD runs AVX2's masked store in microcode */
    __m128 four = _mm256_castps256_ps128(a);
    if (n & 4) {
        _mm_storeu_ps(at, four);
        four = _mm256_extractf128_ps(a, 1);
    }
    if (n & 2) {
        _mm_storeu_si64(at + (n & 4), _mm_castps_si128(four));
        four = _mm_movehl_ps(four, four);
    }
    if (n & 1)
        _mm_store_ss(at + n - 1, four);
#endif
}

/* The sum of each of four vectors. */
LG_INLINE __m128 vsum4(vfloat a, vfloat b, vfloat c, vfloat d)
{
    const __m256 halves = _mm256_hadd_ps(_mm256_hadd_ps(vfold(add_ps, a), vfold(add_ps, b)),
                                         _mm256_hadd_ps(vfold(add_ps, c), vfold(add_ps, d)));
    return _mm256_castps256_ps128(halves) + _mm256_extractf128_ps(halves, 1);
}

LG_INLINE float vsum(vfloat a)
{
    const __m256 eight = vfold(add_ps, a);
    const __m128 four = _mm256_castps256_ps128(eight) + _mm256_extractf128_ps(eight, 1);
    const __m128 two = four + _mm_movehl_ps(four, four);
    return two[0] + two[1];
}

LG_INLINE float vlargest(vfloat a)
{
    const __m256 eight = vfold(max_ps, a);
    const __m128 four = _mm_max_ps(_mm256_castps256_ps128(eight), _mm256_extractf128_ps(eight, 1));
    const __m128 two = _mm_max_ps(four, _mm_movehl_ps(four, four));
    return two[0] > two[1] ? two[0] : two[1];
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
    return sum * vfrom_bits(SIMD(slli_epi32)(SIMD(add_epi32)(n, SIMD(set1_epi32)(127)), 23));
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
