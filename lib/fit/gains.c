#include "fit/gains.h"

#include <math.h>

#include "color/transfer.h"
#include "math/lattice.h"

lg_light_curve lg_light_curve_of(const lg_color_space *space)
{
    const lg_chain decoding = lg_decoding(space);
    lg_light_curve curve;
    for (int i = 0; i < LG_GAIN_NODES; i++)
        curve.light[i] = lg_chain_apply(&decoding, (float)i / (LG_GAIN_NODES - 1));
    return curve;
}

void lg_gains_set(lg_gains *g, const lg_light_curve *curve, int channel, float stops)
{
    const float gain = exp2f(stops);
    g->stops[channel] = stops;
    for (int i = 0; i < LG_GAIN_NODES; i++) {
        float part;
        const int cell =
            lg_bisect(curve->light, 1, LG_GAIN_NODES - 1, gain * curve->light[i], &part);
        g->signals[channel][i] = ((float)cell + part) / (LG_GAIN_NODES - 1);
    }
}
