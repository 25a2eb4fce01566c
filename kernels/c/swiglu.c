/* Strided SwiGLU on the CPU. */
#include "math/swiglu.h"

#include "c/spans.h"

enum {
    SPAN = 512
};

void lg_span_swiglu_c(float *out, const float *input, const float *gate, int64_t n)
{
    for (int64_t i = 0; i < n; i++)
        out[i] = input[i] * lg_silu(gate[i]);
}

void lg_span_swiglu_gradient_c(float *dinput, float *dgate, const float *dout, const float *input,
                               const float *gate, int64_t n)
{
    for (int64_t i = 0; i < n; i++) {
        const float d = dout[i], x = input[i], z = gate[i], sigmoid = lg_sigmoid(z);
        dinput[i] = d * (z * sigmoid);
        dgate[i] = d * (x * lg_silu_slope(z, sigmoid));
    }
}

/* Up to SPAN elements of a row, starting at at[operand]. */
static void run_span(const lg_swiglu_job *job, const lg_spans *spans, bool backward,
                     const int64_t *at, int64_t n)
{
    float buffer[LG_SWIGLU_OPERANDS][SPAN], *v[LG_SWIGLU_OPERANDS];
    lg_span span[LG_SWIGLU_OPERANDS];
    const int inputs = backward ? LG_SWIGLU_DINPUT : LG_SWIGLU_OUT;
    for (int i = 0; i < LG_SWIGLU_OPERANDS; i++) {
        span[i] =
            lg_span_at(job->data[i], job->type, at[i], job->strides[i][0], job->data[i] ? n : 0);
        v[i] = i < inputs ? lg_span_read(spans, span[i], buffer[i])
                          : lg_span_place(span[i], buffer[i]);
    }
    if (backward)
        spans->swiglu_gradient(v[LG_SWIGLU_DINPUT], v[LG_SWIGLU_DGATE], v[LG_SWIGLU_OUT],
                               v[LG_SWIGLU_INPUT], v[LG_SWIGLU_GATE], n);
    else
        spans->swiglu(v[LG_SWIGLU_OUT], v[LG_SWIGLU_INPUT], v[LG_SWIGLU_GATE], n);
    for (int i = inputs; i < LG_SWIGLU_OPERANDS; i++)
        lg_span_write(spans, span[i], v[i]);
}

static int run(const lg_swiglu_job *job, const lg_spans *spans, bool backward)
{
    const int64_t step = job->type == LG_OP_F64 ? 1 : SPAN;
    for (int64_t row = 0; row < job->rows; row++) {
        for (int64_t column = 0; column < job->shape[0]; column += step) {
            int64_t at[LG_SWIGLU_OPERANDS];
            lg_swiglu_locate(at, job, row, column);
            if (job->type != LG_OP_F64)
                run_span(job, spans, backward, at, lg_span_min(SPAN, job->shape[0] - column));
            else if (backward)
                lg_swiglu_backward_f64(job, at);
            else
                lg_swiglu_forward_f64(job, at);
        }
    }
    return 0;
}

static int forward(const void *job, const lg_op_context *context)
{
    return run(job, context->spans, false);
}

static int backward(const void *job, const lg_op_context *context)
{
    return run(job, context->spans, true);
}

const lg_op_kernel lg_c_swiglu_forward = {forward, NULL};
const lg_op_kernel lg_c_swiglu_backward = {backward, NULL};
