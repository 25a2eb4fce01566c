/* The formula stages on strips. Include math/real.h or simd/real.h first, which sets the width. */
#ifndef LG_KERNELS_STRIP_FORMULAS_H
#define LG_KERNELS_STRIP_FORMULAS_H

#include "math/formulas.h"
#include "strip.h"

/* Vectors that a curve takes together, since one alone leaves the processor waiting. */
#define TOGETHER (REAL_PIXELS > 1 ? LG_STRIP_BLOCK / REAL_PIXELS : 1)

LG_INLINE real load(const float *at)
{
    real x;
    memcpy(&x, at, sizeof x);
    return x;
}

LG_INLINE void store(float *at, real x)
{
    memcpy(at, &x, sizeof x);
}

LG_INLINE real_rgb get(const lg_strip *strip, int i)
{
    return lg_colors(load(strip->channel[0] + i), load(strip->channel[1] + i),
                     load(strip->channel[2] + i));
}

LG_INLINE void put(lg_strip *strip, int i, real_rgb x)
{
    store(strip->channel[0] + i, x.r);
    store(strip->channel[1] + i, x.g);
    store(strip->channel[2] + i, x.b);
}

LG_INLINE lg_carried load_carried(const lg_carry_strip *strip, int i)
{
    return (lg_carried){load(strip->gain + i), load(strip->whiteness + i), load(strip->low + i),
                        load(strip->high + i)};
}

LG_INLINE void store_carried(lg_carry_strip *strip, int i, const lg_carried *carried)
{
    store(strip->gain + i, carried->gain);
    store(strip->whiteness + i, carried->whiteness);
    store(strip->low + i, carried->low);
    store(strip->high + i, carried->high);
}

#define EACH_CHANNEL(expression)                                            \
    for (int c = 0; c < 3; c++)                                             \
        for (int i = 0; i < count; i += TOGETHER * REAL_PIXELS) {           \
            real y[TOGETHER];                                               \
            LG_UNROLL                                                       \
            for (int k = 0; k < TOGETHER; k++) {                            \
                const real v = load(rgb->channel[c] + i + k * REAL_PIXELS); \
                y[k] = expression;                                          \
            }                                                               \
            LG_UNROLL                                                       \
            for (int k = 0; k < TOGETHER; k++)                              \
                store(rgb->channel[c] + i + k * REAL_PIXELS, y[k]);         \
        }

/* The type is known in each case, so only CARRY and RESTORE touch the carry's strip. */
#define EACH_COLOR(expression)                     \
    for (int i = 0; i < count; i += REAL_PIXELS) { \
        lg_carried carried[1];                     \
        if (copy.type == LG_STAGE_RESTORE)         \
            *carried = load_carried(carry, i);     \
        const real_rgb x = get(rgb, i);            \
        put(rgb, i, expression);                   \
        if (copy.type == LG_STAGE_CARRY)           \
            store_carried(carry, i, carried);      \
    }

LG_INLINE void apply_formula(const lg_stage *stage, lg_strip *restrict rgb,
                             lg_carry_strip *restrict carry, int count)
{
    const lg_stage copy = *stage;
    LG_SWITCH_FORMULA(&copy, EACH_CHANNEL, EACH_COLOR)
}

#endif
