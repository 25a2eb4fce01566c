/* The tone curves that a model predicts, and their derivatives. */
#ifndef LG_MATH_MODEL_TONE_H
#define LG_MATH_MODEL_TONE_H

#include <math.h>

#include "learn.h"
#include "math/context.h"
#include "math/lanes.h"
#include "math/lattice.h"

/* The power pivots about middle grey, so that it changes contrast but not exposure. */
#define LG_TONE_PIVOT 0.46f

/* A shoulder's exponent runs from 1 to 1 + this. */
#define LG_HARDNESS_RANGE 5

/* The log of the steepest slope at which a darkening curve may rejoin white. More would band. */
#define LG_STEEPEST_RISE 1.4f

/* The log of a curve's value, and its derivative by each of the channel's controls. */
typedef struct lg_tone_value {
    float log, by[LG_CHANNEL_CONTROLS];
} lg_tone_value;

/* A gain and a power. */
LG_INLINE lg_tone_value lg_plain_tone(const float *controls, float x)
{
    const float scaled = expf(controls[1]) * logf(lg_max(x, 1e-9f) / LG_TONE_PIVOT);
    const lg_tone_value y = {logf(LG_TONE_PIVOT) + lg_min(controls[0] + scaled, 8), {1, scaled, 0}};
    return y;
}

/* The plain curve v, bent to pass through white: v / (1 + v^h - (v / w)^h)^(1 / h), where w is the
 * plain curve's value at white and all are in units of white. The exponent h is the third control:
 * the higher it is, the later and harder the bend. */
LG_INLINE lg_tone_value lg_pinned_tone(const float *controls, float x)
{
    const float power = expf(controls[1]), span = logf(LG_WHITE / LG_TONE_PIVOT);
    const float below = power * logf(lg_max(x, 1e-9f) / LG_WHITE);
    const float top = lg_min(controls[0] + (power - 1) * span, 8), plain = below + top;

    const float share = 1 / (1 + expf(0.8f - 2 * controls[2]));
    const bool limited = (1 + LG_HARDNESS_RANGE * share) * -top > LG_STEEPEST_RISE;
    const float h = limited ? LG_STEEPEST_RISE / -top : 1 + LG_HARDNESS_RANGE * share;
    const float v = expf(h * plain), u = expf(h * below), sum = 1 - u + v, bend = logf(sum) / h;

    const float by_h = (bend - (v * plain - u * below) / sum) / h;
    const float by_top = 1 - v / sum + (limited ? by_h * h / -top : 0), by_below = 1 / sum;
    const lg_tone_value y = {logf(LG_WHITE) + plain - bend,
                             {by_top, by_top * power * span + by_below * below,
                              limited ? 0 : by_h * 2 * LG_HARDNESS_RANGE * share * (1 - share)}};
    return y;
}

LG_INLINE lg_tone_value lg_tone_of(const lg_tone_job *job, int row, float x)
{
    const float *controls = job->controls + LG_CHANNEL_CONTROLS * row;
    return job->keeps_white ? lg_pinned_tone(controls, x) : lg_plain_tone(controls, x);
}

LG_INLINE void lg_tone_at(const lg_tone_job *job, int row, int column)
{
    const int i = row * job->columns + column;
    const float x = job->x[i];
    job->out[i] = job->keeps_white && x >= LG_WHITE ? x : expf(lg_tone_of(job, row, x).log);
}

LG_INLINE void lg_untone_at(const lg_untone_job *job, int row, int column)
{
    const float *curve = job->curves + row * LG_TONE_NODES;
    const float toned = (float)column / (float)(job->columns - 1);
    float part;
    const int cell = lg_bisect(curve, 1, LG_TONE_NODES - 1, toned, &part);
    job->out[row * job->columns + column] = ((float)cell + part) / (LG_TONE_NODES - 1);
}

LG_INLINE void lg_tone_gradient_row(const lg_tone_job *job, int row, int lane)
{
    float sums[LG_CHANNEL_CONTROLS] = {0};
    for (int i = row * job->columns + lane; i < (row + 1) * job->columns; i += LG_ROW_LANES) {
        if (job->keeps_white && job->x[i] >= LG_WHITE)
            continue;
        const lg_tone_value y = lg_tone_of(job, row, job->x[i]);
        LG_UNROLL
        for (int k = 0; k < LG_CHANNEL_CONTROLS; k++)
            sums[k] += job->dout[i] * job->out[i] * y.by[k];
    }
    LG_UNROLL
    for (int k = 0; k < LG_CHANNEL_CONTROLS; k++) {
        const float sum = lg_sum_lanes(sums[k]);
        if (lane == 0)
            job->dcontrols[LG_CHANNEL_CONTROLS * row + k] += sum;
    }
}

#endif
