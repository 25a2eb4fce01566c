/* Reads the inside of a slice, trusting none of it. */
#ifndef PRORES_MATH_DECODING_H
#define PRORES_MATH_DECODING_H

#include "math/dct.h"
#include "math/layout.h"
#include "math/vlc.h"

enum {
    READ_PADDING = 32, /* bytes after a slice that a reader may load. Their values do not matter */
    SLICE_HEADER = 4,  /* a part of a slice, after the four components */
};

/* One frame, from its headers. Its slices are known to lie inside the packet. */
typedef struct decoding {
    frame_layout layout;
    transform dct[2];        /* luma and chroma, with the weights in their scales */
    int alpha_bits;          /* 0, 8 or 16 */
    bool fill_alpha;         /* the image has the plane */
    uint32_t slice_table[2]; /* for each picture, its offset in the packet. The slices follow it */
} decoding;

/* prores_damage.code: 0 for none, and the greater the earlier in the frame. */
INLINE uint32_t damage_code(const frame_layout *layout, slice s, int part)
{
    return ~((uint32_t)slice_line(layout, s) << 16 | s.mb_x << 3 | part);
}

/* ---- Slice headers ---- */

typedef struct component_data {
    const uint8_t *bytes;
    int size;
} component_data;

/* A damaged header gives false, and the component no data. */
INLINE bool find_component(const uint8_t *bytes, int size, int component, component_data *data)
{
    data->bytes = bytes;
    data->size = 0;
    const int header = size < 6 ? 0 : bytes[0] >> 3;
    if (header < 6 || header > size || bytes[1] < 1 || bytes[1] > 224)
        return false;
    const int luma_end = header + (int)get_be16(bytes + 2),
              cb_end = luma_end + (int)get_be16(bytes + 4);
    const int cr_end = header >= 8 ? cb_end + (int)get_be16(bytes + 6) : size;
    if (cb_end > cr_end || cr_end > size)
        return false;
    const int start = component == 0   ? header
                      : component == 1 ? luma_end
                      : component == 2 ? cb_end
                                       : cr_end;
    const int end = component == 0   ? luma_end
                    : component == 1 ? cb_end
                    : component == 2 ? cr_end
                                     : size;
    data->bytes = bytes + start;
    data->size = end - start;
    return true;
}

/* Meaningless, but harmless, if the header is damaged. */
INLINE float slice_scale(const uint8_t *bytes)
{
    return (float)(bytes[1] > 128 ? 4 * (bytes[1] - 96) : bytes[1]);
}

/* ---- Bits ---- */

typedef struct bit_reader {
    uint64_t window; /* the next bits, at the top */
    int valid;       /* how many of them count */
    int left;        /* bits before the end; negative beyond it */
    const uint8_t *next;
} bit_reader;

INLINE uint64_t load_be64(const uint8_t *bytes)
{
#ifdef __CUDACC__
    const uint32_t skew = (uintptr_t)bytes & 3, order = 0x0123 + 0x1111 * skew;
    const uint32_t *words = (const uint32_t *)(bytes - skew);
    const uint32_t a = __ldg(words), b = __ldg(words + 1), c = __ldg(words + 2);
    return (uint64_t)__byte_perm(a, b, order) << 32 | __byte_perm(b, c, order);
#else
    uint64_t bits;
    memcpy(&bits, bytes, sizeof bits);
    return __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? __builtin_bswap64(bits) : bits;
#endif
}

/* Makes at least 56 bits valid. Only while `left` is not negative. */
INLINE void refill(bit_reader *in)
{
    in->window |= load_be64(in->next) >> in->valid;
    in->next += (63 - in->valid) >> 3;
    in->valid |= 56;
}

INLINE bit_reader start_reading(component_data data)
{
    const bit_reader in = {0, 0, 8 * data.size, data.bytes};
    return in;
}

INLINE uint32_t peek(const bit_reader *in)
{
    return (uint32_t)(in->window >> 32);
}

INLINE void skip(bit_reader *in, int bits)
{
    in->window <<= bits & 63;
    in->valid -= bits;
    in->left -= bits;
}

INLINE int take(bit_reader *in, int bits)
{
    const int value = (int)(peek(in) >> (32 - bits));
    skip(in, bits);
    return value;
}

/* The zeros that end a component, which may number up to 31. */
INLINE int stuffing_bits(component_data data)
{
    int zeros = 0;
    while (zeros < 31 && zeros < 8 * data.size &&
           !(data.bytes[data.size - 1 - zeros / 8] >> zeros % 8 & 1))
        zeros++;
    return zeros;
}

/* ---- Coefficients ---- */

INLINE int unfold_sign(uint32_t folded)
{
    return (int)(folded >> 1) ^ -(int)(folded & 1);
}

INLINE bool read_dc(bit_reader *in, int blocks, int16_t *levels)
{
    int dc = 0, change = 0;
    vlc code = first_dc_vlc();
    for (int block = 0; block < blocks; block++) {
        refill(in);
        const codeword word = decode_value(code, peek(in));
        skip(in, word.length);
        if (word.length > MAX_CODEWORD || in->left < 0)
            return false;
        change = change < 0 ? -unfold_sign(word.bits) : unfold_sign(word.bits);
        dc += change;
        if (abs_int(dc) > INT16_MAX)
            return false;
        levels[block] = (int16_t)dc;
        if (block == 0)
            change = FIRST_DC_CHANGE;
        code = dc_vlc(change);
    }
    return true;
}

/* The zeros before a level, and the level. They also choose the VLCs for the next pair. */
typedef struct run_level {
    int run, level;
} run_level;

/* Replaces the previous pair, or returns false. A run that stays inside the component takes at most
 * 23 bits, so one refill serves the level too. */
INLINE bool read_run_level(bit_reader *in, run_level *pair)
{
    const codeword run = decode_value(run_vlc(pair->run), peek(in));
    skip(in, run.length);
    const codeword level = decode_value(level_vlc(abs_int(pair->level)), peek(in));
    skip(in, level.length);
    const int negative = take(in, 1);
    if (max_int(run.length, level.length) > MAX_CODEWORD || level.bits >= INT16_MAX)
        return false;
    pair->run = (int)run.bits;
    pair->level = (((int)level.bits + 1) ^ -negative) + negative;
    return true;
}

/* Both this and read_dc store the levels that are not 0, and return false at the first damage. */
INLINE bool read_ac(bit_reader *in, int stuffing, int blocks, int16_t *levels)
{
    run_level pair = {FIRST_RUN, FIRST_LEVEL};
    for (int position = blocks - 1; in->left > stuffing;) {
        refill(in);
        if (!read_run_level(in, &pair))
            return false;
        position += pair.run + 1;
        if (position >= 64 * blocks || in->left < 0)
            return false;
        levels[position] = (int16_t)pair.level;
    }
    return true;
}

/* Chroma with no data is grey, as FFmpeg's prores_aw writes it. */
INLINE bool is_gray(component_data data, int component)
{
    return data.size == 0 && component != LUMA;
}

/* ---- Alpha ---- */

/* Fills from one position in the slice up to another, where that is inside the image. */
INLINE void fill_alpha(const region *r, int from, int to, int sample)
{
    const int width_log2 = r->block_log2 + 2;
    while (from < to) {
        const int y = from >> width_log2, start = y << width_log2;
        uint16_t *row = region_row(r, y);
        for (int x = from - start, end = min_int(to - start, r->columns); x < end; x++)
            row[x] = (uint16_t)sample;
        from = start + (1 << width_log2);
    }
}

INLINE int read_alpha_change(bit_reader *in, int bits)
{
    if (take(in, 1))
        return take(in, bits);
    const int size = take(in, bits == 16 ? 6 : 3) + 1;
    return take(in, 1) ? -size : size;
}

INLINE int read_alpha_run(bit_reader *in)
{
    if (take(in, 1))
        return 1;
    const int repeats = take(in, 4);
    return 1 + (repeats ? repeats : take(in, 11));
}

/* Writes the whole region, opaque where there is no data or from any damage on. Encoders differ in
 * whether they code the rows below the image, and a last run of one, so neither is read. */
INLINE bool read_alpha(component_data data, int bits, const region *r, int depth)
{
    const int samples = r->rows << (r->block_log2 + 2);
    bit_reader in = start_reading(data);
    int position = 0, alpha = -1;
    while (bits && data.size > 0 && position < samples) {
        refill(&in);
        alpha = (alpha + read_alpha_change(&in, bits)) & ((1 << bits) - 1);
        const int run = position == samples - 1 ? 1 : read_alpha_run(&in);
        if (in.left < 0)
            break;
        const int end = min_int(position + run, samples);
        fill_alpha(r, position, end, (bits == 8 ? alpha * 257 : alpha) >> (16 - depth));
        position = end;
    }
    fill_alpha(r, position, samples, (1 << depth) - 1);
    return in.left >= 0;
}

#endif
