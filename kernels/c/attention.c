/* Index-pair attention on the CPU, one head of one row at a time. */
#include "c/spans.h"
#include "math/element.h"

void lg_span_dots_c(float *out, const float *vector, const lg_span_rows *rows)
{
    for (int64_t i = 0; i < rows->count; i++) {
        const float *row = lg_span_row(rows, i);
        float sum[4] = {0}; /* in four parts, which the compiler may keep in one vector */
        int64_t c = 0;
        for (; c + 4 <= rows->dim; c += 4)
            for (int k = 0; k < 4; k++)
                sum[k] += vector[c + k] * row[c + k];
        out[i] = (sum[0] + sum[2]) + (sum[1] + sum[3]);
        for (; c < rows->dim; c++)
            out[i] += vector[c] * row[c];
    }
}

void lg_span_mix_c(float *restrict out, const float *weights, const lg_span_rows *rows)
{
    for (int64_t c = 0; c < rows->dim; c++)
        out[c] = 0;
    for (int64_t i = 0; i < rows->count; i++) {
        const float *row = lg_span_row(rows, i);
        for (int64_t c = 0; c < rows->dim; c++)
            out[c] += weights[i] * row[c];
    }
}

typedef struct head {
    const lg_attention_job *job;
    const lg_spans *spans;
    int64_t row, number;
    int64_t first;       /* slot */
    lg_span_rows others; /* this head at the other end of each of the row's pairs */
    float *column[2];    /* room for a value a slot */
    float *vector[2];    /* room for `dim` values */
} head;

/* Every row at the other end is read many times, so 16-bit ones are widened once, up front. */
static bool widens_others(const lg_attention_job *job)
{
    return job->type != LG_OP_F32 && job->others;
}

static size_t scratch_bytes(const void *opaque)
{
    const lg_attention_job *job = opaque;
    const size_t others = widens_others(job) ? job->index.others * job->heads * job->dim : 0;
    return (2 * job->index.longest + 2 * job->dim + others) * sizeof(float);
}

static void widen_others(float *to, const lg_attention_job *job, const lg_spans *spans)
{
    const int64_t width = job->heads * job->dim;
    for (int64_t row = 0; row < job->index.others; row++)
        lg_span_read(spans, lg_span_at(job->others, job->type, row * job->other_stride, 1, width),
                     to + row * width);
}

static int each_head(const lg_attention_job *job, const lg_op_context *context,
                     void (*work)(const head *))
{
    head h = {.job = job, .spans = context->spans, .column[0] = context->scratch};
    h.column[1] = h.column[0] + job->index.longest;
    h.vector[0] = h.column[1] + job->index.longest;
    h.vector[1] = h.vector[0] + job->dim;
    h.others = (lg_span_rows){.stride = job->other_stride, .dim = job->dim};
    const float *others = job->others;
    if (widens_others(job)) {
        widen_others(h.vector[1] + job->dim, job, h.spans);
        others = h.vector[1] + job->dim;
        h.others.stride = job->heads * job->dim;
    }
    for (h.row = 0; h.row < job->index.rows; h.row++) {
        h.first = job->index.start[h.row];
        h.others.count = job->index.start[h.row + 1] - h.first;
        h.others.index = job->index.other + h.first;
        for (h.number = 0; h.number < job->heads; h.number++) {
            h.others.data = job->others ? others + h.number * job->dim : NULL;
            work(&h);
        }
    }
    return 0;
}

/* Where a [pairs, heads] tensor holds this head of the row's pair i. */
LG_INLINE int64_t pair_at(const head *h, int64_t i)
{
    const int64_t *pair = h->job->index.pair;
    return (pair ? pair[h->first + i] : h->first + i) * h->job->heads + h->number;
}

/* In both directions, f32 has a loop of its own so that it is a plain copy. */

static float *read_column(float *column, const head *h, const void *pairs)
{
    if (h->job->type == LG_OP_F32) {
#pragma GCC unroll 4
        for (int64_t i = 0; i < h->others.count; i++)
            column[i] = ((const float *)pairs)[pair_at(h, i)];
    } else {
        for (int64_t i = 0; i < h->others.count; i++)
            column[i] = lg_element_load(pairs, h->job->type, pair_at(h, i));
    }
    return column;
}

static void write_column(const head *h, const float *column)
{
    if (h->job->type == LG_OP_F32) {
#pragma GCC unroll 4
        for (int64_t i = 0; i < h->others.count; i++)
            ((float *)h->job->pairs)[pair_at(h, i)] = column[i];
    } else {
        for (int64_t i = 0; i < h->others.count; i++)
            lg_element_store(h->job->pairs, h->job->type, pair_at(h, i), column[i]);
    }
}

static lg_span own_vector(const head *h)
{
    const lg_attention_job *job = h->job;
    return lg_span_at(job->rows, job->type, h->row * job->row_stride + h->number * job->dim, 1,
                      job->dim);
}

static void add(float *sum, const float *term, int64_t n)
{
    for (int64_t i = 0; i < n; i++)
        sum[i] += term[i];
}

static void head_dots(const head *h)
{
    float *dots = h->column[0];
    if (h->job->dim > 0)
        h->spans->dots(dots, lg_span_read(h->spans, own_vector(h), h->vector[0]), &h->others);
    else
        memset(dots, 0, h->others.count * sizeof *dots);
    if (h->job->accumulate)
        add(dots, read_column(h->column[1], h, h->job->pairs), h->others.count);
    write_column(h, dots);
}

static void head_sums(const head *h)
{
    const lg_span own = own_vector(h);
    float *sums = h->job->accumulate ? h->vector[0] : lg_span_place(own, h->vector[0]);
    h->spans->mix(sums, read_column(h->column[0], h, h->job->pairs), &h->others);
    if (h->job->accumulate)
        add(sums, lg_span_read(h->spans, own, h->vector[1]), own.count);
    lg_span_write(h->spans, own, sums);
}

static void head_softmax(const head *h)
{
    h->spans->softmax(read_column(h->column[0], h, h->job->pairs), h->others.count);
    write_column(h, h->column[0]);
}

static void head_softmax_gradient(const head *h)
{
    float *gradient = read_column(h->column[0], h, h->job->pairs);
    const float *p = read_column(h->column[1], h, h->job->probabilities);
    h->spans->softmax_gradient(gradient, p, gradient, h->others.count);
    write_column(h, gradient);
}

static int dots(const void *job, const lg_op_context *context)
{
    return each_head(job, context, head_dots);
}

static int sums(const void *job, const lg_op_context *context)
{
    return each_head(job, context, head_sums);
}

static int softmax_forward(const void *job, const lg_op_context *context)
{
    return each_head(job, context, head_softmax);
}

static int softmax_backward(const void *job, const lg_op_context *context)
{
    return each_head(job, context, head_softmax_gradient);
}

const lg_op_kernel lg_c_attention_dots = {dots, scratch_bytes};
const lg_op_kernel lg_c_attention_sums = {sums, scratch_bytes};
const lg_op_kernel lg_c_attention_softmax_forward = {softmax_forward, scratch_bytes};
const lg_op_kernel lg_c_attention_softmax_backward = {softmax_backward, scratch_bytes};
