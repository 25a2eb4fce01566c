#ifndef LG_X86_STRIP_RGB_H
#define LG_X86_STRIP_RGB_H

#include "strip.h"
#include "x86/simd.h"

enum {
    LEAD = 4 /* vectors between finding a table's nodes and loading them, so that the two overlap */
};

typedef struct vrgb {
    vfloat r, g, b;
} vrgb;

LG_INLINE vrgb get(const lg_strip *strip, int i)
{
    return (vrgb){vload(strip->channel[0] + i), vload(strip->channel[1] + i),
                  vload(strip->channel[2] + i)};
}

LG_INLINE void put(lg_strip *strip, int i, vrgb x)
{
    vstore(strip->channel[0] + i, x.r);
    vstore(strip->channel[1] + i, x.g);
    vstore(strip->channel[2] + i, x.b);
}

/* 16 bytes for each of pixels 0, 4, 8 and so on, from `base` plus `unit` times its offset. */
LG_INLINE vfloat load_quarters(const char *base, const uint32_t *offsets, size_t unit)
{
#define QUARTER(k) _mm_load_ps((const float *)(base + unit * offsets[4 * (k)]))
#ifdef __AVX512F__
    vfloat all = _mm512_broadcast_f32x4(QUARTER(0));
    all = _mm512_mask_broadcast_f32x4(all, 0x00f0, QUARTER(1));
    all = _mm512_mask_broadcast_f32x4(all, 0x0f00, QUARTER(2));
    return _mm512_mask_broadcast_f32x4(all, 0xf000, QUARTER(3));
#else
    return _mm256_set_m128(QUARTER(1), QUARTER(0));
#endif
}

/* Takes pixels as load_quarters gives them, from offsets + 0 to offsets + 3. */
LG_INLINE vrgb transpose(vfloat p0, vfloat p1, vfloat p2, vfloat p3)
{
    const vfloat rg01 = SIMD(unpacklo_ps)(p0, p1), rg23 = SIMD(unpacklo_ps)(p2, p3);
    const vfloat b01 = SIMD(unpackhi_ps)(p0, p1), b23 = SIMD(unpackhi_ps)(p2, p3);
    return (vrgb){SIMD(shuffle_ps)(rg01, rg23, _MM_SHUFFLE(1, 0, 1, 0)),
                  SIMD(shuffle_ps)(rg01, rg23, _MM_SHUFFLE(3, 2, 3, 2)),
                  SIMD(shuffle_ps)(b01, b23, _MM_SHUFFLE(1, 0, 1, 0))};
}

#endif
