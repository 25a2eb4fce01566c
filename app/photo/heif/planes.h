/* Between the planes that a codec takes and the pictures that a look does. */
#ifndef APP_PHOTO_HEIF_PLANES_H
#define APP_PHOTO_HEIF_PLANES_H

#include "photo/heif/codec.h"

/* Planes in the codec's order, with neutral chroma for grey, and then any alpha. The matrix is
 * LG_MATRIX_NONE if the library has no such one. */
lg_format planes_format(const coding *c, bool alpha);
int matrix_code_point(lg_matrix matrix);

/* A view from a corner that does not split a chroma sample. */
picture picture_window(const picture *p, int x, int y, int width, int height);

/* The same planes as the library takes them: R, G and B under MATRIX_IDENTITY. */
picture planes_for_library(picture planes, const coding *c);

/* Fills RGB or RGBA of the same size. Fails for a matrix that is not known. */
bool planes_to_rgb(const picture *planes, const coding *c, const picture *rgb, lg_error *error);

static inline unsigned sample_at(const uint8_t *row, size_t index, int depth)
{
    return depth > 8 ? ((const uint16_t *)(const void *)row)[index] : row[index];
}

static inline void set_sample(uint8_t *row, size_t index, int depth, unsigned value)
{
    if (depth > 8)
        ((uint16_t *)(void *)row)[index] = value;
    else
        row[index] = value;
}

/* Copies all of one plane of `to`. */
void copy_plane(const lg_image *from, const picture *to, int plane);

#endif
