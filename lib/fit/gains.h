/* A gain in linear light for each channel, applied to signals in any colour space. */
#ifndef LG_FIT_GAINS_H
#define LG_FIT_GAINS_H

#include <lutgrade/color.h>

#include "math/rgb.h"

enum {
    LG_GAIN_NODES = 129
};

/* The light of evenly spaced signals from 0 to 1. */
typedef struct lg_light_curve {
    float light[LG_GAIN_NODES];
} lg_light_curve;

/* `space` is one that lg_color_space_read has accepted. */
lg_light_curve lg_light_curve_of(const lg_color_space *space);

typedef struct lg_gains {
    float stops[3];
    float signals[3][LG_GAIN_NODES]; /* what each of the curve's becomes */
} lg_gains;

void lg_gains_set(lg_gains *g, const lg_light_curve *curve, int channel, float stops);

/* Both `signal` and the result are from 0 to 1. */
static inline float lg_gain_apply(const lg_gains *g, int channel, float signal)
{
    const float at = signal * (LG_GAIN_NODES - 1);
    const int cell = (int)lg_min(at, LG_GAIN_NODES - 2);
    const float *ends = g->signals[channel] + cell;
    return ends[0] + (at - (float)cell) * (ends[1] - ends[0]);
}

static inline lg_rgb lg_gains_apply(const lg_gains *g, lg_rgb x)
{
    return (lg_rgb){lg_gain_apply(g, 0, x.r), lg_gain_apply(g, 1, x.g), lg_gain_apply(g, 2, x.b)};
}

#endif
