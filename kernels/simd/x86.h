/* simd.h on AVX2 and AVX-512. */
#ifndef LG_SIMD_X86_H
#define LG_SIMD_X86_H

#include <immintrin.h>
#include <stddef.h>
#include <stdint.h>

#include "math/inline.h"

#ifdef __AVX512F__
#include "simd/x86_avx512.h"
#else
#include "simd/x86_avx2.h"
#endif

/* ---- Floats ---- */

#define vsplat SIMD(set1_ps)
#define vload SIMD(loadu_ps)
#define vstore SIMD(storeu_ps)
#define vfma SIMD(fmadd_ps)
#define vfnma SIMD(fnmadd_ps)
#define vmin SIMD(min_ps)
#define vmax SIMD(max_ps)
#define vsqrt SIMD(sqrt_ps)
#define vtruncate SIMD(cvttps_epi32)
#define vround SIMD(cvtps_epi32)
#define vconvert SIMD(cvtepi32_ps)
#define vless(a, b) vcompare(a, b, _CMP_LT_OQ)
#define vequal(a, b) vcompare(a, b, _CMP_EQ_OQ)

/* Forces `a` to be computed here. GCC would otherwise hoist several results' loads, and spill. */
LG_INLINE vfloat vsettle(vfloat a)
{
    __asm__ volatile("" : "+v"(a));
    return a;
}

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

/* ---- Integers and words ---- */

#define vsplat_int SIMD(set1_epi32)
#define vadd SIMD(add_epi32)
#define vmultiply SIMD(mullo_epi32)
#define vmin_int SIMD(min_epi32)
#define vmax_int SIMD(max_epi32)
#define vshift_left SIMD(slli_epi32)
#define vshift_right SIMD(srli_epi32)
#define vshift_right_signed SIMD(srai_epi32)

#define vsplat_words(value) SIMD(set1_epi16)((int16_t)(value))
#define vadd_words SIMD(add_epi16)
#define vadd_saturating_words SIMD(adds_epi16)
#define vsub_words SIMD(sub_epi16)
#define vmultiply_words SIMD(mullo_epi16)
#define vhigh_product_words SIMD(mulhi_epu16)
#define vfraction_words SIMD(mulhrs_epi16)
#define vmin_words SIMD(min_epi16)
#define vmax_words SIMD(max_epi16)
#define vmin_unsigned_words SIMD(min_epu16)
#define vshift_left_words SIMD(slli_epi16)
#define vshift_right_words SIMD(srli_epi16)
#define vdot_words SIMD(madd_epi16)
#define vdot_words_twice(a, b, c, d) vadd(vdot_words(a, b), vdot_words(c, d))

/* ---- Within each quad ---- */

#define vspread(a, k) SIMD(permute_ps)(a, (k)*0x55)
#define vspread_int(a, k) SIMD(shuffle_epi32)(a, (k)*0x55)
#define vzip_low SIMD(unpacklo_ps)
#define vzip_high SIMD(unpackhi_ps)
#define vzip_low_words SIMD(unpacklo_epi16)
#define vzip_high_words SIMD(unpackhi_epi16)
#define vlow_pairs(a, b) SIMD(shuffle_ps)(a, b, _MM_SHUFFLE(1, 0, 1, 0))
#define vhigh_pairs(a, b) SIMD(shuffle_ps)(a, b, _MM_SHUFFLE(3, 2, 3, 2))
#define vevens(a, b) SIMD(shuffle_ps)(a, b, _MM_SHUFFLE(2, 0, 2, 0))
#define vodds(a, b) SIMD(shuffle_ps)(a, b, _MM_SHUFFLE(3, 1, 3, 1))
#define vpack_words SIMD(packs_epi32)

LG_INLINE vint vfirsts(vint a, vint b, vint c, vint d)
{
    return SIMD(unpacklo_epi64)(SIMD(unpacklo_epi32)(a, b), SIMD(unpacklo_epi32)(c, d));
}

LG_INLINE vint vmiddle_words(vint a, vint b)
{
    return (vint)vevens((vfloat)SIMD(srli_epi64)(a, 16), (vfloat)SIMD(srli_epi64)(b, 16));
}

/* ---- Quads ---- */

typedef __m128 vquad;

#define vquad_load _mm_loadu_ps
#define vquad_store _mm_storeu_ps
#define vquad_add_scaled(to, a, factor) _mm_fmadd_ps(a, _mm_set1_ps(factor), to)

LG_INLINE vfloat vload_quads(const char *base, const uint32_t *offsets, size_t unit)
{
    vquad quads[LANES / 4];
    LG_UNROLL
    for (int q = 0; q < LANES / 4; q++)
        quads[q] = _mm_load_ps((const float *)(base + unit * offsets[4 * q]));
    return vjoin(quads);
}

LG_INLINE vfloat vload_pairs(const float *table, const int32_t *origin)
{
    vquad quads[LANES / 4];
    LG_UNROLL
    for (int q = 0; q < LANES / 4; q++)
        quads[q] = _mm_loadh_pi(_mm_castsi128_ps(_mm_loadu_si64(table + origin[4 * q])),
                                (const __m64 *)(table + origin[4 * q + 1]));
#ifdef __AVX512F__ /* vjoin's broadcasts suit quads in memory, and these are in registers */
    return _mm512_insertf32x8(_mm512_castps256_ps512(_mm256_set_m128(quads[1], quads[0])),
                              _mm256_set_m128(quads[3], quads[2]), 1);
#else
    return vjoin(quads);
#endif
}

typedef __m256 voctet;

#define voctet_load _mm256_loadu_ps
#define voctet_low _mm256_castps256_ps128
#define voctet_high(a) _mm256_extractf128_ps(a, 1)

LG_INLINE voctet voctet_mix(voctet from, voctet to, float amount)
{
    return _mm256_fmadd_ps(to - from, _mm256_set1_ps(amount), from);
}

#endif
