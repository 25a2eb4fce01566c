/* simd.h on 64-bit Arm. A vector is one quad. */
#ifndef LG_SIMD_NEON_H
#define LG_SIMD_NEON_H

#include <arm_neon.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "math/inline.h"

#define LANES 4

typedef float32x4_t vfloat;
typedef int32x4_t vint;
typedef uint32x4_t vmask;

/* ---- Floats ---- */

#define vsplat vdupq_n_f32
#define vload vld1q_f32
#define vstore vst1q_f32
#define vfma(a, b, c) vfmaq_f32(c, a, b)
#define vfnma(a, b, c) vfmsq_f32(c, a, b)
#define vsqrt vsqrtq_f32
#define vfloor vrndmq_f32
#define vtruncate vcvtq_s32_f32
#define vround vcvtnq_s32_f32
#define vconvert vcvtq_f32_s32
#define vless vcltq_f32
#define vequal vceqq_f32
#define vany(mask) (vmaxvq_u32(mask) != 0)
#define vselect vbslq_f32
#define vsum vaddvq_f32
#define vlargest vmaxvq_f32
#define vsum4(a, b, c, d) vpaddq_f32(vpaddq_f32(a, b), vpaddq_f32(c, d))
#define vsettle(a) (a)

/* NEON's own minimum and maximum treat NaN alike on both sides. */
LG_INLINE vfloat vmin(vfloat a, vfloat b)
{
    return vselect(vless(a, b), a, b);
}

LG_INLINE vfloat vmax(vfloat a, vfloat b)
{
    return vselect(vless(b, a), a, b);
}

/* ---- Integers and words ---- */

#define ON_WORDS(op, a, b) ((vint)op##_s16((int16x8_t)(a), (int16x8_t)(b)))

#define vsplat_int vdupq_n_s32
#define vless_int vcltq_s32
#define vmin_int vminq_s32
#define vmax_int vmaxq_s32
#define vadd(a, b) ((vint)((uint32x4_t)(a) + (uint32x4_t)(b)))
#define vmultiply vmulq_s32
#define vshift_left(a, bits) ((vint)((uint32x4_t)(a) << (bits)))
#define vshift_right(a, bits) ((vint)((uint32x4_t)(a) >> (bits)))
#define vshift_right_signed(a, bits) ((a) >> (bits))

#define vsplat_words(value) ((vint)vdupq_n_s16((int16_t)(value)))
#define vadd_words(a, b) ((vint)((uint16x8_t)(a) + (uint16x8_t)(b)))
#define vadd_saturating_words(a, b) ON_WORDS(vqaddq, a, b)
#define vsub_words(a, b) ((vint)((uint16x8_t)(a) - (uint16x8_t)(b)))
#define vmultiply_words(a, b) ((vint)((uint16x8_t)(a) * (uint16x8_t)(b)))
#define vfraction_words(a, b) ON_WORDS(vqrdmulhq, a, b)
#define vmin_words(a, b) ON_WORDS(vminq, a, b)
#define vmax_words(a, b) ON_WORDS(vmaxq, a, b)
#define vmin_unsigned_words(a, b) ((vint)vminq_u16((uint16x8_t)(a), (uint16x8_t)(b)))
#define vshift_left_words(a, bits) ((vint)((uint16x8_t)(a) << (uint16_t)(bits)))
#define vshift_right_words(a, bits) ((vint)((uint16x8_t)(a) >> (uint16_t)(bits)))
#define vblend_words(even, odd) vbslq_s32(vdupq_n_u32(0xffff), even, odd)
#define vif_greater_words(a, b, yes, no) vbslq_s32((vmask)ON_WORDS(vcgtq, a, b), yes, no)

LG_INLINE vint vhigh_product_words(vint a, vint b)
{
    const uint16x8_t x = (uint16x8_t)a, y = (uint16x8_t)b;
    return ON_WORDS(vuzp2q, vmull_u16(vget_low_u16(x), vget_low_u16(y)), vmull_high_u16(x, y));
}

#define LOW_WORDS(a) vget_low_s16((int16x8_t)(a))

LG_INLINE vint vdot_words(vint a, vint b)
{
    return vpaddq_s32(vmull_s16(LOW_WORDS(a), LOW_WORDS(b)), ON_WORDS(vmull_high, a, b));
}

LG_INLINE vint vdot_words_twice(vint a, vint b, vint c, vint d)
{
    const vint low = vmull_s16(LOW_WORDS(a), LOW_WORDS(b)), high = ON_WORDS(vmull_high, a, b);
    return vpaddq_s32(vmlal_s16(low, LOW_WORDS(c), LOW_WORDS(d)),
                      vmlal_high_s16(high, (int16x8_t)c, (int16x8_t)d));
}

/* ---- Memory ---- */

/* As bytes, which need no alignment and may alias anything. */
#define vload_int(at) ((vint)vld1q_u8((const uint8_t *)(at)))
#define vstore_int(at, a) vst1q_u8((uint8_t *)(at), (uint8x16_t)(a))
#define LOAD_EIGHT(at) vld1_u8((const uint8_t *)(at))
#define STORE_EIGHT(at, a) vst1_u8((uint8_t *)(at), (uint8x8_t)(a))

#define vload_u16(at) ((vint)vmovl_u16((uint16x4_t)LOAD_EIGHT(at)))
#define vload_half(at) vcvt_f32_f16((float16x4_t)LOAD_EIGHT(at))
#define vload_u8_words(at) ((vint)vmovl_u8(LOAD_EIGHT(at)))
#define vstore_u16(at, a) STORE_EIGHT(at, vmovn_s32(a))
#define vstore_half(at, a) STORE_EIGHT(at, vcvt_f16_f32(a))
#define vstore_u8_words(at, a) STORE_EIGHT(at, vqmovun_s16((int16x8_t)(a)))

LG_INLINE vint vload_u8(const void *at)
{
    uint32_t four;
    memcpy(&four, at, sizeof four);
    return (vint)vmovl_u16(vget_low_u16(vmovl_u8((uint8x8_t)vdup_n_u32(four))));
}

LG_INLINE void vstore_u8(void *at, vint a)
{
    const uint32_t four = ((uint32x2_t)vmovn_s16((int16x8_t)ON_WORDS(vuzp1q, a, a)))[0];
    memcpy(at, &four, sizeof four);
}

#define vfirst(n) vless_int(((vint){0, 1, 2, 3}), vsplat_int((int)(n)))

LG_INLINE vfloat vload_first(const float *at, int64_t n)
{
    return (vfloat){n > 0 ? at[0] : 0, n > 1 ? at[1] : 0, n > 2 ? at[2] : 0, 0};
}

LG_INLINE void vstore_first(float *at, int64_t n, vfloat a)
{
    LG_UNROLL
    for (int i = 0; i < LANES - 1; i++)
        if (i < n)
            at[i] = a[i];
}

/* ---- Within each quad, and across a vector ---- */

#define vspread vdupq_laneq_f32
#define vspread_int vdupq_laneq_s32
#define vzip_low vzip1q_f32
#define vzip_high vzip2q_f32
#define vzip_low_words(a, b) ON_WORDS(vzip1q, a, b)
#define vzip_high_words(a, b) ON_WORDS(vzip2q, a, b)
#define vlow_pairs(a, b) ((vfloat)vzip1q_u64((uint64x2_t)(a), (uint64x2_t)(b)))
#define vhigh_pairs(a, b) ((vfloat)vzip2q_u64((uint64x2_t)(a), (uint64x2_t)(b)))
#define vevens vuzp1q_f32
#define vodds vuzp2q_f32
#define vfirsts(a, b, c, d) ((vint)vlow_pairs(vzip1q_s32(a, b), vzip1q_s32(c, d)))
#define vpack_words(a, b) ((vint)vqmovn_high_s32(vqmovn_s32(a), b))
#define vmiddle_words(a, b) \
    ((vint)vshrn_high_n_u64(vshrn_n_u64((uint64x2_t)(a), 16), (uint64x2_t)(b), 16))

#define EACH_LANE(f, k) ((uint32x4_t){f(0, k), f(1, k), f(2, k), f(3, k)})
#define vpermute(a, lanes) \
    ((vfloat)vqtbl1q_u8((uint8x16_t)(a), (uint8x16_t)((lanes)*0x04040404 + 0x03020100)))
#define vblend(a, b, bits) vselect((vmask)(((vmask){1, 2, 4, 8} & (bits)) != 0), b, a)

LG_INLINE void vunzip(vfloat low, vfloat high, vfloat *even, vfloat *odd)
{
    *even = vevens(low, high);
    *odd = vodds(low, high);
}

LG_INLINE void vzip(vfloat even, vfloat odd, vfloat *low, vfloat *high)
{
    *low = vzip_low(even, odd);
    *high = vzip_high(even, odd);
}

/* ---- Quads ---- */

typedef vfloat vquad;

#define vquad_load vload
#define vquad_store vstore
#define vquad_add_scaled vfmaq_n_f32
#define vload_quads(base, offsets, unit) ((vfloat)vload_int((base) + (size_t)(unit) * *(offsets)))
#define vload_pairs(table, origin) \
    vcombine_f32(vld1_f32((table) + (origin)[0]), vld1_f32((table) + (origin)[1]))

typedef struct voctet {
    vquad low, high;
} voctet;

#define voctet_low(a) ((a).low)
#define voctet_high(a) ((a).high)

LG_INLINE voctet voctet_load(const float *at)
{
    return (voctet){vload(at), vload(at + 4)};
}

LG_INLINE voctet voctet_mix(voctet from, voctet to, float amount)
{
    return (voctet){vquad_add_scaled(from.low, to.low - from.low, amount),
                    vquad_add_scaled(from.high, to.high - from.high, amount)};
}

#endif
