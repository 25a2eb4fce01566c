/* Rate control. A frame takes the finest rung of a ladder of quantisers at which it fits its
 * budget. The bytes left over move some slices to the next finer rung, the smoothest first. */
#ifndef PRORES_MATH_RATE_H
#define PRORES_MATH_RATE_H

#include <math.h>

#include "math/base.h"

enum {
    QUANTIZER_RUNGS = 32,        /* each has a quantiser of its own */
    RUNGS = QUANTIZER_RUNGS + 2, /* then one with a wider dead zone, and one with DC alone */
    SEARCH_ROUNDS = 8,           /* at most; three or four are usual */
    PRIORITY_BITS = 24,
};

/* 1, 2 ... 8, then four to the octave, up to the format's 512. */
INLINE int rung_scale(int rung)
{
    const int r = min_int(rung, QUANTIZER_RUNGS - 1) + 1;
    return r < 4 ? r : (4 + r % 4) << (r / 4 - 1);
}

/* The frame is too large at `fine` and fits at `coarse`. Each begins just outside the ladder. */
typedef struct search {
    int fine, coarse;
    int probe; /* the rung to measure next */
    int round;
} search;

INLINE bool search_is_over(search s)
{
    return s.coarse - s.fine == 1;
}

/* Takes the frame's size at the probe. The next probe assumes that size goes as the scale to the
 * power of -2/3, but keeps near enough to the middle for bisection to finish in time. */
INLINE search advance_search(search s, uint32_t bytes, uint32_t budget)
{
    if (bytes <= budget || s.probe == RUNGS - 1)
        s.coarse = s.probe;
    else
        s.fine = s.probe;
    s.round++;
    if (search_is_over(s))
        return s;
    const float excess = (float)bytes / (float)budget;
    const float wanted = (float)rung_scale(s.probe) * excess * sqrtf(excess);
    const int reach = 1 << (SEARCH_ROUNDS - 1 - s.round);
    const int last = min_int(s.coarse - 1, s.fine + reach);
    s.probe = max_int(s.fine + 1, s.coarse - reach);
    while (s.probe < last && (float)rung_scale(s.probe) < wanted)
        s.probe++;
    return s;
}

/* Slices below a threshold of this get the finer rung. A small slice is a smooth one, where error
 * shows most. The index spreads out ties. */
INLINE uint32_t slice_priority(int coarse_bytes, int index)
{
    return (uint32_t)coarse_bytes << 8 | (index & 255);
}

#endif
