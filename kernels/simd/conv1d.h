/* The convolution's loops. Part of simd/spans.h. */
#include "c/spans.h"
#include "simd/vmath.h"

static void taps(float *sum, const float *a, int a_step, const float *b, const bool *keep,
                 int64_t n)
{
    enum {
        VECTORS = LG_CONV1D_LANES / LANES
    };
    vfloat total[VECTORS];
    LG_UNROLL
    for (int v = 0; v < VECTORS; v++)
        total[v] = vload(sum + v * LANES);
    for (int64_t i = 0; i < n; i++) {
        if (keep && !keep[i])
            continue;
        LG_UNROLL
        for (int v = 0; v < VECTORS; v++)
            total[v] = vfma(vload(a + i * a_step * LG_CONV1D_LANES + v * LANES),
                            vload(b + i * LG_CONV1D_LANES + v * LANES), total[v]);
    }
    LG_UNROLL
    for (int v = 0; v < VECTORS; v++)
        vstore(sum + v * LANES, total[v]);
}

static void silu(float *z, int64_t n)
{
    for (int64_t i = 0; i < n; i += LANES)
        vstore(z + i, vsilu(vload(z + i)));
}

static void silu_gradient(float *g, const float *z, int64_t n)
{
    for (int64_t i = 0; i < n; i += LANES)
        vstore(g + i, vload(g + i) * vsilu_slope(vload(z + i), vsigmoid(vload(z + i))));
}
