#include "c/spans.h"

#include "math/element.h"

/* In both directions, f32 has a loop of its own so that it is a plain copy. */

void lg_span_widen_c(float *to, const void *from, lg_op_type type, int64_t stride, int64_t n)
{
    if (type == LG_OP_F32) {
        for (int64_t i = 0; i < n; i++)
            to[i] = ((const float *)from)[i * stride];
    } else {
        for (int64_t i = 0; i < n; i++)
            to[i] = lg_element_load(from, type, i * stride);
    }
}

void lg_span_narrow_c(void *to, lg_op_type type, int64_t stride, const float *from, int64_t n)
{
    if (type == LG_OP_F32) {
        for (int64_t i = 0; i < n; i++)
            ((float *)to)[i * stride] = from[i];
    } else {
        for (int64_t i = 0; i < n; i++)
            lg_element_store(to, type, i * stride, from[i]);
    }
}

const lg_spans lg_spans_c = {
    .widen = lg_span_widen_c,
    .narrow = lg_span_narrow_c,
    .lookup = lg_span_lookup_c,
    .lookup_slopes = lg_span_lookup_slopes_c,
    .lookup_scatter = lg_span_lookup_scatter_c,
    .dots = lg_span_dots_c,
    .mix = lg_span_mix_c,
    .softmax = lg_span_softmax_c,
    .softmax_gradient = lg_span_softmax_gradient_c,
    .swiglu = lg_span_swiglu_c,
    .swiglu_gradient = lg_span_swiglu_gradient_c,
    .taps = lg_span_taps_c,
    .silu = lg_span_silu_c,
    .silu_gradient = lg_span_silu_gradient_c,
    .tile = lg_span_tile_c,
};
