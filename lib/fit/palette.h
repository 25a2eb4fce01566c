/* Which colours a picture has. That tells colourful pictures apart better than a summary does. */
#ifndef LG_FIT_PALETTE_H
#define LG_FIT_PALETTE_H

#include <stdint.h>

#include "fit/summary.h"

typedef struct lg_palette {
    uint16_t cells[LG_SUMMARY_PIXELS]; /* each pixel's cell of colour space, in order of cell */
} lg_palette;

/* `pixels` are from 0 to 1. */
void lg_palette_take(lg_palette *palette, const lg_rgb pixels[LG_SUMMARY_PIXELS]);

/* The share of either's pixels that can be paired with one of the same colour in the other. */
double lg_palette_intersection(const lg_palette *first, const lg_palette *second);

#endif
