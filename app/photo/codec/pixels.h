/* Helpers for the layouts that photos have in memory: RGB, RGBA and Y'CbCr planes. */
#ifndef APP_PHOTO_CODEC_PIXELS_H
#define APP_PHOTO_CODEC_PIXELS_H

#include "render/picture.h"

bool is_planar(const lg_format *format);
lg_format jpeg_planes(lg_chroma chroma);

/* For RGB and RGBA. Neutral means that R, G and B are equal in every pixel, and nearly
 * neutral that they differ by no more than rounding: a code, or in floats a code of 16 bits. */
bool picture_is_neutral(const picture *p);
bool picture_is_nearly_neutral(const picture *p);
bool picture_is_opaque(const picture *p);

/* Copies row `y` with one sample in place of each pixel's R, G and B. */
void copy_row_as_grey(const picture *p, int y, uint8_t *grey);

/* Both have 8 bits, and the alpha is straight. */
void lay_on_white(const picture *rgba, const picture *rgb);

#endif
