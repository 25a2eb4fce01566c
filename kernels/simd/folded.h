/* Video through an lg_folded table, in integers from end to end. */
#include "simd/strip_edges.h"
#include "simd/video.h"

enum {
    RUN = 128, /* pixels whose edges are found before any is loaded */
    SUM_BITS = LG_EDGE_WEIGHT_BITS + LG_FOLDED_CODE_BITS /* of an 8-bit code's fraction */
};

#define add vadd_words
#define larger vmax_words
#define smaller vmin_words
#define times vmultiply_words
#define times_fraction vfraction_words

/* For the first and the last edge, in two halves: pixels 0-3, 8-11 and so on, then the others. */
typedef struct group {
    _Alignas(64) uint32_t edge[2][2][LANES]; /* in half edges, which an address can scale by */
    vint weights[2][2];
} group;

/* What each pixel's chroma adds to its coordinates. */
LG_INLINE void share_chroma(const lg_folded *t, vint chroma, vint share[3])
{
    const vint both = chroma ^ words(0x8000);
    const vint cb = vblend_words(both, vshift_left(both, 16)),
               cr = vblend_words(vshift_right(both, 16), both);
    LG_UNROLL
    for (int c = 0; c < 3; c++)
        share[c] =
            add(add(times_fraction(cb, words(t->cb[c])), times_fraction(cr, words(t->cr[c]))),
                words(t->offset));
}

LG_INLINE void find_group(const lg_folded *t, vint lumas, const vint share[3], group *g)
{
    const int n = t->size, one = LG_EDGE_FULL_WEIGHT;
    const vint luma = times_fraction(vshift_right_words(lumas, 1), words(t->luma));
    vint cell[3], part[3];
    LG_UNROLL
    for (int c = 0; c < 3; c++) {
        const vint unit =
            smaller(larger(vadd_saturating_words(luma, share[c]), words(0)), words(one - 1));
        cell[c] = vhigh_product_words(unit, words(4 * (n - 1)));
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
        vstore_int(g->edge[e][0], vdot_words(vzip_low_words(edge[e], cell[2]), strides));
        vstore_int(g->edge[e][1], vdot_words(vzip_high_words(edge[e], cell[2]), strides));
        g->weights[e][0] = vzip_low_words(weight[2 * e], weight[2 * e + 1]);
        g->weights[e][1] = vzip_high_words(weight[2 * e], weight[2 * e + 1]);
    }
}

/* Rounds two vectors into one of codes. Each lane is the sum of 2^`doublings` results. */
LG_INLINE vint to_codes(const rows *out, vint a, vint b, int doublings)
{
    const int bits = SUM_BITS + 8 - out->depth + doublings;
    const vint half = vsplat_int(1 << (bits - 1));
    a = vshift_right_signed(vadd(a, half), bits);
    b = vshift_right_signed(vadd(b, half), bits);
    return add(vpack_words(a, b), words(1 << (out->depth - 1)));
}

/* Returns a group's luma, and adds each pair of its pixels to one of `pairs`. */
LG_INLINE vint blend_group(const lg_edge *edges, const group *g, const rows *out, vint pairs[4])
{
#define BOTH_EDGES(k) \
    WEIGH_EDGES(edges, g->edge[0][h], g->weights[0][h], g->edge[1][h], g->weights[1][h], k)
    vint luma[2];
    LG_UNROLL
    for (int h = 0; h < 2; h++) {
        const vint p[4] = {BOTH_EDGES(0), BOTH_EDGES(1), BOTH_EDGES(2), BOTH_EDGES(3)};
        luma[h] = vfirsts(p[0], p[1], p[2], p[3]);
        pairs[2 * h] = vadd(pairs[2 * h], vadd(p[0], p[1]));
        pairs[2 * h + 1] = vadd(pairs[2 * h + 1], vadd(p[2], p[3]));
    }
    return to_codes(out, luma[0], luma[1], 0);
}

/* Each quad of `sums` is Y', Cb, Cr and 0. */
LG_INLINE vint to_chroma(const rows *out, const vint sums[4])
{
    const vint low = to_codes(out, sums[0], sums[1], 1 + out->paired),
               high = to_codes(out, sums[2], sums[3], 1 + out->paired);
    return vmiddle_words(low, high);
}

/* Whole groups, from column `x`. Each RUN is read before any of it is written. */
LG_INLINE void grade_groups(const lg_folded t, const rows in, const rows out, int x, int end)
{
    group groups[RUN / GROUP][2];
    for (; x < end; x += RUN) {
        const int count = (end - x < RUN ? end - x : RUN) / GROUP;
        for (int i = 0, at = x; i < count; i++, at += GROUP) {
            vint share[3];
            LG_UNROLL
            for (int row = 0; row < 2; row++) {
                if (row == 0 || !in.paired)
                    share_chroma(&t, load_chroma(&in, row, at), share);
                find_group(&t, load_words(&in, in.luma[row], at), share, &groups[i][row]);
            }
        }
        for (int i = 0, at = x; i < count; i++, at += GROUP) {
            vint sums[4] = {{0}};
            prefetch_group(&in, at + 4 * RUN);
            LG_UNROLL
            for (int row = 0; row < 2; row++) {
                store_words(&out, out.luma[row], at,
                            blend_group(t.table, &groups[i][row], &out, sums));
                if (row == 0 && out.paired)
                    continue;
                store_chroma(&out, row, at, to_chroma(&out, sums));
                sums[0] = sums[1] = sums[2] = sums[3] = words(0);
            }
        }
    }
}

LG_INLINE rows as_8_bit_420(rows r)
{
    r.wide = false, r.paired = true, r.depth = 8, r.shift = 0;
    return r;
}

/* The commonest formats get a copy of the loops in which their sizes are constants. */
static void grade_columns(const lg_folded *t, const rows *in, const rows *out, int x, int end)
{
    if (!in->wide && !out->wide && in->paired && out->paired)
        grade_groups(*t, as_8_bit_420(*in), as_8_bit_420(*out), x, end);
    else
        grade_groups(*t, *in, *out, x, end);
}

/* A partial group, with its last pixel repeated for the chroma mean. */
static void grade_rest(const lg_folded *table, const rows *in, const rows *out, int x, int count)
{
    group_buffer buffer = {{{0}}};
    const rows from = rows_in_buffer(in, buffer), to = rows_in_buffer(out, buffer);
    copy_pixels(&from, 0, in, x, count);
    for (int row = 0; row < 2; row++)
        memcpy(from.luma[row] + luma_bytes(in, count), from.luma[row] + luma_bytes(in, count - 1),
               luma_bytes(in, 1));
    grade_columns(table, &from, &to, 0, GROUP);
    copy_pixels(out, x, &to, 0, count);
}

static void grade_folded(const lg_program *program, const lg_job *job)
{
    const int rest = (job->right - job->left) % GROUP, end = job->right - rest;
    for (int top = job->top; top < job->bottom; top += 2) {
        int y[2] = {top, top + 1 < job->bottom ? top + 1 : top};
        if (program->in.shift_y || program->out.shift_y)
            lg_paired_rows(top / 2, job->height, program->interlaced, y);
        const rows in = rows_of(&program->in, &job->in, y, top / 2),
                   out = rows_of(&program->out, &job->out, y, top / 2);
        grade_columns(&program->folded, &in, &out, job->left, end);
        if (rest)
            grade_rest(&program->folded, &in, &out, end, rest);
    }
}
