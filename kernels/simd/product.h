#include "c/spans.h"
#include "simd/simd.h"

static void tile(float (*out)[LG_TILE_COLUMNS], const float *const *rows, int step,
                 const float *panel, int panel_stride, int depth)
{
    enum {
        ACROSS = LG_TILE_COLUMNS / LANES
    };
    vfloat sum[LG_TILE_ROWS * ACROSS];
    LG_UNROLL
    for (int i = 0; i < LG_TILE_ROWS * ACROSS; i++)
        sum[i] = vsplat(0);
    for (ptrdiff_t k = 0; k < depth; k++) {
        LG_UNROLL
        for (int i = 0; i < LG_TILE_ROWS * ACROSS; i++)
            sum[i] = vfma(vsplat(rows[i / ACROSS][k * step]),
                          vload(panel + k * panel_stride + i % ACROSS * LANES), sum[i]);
    }
    LG_UNROLL
    for (int i = 0; i < LG_TILE_ROWS * ACROSS; i++)
        vstore(out[i / ACROSS] + i % ACROSS * LANES, sum[i]);
}
