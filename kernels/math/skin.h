/* Keeps overexposed skin warm as a model darkens it. Skin clips in red first, which leaves it
 * nearly white. Darkened like any other near white, it would turn grey, with hard edges around its
 * highlights. So a warm colour whose red is clipped may fall only as skin does: slowly, and least
 * in red. */
#ifndef LG_MATH_SKIN_H
#define LG_MATH_SKIN_H

#include "learn.h"
#include "math/rgb.h"

/* Red counts as clipped by degrees, from here to LG_WHITE. Any lower, and pale grass would too. */
#define LG_RED_CLIPS 0.94f

/* A node of a predicted table, lifted to that limit. The cell that holds white is left alone. */
LG_INLINE lg_rgb lg_node_sparing_skin(const lg_fill_slot_job *job, int node)
{
    const float *at = job->table + node;
    const lg_rgb predicted = {at[0], at[job->columns], at[2 * job->columns]};
    const int size = job->size;
    const int r = node % size, g = node / size % size, b = node / (size * size) % size;
    if (!job->untoned || r == 0 || b >= size - 2)
        return predicted;

    const lg_rgb color = {job->untoned[r], job->untoned[size + g], job->untoned[2 * size + b]};
    const float from_white = lg_max(LG_WHITE - lg_min(color.g, color.b), 1e-3f);
    const float clipped = lg_saturate((color.r - LG_RED_CLIPS) / (LG_WHITE - LG_RED_CLIPS));
    /* Red is taken a node lower, so that no corner of a cell with greys in it is warm. */
    const float warm = lg_saturate(3 * (job->untoned[r - 1] - color.b) / from_white);

    const lg_rgb fall = {0.6f, 1.3f, 1.7f}, least = lg_rgb_add_scaled(color, fall, -from_white);
    const lg_rgb lift = {lg_max(least.r - predicted.r, 0), lg_max(least.g - predicted.g, 0),
                         lg_max(least.b - predicted.b, 0)};
    return lg_rgb_add_scaled(predicted, lift, clipped * warm);
}

#endif
