/* The formula stages on strips. Include math/real.h or x86/real.h first, which sets the width. */
#ifndef LG_KERNELS_STRIP_FORMULAS_H
#define LG_KERNELS_STRIP_FORMULAS_H

#include "math/formulas.h"
#include "strip.h"

#define EACH_REAL(i) for (int i = 0; i < count; i += sizeof(real) / sizeof(float))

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

LG_INLINE lg_carried load_carried(const lg_carry_strip *strip, int i)
{
    return (lg_carried){load(strip->brightness + i), load(strip->saturation + i),
                        load(strip->low + i), load(strip->high + i)};
}

LG_INLINE void store_carried(lg_carry_strip *strip, int i, const lg_carried *carried)
{
    store(strip->brightness + i, carried->brightness);
    store(strip->saturation + i, carried->saturation);
    store(strip->low + i, carried->low);
    store(strip->high + i, carried->high);
}

#define EACH_CHANNEL(expression)                                   \
    for (int c = 0; c < 3; c++)                                    \
        EACH_REAL (i) {                                            \
            const real v = real_finite(load(rgb->channel[c] + i)); \
            store(rgb->channel[c] + i, expression);                \
        }

/* The type is known in each case, so only CARRY and RESTORE touch the carry's strip. */
#define EACH_COLOR(expression)                                                                 \
    EACH_REAL (i) {                                                                            \
        lg_carried carried[1];                                                                 \
        if (copy.type == LG_STAGE_RESTORE)                                                     \
            *carried = load_carried(carry, i);                                                 \
        const real_rgb x = lg_finite(lg_colors(                                                \
            load(rgb->channel[0] + i), load(rgb->channel[1] + i), load(rgb->channel[2] + i))); \
        const real_rgb y = expression;                                                         \
        store(rgb->channel[0] + i, y.r);                                                       \
        store(rgb->channel[1] + i, y.g);                                                       \
        store(rgb->channel[2] + i, y.b);                                                       \
        if (copy.type == LG_STAGE_CARRY)                                                       \
            store_carried(carry, i, carried);                                                  \
    }

LG_INLINE void apply_formula(const lg_stage *stage, lg_strip *restrict rgb,
                             lg_carry_strip *restrict carry, int count)
{
    const lg_stage copy = *stage;
    LG_SWITCH_FORMULA(&copy, EACH_CHANNEL, EACH_COLOR)
}

#endif
