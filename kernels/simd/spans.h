/* The operators' inner loops in vectors. Define SPANS as the name of the set, then include this. */
#include "c/spans.h"

#include "simd/attention.h"
#include "simd/conv1d.h"
#include "simd/lookup.h"
#include "simd/product.h"
#include "simd/softmax.h"
#include "simd/swiglu.h"

static void widen(float *to, const void *from, lg_op_type type, int64_t stride, int64_t n)
{
    const char *bytes = from;
    int64_t i = 0;
    for (; stride == 1 && i + LANES <= n; i += LANES, bytes += LANES * LG_OP_SIZE(type)) {
        if (type == LG_OP_F32)
            vstore(to + i, vload((const float *)bytes));
        else if (type == LG_OP_F16)
            vstore(to + i, vload_half(bytes));
        else
            vstore_int(to + i, vshift_left(vload_u16(bytes), 16));
    }
    if (i < n)
        lg_span_widen_c(to + i, bytes, type, stride, n - i);
}

/* As lg_bfloat_from_float. */
LG_INLINE vint to_bfloat(vfloat a)
{
    const vint bits = (vint)vselect(vequal(a, a), a, vsplat(NAN));
    const vint odd = vshift_right(vshift_left(bits, 15), 31);
    const vint half = vadd(odd, vsplat_int(0x7fff));
    return vshift_right(vadd(bits, half), 16);
}

static void narrow(void *to, lg_op_type type, int64_t stride, const float *from, int64_t n)
{
    char *bytes = to;
    int64_t i = 0;
    for (; stride == 1 && i + LANES <= n; i += LANES, bytes += LANES * LG_OP_SIZE(type)) {
        if (type == LG_OP_F32)
            vstore((float *)bytes, vload(from + i));
        else if (type == LG_OP_F16)
            vstore_half(bytes, vload(from + i));
        else
            vstore_u16(bytes, to_bfloat(vload(from + i)));
    }
    if (i < n)
        lg_span_narrow_c(bytes, type, stride, from + i, n - i);
}

const lg_spans SPANS = {
    .widen = widen,
    .narrow = narrow,
    .lookup = lookup,
    .lookup_slopes = lookup_slopes,
    .lookup_scatter = lookup_scatter,
    .dots = dots,
    .mix = mix,
    .softmax = softmax,
    .softmax_gradient = softmax_gradient,
    .swiglu = swiglu,
    .swiglu_gradient = swiglu_gradient,
    .taps = taps,
    .silu = silu,
    .silu_gradient = silu_gradient,
    .tile = tile,
};
