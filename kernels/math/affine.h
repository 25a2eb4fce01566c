#ifndef LG_MATH_AFFINE_H
#define LG_MATH_AFFINE_H

#include "math/rgb.h"

/* A row for each output channel: the weights of R, G and B, then an offset. */
typedef struct lg_affine {
    float rows[3][4];
} lg_affine;

LG_INLINE float lg_affine_row(const float row[4], lg_rgb x)
{
    return row[3] + row[0] * x.r + row[1] * x.g + row[2] * x.b;
}

LG_INLINE lg_rgb lg_affine_apply(const lg_affine *m, lg_rgb x)
{
    const lg_rgb y = {lg_affine_row(m->rows[0], x), lg_affine_row(m->rows[1], x),
                      lg_affine_row(m->rows[2], x)};
    return y;
}

#endif
