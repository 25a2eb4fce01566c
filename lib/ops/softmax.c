#include "base/error.h"
#include "ops/call.h"
#include "ops/tensor.h"

lg_status lg_softmax_forward(const lg_tensor *x, const lg_op_options *options, lg_error *error)
{
    lg_op_call call;
    LG_TRY(lg_op_begin(&call, options, error));
    LG_TRY(lg_tensor_check_float(x, "x", 1, LG_MAX_RANK, error));
    LG_TRY(lg_tensor_expect(x, "x", x, LG_DENSE, error));
    const lg_softmax_job job = {.type = lg_tensor_type(x),
                                .groups = 1,
                                .rows = lg_tensor_count(x, 0, x->rank - 1),
                                .columns = x->shape[x->rank - 1],
                                .p = lg_tensor_data(x)};
    if (job.p)
        lg_op_add(&call, softmax_forward, &job);
    return lg_op_run(&call, error);
}

lg_status lg_softmax_backward(const lg_tensor *p, const lg_tensor *dout, const lg_tensor *values,
                              const lg_op_options *options, lg_error *error)
{
    lg_op_call call;
    LG_TRY(lg_op_begin(&call, options, error));
    LG_TRY(lg_tensor_check_float(p, "p", 2, LG_MAX_RANK, error));
    LG_TRY(lg_tensor_expect(p, "p", p, LG_DENSE, error));
    LG_TRY(lg_tensor_check(dout, "dout", p->rank, p->rank, error));
    const int last = p->rank - 1;
    const lg_softmax_job job = {.type = lg_tensor_type(p),
                                .groups = lg_tensor_count(p, 0, last - 1),
                                .rows = p->shape[last - 1],
                                .columns = p->shape[last],
                                .dim = dout->shape[last],
                                .p = lg_tensor_data(p),
                                .dout = dout->data,
                                .values = values ? values->data : NULL};
    lg_tensor like = *p;
    like.shape[last] = job.dim;
    LG_TRY(lg_tensor_expect(dout, "dout", &like, LG_DENSE, error));
    like.shape[last - 1] = job.columns;
    LG_TRY(lg_tensor_expect(values, "values", &like, LG_DENSE, error));
    if (job.p)
        lg_op_add(&call, softmax_backward, &job);
    return lg_op_run(&call, error);
}
