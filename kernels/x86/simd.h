/* Common names for AVX2 and AVX-512, so that a kernel is written once and compiled twice. The
 * compiler's flags pick the width. Loads and stores need no alignment. */
#ifndef LG_X86_SIMD_H
#define LG_X86_SIMD_H

#include <immintrin.h>
#include <stdint.h>

#include "math/inline.h"

#ifdef __AVX512F__
#define LANES 16
#define SIMD(name) _mm512_##name
typedef __m512 vfloat;
typedef __m512i vint;
typedef __mmask16 vmask;
#else
#define LANES 8
#define SIMD(name) _mm256_##name
typedef __m256 vfloat;
typedef __m256i vint;
typedef __m256 vmask;
#endif

/* +, -, * and / work on vfloat as they are. */
#define vsplat SIMD(set1_ps)
#define vload SIMD(loadu_ps)
#define vstore SIMD(storeu_ps)
#define vfma SIMD(fmadd_ps) /* a * b + c */
#define vmin SIMD(min_ps)   /* b if either is NaN */
#define vmax SIMD(max_ps)   /* b if either is NaN */
#define vtruncate SIMD(cvttps_epi32)
#define vround SIMD(cvtps_epi32)
#define vconvert SIMD(cvtepi32_ps)

/* &, | and ^ work on vint as they are. Its lanes have 32 bits, or two words of 16. */
#define vsplat_int SIMD(set1_epi32)
#define vadd SIMD(add_epi32)
#define vmin_int SIMD(min_epi32)
#define vmax_int SIMD(max_epi32)
#define vshift_left SIMD(slli_epi32)
#define vshift_right SIMD(srli_epi32)
#define vsub_words SIMD(sub_epi16)
#define vdot_words SIMD(madd_epi16) /* the sum of a lane's two signed products */

#ifdef __AVX512F__

#define vfloor(a) _mm512_roundscale_ps(a, _MM_FROUND_TO_NEG_INF | _MM_FROUND_NO_EXC)
#define vcompare _mm512_cmp_ps_mask
#define vless_int _mm512_cmplt_epi32_mask
#define vany(mask) ((mask) != 0)
#define vselect(mask, yes, no) _mm512_mask_blend_ps(mask, no, yes)
#define vblend_words(even, odd) _mm512_mask_blend_epi16(0xaaaaaaaa, even, odd)
#define vif_greater_words(a, b, yes, no) \
    _mm512_mask_blend_epi16(_mm512_cmpgt_epi16_mask(a, b), no, yes)
#define vload_int(at) _mm512_loadu_si512(at)
#define vstore_int(at, a) _mm512_storeu_si512(at, a)

/* These widen LANES samples to 32 bits, and narrow them again. Integers must fit. */
#define vload_u8(at) _mm512_cvtepu8_epi32(_mm_loadu_si128((const __m128i *)(at)))
#define vload_u16(at) _mm512_cvtepu16_epi32(_mm256_loadu_si256((const __m256i *)(at)))
#define vload_half(at) _mm512_cvtph_ps(_mm256_loadu_si256((const __m256i *)(at)))
#define vstore_u8(at, a) _mm_storeu_si128((__m128i *)(at), _mm512_cvtepi32_epi8(a))
#define vstore_u16(at, a) _mm256_storeu_si256((__m256i *)(at), _mm512_cvtepi32_epi16(a))
#define vstore_half(at, a) \
    _mm256_storeu_si256((__m256i *)(at), _mm512_cvtps_ph(a, _MM_FROUND_TO_NEAREST_INT))

/* The same for a vector of words. The store clamps. */
#define vload_u8_words(at) _mm512_cvtepu8_epi16(_mm256_loadu_si256((const __m256i *)(at)))
#define vstore_u8_words(at, a)           \
    _mm256_storeu_si256((__m256i *)(at), \
                        _mm512_cvtusepi16_epi8(_mm512_max_epi16(a, _mm512_setzero_si512())))

#else

#define vfloor _mm256_floor_ps
#define vcompare _mm256_cmp_ps
#define vless_int(a, b) _mm256_castsi256_ps(_mm256_cmpgt_epi32(b, a))
#define vany(mask) (_mm256_movemask_ps(mask) != 0)
#define vselect(mask, yes, no) _mm256_blendv_ps(no, yes, mask)
#define vblend_words(even, odd) _mm256_blend_epi16(even, odd, 0xaa)
#define vif_greater_words(a, b, yes, no) _mm256_blendv_epi8(no, yes, _mm256_cmpgt_epi16(a, b))
#define vload_int(at) _mm256_loadu_si256((const __m256i *)(at))
#define vstore_int(at, a) _mm256_storeu_si256((__m256i *)(at), a)

LG_INLINE __m128i vnarrow(vint a)
{
    return _mm_packus_epi32(_mm256_castsi256_si128(a), _mm256_extracti128_si256(a, 1));
}

#define vload_u8(at) _mm256_cvtepu8_epi32(_mm_loadu_si64(at))
#define vload_u16(at) _mm256_cvtepu16_epi32(_mm_loadu_si128((const __m128i *)(at)))
#define vload_half(at) _mm256_cvtph_ps(_mm_loadu_si128((const __m128i *)(at)))
#define vstore_u8(at, a) _mm_storeu_si64(at, _mm_packus_epi16(vnarrow(a), _mm_setzero_si128()))
#define vstore_u16(at, a) _mm_storeu_si128((__m128i *)(at), vnarrow(a))
#define vstore_half(at, a) \
    _mm_storeu_si128((__m128i *)(at), _mm256_cvtps_ph(a, _MM_FROUND_TO_NEAREST_INT))

#define vload_u8_words(at) _mm256_cvtepu8_epi16(_mm_loadu_si128((const __m128i *)(at)))

LG_INLINE void vstore_u8_words(void *at, vint a)
{
    _mm_storeu_si128(at,
                     _mm_packus_epi16(_mm256_castsi256_si128(a), _mm256_extracti128_si256(a, 1)));
}

#endif

/* Forces `a` to be computed here. GCC would otherwise hoist several results' loads, and spill. */
LG_INLINE vfloat vsettle(vfloat a)
{
    __asm__ volatile("" : "+v"(a));
    return a;
}

/* NaN becomes `low`. */
LG_INLINE vfloat vclamp(vfloat a, vfloat low, vfloat high)
{
    return vmin(vmax(a, low), high);
}

#endif
