/* What follows from a prores_format, for both directions. */
#ifndef PRORES_FORMAT_H
#define PRORES_FORMAT_H

#include "backend.h"

lg_status prores_check_format(const prores_format *format, lg_error *error);
lg_status prores_check_image(const prores_format *format, const lg_image *image, lg_error *error);

frame_layout prores_layout(const prores_format *format, int slice_log2);

/* From samples to coefficients, which are 16 times the specification's. */
transform prores_forward_transform(const prores_format *format);

/* From levels times a slice's scale, to samples. `weights` is a matrix in raster order. */
transform prores_inverse_transform(const prores_format *format, const uint8_t weights[64]);

#endif
