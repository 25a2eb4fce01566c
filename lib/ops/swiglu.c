#include <stdlib.h>

#include "base/error.h"
#include "ops/call.h"
#include "ops/tensor.h"

_Static_assert(LG_SWIGLU_RANK == LG_MAX_RANK, "a job holds any tensor");

typedef const lg_tensor *operands[LG_SWIGLU_OPERANDS];

/* Lists the axes longer than 1, from the smallest stride to the largest. Returns their number. */
static int order_axes(int *order, const lg_tensor *tensor)
{
    int count = 0;
    for (int axis = 0; axis < tensor->rank; axis++) {
        if (tensor->shape[axis] < 2)
            continue;
        int i = count++;
        for (; i > 0 && llabs(tensor->strides[order[i - 1]]) >= llabs(tensor->strides[axis]); i--)
            order[i] = order[i - 1];
        order[i] = axis;
    }
    return count;
}

/* Whether `axis` is contiguous with the job's last axis in every operand, so that the two merge. */
static bool continues(const lg_swiglu_job *job, const operands tensors, int axis)
{
    const int last = job->rank - 1;
    for (int i = 0; i < LG_SWIGLU_OPERANDS; i++)
        if (lg_tensor_stride(tensors[i], axis) != job->strides[i][last] * job->shape[last])
            return false;
    return true;
}

/* Orders the axes as `result` lies in memory and merges all that it can, so rows are long. */
static void describe(lg_swiglu_job *job, const operands tensors, const lg_tensor *result)
{
    *job = (lg_swiglu_job){.type = lg_tensor_type(result), .shape = {1}};
    int order[LG_MAX_RANK];
    const int count = order_axes(order, result);
    for (int k = 0; k < count; k++) {
        if (k > 0 && continues(job, tensors, order[k])) {
            job->shape[job->rank - 1] *= result->shape[order[k]];
            continue;
        }
        for (int i = 0; i < LG_SWIGLU_OPERANDS; i++)
            job->strides[i][job->rank] = lg_tensor_stride(tensors[i], order[k]);
        job->shape[job->rank++] = result->shape[order[k]];
    }
    job->rows = lg_tensor_count(result, 0, result->rank) / job->shape[0];
    for (int i = 0; i < LG_SWIGLU_OPERANDS; i++)
        job->data[i] = lg_tensor_data(tensors[i]);
}

static lg_status check_inputs(const lg_tensor *input, const lg_tensor *gate, lg_error *error)
{
    LG_TRY(lg_tensor_check(input, "input", 0, LG_MAX_RANK, error));
    if (input->dtype == LG_DTYPE_I32)
        return lg_fail(error, LG_ERROR_ARGUMENT, "input is i32, and must be f32, f16, bf16 or f64");
    return lg_tensor_expect(gate, "gate", input, 0, error);
}

lg_status lg_swiglu_forward(const lg_tensor *out, const lg_tensor *input, const lg_tensor *gate,
                            const lg_op_options *options, lg_error *error)
{
    lg_op_call call;
    lg_swiglu_job job;
    LG_TRY(lg_op_begin(&call, options, error));
    LG_TRY(check_inputs(input, gate, error));
    LG_TRY(lg_tensor_expect(out, "out", input, LG_RESULT, error));
    if (lg_tensor_data(out)) {
        describe(&job, (operands){input, gate, out}, out);
        lg_op_add(&call, swiglu_forward, &job);
    }
    return lg_op_run(&call, error);
}

lg_status lg_swiglu_backward(const lg_tensor *dinput, const lg_tensor *dgate, const lg_tensor *dout,
                             const lg_tensor *input, const lg_tensor *gate,
                             const lg_op_options *options, lg_error *error)
{
    lg_op_call call;
    lg_swiglu_job job;
    LG_TRY(lg_op_begin(&call, options, error));
    LG_TRY(check_inputs(input, gate, error));
    LG_TRY(lg_tensor_expect(dout, "dout", input, 0, error));
    LG_TRY(lg_tensor_expect(dinput, "dinput", input, LG_RESULT | LG_OPTIONAL, error));
    LG_TRY(lg_tensor_expect(dgate, "dgate", input, LG_RESULT | LG_OPTIONAL, error));
    const lg_tensor *result = dinput ? dinput : dgate;
    if (lg_tensor_data(result)) {
        describe(&job, (operands){input, gate, dout, dinput, dgate}, result);
        lg_op_add(&call, swiglu_backward, &job);
    }
    return lg_op_run(&call, error);
}
