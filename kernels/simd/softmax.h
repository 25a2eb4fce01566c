/* Softmax's loops. Part of simd/spans.h. */
#include "c/spans.h"
#include "simd/vmath.h"

enum {
    SUM_BLOCK = 1024 /* a long row is summed in blocks, or its rounding errors would add up */
};

/* A row's last, partial vector stays in a register: masked stores are slow to read back. */
static void softmax(float *x, int64_t n)
{
    const int64_t whole = n - n % LANES;
    vfloat tail = vload_some(x + whole, n - whole, -INFINITY), top = tail;
    for (int64_t i = 0; i < whole; i += LANES)
        top = vmax(top, vload(x + i));
    top = vsplat(vlargest(top));
    vfloat sum = tail = vexp(tail - top);
    float blocks = 0;
    for (int64_t i = 0; i < whole; i += LANES) {
        const vfloat e = vexp(vload(x + i) - top);
        vstore(x + i, e);
        sum += e;
        if ((i + LANES) % SUM_BLOCK == 0) {
            blocks += vsum(sum);
            sum = vsplat(0);
        }
    }
    const vfloat scale = vsplat(1 / (blocks + vsum(sum)));
    for (int64_t i = 0; i < whole; i += LANES)
        vstore(x + i, vload(x + i) * scale);
    vstore_some(x + whole, n - whole, tail * scale);
}

static void softmax_gradient(float *dx, const float *p, const float *dp, int64_t n)
{
    vfloat sum = vsplat(0);
    for (int64_t i = 0; i < n; i += LANES)
        sum = vfma(vload_some(p + i, n - i, 0), vload_some(dp + i, n - i, 0), sum);
    const vfloat mean = vsplat(vsum(sum));
    for (int64_t i = 0; i < n; i += LANES)
        vstore_some(dx + i, n - i,
                    vload_some(p + i, n - i, 0) * (vload_some(dp + i, n - i, 0) - mean));
}
