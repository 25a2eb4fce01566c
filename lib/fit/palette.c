#include "fit/palette.h"

#include <math.h>
#include <stdlib.h>

/* Cells per unit. They are coarse in brightness, which drifts within a shot. */
enum {
    BRIGHTNESS_STEPS = 4,
    WARMTH_STEPS = 16,
    GREEN_STEPS = 32
};

/* Greys lie in the middle of a cell, so that noise does not scatter them. */
static uint16_t cell_of(lg_rgb x)
{
    const long level = lroundf(lg_brightness(x) * BRIGHTNESS_STEPS),
               warmth = lroundf((lg_warmth(x) + 1) * WARMTH_STEPS),
               green = lroundf((lg_greenness(x) + 1) * GREEN_STEPS);
    return (uint16_t)((level * (2 * WARMTH_STEPS + 1) + warmth) * (2 * GREEN_STEPS + 1) + green);
}

static int compare_cells(const void *a, const void *b)
{
    return *(const uint16_t *)a - *(const uint16_t *)b;
}

void lg_palette_take(lg_palette *palette, const lg_rgb pixels[LG_SUMMARY_PIXELS])
{
    for (int i = 0; i < LG_SUMMARY_PIXELS; i++)
        palette->cells[i] = cell_of(pixels[i]);
    qsort(palette->cells, LG_SUMMARY_PIXELS, sizeof *palette->cells, compare_cells);
}

double lg_palette_intersection(const lg_palette *first, const lg_palette *second)
{
    int shared = 0;
    for (int i = 0, j = 0; i < LG_SUMMARY_PIXELS && j < LG_SUMMARY_PIXELS;) {
        const int a = first->cells[i], b = second->cells[j];
        shared += a == b;
        i += a <= b;
        j += b <= a;
    }
    return (double)shared / LG_SUMMARY_PIXELS;
}
