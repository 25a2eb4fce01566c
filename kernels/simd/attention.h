/* Attention's loops. Part of simd/spans.h. Both take four rows at a time: that gives four
 * independent chains of multiply-adds, and four dot products share one sum across lanes. */
#include "c/spans.h"
#include "simd/vmath.h"

LG_INLINE vquad four_dots(const float *vector, const float *const row[4], int64_t dim)
{
    vfloat sum[4] = {0};
    int64_t c = 0;
    for (; c + LANES <= dim; c += LANES) {
        LG_UNROLL
        for (int k = 0; k < 4; k++)
            sum[k] = vfma(vload(vector + c), vload(row[k] + c), sum[k]);
    }
    if (c < dim) {
        LG_UNROLL
        for (int k = 0; k < 4; k++)
            sum[k] =
                vfma(vload_first(vector + c, dim - c), vload_first(row[k] + c, dim - c), sum[k]);
    }
    return vsum4(sum[0], sum[1], sum[2], sum[3]);
}

static void dots(float *out, const float *vector, const lg_span_rows *given)
{
    const lg_span_rows rows = *given;
    if (rows.count < 4) {
        lg_span_dots_c(out, vector, given);
        return;
    }
    for (int64_t next = 0; next < rows.count; next += 4) {
        const int64_t i = lg_span_min(next, rows.count - 4); /* the last four may overlap */
        const float *const row[4] = {lg_span_row(&rows, i), lg_span_row(&rows, i + 1),
                                     lg_span_row(&rows, i + 2), lg_span_row(&rows, i + 3)};
        vquad_store(out + i, four_dots(vector, row, rows.dim));
    }
}

/* Mixes `vectors` vectors from column c on. If `partial`, that is one, and it ends the row. */
LG_INLINE void mix_columns(float *out, const float *weights, const lg_span_rows *rows, int64_t c,
                           int vectors, bool partial)
{
    const int64_t rest = partial ? rows->dim - c : LANES;
    vfloat sum[2][4] = {0};
    for (int64_t i = 0; i < rows->count; i += 4) {
        LG_UNROLL
        for (int k = 0; k < 4; k++) {
            if (i + k == rows->count)
                break;
            const float *row = lg_span_row(rows, i + k) + c;
            LG_UNROLL
            for (int v = 0; v < vectors; v++)
                sum[v][k] =
                    vfma(vsplat(weights[i + k]),
                         partial ? vload_first(row, rest) : vload(row + v * LANES), sum[v][k]);
        }
    }
    LG_UNROLL
    for (int v = 0; v < vectors; v++)
        vstore_some(out + c + v * LANES, rest, (sum[v][0] + sum[v][1]) + (sum[v][2] + sum[v][3]));
}

static void mix(float *out, const float *weights, const lg_span_rows *given)
{
    const lg_span_rows rows = *given;
    int64_t c = 0;
    for (; c + 2 * LANES <= rows.dim; c += 2 * LANES)
        mix_columns(out, weights, &rows, c, 2, false);
    for (; c + LANES <= rows.dim; c += LANES)
        mix_columns(out, weights, &rows, c, 1, false);
    if (c < rows.dim)
        mix_columns(out, weights, &rows, c, 1, true);
}
