#include <inttypes.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/sized.h"
#include "ops/call.h"
#include "ops/tensor.h"

enum {
    OPTIONAL_RESULT = LG_RESULT | LG_OPTIONAL,
    WIDEST = 1 << 16
};

typedef struct conv {
    lg_op_call call;
    lg_conv1d_inputs in;
    lg_conv1d_job job;
} conv;

/* Checks a [batch, channel, step] or [channel, tap] tensor, and makes its view. */
static lg_status read_view(lg_op_view *view, const lg_tensor *tensor, const char *name,
                           const lg_tensor *like, unsigned rules, lg_error *error)
{
    LG_TRY(lg_tensor_expect(tensor, name, like, rules, error));
    *view = (lg_op_view){.data = lg_tensor_data(tensor),
                         .batch = like->rank == 3 ? lg_tensor_stride(tensor, 0) : 0,
                         .channel = lg_tensor_stride(tensor, like->rank - 2),
                         .step = lg_tensor_stride(tensor, like->rank - 1)};
    return LG_OK;
}

static lg_status read_state(lg_op_view *view, const conv *c, const lg_tensor *tensor,
                            const char *name, unsigned rules, lg_error *error)
{
    const lg_conv1d_job *job = &c->job;
    if (tensor && c->in.seq_idx)
        return lg_fail(error, LG_ERROR_ARGUMENT, "seq_idx cannot be combined with %s", name);
    return read_view(view, tensor, name,
                     LG_LIKE(c->in.x->dtype, 3, job->state_rows, job->channels, job->state_length),
                     rules, error);
}

static lg_status read_weights(conv *c, lg_error *error)
{
    const lg_tensor *weight = c->in.weight;
    lg_conv1d_job *job = &c->job;
    LG_TRY(lg_tensor_check_float(weight, "weight", 2, 2, error));
    job->weight_type = lg_tensor_type(weight);
    job->width = weight->shape[1];
    if (job->width < 1)
        return lg_fail(error, LG_ERROR_ARGUMENT, "weight needs at least one tap");
    if (job->width > WIDEST)
        return lg_fail(error, LG_ERROR_LIMIT, "weight has more than %d taps", WIDEST);
    LG_TRY(read_view(&job->weight, weight, "weight",
                     LG_LIKE(weight->dtype, 2, job->channels, job->width), 0, error));
    LG_TRY(lg_tensor_expect(c->in.bias, "bias", LG_LIKE(weight->dtype, 1, job->channels),
                            LG_OPTIONAL | LG_DENSE, error));
    job->bias = lg_tensor_data(c->in.bias);
    return LG_OK;
}

static lg_status begin(conv *c, const lg_conv1d_inputs *inputs, const lg_op_options *options,
                       lg_error *error)
{
    LG_TRY(lg_op_begin(&c->call, options, error));
    LG_TRY(lg_sized_read(&c->in, sizeof c->in, inputs, "lg_conv1d_inputs", error));
    const lg_tensor *x = c->in.x;
    lg_conv1d_job *job = &c->job;
    LG_TRY(lg_tensor_check_float(x, "x", 3, 3, error));
    *job = (lg_conv1d_job){.type = lg_tensor_type(x),
                           .batch = x->shape[0],
                           .channels = x->shape[1],
                           .length = x->shape[2],
                           .silu = c->in.silu};
    LG_TRY(read_view(&job->x, x, "x", x, 0, error));
    LG_TRY(read_weights(c, error));
    LG_TRY(lg_tensor_expect(c->in.seq_idx, "seq_idx",
                            LG_LIKE(LG_DTYPE_I32, 2, job->batch, job->length),
                            LG_OPTIONAL | LG_DENSE, error));
    job->seq_idx = lg_tensor_data(c->in.seq_idx);
    job->state_rows = job->batch;
    job->state_length = job->width - 1;
    return read_state(&job->before, c, c->in.initial_states, "initial_states", LG_OPTIONAL, error);
}

static lg_status read_out(conv *c, const lg_tensor *out, lg_error *error)
{
    LG_TRY(read_view(&c->job.out, out, "out", c->in.x, LG_RESULT, error));
    if (c->job.out.data && c->job.out.data == c->job.x.data)
        return lg_fail(error, LG_ERROR_ARGUMENT, "out must not share memory with x");
    return LG_OK;
}

static bool has_rows(const conv *c)
{
    return c->job.batch > 0 && c->job.channels > 0;
}

lg_status lg_conv1d_forward(const lg_tensor *out, const lg_tensor *final_states,
                            const lg_conv1d_inputs *inputs, const lg_op_options *options,
                            lg_error *error)
{
    conv c;
    LG_TRY(begin(&c, inputs, options, error));
    LG_TRY(read_out(&c, out, error));
    LG_TRY(read_state(&c.job.after, &c, final_states, "final_states", OPTIONAL_RESULT, error));
    if (has_rows(&c))
        lg_op_add(&c.call, conv1d_forward, &c.job);
    return lg_op_run(&c.call, error);
}

lg_status lg_conv1d_backward(const lg_conv1d_gradients *gradients, const lg_tensor *dout,
                             const lg_tensor *dfinal_states, const lg_conv1d_inputs *inputs,
                             const lg_op_options *options, lg_error *error)
{
    conv c;
    lg_conv1d_job *job = &c.job;
    lg_conv1d_gradients d;
    LG_TRY(begin(&c, inputs, options, error));
    LG_TRY(lg_sized_read(&d, sizeof d, gradients, "lg_conv1d_gradients", error));
    LG_TRY(read_view(&job->dout, dout, "dout", c.in.x, 0, error));
    LG_TRY(read_state(&job->dafter, &c, dfinal_states, "dfinal_states", LG_OPTIONAL, error));
    LG_TRY(read_view(&job->dx, d.dx, "dx", c.in.x, OPTIONAL_RESULT, error));
    LG_TRY(read_state(&job->dbefore, &c, d.dinitial_states, "dinitial_states", OPTIONAL_RESULT,
                      error));
    LG_TRY(read_view(&job->dweight, d.dweight, "dweight",
                     LG_LIKE(LG_DTYPE_F32, 2, job->channels, job->width), OPTIONAL_RESULT, error));
    LG_TRY(lg_tensor_expect(d.dbias, "dbias", LG_LIKE(LG_DTYPE_F32, 1, job->channels),
                            OPTIONAL_RESULT | LG_DENSE, error));
    job->dbias = lg_tensor_data(d.dbias);
    if (has_rows(&c))
        lg_op_add(&c.call, conv1d_backward, job);
    return lg_op_run(&c.call, error);
}

static lg_status read_cache(conv *c, const lg_conv1d_cache *cache, lg_error *error)
{
    lg_conv1d_job *job = &c->job;
    if (c->in.initial_states)
        return lg_fail(error, LG_ERROR_ARGUMENT,
                       "an update takes its history from the cache, not from initial_states");
    LG_TRY(lg_tensor_check(cache->state, "state", 3, 3, error));
    job->state_rows = cache->indices ? cache->state->shape[0] : job->batch;
    job->state_length = cache->state->shape[2];
    if (job->state_length < job->width - 1)
        return lg_fail(error, LG_ERROR_ARGUMENT,
                       "state holds %" PRId64 " steps, and needs at least %" PRId64,
                       job->state_length, job->width - 1);
    LG_TRY(read_state(&job->after, c, cache->state, "state", LG_RESULT, error));
    job->before = job->after;
    const lg_tensor *like = LG_LIKE(LG_DTYPE_I32, 1, job->batch);
    LG_TRY(lg_tensor_expect(cache->seqlens, "seqlens", like, LG_OPTIONAL | LG_DENSE, error));
    LG_TRY(lg_tensor_expect(cache->indices, "indices", like, LG_OPTIONAL | LG_DENSE, error));
    job->seqlens = lg_tensor_data(cache->seqlens);
    job->indices = lg_tensor_data(cache->indices);
    job->fault = cache->fault;
    return LG_OK;
}

/* Reads the indices and seqlens on the host, where `rows` has room for both. */
static int compare_rows(const void *a, const void *b)
{
    const int32_t x = *(const int32_t *)a, y = *(const int32_t *)b;
    return (x > y) - (x < y);
}

static lg_status check_rows(const conv *c, int32_t *rows, lg_error *error)
{
    const lg_conv1d_job *job = &c->job;
    int32_t *indices = rows, *seqlens = rows + job->batch;
    if (job->indices)
        LG_TRY(lg_op_download(&c->call, indices, job->indices, job->batch * sizeof *rows, error));
    if (job->seqlens)
        LG_TRY(lg_op_download(&c->call, seqlens, job->seqlens, job->batch * sizeof *rows, error));
    for (int64_t b = 0; b < job->batch; b++) {
        if (indices[b] >= job->state_rows)
            return lg_fail(error, LG_ERROR_ARGUMENT,
                           "indices[%" PRId64 "] is %" PRId32 ", and state has %" PRId64 " rows", b,
                           indices[b], job->state_rows);
        if (indices[b] >= 0 && seqlens[b] < 0)
            return lg_fail(error, LG_ERROR_ARGUMENT, "seqlens[%" PRId64 "] is negative", b);
    }
    qsort(indices, job->indices ? job->batch : 0, sizeof *indices, compare_rows);
    for (int64_t b = 1; job->indices && b < job->batch; b++)
        if (indices[b] >= 0 && indices[b] == indices[b - 1])
            return lg_fail(error, LG_ERROR_ARGUMENT, "indices names row %" PRId32 " twice",
                           indices[b]);
    return LG_OK;
}

static lg_status fetch_and_check_rows(const conv *c, lg_error *error)
{
    int32_t *rows = calloc(2 * c->job.batch, sizeof *rows);
    const lg_status status = rows ? check_rows(c, rows, error) : lg_fail_memory(error);
    free(rows);
    return status;
}

lg_status lg_conv1d_update(const lg_tensor *out, const lg_conv1d_cache *cache,
                           const lg_conv1d_inputs *inputs, const lg_op_options *options,
                           lg_error *error)
{
    conv c;
    lg_conv1d_cache ours;
    LG_TRY(begin(&c, inputs, options, error));
    LG_TRY(lg_sized_read(&ours, sizeof ours, cache, "lg_conv1d_cache", error));
    LG_TRY(read_out(&c, out, error));
    LG_TRY(read_cache(&c, &ours, error));
    if (!c.job.out.data)
        return LG_OK;
    if (!ours.fault)
        LG_TRY(fetch_and_check_rows(&c, error));
    lg_op_add(&c.call, conv1d_forward, &c.job);
    return lg_op_run(&c.call, error);
}
