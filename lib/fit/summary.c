#include "fit/summary.h"

#include <math.h>
#include <stdlib.h>

enum {
    COLORFULNESS = 3 * LG_SUMMARY_BANDS
};

/* The bands are narrow at the ends, since black and white say most about a grade. */
static const int band_ends[LG_SUMMARY_BANDS] = {10, 82, 358, 666, 942, 1014, LG_SUMMARY_PIXELS};

void lg_summarize(double summary[LG_SUMMARY_VALUES], const lg_rgb pixels[LG_SUMMARY_PIXELS])
{
    float chromas = 0, squares = 0;
    for (int band = 0, i = 0; band < LG_SUMMARY_BANDS; band++) {
        const int count = band_ends[band] - i;
        float sums[3] = {0};
        for (; i < band_ends[band]; i++) {
            const float warmth = lg_warmth(pixels[i]), green = lg_greenness(pixels[i]);
            const float square = warmth * warmth + green * green + 1e-4f;
            sums[0] += lg_brightness(pixels[i]);
            sums[1] += warmth;
            sums[2] += green;
            chromas += sqrtf(square);
            squares += square;
        }
        for (int k = 0; k < 3; k++)
            summary[3 * band + k] = (double)sums[k] / count;
    }
    summary[COLORFULNESS] = 0.1 * log((double)chromas / LG_SUMMARY_PIXELS);
    summary[COLORFULNESS + 1] = sqrt((double)squares / LG_SUMMARY_PIXELS);
}

double lg_usual_deviation(int value)
{
    static const double of_band[LG_SUMMARY_BANDS] = {0.33, 0.42, 0.64, 0.92, 0.96, 0.74, 0.55};
    static const double of_kind[3] = {0.17, 0.18, 0.08}, of_colorfulness[2] = {0.06, 0.1};
    return value < COLORFULNESS ? of_band[value / 3] * of_kind[value % 3]
                                : of_colorfulness[value - COLORFULNESS];
}

double lg_usual_correlation(int first, int second)
{
    if (first >= COLORFULNESS || second >= COLORFULNESS)
        return first == second ? 1 : first >= COLORFULNESS && second >= COLORFULNESS ? 0.8 : 0;
    return first % 3 == second % 3 ? pow(0.75, abs(first / 3 - second / 3)) : 0;
}
