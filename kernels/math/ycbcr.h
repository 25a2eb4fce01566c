/* Y'CbCr with Y' in 0..1 and chroma in -0.5..0.5. Neutral chroma gives exactly equal channels. */
#ifndef LG_MATH_YCBCR_H
#define LG_MATH_YCBCR_H

#include "math/rgb.h"

typedef struct lg_ycbcr {
    lg_rgb weights;         /* of luma */
    float cr_to_r, cb_to_b; /* R - Y = cr_to_r * Cr;  B - Y = cb_to_b * Cb */
    float cb_to_g, cr_to_g; /* G - Y = cb_to_g * Cb + cr_to_g * Cr */
    float r_to_cr, b_to_cb; /* the reciprocals of the first two */
} lg_ycbcr;

/* What a chroma sample adds to each luma sample that it covers. */
LG_INLINE lg_rgb lg_chroma_share(const lg_ycbcr *m, float cb, float cr)
{
    const lg_rgb share = {m->cr_to_r * cr, m->cb_to_g * cb + m->cr_to_g * cr, m->cb_to_b * cb};
    return share;
}

LG_INLINE lg_rgb lg_add_luma(lg_rgb share, float luma)
{
    const lg_rgb x = {luma + share.r, luma + share.g, luma + share.b};
    return x;
}

LG_INLINE float lg_luma(const lg_ycbcr *m, lg_rgb x)
{
    return m->weights.r * x.r + m->weights.g * x.g + m->weights.b * x.b;
}

/* Both are linear, so the mean chroma of a block is the chroma of its mean colour. */
LG_INLINE float lg_cb(const lg_ycbcr *m, lg_rgb x)
{
    return (x.b - lg_luma(m, x)) * m->b_to_cb;
}

LG_INLINE float lg_cr(const lg_ycbcr *m, lg_rgb x)
{
    return (x.r - lg_luma(m, x)) * m->r_to_cr;
}

/* The two luma rows that row `pair` of 4:2:0 chroma covers. At the bottom of a picture of odd
 * height they are the same row. Interlaced rows pair up within their field, except for one or two
 * left over at the bottom, which share one chroma row. */
LG_INLINE void lg_paired_rows(int pair, int height, int interlaced, int rows[2])
{
    const int group = (pair & ~1) * 2;
    const int by_field = interlaced && height - group > 2;
    rows[0] = by_field ? group + (pair & 1) : 2 * pair;
    rows[1] = rows[0] + (by_field ? 2 : 1);
    if (rows[1] >= height)
        rows[1] = rows[0];
}

#endif
