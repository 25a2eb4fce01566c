/* docs/color.md in float64, written apart from kernels/math so that they cannot share a bug. */
#ifndef TESTS_SUPPORT_ORACLE_H
#define TESTS_SUPPORT_ORACLE_H

#include "support/picture.h"
#include "support/recipe.h"

void oracle_look(const recipe *look, double rgb[3]);

/* The unrounded codes that stand for `rgb`. */
void oracle_encode(const lg_format *format, const double rgb[3], double codes[3]);

typedef struct comparison {
    double worst;      /* the largest error as a share of what is allowed; NaN or over 1 is wrong */
    double bias;       /* the largest mean error of a channel, in codes */
    int channel, x, y; /* where the worst one is */
} comparison;

/* Judges `out` as the grade of `in`, on every `step`th band of four rows. */
comparison oracle_compare(const recipe *look, const picture *in, const picture *out, int step);

#endif
