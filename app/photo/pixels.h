/* Arithmetic on the layouts that pictures have: RGB, RGBA and 8-bit Y'CbCr planes. */
#ifndef APP_PHOTO_PIXELS_H
#define APP_PHOTO_PIXELS_H

#include <stdint.h>

#include "photo/picture.h"

lg_format rgb_format(lg_sample sample, bool alpha);
lg_format jpeg_planes_format(lg_chroma chroma);
bool formats_match(const lg_format *a, const lg_format *b);

bool is_planar(const lg_format *format);
bool has_alpha(const lg_format *format);
int sample_bytes(const lg_format *format);
int pixel_bytes(const lg_format *format); /* in the first plane */

/* In samples. Plane 0 is the picture's own size. */
int plane_width(const lg_format *format, int width, int plane);
int plane_height(const lg_format *format, int height, int plane);

bool check_picture_size(uint64_t width, uint64_t height, lg_error *error);

/* Lays out an image in one block at `memory`, which may be NULL, and returns the block's size.
 * Y'CbCr is padded to whole JPEG blocks. */
size_t lay_out_image(lg_image *image, const lg_format *format, int width, int height, void *memory);

/* A view of `count` rows from `top`, which must not split a chroma sample. */
lg_image image_rows(const lg_image *image, const lg_format *format, int top, int count);
uint8_t *image_row(const lg_image *image, int plane, int y);

/* For RGB and RGBA. */
bool picture_is_neutral(const picture *p);
bool picture_is_opaque(const picture *p);

/* Copies row `y` with one sample in place of each pixel's R, G and B. */
void copy_row_as_grey(const picture *p, int y, uint8_t *grey);

#endif
