/* The stages that are formulas, written once for plain C, vectors and CUDA. Include math/real.h or
 * simd/real.h first. */
#ifndef LG_MATH_FORMULAS_H
#define LG_MATH_FORMULAS_H

#include "math/tone.h"
#include "program.h"

/* NaN counts as 0. */
LG_INLINE real lg_clamp(const lg_clamp_stage *clamp, real x)
{
    return real_min(real_max(real_or_zero(x), clamp->low), clamp->high);
}

LG_INLINE real_rgb lg_cdl_saturate(real_rgb x, float saturation)
{
    const float bt709[3] = {0.2126f, 0.7152f, 0.0722f};
    return lg_saturated(x, lg_weigh(bt709, x), real_of(saturation));
}

LG_INLINE real_rgb lg_cdl_clamp(bool clamp, real_rgb x)
{
    return clamp ? lg_clamped(x, real_of(0), real_of(1)) : x;
}

/* Negative values skip the power. */
LG_INLINE real_rgb lg_cdl_forward(const lg_cdl_stage *cdl, bool clamp, real_rgb x)
{
    x = lg_cdl_clamp(clamp, lg_colors(x.r * cdl->slope[0] + cdl->offset[0],
                                      x.g * cdl->slope[1] + cdl->offset[1],
                                      x.b * cdl->slope[2] + cdl->offset[2]));
    x = lg_colors(lg_power_or(x.r, cdl->power[0], x.r), lg_power_or(x.g, cdl->power[1], x.g),
                  lg_power_or(x.b, cdl->power[2], x.b));
    return lg_cdl_clamp(clamp, lg_cdl_saturate(x, cdl->saturation));
}

LG_INLINE real lg_cdl_undo_channel(const lg_cdl_stage *cdl, int c, real x)
{
    return (lg_power_or(x, 1 / cdl->power[c], x) - cdl->offset[c]) * (1 / cdl->slope[c]);
}

LG_INLINE real_rgb lg_cdl_reverse(const lg_cdl_stage *cdl, real_rgb x)
{
    const bool clamp = cdl->clamp;
    x = lg_cdl_clamp(clamp, lg_cdl_saturate(lg_cdl_clamp(clamp, x), 1 / cdl->saturation));
    return lg_cdl_clamp(clamp, lg_colors(lg_cdl_undo_channel(cdl, 0, x.r),
                                         lg_cdl_undo_channel(cdl, 1, x.g),
                                         lg_cdl_undo_channel(cdl, 2, x.b)));
}

#define LG_CURVE_CASE(stage, EACH_CHANNEL, which)                                       \
    case which:                                                                         \
        if ((stage)->curve.mirror) {                                                    \
            EACH_CHANNEL(lg_curve_apply(&(stage)->curve.channels[c], which, true, v));  \
        } else {                                                                        \
            EACH_CHANNEL(lg_curve_apply(&(stage)->curve.channels[c], which, false, v)); \
        }                                                                               \
        break

#define LG_TRANSFER_CASE(stage, EACH_CHANNEL, which, name) \
    case which:                                            \
        if ((stage)->transfer.encode) {                    \
            EACH_CHANNEL(name##_encode(v));                \
        } else {                                           \
            EACH_CHANNEL(name##_decode(v));                \
        }                                                  \
        break

/* Runs a formula stage. Each choice is made outside the caller's two loops, which are macros of one
 * expression. EACH_CHANNEL's gives the new value of channel `c` from `v`. EACH_COLOR's gives the
 * new colour from `x`, and may use the pixel's `lg_carried *carried`. */
#define LG_SWITCH_FORMULA(stage, EACH_CHANNEL, EACH_COLOR)                           \
    switch ((stage)->type) {                                                         \
    case LG_STAGE_CURVE:                                                             \
        switch ((stage)->curve.function) {                                           \
            LG_CURVE_CASE(stage, EACH_CHANNEL, LG_CURVE_LOG2);                       \
            LG_CURVE_CASE(stage, EACH_CHANNEL, LG_CURVE_EXP2);                       \
            LG_CURVE_CASE(stage, EACH_CHANNEL, LG_CURVE_POWER);                      \
        }                                                                            \
        break;                                                                       \
    case LG_STAGE_TRANSFER:                                                          \
        switch ((stage)->transfer.curve) {                                           \
            LG_TRANSFER_CASE(stage, EACH_CHANNEL, LG_FIXED_PQ, lg_pq);               \
            LG_TRANSFER_CASE(stage, EACH_CHANNEL, LG_FIXED_HLG, lg_hlg);             \
            LG_TRANSFER_CASE(stage, EACH_CHANNEL, LG_FIXED_APPLE_LOG, lg_apple_log); \
            LG_TRANSFER_CASE(stage, EACH_CHANNEL, LG_FIXED_NLOG, lg_nlog);           \
            LG_TRANSFER_CASE(stage, EACH_CHANNEL, LG_FIXED_ACESCC, lg_acescc);       \
        }                                                                            \
        break;                                                                       \
    case LG_STAGE_CLAMP:                                                             \
        EACH_CHANNEL(lg_clamp(&(stage)->clamp, v));                                  \
        break;                                                                       \
    case LG_STAGE_CDL:                                                               \
        if ((stage)->cdl.reverse) {                                                  \
            EACH_COLOR(lg_cdl_reverse(&(stage)->cdl, x));                            \
        } else if ((stage)->cdl.clamp) {                                             \
            EACH_COLOR(lg_cdl_forward(&(stage)->cdl, true, x));                      \
        } else {                                                                     \
            EACH_COLOR(lg_cdl_forward(&(stage)->cdl, false, x));                     \
        }                                                                            \
        break;                                                                       \
    case LG_STAGE_OOTF:                                                              \
        EACH_COLOR(lg_ootf(&(stage)->ootf, x));                                      \
        break;                                                                       \
    case LG_STAGE_RENDER:                                                            \
        if ((stage)->tone.reverse) {                                                 \
            EACH_COLOR(lg_unrender(&(stage)->tone, x));                              \
        } else {                                                                     \
            EACH_COLOR(lg_render(&(stage)->tone, x));                                \
        }                                                                            \
        break;                                                                       \
    case LG_STAGE_TONE_MAP:                                                          \
        EACH_COLOR(lg_tone_map(&(stage)->tone, x));                                  \
        break;                                                                       \
    case LG_STAGE_CARRY:                                                             \
        EACH_COLOR(lg_carry(&(stage)->carry, x, carried));                           \
        break;                                                                       \
    case LG_STAGE_RESTORE:                                                           \
        EACH_COLOR(lg_restore(&(stage)->carry, x, carried));                         \
        break;                                                                       \
    default:                                                                         \
        break;                                                                       \
    }

#endif
