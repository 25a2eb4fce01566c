/* What an encoder's stages share, and the parts of a packet around the slices' data. */
#ifndef PRORES_MATH_ENCODING_H
#define PRORES_MATH_ENCODING_H

#include "math/layout.h"
#include "math/rate.h"
#include "math/tokens.h"

enum {
    FRAME_HEADER_BYTES = 8 + 20 + 2 * 64, /* size and 'icpf', fields, and both matrices */
};

/* The same for every frame. The pointers are to the device's memory. */
typedef struct encoding {
    frame_layout layout;
    transform dct;
    bool alpha;
    uint32_t budget; /* bytes of coded coefficients in a frame */
    size_t capacity; /* of a packet: a multiple of 16 */
    search first_search;
    uint8_t header[FRAME_HEADER_BYTES];

    quantizer *quantizers; /* [RUNGS][luma, chroma] */
    int16_t *coefficients; /* see first_coefficient */
    uint16_t *sizes;       /* [RUNGS][slices]: bytes of coded coefficients, at the rungs probed */
    uint16_t *alpha_sizes; /* [slices] */
    uint8_t *rungs;        /* [slices] */
    uint32_t *offsets;     /* [slices], in the packet */
} encoding;

INLINE const quantizer *quantizer_for(const encoding *e, int rung, int component)
{
    return &e->quantizers[2 * rung + (component != LUMA)];
}

INLINE uint16_t *size_at(const encoding *e, int rung, int index)
{
    return &e->sizes[(size_t)rung * e->layout.slices + index];
}

/* A slice's rung, once the search is over, under a threshold of slice_priority. */
INLINE int choose_rung(const encoding *e, search s, uint32_t threshold, int index)
{
    const bool finer = s.fine > e->first_search.fine &&
                       slice_priority(*size_at(e, s.coarse, index), index) < threshold;
    return finer ? s.fine : s.coarse;
}

INLINE int slice_header_bytes(const encoding *e)
{
    return e->alpha ? 8 : 6;
}

INLINE int slice_bytes(const encoding *e, int rung, int index)
{
    return slice_header_bytes(e) + *size_at(e, rung, index) +
           (e->alpha ? e->alpha_sizes[index] : 0);
}

INLINE void begin_slice(const encoding *e, uint8_t *header, int rung)
{
    header[0] = (uint8_t)(slice_header_bytes(e) << 3);
    header[1] = (uint8_t)quantizer_for(e, rung, LUMA)->index;
}

/* The last component's size is implied. */
INLINE void put_component_size(const encoding *e, uint8_t *header, int component, int bytes)
{
    if (2 + 2 * component < slice_header_bytes(e))
        put_be16(header + 2 + 2 * component, bytes);
}

/* From a picture's start to its first slice. */
INLINE uint32_t picture_prefix_bytes(const frame_layout *layout)
{
    return PICTURE_HEADER_BYTES + 2 * layout->picture_slices;
}

INLINE void put_slice_size(uint8_t *picture, int index_in_picture, int bytes)
{
    put_be16(picture + PICTURE_HEADER_BYTES + 2 * index_in_picture, bytes);
}

INLINE void put_picture_header(const frame_layout *layout, uint8_t *picture, uint32_t bytes)
{
    picture[0] = PICTURE_HEADER_BYTES << 3;
    put_be32(picture + 1, bytes);
    put_be16(picture + 5, layout->picture_slices <= UINT16_MAX ? layout->picture_slices : 0);
    picture[7] = (uint8_t)(layout->slice_log2 << 4);
}

#endif
