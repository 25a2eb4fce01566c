/* The creative looks. Every step keeps values within 0..1, so nothing clips. */
#include <math.h>

#include "looks.h"

static double luma(const double rgb[3])
{
    return 0.2126 * rgb[0] + 0.7152 * rgb[1] + 0.0722 * rgb[2];
}

/* An S-curve about the middle; `amount` is up to 1. */
static void add_contrast(double rgb[3], double amount)
{
    for (int c = 0; c < 3; c++)
        rgb[c] += amount * (rgb[c] * rgb[c] * (3 - 2 * rgb[c]) - rgb[c]);
}

static void keep_saturation(double rgb[3], double share)
{
    const double grey = luma(rgb);
    for (int c = 0; c < 3; c++)
        rgb[c] = grey + share * (rgb[c] - grey);
}

/* Pushes each channel most in its middle, so that black and white stay. Each push is within 1. */
static void tint(double rgb[3], double red, double green, double blue)
{
    const double push[3] = {red, green, blue};
    for (int c = 0; c < 3; c++)
        rgb[c] += push[c] * rgb[c] * (1 - rgb[c]);
}

void lg_teal_orange(double rgb[3])
{
    /* Dark or bluish colours go toward teal, and reddish ones toward orange. */
    const double warmth = tanh(1.4 * (luma(rgb) - 0.62) + 2.2 * (rgb[0] - rgb[2]));
    const double cool = fmax(-warmth, 0), warm = fmax(warmth, 0);
    add_contrast(rgb, 0.3);
    tint(rgb, 0.26 * warm - 0.55 * cool, 0.14 * cool - 0.07 * warm, 0.26 * cool - 0.2 * warm);
}

void lg_golden(double rgb[3])
{
    add_contrast(rgb, 0.12);
    tint(rgb, 0.34, 0.08, -0.2);
    rgb[2] *= 0.95;
}

void lg_faded(double rgb[3])
{
    static const double black[3] = {0.09, 0.085, 0.11}, white[3] = {0.96, 0.945, 0.9};
    add_contrast(rgb, 0.25);
    keep_saturation(rgb, 0.72);
    for (int c = 0; c < 3; c++)
        rgb[c] = black[c] + rgb[c] * (white[c] - black[c]);
}

void lg_bleach_bypass(double rgb[3])
{
    keep_saturation(rgb, 0.42);
    add_contrast(rgb, 0.65);
    tint(rgb, -0.12, -0.07, -0.03);
}

void lg_mono(double rgb[3])
{
    rgb[0] = rgb[1] = rgb[2] = 0.38 * rgb[0] + 0.56 * rgb[1] + 0.06 * rgb[2];
    add_contrast(rgb, 0.35);
}
