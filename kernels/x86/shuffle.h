/* Moves between interleaved and planar vectors. */
#ifndef LG_X86_SHUFFLE_H
#define LG_X86_SHUFFLE_H

#include "x86/simd.h"

#ifdef __AVX512F__

#define EACH_LANE(f, k)                                                                       \
    _mm512_setr_epi32(f(0, k), f(1, k), f(2, k), f(3, k), f(4, k), f(5, k), f(6, k), f(7, k), \
                      f(8, k), f(9, k), f(10, k), f(11, k), f(12, k), f(13, k), f(14, k),     \
                      f(15, k))
#define vpermute(a, lanes) _mm512_permutexvar_ps(lanes, a)
#define vblend(a, b, bits) _mm512_mask_blend_ps((bits)&0xffff, a, b)

#define EVERY_OTHER(lane, first) (2 * (lane) + (first))
#define ALTERNATING(lane, half) ((lane) / 2 + (lane) % 2 * LANES + (half)*LANES / 2)

LG_INLINE void vunzip(vfloat low, vfloat high, vfloat *even, vfloat *odd)
{
    *even = _mm512_permutex2var_ps(low, EACH_LANE(EVERY_OTHER, 0), high);
    *odd = _mm512_permutex2var_ps(low, EACH_LANE(EVERY_OTHER, 1), high);
}

LG_INLINE void vzip(vfloat even, vfloat odd, vfloat *low, vfloat *high)
{
    *low = _mm512_permutex2var_ps(even, EACH_LANE(ALTERNATING, 0), odd);
    *high = _mm512_permutex2var_ps(even, EACH_LANE(ALTERNATING, 1), odd);
}

#else

#define EACH_LANE(f, k) \
    _mm256_setr_epi32(f(0, k), f(1, k), f(2, k), f(3, k), f(4, k), f(5, k), f(6, k), f(7, k))
#define vpermute _mm256_permutevar8x32_ps
#define vblend(a, b, bits) _mm256_blend_ps(a, b, (bits)&0xff)

LG_INLINE vfloat vswap_middle_pairs(vfloat a)
{
    return _mm256_castpd_ps(_mm256_permute4x64_pd(_mm256_castps_pd(a), _MM_SHUFFLE(3, 1, 2, 0)));
}

LG_INLINE void vunzip(vfloat low, vfloat high, vfloat *even, vfloat *odd)
{
    *even = vswap_middle_pairs(_mm256_shuffle_ps(low, high, _MM_SHUFFLE(2, 0, 2, 0)));
    *odd = vswap_middle_pairs(_mm256_shuffle_ps(low, high, _MM_SHUFFLE(3, 1, 3, 1)));
}

LG_INLINE void vzip(vfloat even, vfloat odd, vfloat *low, vfloat *high)
{
    const vfloat a = _mm256_unpacklo_ps(even, odd), b = _mm256_unpackhi_ps(even, odd);
    *low = _mm256_permute2f128_ps(a, b, 0x20);
    *high = _mm256_permute2f128_ps(a, b, 0x31);
}

#endif

/* Three and LANES have no common factor, so across three interleaved vectors each slot occupies
 * each lane exactly once. Two blends collect a slot, and one permutation puts it in order. */
#define LANES_WITH_SLOT(vector, slot) (0x49249 << ((slot) + 2 * (vector)*LANES) % 3)
#define LANE_OF_PIXEL(pixel, slot) ((3 * (pixel) + (slot)) % LANES)
#define PIXEL_OF_LANE(lane, slot) (11 * ((lane) + LANES - (slot)) % LANES) /* 3 * 11 = 1 mod 32 */

#define COLLECT_SLOT(v, slot)                                                 \
    vpermute(vblend(vblend((v)[0], (v)[1], LANES_WITH_SLOT(1, slot)), (v)[2], \
                    LANES_WITH_SLOT(2, slot)),                                \
             EACH_LANE(LANE_OF_PIXEL, slot))
#define COLLECT_VECTOR(s, vector) \
    vblend(vblend((s)[0], (s)[1], LANES_WITH_SLOT(vector, 1)), (s)[2], LANES_WITH_SLOT(vector, 2))

/* In place: `slots` vectors of whole pixels become one vector for each slot. */
LG_INLINE void vdeinterleave(vfloat v[4], int slots)
{
    if (slots == 2) {
        vunzip(v[0], v[1], &v[0], &v[1]);
    } else if (slots == 3) {
        const vfloat pixels[3] = {v[0], v[1], v[2]};
        v[0] = COLLECT_SLOT(pixels, 0);
        v[1] = COLLECT_SLOT(pixels, 1);
        v[2] = COLLECT_SLOT(pixels, 2);
    } else if (slots == 4) {
        vfloat even[2], odd[2];
        vunzip(v[0], v[1], &even[0], &odd[0]);
        vunzip(v[2], v[3], &even[1], &odd[1]);
        vunzip(even[0], even[1], &v[0], &v[2]);
        vunzip(odd[0], odd[1], &v[1], &v[3]);
    }
}

LG_INLINE void vinterleave(vfloat v[4], int slots)
{
    if (slots == 2) {
        vzip(v[0], v[1], &v[0], &v[1]);
    } else if (slots == 3) {
        const vfloat spread[3] = {vpermute(v[0], EACH_LANE(PIXEL_OF_LANE, 0)),
                                  vpermute(v[1], EACH_LANE(PIXEL_OF_LANE, 1)),
                                  vpermute(v[2], EACH_LANE(PIXEL_OF_LANE, 2))};
        v[0] = COLLECT_VECTOR(spread, 0);
        v[1] = COLLECT_VECTOR(spread, 1);
        v[2] = COLLECT_VECTOR(spread, 2);
    } else if (slots == 4) {
        vfloat even[2], odd[2];
        vzip(v[0], v[2], &even[0], &even[1]);
        vzip(v[1], v[3], &odd[0], &odd[1]);
        vzip(even[0], odd[0], &v[0], &v[1]);
        vzip(even[1], odd[1], &v[2], &v[3]);
    }
}

#endif
