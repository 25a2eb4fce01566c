/* 8-bit 4:2:0 through an lg_folded table, in integers from end to end, for either vector width.
 * Each lane of 32 bits holds two neighbouring pixels, or the chroma that they share. */
#include "x86/strip_edges.h"

enum {
    GROUP = 2 * LANES, /* pixels in a vector */
    RUN = 128,         /* pixels whose edges are found before any is loaded */
    SUM_BITS = LG_EDGE_WEIGHT_BITS + LG_FOLDED_CODE_BITS
};

#define words(value) SIMD(set1_epi16)((int16_t)(value))
#define add SIMD(add_epi16)
#define larger SIMD(max_epi16)
#define smaller SIMD(min_epi16)
#define times SIMD(mullo_epi16)
#define times_fraction SIMD(mulhrs_epi16)

/* For the first and the last edge, in two halves: pixels 0-3, 8-11 and so on, then the others. */
typedef struct group {
    _Alignas(64) uint32_t edge[2][2][LANES]; /* in half edges, which an address can scale by */
    vint weights[2][2];
} group;

typedef struct rows {
    uint8_t *luma[2], *cb, *cr; /* `cr` is NULL if it alternates with `cb` */
} rows;

/* What each pixel's chroma adds to its coordinates. */
LG_INLINE void load_chroma(const lg_folded *t, const rows *in, int x, vint share[3])
{
    vint both = in->cr ? vload_u8(in->cb + x / 2) : vload_u16(in->cb + x);
    if (in->cr)
        both |= vshift_left(vload_u8(in->cr + x / 2), 8);
    const vint centred = (both | vshift_left(both, 16)) ^ words(0x8080);
    const vint cb = SIMD(slli_epi16)(centred, 8), cr = centred & words(0xff00);
    LG_UNROLL
    for (int c = 0; c < 3; c++)
        share[c] =
            add(add(times_fraction(cb, words(t->cb[c])), times_fraction(cr, words(t->cr[c]))),
                words(t->offset));
}

LG_INLINE void find_group(const lg_folded *t, const uint8_t *pixels, const vint share[3], group *g)
{
    const int n = t->size, one = LG_EDGE_FULL_WEIGHT;
    const vint luma = times_fraction(SIMD(slli_epi16)(vload_u8_words(pixels), 7), words(t->luma));
    vint cell[3], part[3];
    LG_UNROLL
    for (int c = 0; c < 3; c++) {
        const vint unit =
            smaller(larger(SIMD(adds_epi16)(luma, share[c]), words(0)), words(one - 1));
        cell[c] = SIMD(mulhi_epu16)(unit, words(4 * (n - 1)));
        part[c] = times(unit, words(n - 1)) & words(one - 1);
    }
    const vint upper = larger(part[0], part[1]), lower = smaller(part[0], part[1]);
    const vint most = larger(upper, part[2]), least = smaller(lower, part[2]);
    const vint middle = larger(lower, smaller(upper, part[2]));

    /* The last edge begins one step along each of the other two axes. */
    const vint leader = vif_greater_words(part[1], part[0], words(1), words(0));
    const vint trailer =
        vif_greater_words(part[1], part[0], words(3 * (n + n * n)), words(3 * (1 + n * n) + 1));
    const vint first = vif_greater_words(part[2], upper, words(2), leader);
    const vint last = vif_greater_words(part[2], lower, trailer, words(3 * (1 + n) + 2));
    const vint in_slice = add(times(cell[0], words(3)), times(cell[1], words(3 * n)));
    const vint edge[2] = {add(in_slice, first), add(in_slice, last)};
    const vint weight[4] = {vsub_words(words(one), most), vsub_words(most, middle),
                            vsub_words(middle, least), least};
    const vint strides = vsplat_int(6 * n * n << 16 | 2);
    LG_UNROLL
    for (int e = 0; e < 2; e++) {
        vstore_int(g->edge[e][0], vdot_words(SIMD(unpacklo_epi16)(edge[e], cell[2]), strides));
        vstore_int(g->edge[e][1], vdot_words(SIMD(unpackhi_epi16)(edge[e], cell[2]), strides));
        g->weights[e][0] = SIMD(unpacklo_epi16)(weight[2 * e], weight[2 * e + 1]);
        g->weights[e][1] = SIMD(unpackhi_epi16)(weight[2 * e], weight[2 * e + 1]);
    }
}

/* Rounds two vectors of sums with `bits` of fraction into one of codes. */
LG_INLINE vint to_codes(vint a, vint b, int bits)
{
    const vint half = vsplat_int(1 << (bits - 1));
    a = SIMD(srai_epi32)(vadd(a, half), bits);
    b = SIMD(srai_epi32)(vadd(b, half), bits);
    return add(SIMD(packs_epi32)(a, b), words(128));
}

/* Writes a group's luma, and adds each pair of its pixels to one of `pairs`. */
LG_INLINE void blend_group(const lg_edge *edges, const group *g, uint8_t *pixels, vint pairs[4])
{
#define BOTH_EDGES(k)                                            \
    vadd(WEIGH_EDGES(edges, g->edge[0][h], g->weights[0][h], k), \
         WEIGH_EDGES(edges, g->edge[1][h], g->weights[1][h], k))
    vint luma[2];
    LG_UNROLL
    for (int h = 0; h < 2; h++) {
        const vint p[4] = {BOTH_EDGES(0), BOTH_EDGES(1), BOTH_EDGES(2), BOTH_EDGES(3)};
        luma[h] = SIMD(unpacklo_epi64)(SIMD(unpacklo_epi32)(p[0], p[1]),
                                       SIMD(unpacklo_epi32)(p[2], p[3]));
        pairs[2 * h] = vadd(pairs[2 * h], vadd(p[0], p[1]));
        pairs[2 * h + 1] = vadd(pairs[2 * h + 1], vadd(p[2], p[3]));
    }
    vstore_u8_words(pixels, to_codes(luma[0], luma[1], SUM_BITS));
}

LG_INLINE void store_chroma(const vint blocks[4], const rows *out, int x)
{
    const vint codes = SIMD(packus_epi16)(to_codes(blocks[0], blocks[1], SUM_BITS + 2),
                                          to_codes(blocks[2], blocks[3], SUM_BITS + 2));
    if (out->cr) {
        vstore_u8(out->cb + x / 2, vshift_right(codes, 8) & vsplat_int(0xff));
        vstore_u8(out->cr + x / 2, vshift_right(codes, 16) & vsplat_int(0xff));
    } else {
        vstore_u16(out->cb + x, vshift_right(codes, 8) & vsplat_int(0xffff));
    }
}

LG_INLINE rows rows_from(const rows *r, int x)
{
    return (rows){{r->luma[0] + x, r->luma[1] + x},
                  r->cb + (r->cr ? x / 2 : x),
                  r->cr ? r->cr + x / 2 : NULL};
}

LG_INLINE void prefetch_ahead(const rows *in, int x)
{
    const rows ahead = rows_from(in, x + 4 * RUN);
    __builtin_prefetch(ahead.luma[0]);
    __builtin_prefetch(ahead.luma[1]);
    __builtin_prefetch(ahead.cb);
    __builtin_prefetch(ahead.cr ? ahead.cr : ahead.cb);
}

/* At most RUN pixels from column `x`, in whole groups. All are read before any is written. */
static void grade_run(const lg_folded *table, const rows *in, const rows *out, int x, int count)
{
    const lg_folded t = *table;
    const rows from = *in, to = *out;
    group groups[RUN / GROUP][2];
    for (int i = 0, at = x; i < count / GROUP; i++, at += GROUP) {
        vint share[3];
        load_chroma(&t, &from, at, share);
        find_group(&t, from.luma[0] + at, share, &groups[i][0]);
        find_group(&t, from.luma[1] + at, share, &groups[i][1]);
    }
    for (int i = 0, at = x; i < count / GROUP; i++, at += GROUP) {
        vint blocks[4] = {{0}};
        prefetch_ahead(&from, at);
        blend_group(t.table, &groups[i][0], to.luma[0] + at, blocks);
        blend_group(t.table, &groups[i][1], to.luma[1] + at, blocks);
        store_chroma(blocks, &to, at);
    }
}

static void copy_pixels(rows to, rows from, int count)
{
    const size_t blocks = (count + 1) / 2;
    memcpy(to.luma[0], from.luma[0], count);
    memcpy(to.luma[1], from.luma[1], count);
    memcpy(to.cb, from.cb, to.cr ? blocks : 2 * blocks);
    if (to.cr && from.cr)
        memcpy(to.cr, from.cr, blocks);
}

/* A partial group goes through a buffer, with its last pixel repeated for the chroma mean. */
static void grade_rest(const lg_folded *table, const rows *in, const rows *out, int x, int count)
{
    uint8_t buffer[4][GROUP] = {{0}};
    const rows from = {{buffer[0], buffer[1]}, buffer[2], in->cr ? buffer[3] : NULL};
    const rows to = {{buffer[0], buffer[1]}, buffer[2], out->cr ? buffer[3] : NULL};
    copy_pixels(from, rows_from(in, x), count);
    for (int row = 0; row < 2; row++)
        buffer[row][count] = buffer[row][count - 1];
    grade_run(table, &from, &to, 0, GROUP);
    copy_pixels(rows_from(out, x), to, count);
}

static rows rows_of(const lg_coding *coding, const lg_frame *f, const int y[2], int pair)
{
    return (rows){{f->planes[0] + y[0] * f->strides[0], f->planes[0] + y[1] * f->strides[0]},
                  f->planes[1] + pair * f->strides[1],
                  coding->plane_count == 3 ? f->planes[2] + pair * f->strides[2] : NULL};
}

static void grade_folded(const lg_program *program, const lg_job *job)
{
    const int rest = (job->right - job->left) % GROUP, end = job->right - rest;
    for (int pair = job->top / 2; 2 * pair < job->bottom; pair++) {
        int y[2];
        lg_paired_rows(pair, job->height, program->interlaced, y);
        const rows in = rows_of(&program->in, &job->in, y, pair),
                   out = rows_of(&program->out, &job->out, y, pair);
        for (int x = job->left; x < end; x += RUN)
            grade_run(&program->folded, &in, &out, x, end - x < RUN ? end - x : RUN);
        if (rest)
            grade_rest(&program->folded, &in, &out, end, rest);
    }
}
