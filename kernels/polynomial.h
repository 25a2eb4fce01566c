/* A quicker way through a power curve with a straight toe, such as sRGB's, for coarse output on
 * the vector kernels. The toe keeps the power away from 0, so one polynomial can follow it up to
 * white. That takes a third of the time of a logarithm and an exponential. */
#ifndef LG_KERNELS_POLYNOMIAL_H
#define LG_KERNELS_POLYNOMIAL_H

#include <stdbool.h>

/* A pixel with a channel above this, or further below 0 than the toe is long, takes the formula. */
#define LG_POLYNOMIAL_TOP 1.1f

#define LG_POLYNOMIAL_TERMS(of_root) ((of_root) ? 10 : 9)

typedef struct lg_polynomial {
    bool of_root; /* its variable is the input's square root, which suits a power under 1 */
    float terms[LG_POLYNOMIAL_TERMS(true)]; /* from the constant up */
} lg_polynomial;

#endif
