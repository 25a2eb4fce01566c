/* Reads and writes 4:2:0 and 4:2:2 as vectors of words. Each lane of 32 bits holds two neighbouring
 * lumas, or the Cb and Cr that they share. */
#ifndef LG_SIMD_VIDEO_H
#define LG_SIMD_VIDEO_H

#include "simd/simd.h"
#include "strip.h"

enum {
    GROUP = 2 * LANES /* pixels in a vector */
};

#define words(value) vsplat_words(value)

/* Two rows of a picture. In 4:2:0 they have the same chroma. */
typedef struct rows {
    uint8_t *luma[2], *cb[2], *cr[2]; /* `cr` is unused unless planar */
    bool wide, planar, paired;
    int depth, shift;
} rows;

static rows rows_of(const lg_coding *coding, const lg_frame *f, const int y[2], int pair)
{
    rows r = {.wide = coding->storage == LG_STORAGE_U16,
              .planar = coding->plane_count == 3,
              .paired = coding->shift_y,
              .depth = coding->levels[0].depth,
              .shift = coding->levels[0].shift};
    for (int i = 0; i < 2; i++) {
        const int chroma_row = r.paired ? pair : y[i], cr = coding->plane_of[2];
        r.luma[i] = f->planes[0] + y[i] * f->strides[0];
        r.cb[i] = f->planes[1] + chroma_row * f->strides[1];
        r.cr[i] = f->planes[cr] + chroma_row * f->strides[cr];
    }
    return r;
}

LG_INLINE int luma_bytes(const rows *r, int pixels)
{
    return pixels << r->wide;
}

LG_INLINE int chroma_bytes(const rows *r, int pixels)
{
    return (pixels + 1) / 2 << (r->wide + !r->planar);
}

LG_INLINE void prefetch_group(const rows *r, int x)
{
    LG_UNROLL
    for (int i = 0; i < 2; i++) {
        __builtin_prefetch(r->luma[i] + luma_bytes(r, x));
        __builtin_prefetch(r->cb[i] + chroma_bytes(r, x));
        __builtin_prefetch(r->cr[i] + chroma_bytes(r, x));
    }
}

/* Moves stored codes to the top of their words. One beyond the largest counts as the largest. */
LG_INLINE vint to_top(const rows *r, vint stored)
{
    if (!r->wide)
        return vshift_left_words(stored, 8);
    const vint codes = vshift_right_words(stored, r->shift);
    return vshift_left_words(vmin_unsigned_words(codes, words((1 << r->depth) - 1)), 16 - r->depth);
}

LG_INLINE vint load_words(const rows *r, const uint8_t *row, int x)
{
    return to_top(r, r->wide ? vload_int(row + 2 * x) : vload_u8_words(row + x));
}

LG_INLINE vint load_chroma(const rows *r, int row, int x)
{
    if (!r->planar)
        return load_words(r, r->cb[row], x);
    if (r->wide)
        return to_top(r, vload_u16(r->cb[row] + x) | vshift_left(vload_u16(r->cr[row] + x), 16));
    return to_top(r, vload_u8(r->cb[row] + x / 2) | vshift_left(vload_u8(r->cr[row] + x / 2), 16));
}

LG_INLINE vint to_stored(const rows *r, vint codes)
{
    codes = vmin_words(vmax_words(codes, words(0)), words((1 << r->depth) - 1));
    return vshift_left_words(codes, r->shift);
}

/* These two clamp the codes. */
LG_INLINE void store_words(const rows *r, uint8_t *row, int x, vint codes)
{
    if (r->wide)
        vstore_int(row + 2 * x, to_stored(r, codes));
    else
        vstore_u8_words(row + x, codes);
}

LG_INLINE void store_chroma(const rows *r, int row, int x, vint codes)
{
    if (!r->planar) {
        store_words(r, r->cb[row], x, codes);
        return;
    }
    const vint both = to_stored(r, codes), cb = both & vsplat_int(0xffff),
               cr = vshift_right(both, 16);
    if (r->wide) {
        vstore_u16(r->cb[row] + x, cb);
        vstore_u16(r->cr[row] + x, cr);
    } else {
        vstore_u8(r->cb[row] + x / 2, cb);
        vstore_u8(r->cr[row] + x / 2, cr);
    }
}

/* Room for a partial group, so that no byte beyond a row is touched. */
typedef uint8_t group_buffer[3][2][2 * GROUP];

static rows rows_in_buffer(const rows *like, group_buffer buffer)
{
    rows r = *like;
    for (int i = 0; i < 2; i++) {
        r.luma[i] = buffer[0][i];
        r.cb[i] = buffer[1][r.paired ? 0 : i];
        r.cr[i] = buffer[2][r.paired ? 0 : i];
    }
    return r;
}

static void copy_pixels(const rows *to, int to_x, const rows *from, int from_x, int count)
{
    const int to_chroma = chroma_bytes(to, to_x), from_chroma = chroma_bytes(from, from_x);
    for (int i = 0; i < 2; i++) {
        memcpy(to->luma[i] + luma_bytes(to, to_x), from->luma[i] + luma_bytes(from, from_x),
               luma_bytes(to, count));
        memcpy(to->cb[i] + to_chroma, from->cb[i] + from_chroma, chroma_bytes(to, count));
        if (to->planar)
            memcpy(to->cr[i] + to_chroma, from->cr[i] + from_chroma, chroma_bytes(to, count));
    }
}

#endif
