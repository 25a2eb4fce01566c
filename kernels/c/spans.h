/* A CPU kernel walks its tensors in portable C and hands spans of dense floats to these loops.
 * So dtypes and strides are handled once, and an instruction set supplies only arithmetic. */
#ifndef LG_C_SPANS_H
#define LG_C_SPANS_H

#include "operators.h"

enum {
    LG_CONV1D_LANES = 32, /* channels that are convolved together */
    LG_TILE_ROWS = 4,     /* of a matrix product, that stay in registers */
    LG_TILE_COLUMNS = 16
};

/* Vectors of `dim` floats. Vector i is at data + index[i] * stride, or at data + i * stride. */
typedef struct lg_span_rows {
    const float *data;
    const int32_t *index;
    int64_t stride, count, dim;
} lg_span_rows;

/* One image of a lookup job. */
typedef struct lg_span_image {
    const float *in[4], *dout[3];
    float *out[3], *din[4];
} lg_span_image;

typedef void lg_span_widen(float *to, const void *from, lg_op_type type, int64_t stride, int64_t n);
typedef void lg_span_narrow(void *to, lg_op_type type, int64_t stride, const float *from,
                            int64_t n);

/* Pixels `first` to job->pixels - 1. */
typedef void lg_span_lookup(const lg_lookup_job *job, const lg_span_image *image, int64_t first);

/* Adds the table gradient of pixels `first` to end - 1 to sums[node][channel]. */
typedef void lg_span_scatter(float (*sums)[4], const lg_lookup_grid *grid,
                             const lg_span_image *image, int64_t first, int64_t end);

/* out[i] = vector . rows[i] */
typedef void lg_span_dots(float *out, const float *vector, const lg_span_rows *rows);
/* out = the sum of weights[i] * rows[i] */
typedef void lg_span_mix(float *out, const float *weights, const lg_span_rows *rows);

typedef void lg_span_softmax(float *x, int64_t n);
/* dx = p * (dp - p . dp). It may be either of them. */
typedef void lg_span_softmax_gradient(float *dx, const float *p, const float *dp, int64_t n);

/* Here a result may be any of the inputs. */
typedef void lg_span_swiglu(float *out, const float *input, const float *gate, int64_t n);
typedef void lg_span_swiglu_gradient(float *dinput, float *dgate, const float *dout,
                                     const float *input, const float *gate, int64_t n);

/* Rows of LG_CONV1D_LANES: sum += a[i * a_step] * b[i], for each i < n where keep[i], if given. */
typedef void lg_span_taps(float *sum, const float *a, int a_step, const float *b, const bool *keep,
                          int64_t n);
/* z = silu(z), and g *= silu'(z). n is a multiple of LG_CONV1D_LANES. */
typedef void lg_span_silu(float *z, int64_t n);
typedef void lg_span_silu_gradient(float *g, const float *z, int64_t n);

/* tile[i] = the sum over k < depth of rows[i][k * step] * panel[k]. */
typedef void lg_span_tile(float (*tile)[LG_TILE_COLUMNS], const float *const *rows, int step,
                          const float *panel, int panel_stride, int depth);

struct lg_spans {
    lg_span_widen *widen;
    lg_span_narrow *narrow;
    lg_span_lookup *lookup, *lookup_slopes;
    lg_span_scatter *lookup_scatter;
    lg_span_dots *dots;
    lg_span_mix *mix;
    lg_span_softmax *softmax;
    lg_span_softmax_gradient *softmax_gradient;
    lg_span_swiglu *swiglu;
    lg_span_swiglu_gradient *swiglu_gradient;
    lg_span_taps *taps;
    lg_span_silu *silu;
    lg_span_silu_gradient *silu_gradient;
    lg_span_tile *tile;
};

/* The portable loops, each in its operator's file. The vector loops leave odd cases to them. */
lg_span_widen lg_span_widen_c;
lg_span_narrow lg_span_narrow_c;
lg_span_lookup lg_span_lookup_c, lg_span_lookup_slopes_c;
lg_span_scatter lg_span_lookup_scatter_c;
lg_span_dots lg_span_dots_c;
lg_span_mix lg_span_mix_c;
lg_span_softmax lg_span_softmax_c;
lg_span_softmax_gradient lg_span_softmax_gradient_c;
lg_span_swiglu lg_span_swiglu_c;
lg_span_swiglu_gradient lg_span_swiglu_gradient_c;
lg_span_taps lg_span_taps_c;
lg_span_silu lg_span_silu_c;
lg_span_silu_gradient lg_span_silu_gradient_c;
lg_span_tile lg_span_tile_c;

static inline int64_t lg_span_min(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static inline const float *lg_span_row(const lg_span_rows *rows, int64_t i)
{
    return rows->data + (rows->index ? rows->index[i] : i) * rows->stride;
}

/* Elements of a tensor, `stride` apart. */
typedef struct lg_span {
    void *data;
    lg_op_type type;
    int64_t stride, count;
} lg_span;

static inline lg_span lg_span_at(const void *tensor, lg_op_type type, int64_t at, int64_t stride,
                                 int64_t count)
{
    return (lg_span){count ? (char *)tensor + at * LG_OP_SIZE(type) : NULL, type, stride, count};
}

/* Where to compute a span: in place if it is dense f32, otherwise in `buffer`. */
static inline float *lg_span_place(lg_span span, float *buffer)
{
    return span.data && span.type == LG_OP_F32 && span.stride == 1 ? span.data : buffer;
}

/* Returns the span's values as floats, where lg_span_place puts them. */
static inline float *lg_span_read(const lg_spans *spans, lg_span span, float *buffer)
{
    float *values = lg_span_place(span, buffer);
    if (span.data && values != span.data)
        spans->widen(values, span.data, span.type, span.stride, span.count);
    return values;
}

/* Stores `values` unless they are there already, or the span has no data. */
static inline void lg_span_write(const lg_spans *spans, lg_span span, const float *values)
{
    if (span.data && values != span.data)
        spans->narrow(span.data, span.type, span.stride, values, span.count);
}

#endif
