/* Fitting linear light into a display's range, and carrying what does not fit round a look.
 * Include math/real.h or simd/real.h first. */
#ifndef LG_MATH_TONE_H
#define LG_MATH_TONE_H

#include "math/curves.h"

/* Light that is divided by counts as at least this. */
#define LG_DIMMEST 0x1p-40f

LG_INLINE real_rgb lg_colors(real r, real g, real b)
{
    const real_rgb x = {r, g, b};
    return x;
}

LG_INLINE real lg_strongest(real_rgb x)
{
    return real_max(real_max(x.r, x.g), x.b);
}

LG_INLINE real lg_weakest(real_rgb x)
{
    return real_min(real_min(x.r, x.g), x.b);
}

LG_INLINE real lg_weigh(const float weights[3], real_rgb x)
{
    return x.r * weights[0] + x.g * weights[1] + x.b * weights[2];
}

LG_INLINE real_rgb lg_scaled(real_rgb x, real factor)
{
    return lg_colors(x.r * factor, x.g * factor, x.b * factor);
}

/* Multiplies the colour's distance from a grey by `share`. */
LG_INLINE real_rgb lg_saturated(real_rgb x, real grey, real share)
{
    const real rest = grey - grey * share;
    return lg_colors(x.r * share + rest, x.g * share + rest, x.b * share + rest);
}

/* What to add so that no channel is negative. The weakest is then exactly 0, which matters because
 * a display's curve would magnify any rounding there. */
LG_INLINE real lg_lift_of(real_rgb x)
{
    return -real_min(lg_weakest(x), 0);
}

LG_INLINE real_rgb lg_lifted(real_rgb x, real lift)
{
    return lg_colors(x.r + lift, x.g + lift, x.b + lift);
}

LG_INLINE real_rgb lg_clamped(real_rgb x, real low, real high)
{
    return lg_colors(real_min(real_max(x.r, low), high), real_min(real_max(x.g, low), high),
                     real_min(real_max(x.b, low), high));
}

/* Luminance is that of the magnitudes, so that a colour outside the gamut can be brought back. */
LG_INLINE real_rgb lg_ootf(const lg_ootf_stage *ootf, real_rgb x)
{
    const real_rgb size = lg_colors(real_abs(x.r), real_abs(x.g), real_abs(x.b));
    return lg_scaled(x, lg_power(lg_weigh(ootf->weights, size), ootf->exponent));
}

/* A hyperbola that leaves the knee with a slope of 1, and takes `from` to `to`. Its divisor is a
 * sum of positive terms, which keeps it exact at the steep end of the reverse. */
LG_INLINE real lg_roll_off(const lg_tone_stage *tone, real light)
{
    const float knee = tone->knee, from = tone->reverse ? 1 : tone->peak,
                to = tone->reverse ? tone->peak : 1;
    const real within = real_max(real_min(light, from), knee);
    const real over = (within - knee) * (from - knee), rest = (from - within) * (to - knee);
    return real_min(light, knee) + over * (to - knee) * real_reciprocal(over + rest);
}

#define LG_GAMUT_MARGIN ((float)(1 - LG_GAMUT_EDGE))

/* Eases a channel that is under `edge`, so that it nears zero but never falls below. */
LG_INLINE real lg_ease(real light, real edge, real inverse_edge)
{
    const real excess = real_min(1 - light * inverse_edge, 0x1p60f);
    return real_if_less(light, edge, edge * real_reciprocal(1 + excess + excess * excess), light);
}

/* Zero would come from infinitely far outside the gamut. Undoing stops at an excess of 3, where a
 * channel is -16% of the strongest, about as far as real colours go. That eases to this share of
 * the edge. */
#define LG_LEAST_EASED (1 / 13.f)

LG_INLINE real lg_unease(real light, real edge)
{
    const real ratio = edge * real_reciprocal(real_max(light, edge * LG_LEAST_EASED));
    return real_if_less(light, edge, edge * (1.5f - real_sqrt(real_abs(ratio - 0.75f))), light);
}

LG_INLINE real_rgb lg_roll_off_each(const lg_tone_stage *tone, real_rgb x)
{
    return lg_colors(lg_roll_off(tone, x.r), lg_roll_off(tone, x.g), lg_roll_off(tone, x.b));
}

/* Scene light to a display's. Channels roll off one by one, so bright colours tend to white. */
LG_INLINE real_rgb lg_render(const lg_tone_stage *tone, real_rgb x)
{
    const real edge = real_max(lg_strongest(x), LG_DIMMEST) * LG_GAMUT_MARGIN;
    const real inverse = real_reciprocal(edge);
    return lg_roll_off_each(tone,
                            lg_colors(lg_ease(x.r, edge, inverse), lg_ease(x.g, edge, inverse),
                                      lg_ease(x.b, edge, inverse)));
}

/* No scene renders to a colour that is both very bright and pure. Undone as it is, such a colour
 * would render again as almost white. So it is dimmed until its weakest channel is within reach,
 * but not below this light, at which a primary loses as much brightness as purity. */
#define LG_PRIMARY_LIGHT 2.5f

LG_INLINE real_rgb lg_unrender(const lg_tone_stage *tone, real_rgb x)
{
    x = lg_roll_off_each(tone, x);
    const real most =
        real_max(lg_weakest(x) * (1 / (LG_GAMUT_MARGIN * LG_LEAST_EASED)), LG_PRIMARY_LIGHT);
    x = lg_colors(real_min(x.r, most), real_min(x.g, most), real_min(x.b, most));
    const real edge = real_max(lg_strongest(x), LG_DIMMEST) * LG_GAMUT_MARGIN;
    return lg_colors(lg_unease(x.r, edge), lg_unease(x.g, edge), lg_unease(x.b, edge));
}

/* One display's light to a lesser one's. A colour outside the gamut moves towards the grey of its
 * luminance, and all channels roll off with the strongest. Neither changes the hue. */
LG_INLINE real_rgb lg_tone_map(const lg_tone_stage *tone, real_rgb x)
{
    const real grey = real_max(lg_weigh(tone->weights, x), LG_DIMMEST), lift = lg_lift_of(x);
    x = lg_scaled(lg_lifted(x, lift), grey * real_reciprocal(grey + lift));
    const real strongest = real_max(lg_strongest(x), LG_DIMMEST);
    return lg_scaled(x, lg_roll_off(tone, strongest) * real_reciprocal(strongest));
}

/* What a CARRY stage takes from a pixel, and the next RESTORE gives back. */
typedef struct lg_carried {
    real gain;      /* what it was divided by: at least 1 */
    real whiteness; /* the share of its strongest channel that was added to all: from 0 to 1 */
    real low, high; /* bounds on the result, wide enough for the pixel as it was */
} lg_carried;

/* With this, RESTORE only changes the primaries. */
LG_INLINE lg_carried lg_nothing_carried(void)
{
    const lg_carried nothing = {real_of(1), real_of(0), real_of(-LG_LARGEST), real_of(LG_LARGEST)};
    return nothing;
}

LG_INLINE real_rgb lg_change_primaries(const lg_carry_stage *carry, real_rgb x)
{
    return lg_colors(lg_weigh(carry->matrix[0], x), lg_weigh(carry->matrix[1], x),
                     lg_weigh(carry->matrix[2], x));
}

/* Saturation is taken about the strongest channel, since the luminance of a deep blue is too near
 * zero to divide by. This much is added to that channel. Noise about black would otherwise count as
 * highly saturated, and have the tint of a look's lifted black magnified. */
#define LG_CARRY_FLARE 0.05f

/* Desaturates and dims a colour just enough to be within 0..1. */
LG_INLINE real_rgb lg_carry(const lg_carry_stage *carry, real_rgb x, lg_carried *carried)
{
    carried->low = real_min(lg_weakest(x), 0);
    carried->high = real_max(lg_strongest(x), carry->peak);
    x = lg_change_primaries(carry, x);
    const real lift = lg_lift_of(x), strongest = lg_strongest(x);
    const real anchor = real_max(strongest, 0) + LG_CARRY_FLARE;
    carried->whiteness = lift * real_reciprocal(anchor + lift);
    carried->gain = real_max(strongest + lift, 1 + lift * real_reciprocal(anchor));
    return lg_scaled(lg_lifted(x, lift), real_reciprocal(carried->gain));
}

LG_INLINE real_rgb lg_restore(const lg_carry_stage *carry, real_rgb x, const lg_carried *carried)
{
    x = lg_scaled(x, carried->gain);
    x = lg_lifted(x, -carried->whiteness * (lg_strongest(x) + LG_CARRY_FLARE));
    x = lg_change_primaries(carry, x);
    return lg_clamped(x, carried->low, carried->high);
}

#endif
