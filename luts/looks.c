#include "looks.h"

#include <math.h>
#include <stddef.h>

static void identity(double rgb[3]) /* NOLINT(readability-non-const-parameter) */
{
    (void)rgb;
}

/* A gentle S-curve, with shadows pushed toward teal and highlights toward amber. The tint fades
 * out at both ends, so black and white stay as they are. */
static void teal_orange(double rgb[3])
{
    static const double warm[3] = {1.0, -0.17, -1.25}; /* carries almost no luma */
    const double luma = 0.2126 * rgb[0] + 0.7152 * rgb[1] + 0.0722 * rgb[2];
    const double warmth = 0.9 * (luma - 0.45) + 0.45 * (rgb[0] - rgb[2]);
    for (int c = 0; c < 3; c++) {
        const double x = rgb[c] + 0.35 * (rgb[c] * rgb[c] * (3 - 2 * rgb[c]) - rgb[c]);
        rgb[c] = x + 0.55 * tanh(1.5 * warmth) * warm[c] * x * (1 - x);
    }
}

const lg_formula lg_formulas[] = {
    {"identity", 2, identity},
    {"teal-orange", 33, teal_orange},
    {NULL, 0, NULL},
};
