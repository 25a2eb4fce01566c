/* The kernels, compiled once for each instruction set. The file that includes this defines the
 * steps that move data between lanes, which the compiler cannot vectorise for us. */
#ifndef PRORES_CPU_KERNELS_H
#define PRORES_CPU_KERNELS_H

#include "cpu/cpu.h"

enum {
    LANES = 8
};

typedef struct bit_writer {
    uint8_t *out;     /* NULL to count bits only */
    uint64_t pending; /* its low length % 8 bits belong to the unfinished byte */
    uint32_t length;  /* in bits */
} bit_writer;

/* Row `y` of eight blocks, as [column][block]. Loading clamps samples and centres them on 0. */
INLINE void load_rows(const transform *t, uint8_t *const blocks[LANES], ptrdiff_t offset,
                      lanes *row);
INLINE void store_rows(const transform *t, const lanes *row, uint8_t *const blocks[LANES],
                       ptrdiff_t offset);

/* Converts one frequency of eight blocks, times `scale`. */
INLINE void round_lanes(const lanes *v, float scale, int16_t *coefficients);
INLINE void widen_lanes(const int16_t *levels, float scale, lanes *v);

/* Quantises and codes all but the DCs. */
INLINE void code_ac(bit_writer *w, const quantizer *q, const int16_t *coefficients, int block_log2);

/* ---- Transforms, of eight blocks at a time ---- */

typedef uint16_t tile[16][MAX_SLICE_WIDTH];

/* The kernels take a slice at the image's edge, or with under eight blocks, through a tile. */
INLINE bool needs_tile(const region *r)
{
    return r->rows < 16 || r->columns < 4 << r->block_log2 || 1 << r->block_log2 < LANES;
}

INLINE region tile_region(tile samples, const region *r)
{
    return (region){
        (uint8_t *)samples, sizeof samples[0], max_int(4 << r->block_log2, 4 * LANES), 16,
        r->block_log2,      r->chroma};
}

INLINE void find_blocks(const region *r, int first, uint8_t *blocks[LANES])
{
    UNROLL
    for (int i = 0; i < LANES; i++)
        blocks[i] = (uint8_t *)(region_row(r, block_y(r, first + i)) + block_x(r, first + i));
}

/* The slice to the right is next, and 16 rows at once are more than a CPU's prefetcher follows. */
INLINE void prefetch_next_slice(const region *r)
{
    const int bytes = 8 << r->block_log2;
    for (int y = 0; y < r->rows; y++)
        for (int x = bytes; x < 2 * bytes; x += 64)
            __builtin_prefetch(r->origin + y * r->stride + x);
}

/* `coefficients` has rows of `pitch`. */
static void forward_blocks(const transform *t, const region *r, int pitch, int16_t *coefficients)
{
    for (int first = 0; first < pitch; first += LANES) {
        uint8_t *blocks[LANES];
        lanes v[64];
        find_blocks(r, first, blocks);
        for (int y = 0; y < 8; y++) {
            load_rows(t, blocks, y * r->stride, &v[8 * y]);
            forward_dct8(&v[8 * y], 1);
        }
        for (int x = 0; x < 8; x++) {
            forward_dct8(&v[x], 8);
            UNROLL
            for (int y = 0; y < 8; y++) {
                const int i = 8 * y + x;
                round_lanes(&v[i], t->scale[i], coefficients + t->scan[i] * pitch + first);
            }
        }
    }
}

static void forward(const transform *t, const region *r, int16_t *coefficients)
{
    const int blocks = 1 << r->block_log2;
    if (!needs_tile(r)) {
        prefetch_next_slice(r);
        forward_blocks(t, r, blocks, coefficients);
        return;
    }
    tile samples;
    const region whole = tile_region(samples, r);
    for (int y = 0; y < 16; y++) {
        memcpy(samples[y], region_row(r, min_int(y, r->rows - 1)), r->columns * sizeof(uint16_t));
        for (int x = r->columns; x < whole.columns; x++)
            samples[y][x] = samples[y][r->columns - 1];
    }
    if (blocks >= LANES) {
        forward_blocks(t, &whole, blocks, coefficients);
        return;
    }
    int16_t wide[64][LANES];
    forward_blocks(t, &whole, LANES, wide[0]);
    for (int i = 0; i < 64; i++)
        memcpy(coefficients + i * blocks, wide[i], blocks * sizeof(int16_t));
}

/* With under eight blocks, the spare lanes take the next frequency's levels and go unused. */
static void inverse_blocks(const transform *t, float scale, const int16_t *levels, const region *r)
{
    for (int first = 0; first < 1 << r->block_log2; first += LANES) {
        uint8_t *blocks[LANES];
        lanes v[64];
        find_blocks(r, first, blocks);
        for (int x = 0; x < 8; x++) {
            UNROLL
            for (int y = 0; y < 8; y++) {
                const int i = 8 * y + x;
                widen_lanes(levels + (t->scan[i] << r->block_log2) + first, t->scale[i] * scale,
                            &v[i]);
            }
            inverse_dct8(&v[x], 8);
        }
        for (int y = 0; y < 8; y++) {
            inverse_dct8(&v[8 * y], 1);
            store_rows(t, &v[8 * y], blocks, y * r->stride);
        }
    }
}

static void inverse(const transform *t, float scale, const int16_t *levels, const region *r)
{
    if (!needs_tile(r)) {
        prefetch_next_slice(r);
        inverse_blocks(t, scale, levels, r);
        return;
    }
    tile samples;
    const region whole = tile_region(samples, r);
    inverse_blocks(t, scale, levels, &whole);
    for (int y = 0; y < r->rows; y++)
        memcpy(region_row(r, y), samples[y], r->columns * sizeof(uint16_t));
}

/* ---- Coding ---- */

INLINE bit_writer start_writing(void *out)
{
    return (bit_writer){.out = out};
}

/* Stores eight bytes, with zeros after the code, which is not empty. */
INLINE void put_code(bit_writer *w, uint64_t bits, int length)
{
    w->pending = w->pending << length | bits;
    uint64_t bytes = w->pending << (64 - w->length % 8 - length);
    if (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__)
        bytes = __builtin_bswap64(bytes);
    memcpy(w->out + w->length / 8, &bytes, sizeof bytes);
    w->length += length;
}

INLINE void put_or_count(bit_writer *w, uint64_t bits, int length)
{
    if (w->out)
        put_code(w, bits, length);
    else
        w->length += length;
}

INLINE void code_dc(bit_writer *w, const quantizer *q, const int16_t *coefficients, int blocks)
{
    int32_t list[1 + MAX_BLOCKS], *tokens = list + 1;
    codeword words[MAX_BLOCKS];
    for (int i = 0; i < blocks; i++)
        tokens[i] = dc_token(q, coefficients[i]);
    tokens[-1] = dc_seed(dc_token(q, coefficients[0]));
    words[0] = first_dc_code(dc_token(q, coefficients[0]));
    for (int i = 1; i < blocks; i++)
        words[i] = dc_code(tokens[i], tokens[i - 1], tokens[i - 2]);
    for (int i = 0; i < blocks; i++)
        put_or_count(w, words[i].bits, words[i].length);
}

INLINE void code_ac_portably(bit_writer *w, const quantizer *q, const int16_t *coefficients,
                             int block_log2)
{
    int32_t list[2 + MAX_SAMPLES], *tokens = list + 2;
    tokens[-1] = ac_seed(1 << block_log2, 1);
    tokens[-2] = ac_seed(1 << block_log2, 2);
    int count = 0;
    for (int frequency = 1; frequency < 64; frequency++) {
        const divisor d = q->ac[frequency];
        for (int i = frequency << block_log2; i < (frequency + 1) << block_log2; i++) {
            tokens[count] = ac_token(d, coefficients[i], i);
            count += ac_is_coded(d, coefficients[i]);
        }
    }
    if (!w->out) { /* a loop of its own, which vectorises */
        for (int i = 0; i < count; i++)
            w->length += ac_code(tokens[i], tokens[i - 1], tokens[i - 2]).length;
        return;
    }
    for (int i = 0; i < count; i++) {
        const code c = ac_code(tokens[i], tokens[i - 1], tokens[i - 2]);
        put_code(w, c.bits, c.length);
    }
}

static int code_coefficients(const quantizer *q, const int16_t *coefficients, int block_log2,
                             uint8_t *out)
{
    bit_writer w = start_writing(out);
    code_dc(&w, q, coefficients, 1 << block_log2);
    code_ac(&w, q, coefficients, block_log2);
    return (int)(w.length + 7) / 8;
}

INLINE void put_alpha(bit_writer *w, int32_t token, int32_t previous, int samples)
{
    const code c = alpha_code(token, previous, samples);
    put_or_count(w, c.bits, c.length);
}

static int code_alpha(const region *r, int depth, uint8_t *out)
{
    const int width = 4 << r->block_log2, samples = 16 * width;
    bit_writer w = start_writing(out);
    int32_t previous = ALPHA_SEED;
    for (int y = 0; y < 16; y++) {
        const uint16_t *row = region_row(r, min_int(y, r->rows - 1));
        for (int x = 0; x < r->columns; x++) { /* the columns beyond only lengthen a run */
            const int32_t token = make_token(y * width + x, widen_alpha(row[x], depth));
            if (token_value(token) != token_value(previous) || x + y == 0) {
                put_alpha(&w, token, previous, samples);
                previous = token;
            }
        }
    }
    put_alpha(&w, make_token(samples, 0), previous, samples);
    return (int)(w.length + 7) / 8;
}

/* ---- Decoding ---- */

static bool read_levels(const short_codes *codes, component_data data, int blocks, int16_t *levels)
{
    bit_reader in = start_reading(data);
    return read_dc(&in, blocks, levels) &&
           read_ac_by_table(codes, &in, stuffing_bits(data), blocks, levels);
}

static bool decode_alpha(component_data data, int bits, const region *r, int depth)
{
    return read_alpha(data, bits, r, depth);
}

#define CPU_KERNELS                                                                \
    {                                                                              \
        forward, code_coefficients, code_alpha, read_levels, inverse, decode_alpha \
    }

#endif
