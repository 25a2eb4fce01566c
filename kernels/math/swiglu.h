/* The parts of SwiGLU that are not vectorised: finding a row, and f64. */
#ifndef LG_MATH_SWIGLU_H
#define LG_MATH_SWIGLU_H

#include "math/silu.h"
#include "operators.h"

/* Where element `column` of a row is, in each operand. Up to two axes need no division. */
LG_INLINE void lg_swiglu_locate(int64_t at[LG_SWIGLU_OPERANDS], const lg_swiglu_job *job,
                                int64_t row, int64_t column)
{
    LG_UNROLL
    for (int i = 0; i < LG_SWIGLU_OPERANDS; i++)
        at[i] = column * job->strides[i][0];
    for (int axis = 1; row > 0; axis++) {
        const int64_t outer = row < job->shape[axis] ? 0 : row / job->shape[axis];
        LG_UNROLL
        for (int i = 0; i < LG_SWIGLU_OPERANDS; i++)
            at[i] += (row - outer * job->shape[axis]) * job->strides[i][axis];
        row = outer;
    }
}

LG_INLINE double *lg_swiglu_f64(const lg_swiglu_job *job, const int64_t *at, int operand)
{
    return (double *)job->data[operand] + at[operand];
}

LG_INLINE void lg_swiglu_forward_f64(const lg_swiglu_job *job, const int64_t *at)
{
    const double input = *lg_swiglu_f64(job, at, LG_SWIGLU_INPUT);
    const double gate = *lg_swiglu_f64(job, at, LG_SWIGLU_GATE);
    *lg_swiglu_f64(job, at, LG_SWIGLU_OUT) = input * (gate * lg_sigmoid_f64(gate));
}

LG_INLINE void lg_swiglu_backward_f64(const lg_swiglu_job *job, const int64_t *at)
{
    const double input = *lg_swiglu_f64(job, at, LG_SWIGLU_INPUT);
    const double gate = *lg_swiglu_f64(job, at, LG_SWIGLU_GATE);
    const double dout = *lg_swiglu_f64(job, at, LG_SWIGLU_OUT), sigmoid = lg_sigmoid_f64(gate);
    if (job->data[LG_SWIGLU_DINPUT])
        *lg_swiglu_f64(job, at, LG_SWIGLU_DINPUT) = dout * (gate * sigmoid);
    if (job->data[LG_SWIGLU_DGATE])
        *lg_swiglu_f64(job, at, LG_SWIGLU_DGATE) =
            dout * (input * lg_silu_slope_f64(gate, sigmoid));
}

#endif
