/* Keeps overexposed skin warm and smooth as a model darkens it. Skin clips in red first, which
 * leaves it nearly white. Darkened like any other near white, it would turn grey, with hard edges
 * around its highlights. So a colour may fall only so far for its distance from white, and least
 * where red is clipped. That limit rises with each channel, so it reverses no gradient. */
#ifndef LG_MATH_SKIN_H
#define LG_MATH_SKIN_H

#include "learn.h"
#include "math/rgb.h"

/* The least that `color` may become. Grey may fall by 4.1 times its distance from white, which is
 * about as far as the curves can take it. Yellow leans a little towards skin's hue, which is lost
 * once green has clipped too; any more, and clipped grass would turn orange. */
LG_INLINE lg_rgb lg_skin_floor(lg_rgb color)
{
    const float r = lg_max(LG_WHITE - color.r, 0), g = lg_max(LG_WHITE - color.g, 0),
                b = lg_max(LG_WHITE - color.b, 0);
    const lg_rgb least = {color.r - (3.0f * r + 0.5f * g + 0.6f * b),
                          color.g - (2.2f * r + 1.1f * g + 0.8f * b),
                          color.b - (2.2f * r + 0.5f * g + 1.4f * b)};
    return least;
}

LG_INLINE bool lg_are_adjacent(int a, int b)
{
    return a - b <= 1 && b - a <= 1;
}

/* A node of a predicted table, lifted to that floor. The cells on the diagonal hold white and the
 * greys, so their corners are left alone. */
LG_INLINE lg_rgb lg_node_sparing_skin(const lg_fill_slot_job *job, int node)
{
    const float *at = job->table + node;
    const lg_rgb predicted = {at[0], at[job->columns], at[2 * job->columns]};
    const int size = job->size;
    const int r = node % size, g = node / size % size, b = node / (size * size) % size;
    if (!job->untoned || (lg_are_adjacent(r, g) && lg_are_adjacent(g, b) && lg_are_adjacent(b, r)))
        return predicted;

    const lg_rgb color = {job->untoned[r], job->untoned[size + g], job->untoned[2 * size + b]};
    const lg_rgb least = lg_skin_floor(color);
    const lg_rgb lifted = {lg_max(predicted.r, least.r), lg_max(predicted.g, least.g),
                           lg_max(predicted.b, least.b)};
    return lifted;
}

#endif
