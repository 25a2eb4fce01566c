#include "cpu/kernels.h"

#include <immintrin.h>

/* ---- Transforms ---- */

/* Transposes 4x4 words within each half of the vectors. */
INLINE void transpose_words(__m256i v[4])
{
    const __m256i a = _mm256_unpacklo_epi32(v[0], v[1]), b = _mm256_unpackhi_epi32(v[0], v[1]);
    const __m256i c = _mm256_unpacklo_epi32(v[2], v[3]), d = _mm256_unpackhi_epi32(v[2], v[3]);
    v[0] = _mm256_unpacklo_epi64(a, c);
    v[1] = _mm256_unpackhi_epi64(a, c);
    v[2] = _mm256_unpacklo_epi64(b, d);
    v[3] = _mm256_unpackhi_epi64(b, d);
}

/* Samples cross the lanes in pairs, a word each. */
INLINE void load_rows(const transform *t, uint8_t *const blocks[LANES], ptrdiff_t offset,
                      lanes *row)
{
    const __m256i top = _mm256_set1_epi16((short)sample_top(t));
    const __m256i middle = _mm256_set1_epi16((short)sample_middle(t));
    __m256i pairs[4];
    UNROLL
    for (int i = 0; i < 4; i++) {
        const __m256i samples = _mm256_loadu2_m128i((const __m128i *)(blocks[i + 4] + offset),
                                                    (const __m128i *)(blocks[i] + offset));
        pairs[i] = _mm256_sub_epi16(_mm256_min_epu16(samples, top), middle);
    }
    transpose_words(pairs);
    UNROLL
    for (int i = 0; i < 4; i++) {
        row[2 * i] = _mm256_cvtepi32_ps(_mm256_madd_epi16(pairs[i], _mm256_set1_epi32(1)));
        row[2 * i + 1] = _mm256_cvtepi32_ps(_mm256_srai_epi32(pairs[i], 16));
    }
}

INLINE __m256i round_samples(const transform *t, __m256 centered)
{
    const __m256 sample = centered + ((float)sample_middle(t) + 0.5f);
    const __m256 raised = _mm256_max_ps(sample, _mm256_set1_ps(RESERVED_CODES));
    return _mm256_cvttps_epi32(
        _mm256_min_ps(raised, _mm256_set1_ps((float)(sample_top(t) - RESERVED_CODES))));
}

INLINE void store_rows(const transform *t, const lanes *row, uint8_t *const blocks[LANES],
                       ptrdiff_t offset)
{
    __m256i pairs[4];
    UNROLL
    for (int i = 0; i < 4; i++)
        pairs[i] =
            round_samples(t, row[2 * i]) | _mm256_slli_epi32(round_samples(t, row[2 * i + 1]), 16);
    transpose_words(pairs);
    UNROLL
    for (int i = 0; i < 4; i++)
        _mm256_storeu2_m128i((__m128i *)(blocks[i + 4] + offset), (__m128i *)(blocks[i] + offset),
                             pairs[i]);
}

INLINE void round_lanes(const lanes *v, float scale, int16_t *coefficients)
{
    const __m256i words = _mm256_cvtps_epi32(*v * scale);
    _mm_storeu_si128((__m128i *)coefficients, _mm_packs_epi32(_mm256_castsi256_si128(words),
                                                              _mm256_extracti128_si256(words, 1)));
}

INLINE void widen_lanes(const int16_t *levels, float scale, lanes *v)
{
    *v =
        _mm256_cvtepi32_ps(_mm256_cvtepi16_epi32(_mm_loadu_si128((const __m128i *)levels))) * scale;
}

/* ---- Coding: math/tokens.h in 16 lanes of 16 bits ---- */

/* For each mask of eight lanes, the numbers of those that are set, a byte each. */
#define LANE(mask, i) \
    ((uint64_t)((mask) >> (i)&1) * (i) << 8 * __builtin_popcount((mask) % (1 << (i))))
#define LANES_1(m) \
    (LANE(m, 1) | LANE(m, 2) | LANE(m, 3) | LANE(m, 4) | LANE(m, 5) | LANE(m, 6) | LANE(m, 7))
#define LANES_4(m) LANES_1(m), LANES_1((m) + 1), LANES_1((m) + 2), LANES_1((m) + 3)
#define LANES_16(m) LANES_4(m), LANES_4((m) + 4), LANES_4((m) + 8), LANES_4((m) + 12)
#define LANES_64(m) LANES_16(m), LANES_16((m) + 16), LANES_16((m) + 32), LANES_16((m) + 48)
static const uint64_t set_lanes[256] = {LANES_64(0), LANES_64(64), LANES_64(128), LANES_64(192)};

typedef int16_t shorts __attribute__((vector_size(32)));

enum {
    SHORTS = 16,
    SEEDS = 2,
};

INLINE shorts load_shorts(const int16_t *from)
{
    return (shorts)_mm256_loadu_si256((const __m256i *)from);
}

INLINE void store_shorts(void *to, shorts values)
{
    _mm256_storeu_si256(to, (__m256i)values);
}

INLINE shorts splat(int value)
{
    return (shorts)_mm256_set1_epi16((short)value);
}

INLINE shorts multiply_high(shorts a, shorts b)
{
    return (shorts)_mm256_mulhi_epu16((__m256i)a, (__m256i)b);
}

INLINE shorts choose(shorts mask, shorts yes, shorts no)
{
    return (shorts)_mm256_blendv_epi8((__m256i)no, (__m256i)yes, (__m256i)mask);
}

/* The two halves of each token, apart. The seeds come first, and a vector of filler last. */
typedef struct token_list {
    int16_t positions[SEEDS + MAX_SAMPLES + SHORTS], values[SEEDS + MAX_SAMPLES + SHORTS];
} token_list;

/* Takes 16 coefficients of one frequency at a time, and packs each half's tokens together. Returns
 * the index after the last token. */
INLINE int find_tokens(const quantizer *q, const int16_t *coefficients, int block_log2,
                       token_list *list)
{
    int end = 0;
    for (; end < SEEDS; end++) {
        list->positions[end] = (int16_t)token_position(ac_seed(1 << block_log2, SEEDS - end));
        list->values[end] = (int16_t)token_value(ac_seed(1 << block_log2, SEEDS - end));
    }
    shorts base = (shorts){0, 0, 0, 0, 0, 0, 0, 0, 8, 8, 8, 8, 8, 8, 8, 8} + splat(1 << block_log2);
    for (int i = 1 << block_log2; i < 64 << block_log2; i += SHORTS, base += SHORTS) {
        const divisor *d = &q->ac[i >> block_log2];
        const shorts loaded = load_shorts(coefficients + i);
        const shorts magnitudes = (shorts)_mm256_abs_epi16((__m256i)loaded);
        const __m256i coded = (__m256i)(magnitudes > splat(d->dead_zone));
        const unsigned mask = _mm256_movemask_epi8(_mm256_packs_epi16(coded, coded));
        const shorts biased =
            (shorts)_mm256_add_epi16((__m256i)magnitudes, (__m256i)splat(d->bias));
        const shorts values = 2 * multiply_high(biased, splat(d->reciprocal)) - (loaded >> 15);

        const shorts order = (shorts)_mm256_cvtepu8_epi16(
            _mm_set_epi64x((int64_t)set_lanes[mask >> 24], (int64_t)set_lanes[mask & 255]));
        const __m256i packed =
            _mm256_shuffle_epi8((__m256i)values, (__m256i)(order * 0x202 + 0x100));
        const int middle = end + __builtin_popcount(mask & 255);
        _mm256_storeu2_m128i((__m128i *)&list->values[middle], (__m128i *)&list->values[end],
                             packed);
        _mm256_storeu2_m128i((__m128i *)&list->positions[middle], (__m128i *)&list->positions[end],
                             (__m256i)(order + base));
        end = middle + __builtin_popcount(mask >> 24);
    }
    store_shorts(&list->values[end], splat(0));
    store_shorts(&list->positions[end], splat(0));
    return end;
}

/* What encode_value needs of the VLCs for previous values of 0 to 15, a byte each. */
typedef struct vlc_set {
    __m256i rice_values, rice_one, golomb_one, golomb_extra;
} vlc_set;

#define FOR_16(f)                                                                             \
    _mm256_broadcastsi128_si256(_mm_setr_epi8(f(0), f(1), f(2), f(3), f(4), f(5), f(6), f(7), \
                                              f(8), f(9), f(10), f(11), f(12), f(13), f(14),  \
                                              f(15)))
#define VLC_AFTER(i) (of_runs ? run_vlc(i) : level_vlc(i))
#define RICE_VALUES(i) (char)(VLC_AFTER(i).rice_zeros << VLC_AFTER(i).rice_order)
#define RICE_ONE(i) (char)(1 << VLC_AFTER(i).rice_order)
#define GOLOMB_ONE(i) (char)(1 << VLC_AFTER(i).golomb_order)
#define GOLOMB_EXTRA(i) (char)(2 + VLC_AFTER(i).rice_zeros - VLC_AFTER(i).golomb_order)

INLINE vlc_set make_vlc_set(bool of_runs)
{
    return (vlc_set){FOR_16(RICE_VALUES), FOR_16(RICE_ONE), FOR_16(GOLOMB_ONE),
                     FOR_16(GOLOMB_EXTRA)};
}

/* floor_log2 plus 127. */
INLINE shorts float_exponents(shorts values)
{
    const __m256 even = _mm256_cvtepi32_ps((__m256i)values & _mm256_set1_epi32(0xffff));
    const __m256 odd = _mm256_cvtepi32_ps(_mm256_srli_epi32((__m256i)values, 16));
    return (shorts)_mm256_blend_epi16(_mm256_srli_epi32((__m256i)even, 23),
                                      _mm256_srli_epi32((__m256i)odd, 7), 0xaa);
}

typedef struct codewords {
    shorts bits, lengths;
} codewords;

/* encode_value, for Rice orders of 0 and 1. */
INLINE codewords encode_values(const vlc_set *codes, shorts previous, shorts values)
{
    const __m256i index =
        _mm256_min_epu16((__m256i)previous, (__m256i)splat(15)) | (__m256i)splat(0x8000);
    const shorts rice_values = (shorts)_mm256_shuffle_epi8(codes->rice_values, index);
    const shorts rice_one = (shorts)_mm256_shuffle_epi8(codes->rice_one, index);
    const shorts golomb =
        values - rice_values + (shorts)_mm256_shuffle_epi8(codes->golomb_one, index);
    const shorts golomb_lengths = 2 * float_exponents(golomb) - (2 * 127 + 1) +
                                  (shorts)_mm256_shuffle_epi8(codes->golomb_extra, index);
    const shorts rice_lengths = choose(rice_one == 2, values >> 1, values) + rice_one;
    const shorts rice = values < rice_values;
    return (codewords){choose(rice, rice_one | (values & (rice_one - 1)), golomb),
                       choose(rice, rice_lengths, golomb_lengths)};
}

/* ac_code for the tokens from `i`, as its two parts. */
INLINE void code_tokens(const token_list *list, int i, codewords *runs, codewords *levels)
{
    const vlc_set run_codes = make_vlc_set(true), level_codes = make_vlc_set(false);
    const shorts previous = load_shorts(&list->positions[i - 1]),
                 values = load_shorts(&list->values[i]);
    *runs = encode_values(&run_codes, previous - load_shorts(&list->positions[i - 2]) - 1,
                          load_shorts(&list->positions[i]) - previous - 1);
    *levels =
        encode_values(&level_codes, load_shorts(&list->values[i - 1]) >> 1, (values >> 1) - 1);
    levels->bits = 2 * levels->bits + (values & 1);
    levels->lengths += 1;
}

INLINE uint32_t count_tokens(const token_list *list, int end)
{
    const shorts lane = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    shorts lengths = {0};
    for (int i = SEEDS; i < end; i += SHORTS) {
        codewords runs, levels;
        code_tokens(list, i, &runs, &levels);
        lengths += (runs.lengths + levels.lengths) & (lane < splat(end - i));
    }
    uint32_t sum = 0;
    for (int i = 0; i < SHORTS; i++)
        sum += lengths[i];
    return sum;
}

/* Finds all the codes before it joins any, so that only the joining is serial. */
INLINE void write_tokens(bit_writer *w, const token_list *list, int end)
{
    uint16_t run_bits[MAX_SAMPLES], level_bits[MAX_SAMPLES];
    uint16_t level_lengths[MAX_SAMPLES], lengths[MAX_SAMPLES];
    const int count = end - SEEDS;
    for (int i = 0; i < count; i += SHORTS) {
        codewords runs, levels;
        code_tokens(list, SEEDS + i, &runs, &levels);
        store_shorts(&run_bits[i], runs.bits);
        store_shorts(&level_bits[i], levels.bits);
        store_shorts(&level_lengths[i], levels.lengths);
        store_shorts(&lengths[i], runs.lengths + levels.lengths);
    }
    for (int i = 0; i < count; i++)
        put_code(w, (uint64_t)run_bits[i] << level_lengths[i] | level_bits[i], lengths[i]);
}

INLINE void code_ac(bit_writer *w, const quantizer *q, const int16_t *coefficients, int block_log2)
{
    if (1 << block_log2 < SHORTS) {
        code_ac_portably(w, q, coefficients, block_log2);
        return;
    }
    token_list list;
    const int end = find_tokens(q, coefficients, block_log2, &list);
    if (w->out)
        write_tokens(w, &list, end);
    else
        w->length += count_tokens(&list, end);
}

const cpu_kernels prores_kernels_avx2 = CPU_KERNELS;
