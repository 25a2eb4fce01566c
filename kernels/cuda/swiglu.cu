/* Strided SwiGLU. A thread takes 16 bytes of a row. */
#include "math/swiglu.h"

#include "cuda/operators.cuh"

constexpr int THREADS = 256;

/* f32 is exact to an ulp or two. A 16-bit result hides the error of the quick form. */
template <lg_op_type TYPE> LG_INLINE float sigmoid_for(float z)
{
    return TYPE == LG_OP_F32 ? lg_sigmoid(z) : quick_sigmoid(z);
}

template <lg_op_type TYPE> LG_INLINE float silu_for(float z)
{
    return TYPE == LG_OP_F32 ? lg_silu(z) : z * quick_sigmoid(z);
}

/* Finds this thread's elements. Returns how many there are from the first to the row's end. */
LG_INLINE int64_t locate(int64_t *at, const lg_swiglu_job &job, int width)
{
    const int64_t per_row = divide_up(job.shape[0], width), number = thread_number();
    const int64_t row = number < per_row ? 0 : number / per_row;
    const int64_t column = (number - row * per_row) * width;
    if (row >= job.rows)
        return 0;
    lg_swiglu_locate(at, &job, row, column);
    return job.shape[0] - column;
}

template <lg_op_type TYPE>
LG_INLINE pack<TYPE, WIDE<TYPE>> load(const lg_swiglu_job &job, int operand, const int64_t *at,
                                      int64_t n)
{
    return load_pack<TYPE>(job.data[operand], at[operand], n, job.strides[operand][0]);
}

template <lg_op_type TYPE>
LG_INLINE void store(const lg_swiglu_job &job, int operand, const int64_t *at, const float *values,
                     int64_t n)
{
    if (job.data[operand])
        store_pack<TYPE>(job.data[operand], at[operand], values, n, job.strides[operand][0]);
}

template <lg_op_type TYPE> static __global__ void swiglu_forward(LG_JOB(lg_swiglu_job) job)
{
    int64_t at[LG_SWIGLU_OPERANDS];
    const int64_t n = locate(at, job, WIDE<TYPE>);
    if (n == 0)
        return;
    const auto input = load<TYPE>(job, LG_SWIGLU_INPUT, at, n);
    const auto gate = load<TYPE>(job, LG_SWIGLU_GATE, at, n);
    float out[WIDE<TYPE>];
    LG_UNROLL
    for (int i = 0; i < WIDE<TYPE>; i++)
        out[i] = unpack(input, i) * silu_for<TYPE>(unpack(gate, i));
    store<TYPE>(job, LG_SWIGLU_OUT, at, out, n);
}

template <lg_op_type TYPE> static __global__ void swiglu_backward(LG_JOB(lg_swiglu_job) job)
{
    int64_t at[LG_SWIGLU_OPERANDS];
    const int64_t n = locate(at, job, WIDE<TYPE>);
    if (n == 0)
        return;
    const auto input = load<TYPE>(job, LG_SWIGLU_INPUT, at, n);
    const auto gate = load<TYPE>(job, LG_SWIGLU_GATE, at, n);
    const auto dout = load<TYPE>(job, LG_SWIGLU_OUT, at, n);
    float dinput[WIDE<TYPE>], dgate[WIDE<TYPE>];
    LG_UNROLL
    for (int i = 0; i < WIDE<TYPE>; i++) {
        const float z = unpack(gate, i), sigmoid = sigmoid_for<TYPE>(z);
        dinput[i] = unpack(dout, i) * (z * sigmoid);
        dgate[i] = unpack(dout, i) * (unpack(input, i) * lg_silu_slope(z, sigmoid));
    }
    store<TYPE>(job, LG_SWIGLU_DINPUT, at, dinput, n);
    store<TYPE>(job, LG_SWIGLU_DGATE, at, dgate, n);
}

static __global__ void swiglu_f64(LG_JOB(lg_swiglu_job) job, bool backward)
{
    int64_t at[LG_SWIGLU_OPERANDS];
    if (locate(at, job, 1) == 0)
        return;
    if (backward)
        lg_swiglu_backward_f64(&job, at);
    else
        lg_swiglu_forward_f64(&job, at);
}

static int run(const lg_swiglu_job &job, const lg_op_context *context, bool backward)
{
    const int width = job.type == LG_OP_F64 ? 1 : 16 / LG_OP_SIZE(job.type);
    const int64_t blocks = divide_up(job.rows * divide_up(job.shape[0], width), THREADS);
    if (job.type == LG_OP_F64)
        return launch(swiglu_f64, blocks, THREADS, 0, context, job, backward);
    return launch(backward ? FOR_TYPE(job.type, swiglu_backward)
                           : FOR_TYPE(job.type, swiglu_forward),
                  blocks, THREADS, 0, context, job);
}

static int forward(const void *job, const lg_op_context *context)
{
    return run(*(const lg_swiglu_job *)job, context, false);
}

static int backward(const void *job, const lg_op_context *context)
{
    return run(*(const lg_swiglu_job *)job, context, true);
}

const lg_op_kernel lg_cuda_swiglu_forward = {forward, NULL};
const lg_op_kernel lg_cuda_swiglu_backward = {backward, NULL};
