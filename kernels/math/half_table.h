/* Curves of 65,536 nodes, indexed by the bits of a half float, as CLF's halfDomain has them. */
#ifndef LG_MATH_HALF_TABLE_H
#define LG_MATH_HALF_TABLE_H

#include <math.h>

#include "math/half.h"
#include "math/lattice.h"

/* Linear between the two halves on either side of `x`. NaN counts as 0, and a magnitude beyond the
 * largest half as that half. */
LG_INLINE float lg_half_curve(const lg_node *nodes, int channel, float x)
{
    const float size = isnan(x) ? 0 : lg_min(fabsf(x), 65504);
    /* Subnormal halves are spaced like those of the lowest exponent, so they are moved up there. */
    const bool subnormal = size < 0x1p-14f;
    const uint32_t bits = lg_float_to_bits(subnormal ? size + 0x1p-14f : size);
    const uint32_t at = (bits >> 13) - ((subnormal ? 113 : 112) << 10) + (x < 0 ? 0x8000 : 0);
    const float part = (float)(int)(bits & 0x1fff) * 0x1p-13f;
    return nodes[at].rgb[channel] * (1 - part) + nodes[at + 1].rgb[channel] * part;
}

#endif
