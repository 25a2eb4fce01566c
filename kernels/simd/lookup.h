/* The lookups' loops, a pixel a lane. Part of simd/spans.h. They follow math/lookup.h. */
#include "math/lookup.h"

#include "c/spans.h"
#include "simd/vmath.h"

typedef struct cells {
    int32_t origin[LANES];
    vfloat fraction[4], gain[4];
} cells;

LG_INLINE void locate(cells *cell, const lg_lookup_grid *grid, int axes, const lg_span_image *image,
                      int64_t i)
{
    vint origin = vsplat_int(0);
    LG_UNROLL
    for (int a = 0; a < axes; a++) {
        const vfloat x = vload(image->in[a] + i), last = vsplat((float)(grid->nodes[a] - 1));
        const vfloat t = a == 3 ? x * grid->density[a] : x / grid->binsize;
        const vfloat clamped = vmin(last, vmax(vsplat(0), t));
        const vint node = vtruncate(vmin(clamped, last - 1));
        const vmask inside = vequal(t, clamped);
        origin = vadd(origin, vmultiply(node, vsplat_int(grid->pitch[a])));
        cell->fraction[a] = clamped - vconvert(node);
        cell->gain[a] = vselect(inside, vsplat(grid->density[a]), 0 * clamped);
    }
    vstore_int(cell->origin, origin);
}

/* Neighbours in red are neighbours in memory, so plain loads of pairs beat gathers. */
LG_INLINE void load_corners(vfloat *value, const float *table, const lg_lookup_grid *grid, int axes,
                            const cells *cell)
{
    LG_UNROLL
    for (int k = 0; k < lg_lookup_corners(axes); k += 2) {
        const float *corner = table + lg_lookup_corner(grid->pitch, k);
        const vfloat a = vload_pairs(corner, cell->origin),
                     b = vload_pairs(corner, cell->origin + 2);
        value[k] = vevens(a, b);
        value[k + 1] = vodds(a, b);
    }
}

LG_INLINE vfloat blend(vfloat *value, int axes, const vfloat *fraction)
{
    LG_UNROLL
    for (int k = 15; k > 0; k--) {
        const int a = lg_lookup_last_axis(k), near = k - (1 << a);
        if (a < axes)
            value[near] = vfma(fraction[a], value[k] - value[near], value[near]);
    }
    return value[0];
}

LG_INLINE void lookup_vector(const lg_lookup_job *job, int axes, const lg_span_image *image,
                             int64_t i)
{
    cells cell;
    locate(&cell, &job->grid, axes, image, i);
    for (int c = 0; c < 3; c++) {
        vfloat value[16];
        load_corners(value, job->table[c], &job->grid, axes, &cell);
        vstore(image->out[c] + i, blend(value, axes, cell.fraction));
    }
}

LG_INLINE void slopes_vector(const lg_lookup_job *job, int axes, const lg_span_image *image,
                             int64_t i)
{
    cells cell;
    vfloat value[16] = {0}, rise[8];
    locate(&cell, &job->grid, axes, image, i);
    LG_UNROLL
    for (int c = 0; c < 3; c++) {
        const vfloat dout = vload(image->dout[c] + i);
        vfloat node[16];
        load_corners(node, job->table[c], &job->grid, axes, &cell);
        LG_UNROLL
        for (int k = 0; k < lg_lookup_corners(axes); k++)
            value[k] = vfma(dout, node[k], value[k]);
    }
    LG_UNROLL
    for (int k = lg_lookup_corners(axes) - 1; k > 0; k--) {
        const int a = lg_lookup_last_axis(k), near = k - (1 << a);
        rise[near] = value[k] - value[near];
        value[near] = vfma(cell.fraction[a], rise[near], value[near]);
        if (near == 0 && image->din[a])
            vstore(image->din[a] + i, cell.gain[a] * blend(rise, a, cell.fraction));
    }
}

/* The weights are found a pixel a lane, and added a channel a lane. */
LG_INLINE void scatter_vector(float (*sums)[4], const lg_lookup_grid *grid, int axes,
                              const lg_span_image *image, int64_t i)
{
    cells cell;
    vfloat weight[16];
    locate(&cell, grid, axes, image, i);
    weight[0] = vsplat(1);
    LG_UNROLL
    for (int k = 1; k < lg_lookup_corners(axes); k++) {
        const int a = lg_lookup_last_axis(k), near = k - (1 << a);
        weight[k] = weight[near] * cell.fraction[a];
        weight[near] *= 1 - cell.fraction[a];
    }
    for (int lane = 0; lane < LANES; lane++, i++) {
        const vquad dout = {image->dout[0][i], image->dout[1][i], image->dout[2][i], 0};
        float(*origin)[4] = sums + cell.origin[lane];
        LG_UNROLL
        for (int k = 0; k < lg_lookup_corners(axes); k++) {
            float *sum = origin[lg_lookup_corner(grid->pitch, k)];
            vquad_store(sum, vquad_add_scaled(vquad_load(sum), dout, weight[k][lane]));
        }
    }
}

static void lookup(const lg_lookup_job *job, const lg_span_image *image, int64_t first)
{
    for (; first + LANES <= job->pixels; first += LANES) {
        if (job->grid.axes == 3)
            lookup_vector(job, 3, image, first);
        else
            lookup_vector(job, 4, image, first);
    }
    lg_span_lookup_c(job, image, first);
}

static void lookup_slopes(const lg_lookup_job *job, const lg_span_image *image, int64_t first)
{
    for (; first + LANES <= job->pixels; first += LANES) {
        if (job->grid.axes == 3)
            slopes_vector(job, 3, image, first);
        else
            slopes_vector(job, 4, image, first);
    }
    lg_span_lookup_slopes_c(job, image, first);
}

static void lookup_scatter(float (*sums)[4], const lg_lookup_grid *given,
                           const lg_span_image *image, int64_t first, int64_t end)
{
    const lg_lookup_grid grid = *given; /* a copy, which the stores cannot alias */
    for (; first + LANES <= end; first += LANES) {
        if (grid.axes == 3)
            scatter_vector(sums, &grid, 3, image, first);
        else
            scatter_vector(sums, &grid, 4, image, first);
    }
    lg_span_lookup_scatter_c(sums, given, image, first, end);
}
