/* Row softmax and its fused backward pass on the CPU. */
#include <math.h>

#include "c/spans.h"

/* NaN, +inf and a row of -inf need no test: each makes the sum NaN. */
void lg_span_softmax_c(float *x, int64_t n)
{
    float top = -INFINITY;
    for (int64_t i = 0; i < n; i++)
        top = x[i] > top ? x[i] : top;
    double sum = 0;
    for (int64_t i = 0; i < n; i++) {
        x[i] = expf(x[i] - top);
        sum += x[i];
    }
    const float scale = (float)(1 / sum);
    for (int64_t i = 0; i < n; i++)
        x[i] *= scale;
}

void lg_span_softmax_gradient_c(float *dx, const float *p, const float *dp, int64_t n)
{
    double mean = 0;
    for (int64_t i = 0; i < n; i++)
        mean += p[i] * dp[i];
    for (int64_t i = 0; i < n; i++)
        dx[i] = p[i] * (dp[i] - (float)mean);
}

static lg_span row_of(const lg_softmax_job *job, const void *tensor, int64_t row, int64_t length)
{
    return lg_span_at(tensor, job->type, row * length, 1, length);
}

static size_t forward_bytes(const void *opaque)
{
    const lg_softmax_job *job = opaque;
    return job->type == LG_OP_F32 ? 0 : job->columns * sizeof(float);
}

static int forward(const void *opaque, const lg_op_context *context)
{
    const lg_softmax_job *job = opaque;
    for (int64_t row = 0; row < job->groups * job->rows; row++) {
        const lg_span span = row_of(job, job->p, row, job->columns);
        float *x = lg_span_read(context->spans, span, context->scratch);
        context->spans->softmax(x, job->columns);
        lg_span_write(context->spans, span, x);
    }
    return 0;
}

/* A row of dp, and for 16-bit types a row of p, a row of dout and a group's values. */
static size_t backward_bytes(const void *opaque)
{
    const lg_softmax_job *job = opaque;
    const size_t values = job->type == LG_OP_F32 ? 0 : job->columns * job->dim;
    return (2 * job->columns + job->dim + values) * sizeof(float);
}

static int backward(const void *opaque, const lg_op_context *context)
{
    const lg_softmax_job *job = opaque;
    const lg_spans *spans = context->spans;
    float *dp = context->scratch, *p_buffer = dp + job->columns;
    float *dout_buffer = p_buffer + job->columns, *values_buffer = dout_buffer + job->dim;
    for (int64_t group = 0; group < job->groups; group++) {
        const lg_span matrix = row_of(job, job->values, group, job->columns * job->dim);
        const lg_span_rows values = {.data = lg_span_read(spans, matrix, values_buffer),
                                     .stride = job->dim,
                                     .count = job->columns,
                                     .dim = job->dim};
        for (int64_t row = group * job->rows; row < (group + 1) * job->rows; row++) {
            const lg_span dout = row_of(job, job->dout, row, job->dim);
            const lg_span span = row_of(job, job->p, row, job->columns);
            float *p = lg_span_read(spans, span, p_buffer);
            spans->dots(dp, lg_span_read(spans, dout, dout_buffer), &values);
            spans->softmax_gradient(p, p, dp, job->columns);
            lg_span_write(spans, span, p);
        }
    }
    return 0;
}

const lg_op_kernel lg_c_softmax_forward = {forward, forward_bytes};
const lg_op_kernel lg_c_softmax_backward = {backward, backward_bytes};
