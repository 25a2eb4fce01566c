#include "fixed.h"
#include "x86/simd.h"

enum {
    GROUP = 16, /* pixels in a vector */
    RUN = 128,  /* pixels whose edges are found before any is loaded */
    SUM_BITS = LG_FIXED_UNIT_BITS + LG_FIXED_CODE_BITS
};

#define words(value) _mm256_set1_epi16((int16_t)(value))
#define add _mm256_add_epi16

/* For the first and the last edge, in two halves: pixels 0-3 and 8-11, then 4-7 and 12-15. */
typedef struct group {
    _Alignas(32) uint32_t edge[2][2][8]; /* in half edges, which an address can scale by */
    vint weights[2][2];
} group;

typedef struct rows {
    uint8_t *luma[2], *cb, *cr;
} rows;

/* Eight samples, each twice, as (code - 128) << 8. */
LG_INLINE vint load_chroma(const uint8_t *at)
{
    const __m128i eight = _mm_loadu_si64(at);
    const vint doubled = _mm256_cvtepu8_epi16(_mm_unpacklo_epi8(eight, eight));
    return _mm256_xor_si256(_mm256_slli_epi16(doubled, 8), words(INT16_MIN));
}

LG_INLINE void find_edges(const lg_fixed *t, const uint8_t *pixels, const vint share[3], group *g)
{
    const int n = t->size, one = 1 << LG_FIXED_UNIT_BITS;
    const vint codes = _mm256_cvtepu8_epi16(_mm_loadu_si128((const __m128i *)pixels));
    const vint luma = _mm256_mulhrs_epi16(_mm256_slli_epi16(codes, 7), words(t->luma));
    vint cell[3], part[3];
    LG_UNROLL
    for (int c = 0; c < 3; c++) {
        const vint unit = _mm256_min_epi16(
            _mm256_max_epi16(_mm256_adds_epi16(luma, share[c]), words(0)), words(one - 1));
        cell[c] = _mm256_mulhi_epu16(unit, words(4 * (n - 1)));
        part[c] = _mm256_and_si256(_mm256_mullo_epi16(unit, words(n - 1)), words(one - 1));
    }
    const vint upper = _mm256_max_epi16(part[0], part[1]),
               lower = _mm256_min_epi16(part[0], part[1]);
    const vint most = _mm256_max_epi16(upper, part[2]), least = _mm256_min_epi16(lower, part[2]);
    const vint middle = _mm256_max_epi16(lower, _mm256_min_epi16(upper, part[2]));
    const vint green_leads = _mm256_cmpgt_epi16(part[1], part[0]);

    /* The last edge begins one step along each of the other two axes. */
    const vint first = _mm256_blendv_epi8(_mm256_abs_epi16(green_leads), words(2),
                                          _mm256_cmpgt_epi16(part[2], upper));
    const vint trailing =
        _mm256_blendv_epi8(words(3 * (1 + n * n) + 1), words(3 * (n + n * n)), green_leads);
    const vint last =
        _mm256_blendv_epi8(words(3 * (1 + n) + 2), trailing, _mm256_cmpgt_epi16(part[2], lower));
    const vint in_slice =
        _mm256_mullo_epi16(add(cell[0], _mm256_mullo_epi16(cell[1], words(n))), words(3));
    const vint edge[2] = {add(in_slice, first), add(in_slice, last)};
    const vint weight[4] = {_mm256_sub_epi16(words(one), most), _mm256_sub_epi16(most, middle),
                            _mm256_sub_epi16(middle, least), least};
    const vint strides = _mm256_set1_epi32(6 * n * n << 16 | 2);
    LG_UNROLL
    for (int e = 0; e < 2; e++) {
        vstore_int(g->edge[e][0],
                   _mm256_madd_epi16(_mm256_unpacklo_epi16(edge[e], cell[2]), strides));
        vstore_int(g->edge[e][1],
                   _mm256_madd_epi16(_mm256_unpackhi_epi16(edge[e], cell[2]), strides));
        g->weights[e][0] = _mm256_unpacklo_epi16(weight[2 * e], weight[2 * e + 1]);
        g->weights[e][1] = _mm256_unpackhi_epi16(weight[2 * e], weight[2 * e + 1]);
    }
}

LG_INLINE vint load_edges(const lg_edge *edges, const uint32_t *at)
{
    const uint64_t *halves = (const uint64_t *)edges;
    return _mm256_loadu2_m128i((const __m128i *)(halves + at[4]),
                               (const __m128i *)(halves + at[0]));
}

/* Rounds two vectors of sums with `bits` of fraction into one of codes. */
LG_INLINE vint to_codes(vint a, vint b, int bits)
{
    const vint half = _mm256_set1_epi32(1 << (bits - 1));
    a = _mm256_srai_epi32(_mm256_add_epi32(a, half), bits);
    b = _mm256_srai_epi32(_mm256_add_epi32(b, half), bits);
    return add(_mm256_packs_epi32(a, b), words(128));
}

/* Writes a group's luma, and adds each pair of its pixels to one of `pairs`. */
LG_INLINE void blend_edges(const lg_edge *edges, const group *g, uint8_t *pixels, vint pairs[4])
{
#define EDGE(e, k)                                            \
    _mm256_madd_epi16(load_edges(edges, g->edge[e][h] + (k)), \
                      _mm256_shuffle_epi32(g->weights[e][h], (k)*0x55))
#define PIXEL(k) _mm256_add_epi32(EDGE(0, k), EDGE(1, k))
    vint luma[2];
    LG_UNROLL
    for (int h = 0; h < 2; h++) {
        const vint p[4] = {PIXEL(0), PIXEL(1), PIXEL(2), PIXEL(3)};
        luma[h] = _mm256_unpacklo_epi64(_mm256_unpacklo_epi32(p[0], p[1]),
                                        _mm256_unpacklo_epi32(p[2], p[3]));
        pairs[2 * h] = _mm256_add_epi32(pairs[2 * h], _mm256_add_epi32(p[0], p[1]));
        pairs[2 * h + 1] = _mm256_add_epi32(pairs[2 * h + 1], _mm256_add_epi32(p[2], p[3]));
    }
    const vint codes = to_codes(luma[0], luma[1], SUM_BITS);
    _mm_storeu_si128((__m128i *)pixels, _mm_packus_epi16(_mm256_castsi256_si128(codes),
                                                         _mm256_extracti128_si256(codes, 1)));
}

LG_INLINE void store_chroma(const vint blocks[4], uint8_t *cb, uint8_t *cr)
{
    const vint bytes = _mm256_packus_epi16(to_codes(blocks[0], blocks[1], SUM_BITS + 2),
                                           to_codes(blocks[2], blocks[3], SUM_BITS + 2));
    const vint sorted = _mm256_shuffle_epi8(bytes, _mm256_set1_epi64x(0x0e0a06020d090501));
    const __m128i both =
        _mm_unpacklo_epi32(_mm256_castsi256_si128(sorted), _mm256_extracti128_si256(sorted, 1));
    _mm_storeu_si64(cb, both);
    _mm_storeu_si64(cr, _mm_unpackhi_epi64(both, both));
}

/* At most RUN pixels from column `x`, in whole groups. All are read before any is written. */
static void grade_run(const lg_fixed *table, const rows *in, const rows *out, int x, int count)
{
    const lg_fixed t = *table;
    const rows from = *in, to = *out;
    group groups[RUN / GROUP][2];
    for (int i = 0, at = x; i < count / GROUP; i++, at += GROUP) {
        const vint cb = load_chroma(from.cb + at / 2), cr = load_chroma(from.cr + at / 2);
        vint share[3];
        LG_UNROLL
        for (int c = 0; c < 3; c++)
            share[c] = add(add(_mm256_mulhrs_epi16(cb, words(t.cb[c])),
                               _mm256_mulhrs_epi16(cr, words(t.cr[c]))),
                           words(t.offset));
        find_edges(&t, from.luma[0] + at, share, &groups[i][0]);
        find_edges(&t, from.luma[1] + at, share, &groups[i][1]);
    }
    for (int i = 0, at = x; i < count / GROUP; i++, at += GROUP) {
        vint blocks[4] = {{0}};
        blend_edges(t.edges, &groups[i][0], to.luma[0] + at, blocks);
        blend_edges(t.edges, &groups[i][1], to.luma[1] + at, blocks);
        store_chroma(blocks, to.cb + at / 2, to.cr + at / 2);
    }
}

/* Less than a group goes through a buffer, with its last pixel repeated for the mean. */
static void grade_rest(const lg_fixed *table, const rows *in, const rows *out, int x, int count)
{
    uint8_t buffer[4][GROUP] = {{0}};
    const rows staged = {{buffer[0], buffer[1]}, buffer[2], buffer[3]};
    for (int row = 0; row < 2; row++) {
        memcpy(staged.luma[row], in->luma[row] + x, count);
        staged.luma[row][count] = staged.luma[row][count - 1];
    }
    memcpy(staged.cb, in->cb + x / 2, (count + 1) / 2);
    memcpy(staged.cr, in->cr + x / 2, (count + 1) / 2);
    grade_run(table, &staged, &staged, 0, GROUP);
    for (int row = 0; row < 2; row++)
        memcpy(out->luma[row] + x, staged.luma[row], count);
    memcpy(out->cb + x / 2, staged.cb, (count + 1) / 2);
    memcpy(out->cr + x / 2, staged.cr, (count + 1) / 2);
}

static rows rows_of(const lg_frame *f, const int y[2], int pair)
{
    return (rows){{f->planes[0] + y[0] * f->strides[0], f->planes[0] + y[1] * f->strides[0]},
                  f->planes[1] + pair * f->strides[1],
                  f->planes[2] + pair * f->strides[2]};
}

void lg_grade_fixed_avx2(const lg_fixed *table, bool interlaced, const lg_job *job)
{
    const int rest = (job->right - job->left) % GROUP, end = job->right - rest;
    for (int pair = job->top / 2; 2 * pair < job->bottom; pair++) {
        int y[2];
        lg_paired_rows(pair, job->height, interlaced, y);
        const rows in = rows_of(&job->in, y, pair), out = rows_of(&job->out, y, pair);
        for (int x = job->left; x < end; x += RUN)
            grade_run(table, &in, &out, x, end - x < RUN ? end - x : RUN);
        if (rest)
            grade_rest(table, &in, &out, end, rest);
    }
}
