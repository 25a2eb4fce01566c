/* The layouts that photos have in memory: RGB, RGBA and a JPEG's 8-bit Y'CbCr planes. */
#ifndef APP_PHOTO_PIXELS_H
#define APP_PHOTO_PIXELS_H

#include "render/picture.h"

lg_format jpeg_planes_format(lg_chroma chroma);
bool is_planar(const lg_format *format);

/* For RGB and RGBA. */
bool picture_is_neutral(const picture *p);
bool picture_is_opaque(const picture *p);

/* Copies row `y` with one sample in place of each pixel's R, G and B. */
void copy_row_as_grey(const picture *p, int y, uint8_t *grey);

#endif
