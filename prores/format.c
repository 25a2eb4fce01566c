#include "format.h"

lg_status prores_check_format(const prores_format *format, lg_error *error)
{
    if (format->width > PRORES_MAX_SIDE || format->height > PRORES_MAX_SIDE)
        return fail(error, LG_ERROR_LIMIT, "a ProRes frame of %dx%d is over the limit of %d a side",
                    format->width, format->height, PRORES_MAX_SIDE);
    if (format->width < 1 || format->height < 1)
        return fail(error, LG_ERROR_ARGUMENT, "a ProRes frame cannot be %dx%d", format->width,
                    format->height);
    if (format->chroma != LG_CHROMA_422 && format->chroma != LG_CHROMA_444)
        return fail(error, LG_ERROR_ARGUMENT, "ProRes is 4:2:2 or 4:4:4");
    if (format->depth != 10 && format->depth != 12)
        return fail(error, LG_ERROR_ARGUMENT, "ProRes has 10 or 12 bits, not %d", format->depth);
    if ((unsigned)format->fields > PRORES_BOTTOM_FIRST)
        return fail(error, LG_ERROR_ARGUMENT, "%d is not a field order", (int)format->fields);
    return LG_OK;
}

lg_status prores_check_image(const prores_format *format, const lg_image *image, lg_error *error)
{
    if (image->width != format->width || image->height != format->height)
        return fail(error, LG_ERROR_ARGUMENT, "the image is %dx%d, and the ProRes stream %dx%d",
                    image->width, image->height, format->width, format->height);
    for (int p = 0; p < 3 + format->alpha; p++) {
        const int shift = is_chroma(p) && format->chroma == LG_CHROMA_422;
        const ptrdiff_t stride = image->strides[p], row = 2 * ((format->width + shift) >> shift);
        if (!image->planes[p] || (uintptr_t)image->planes[p] % 2 || stride % 2 ||
            (stride < row && stride > -row))
            return fail(error, LG_ERROR_ARGUMENT,
                        "plane %d of the image is missing, misaligned or too narrow", p);
    }
    return LG_OK;
}

frame_layout prores_layout(const prores_format *format, int slice_log2)
{
    frame_layout layout = {.width = format->width,
                           .height = format->height,
                           .chroma_shift = format->chroma == LG_CHROMA_422,
                           .pictures = format->fields == PRORES_PROGRESSIVE ? 1 : 2,
                           .first_line = format->fields == PRORES_BOTTOM_FIRST,
                           .slice_log2 = slice_log2,
                           .mb_columns = (format->width + 15) / 16};
    layout.mb_rows = (format->height + 16 * layout.pictures - 1) / (16 * layout.pictures);
    layout.row_slices = (layout.mb_columns >> slice_log2) +
                        __builtin_popcount(layout.mb_columns % (1 << slice_log2));
    layout.picture_slices = layout.mb_rows * layout.row_slices;
    layout.slices = layout.pictures * layout.picture_slices;
    return layout;
}

/* Each frequency's place in coding order. */
// clang-format off
static const uint8_t frame_scan[64] = {
     0,  1,  4,  5, 16, 17, 21, 22,
     2,  3,  6,  7, 18, 20, 23, 28,
     8,  9, 12, 13, 19, 24, 27, 29,
    10, 11, 14, 15, 25, 26, 30, 31,
    32, 33, 37, 38, 45, 46, 53, 54,
    34, 36, 39, 44, 47, 52, 55, 60,
    35, 40, 43, 48, 51, 56, 59, 61,
    41, 42, 49, 50, 57, 58, 62, 63,
};
static const uint8_t field_scan[64] = {
     0,  2,  8, 10, 32, 34, 35, 41,
     1,  3,  9, 11, 33, 36, 40, 42,
     4,  6, 12, 14, 37, 39, 43, 49,
     5,  7, 13, 15, 38, 44, 48, 50,
    16, 18, 19, 25, 45, 47, 51, 57,
    17, 20, 24, 26, 46, 52, 56, 58,
    21, 23, 27, 30, 53, 55, 59, 62,
    22, 28, 29, 31, 54, 60, 61, 63,
};
// clang-format on

/* Makes the DCT orthonormal in either direction, then multiplies by `factor`. */
static transform scaled_transform(const prores_format *format, double factor)
{
    /* What the DCT leaves on frequency k: 1, then sqrt(2) cos(k pi / 16); all times sqrt(8). */
    static const double gains[8] = {1, 1.3870398453221475, 1.3065629648763766, 1.1758756024193588,
                                    1, 0.7856949583871023, 0.5411961001461971, 0.2758993792829431};
    transform t = {.depth = format->depth};
    memcpy(t.scan, format->fields == PRORES_PROGRESSIVE ? frame_scan : field_scan, sizeof t.scan);
    for (int i = 0; i < 64; i++)
        t.scale[i] = (float)(factor / (8 * gains[i / 8] * gains[i % 8]));
    return t;
}

/* The specification's samples have 9 bits and a fraction, whatever the depth. */
transform prores_forward_transform(const prores_format *format)
{
    return scaled_transform(format, 16.0 / (1 << (format->depth - 9)));
}

transform prores_inverse_transform(const prores_format *format, const uint8_t weights[64])
{
    transform t = scaled_transform(format, (1 << (format->depth - 9)) / 8.0);
    for (int i = 0; i < 64; i++)
        t.scale[i] *= (float)weights[i];
    return t;
}
