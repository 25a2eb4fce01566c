/* A picture's colours in a few numbers, and how much those usually vary from scene to scene. */
#ifndef LG_FIT_SUMMARY_H
#define LG_FIT_SUMMARY_H

#include "math/rgb.h"

enum {
    LG_SUMMARY_PIXELS = 1024,
    LG_SUMMARY_BANDS = 7,
    /* The mean brightness and two axes of chroma in each band, from the darkest pixels to the
     * lightest; then two measures of colourfulness. */
    LG_SUMMARY_VALUES = 3 * LG_SUMMARY_BANDS + 2
};

static inline float lg_brightness(lg_rgb x)
{
    return (x.r + x.g + x.b) / 3;
}

/* The two axes of chroma, each from -1 to 1. */
static inline float lg_warmth(lg_rgb x)
{
    return x.r - x.b;
}

static inline float lg_greenness(lg_rgb x)
{
    return 1.5f * (x.g - lg_brightness(x));
}

/* `pixels` are in order of brightness. */
void lg_summarize(double summary[LG_SUMMARY_VALUES], const lg_rgb pixels[LG_SUMMARY_PIXELS]);

/* Of everyday photos: one value's standard deviation, and two values' correlation. */
double lg_usual_deviation(int value);
double lg_usual_correlation(int first, int second);

#endif
