/* Fits the polynomials of kernels/polynomial.h. */
#ifndef LG_PLAN_POLYNOMIAL_H
#define LG_PLAN_POLYNOMIAL_H

#include "program.h"

/* Whether the stage is one power curve on all three channels, with a toe through 0. */
bool lg_polynomial_supported(const lg_stage *stage);

/* Returns the most by which the polynomial differs from the curve. */
float lg_polynomial_fit(const lg_curve_channel *curve, lg_polynomial *polynomial);

#endif
