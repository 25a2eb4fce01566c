/* How a frame divides into pictures, slices, macroblocks and blocks. */
#ifndef PRORES_MATH_LAYOUT_H
#define PRORES_MATH_LAYOUT_H

#include <lutgrade/lutgrade.h>

#include "math/base.h"

enum {
    LUMA = 0,
    ALPHA = 3, /* components 1 and 2 are Cb and Cr */
    MAX_SLICE_LOG2 = 3,
    MAX_SLICE_WIDTH = 16 << MAX_SLICE_LOG2,
    MAX_BLOCKS = 4 << MAX_SLICE_LOG2, /* in one component of a slice */
    MAX_SAMPLES = 64 * MAX_BLOCKS,
    PICTURE_HEADER_BYTES = 8,
};

typedef struct frame_layout {
    int width, height;
    int chroma_shift; /* 1 for 4:2:2, 0 for 4:4:4 */
    int pictures;     /* 2 if interlaced */
    int first_line;   /* of the first picture: 1 if that is the bottom field */
    int slice_log2;   /* of the macroblocks in a full slice */
    int mb_columns, mb_rows, row_slices, picture_slices; /* all in one picture */
    int slices;                                          /* in the frame */
} frame_layout;

/* Up to 8 macroblocks of 16x16 pixels, side by side. */
typedef struct slice {
    int picture, mb_x, mb_y;
    int mb_log2;
} slice;

/* A row has as many full slices as fit, then one for each bit of the remainder, widest first. */
INLINE slice slice_at(const frame_layout *layout, int index)
{
    const int row = index / layout->row_slices, column = index % layout->row_slices;
    const int full = min_int(column, layout->mb_columns >> layout->slice_log2);
    slice s = {row / layout->mb_rows, full << layout->slice_log2, row % layout->mb_rows,
               layout->slice_log2};
    for (int i = full; i < column; i++)
        s.mb_x += 1 << floor_log2(layout->mb_columns - s.mb_x);
    s.mb_log2 = min_int(s.mb_log2, floor_log2(layout->mb_columns - s.mb_x));
    return s;
}

/* The line of the frame on which a slice begins. */
INLINE int slice_line(const frame_layout *layout, slice s)
{
    return 16 * s.mb_y * layout->pictures + (s.picture ^ layout->first_line);
}

INLINE bool is_chroma(int component)
{
    return component == 1 || component == 2;
}

INLINE int component_shift(const frame_layout *layout, int component)
{
    return is_chroma(component) ? layout->chroma_shift : 0;
}

/* Of the 8x8 blocks in one component of a slice. */
INLINE int block_log2(const frame_layout *layout, slice s, int component)
{
    return s.mb_log2 + 2 - component_shift(layout, component);
}

/* The blocks of a macroblock that come before a component's. With ALPHA, all its blocks. */
INLINE int blocks_before(const frame_layout *layout, int component)
{
    return component == LUMA ? 0 : 4 + (component - 1) * (4 >> layout->chroma_shift);
}

/* Where a component of a slice begins among a frame's coefficients. Each is in the order that it
 * is coded in: the first frequency of all its blocks, then the second, and so on. */
INLINE size_t first_coefficient(const frame_layout *layout, slice s, int component)
{
    const size_t mb = (size_t)(s.picture * layout->mb_rows + s.mb_y) * layout->mb_columns + s.mb_x;
    return 64 *
           (mb * blocks_before(layout, ALPHA) + (blocks_before(layout, component) << s.mb_log2));
}

/* The samples of one component of a slice. It is coded as 16 rows of 4 << block_log2. */
typedef struct region {
    uint8_t *origin;
    ptrdiff_t stride;
    int columns, rows; /* those inside the image. Only a decoder can meet 0 rows */
    int block_log2;
    bool chroma;
} region;

INLINE region slice_region(const frame_layout *layout, const lg_image *image, slice s,
                           int component)
{
    const int shift = component_shift(layout, component);
    const int x = 16 * s.mb_x >> shift, y = slice_line(layout, s);
    const ptrdiff_t stride = image->strides[component];
    const region r = {(uint8_t *)image->planes[component] + y * stride + 2 * x,
                      stride * layout->pictures,
                      min_int(16 << s.mb_log2 >> shift, ((layout->width + shift) >> shift) - x),
                      min_int(16, (layout->height - y + layout->pictures - 1) / layout->pictures),
                      block_log2(layout, s, component),
                      is_chroma(component)};
    return r;
}

INLINE uint16_t *region_row(const region *r, int y)
{
    return (uint16_t *)(r->origin + y * r->stride);
}

/* Beyond the image's edge, the last sample repeats. */
INLINE uint16_t region_sample(const region *r, int x, int y)
{
    return region_row(r, min_int(y, r->rows - 1))[min_int(x, r->columns - 1)];
}

/* A macroblock's luma blocks go across first, and its chroma blocks down first. */
INLINE int block_x(const region *r, int block)
{
    return r->chroma ? (block >> 1) * 8 : (block >> 2) * 16 + (block & 1) * 8;
}

INLINE int block_y(const region *r, int block)
{
    return r->chroma ? (block & 1) * 8 : (block & 2) * 4;
}

#endif
