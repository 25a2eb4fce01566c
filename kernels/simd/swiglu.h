/* SwiGLU's loops. Part of simd/spans.h. */
#include "c/spans.h"
#include "simd/vmath.h"

static void swiglu(float *out, const float *input, const float *gate, int64_t n)
{
    for (int64_t i = 0; i < n; i += LANES)
        vstore_some(out + i, n - i,
                    vload_some(input + i, n - i, 0) * vsilu(vload_some(gate + i, n - i, 0)));
}

static void swiglu_gradient(float *dinput, float *dgate, const float *dout, const float *input,
                            const float *gate, int64_t n)
{
    for (int64_t i = 0; i < n; i += LANES) {
        const vfloat d = vload_some(dout + i, n - i, 0), x = vload_some(input + i, n - i, 0);
        const vfloat z = vload_some(gate + i, n - i, 0), sigmoid = vsigmoid(z);
        vstore_some(dinput + i, n - i, d * (z * sigmoid));
        vstore_some(dgate + i, n - i, d * (x * vsilu_slope(z, sigmoid)));
    }
}
