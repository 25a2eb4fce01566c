/* Each result of attention is `dots` or `sums` over the pairs, grouped by query or by key. */
#include "base/error.h"
#include "ops/call.h"
#include "ops/pairs.h"
#include "ops/tensor.h"

enum {
    GRADIENT = LG_RESULT | LG_OPTIONAL
};

typedef struct attention {
    lg_op_call call;
    const lg_pairs *pairs;
    lg_dtype dtype;
    int64_t heads, dim;
    lg_attention_job jobs[2];
} attention;

/* Takes the dtype and sizes from `model`, which is [rows, heads, dim] or [pairs, heads]. */
static lg_status read_sizes(attention *a, const lg_pairs *pairs, const lg_tensor *model,
                            const char *name, int rank, lg_error *error)
{
    if (!pairs)
        return lg_fail(error, LG_ERROR_ARGUMENT, "pairs is NULL");
    if (pairs->device != a->call.options.device)
        return lg_fail(error, LG_ERROR_ARGUMENT, "the pairs were made for another device");
    LG_TRY(lg_tensor_check_float(model, name, rank, rank, error));
    a->pairs = pairs;
    a->dtype = model->dtype;
    a->heads = model->shape[1];
    a->dim = rank == 3 ? model->shape[2] : 0;
    return LG_OK;
}

static lg_status expect_rows(const attention *a, const lg_tensor *tensor, const char *name,
                             const lg_pair_index *index, unsigned rules, lg_error *error)
{
    return lg_tensor_expect(tensor, name, LG_LIKE(a->dtype, 3, index->rows, a->heads, a->dim),
                            rules | LG_DENSE_ROWS, error);
}

static lg_status expect_pairs(const attention *a, const lg_tensor *tensor, const char *name,
                              unsigned rules, lg_error *error)
{
    return lg_tensor_expect(tensor, name, LG_LIKE(a->dtype, 2, a->pairs->count, a->heads),
                            rules | LG_DENSE, error);
}

static lg_attention_job *next_job(attention *a, const lg_pair_index *index, const lg_tensor *pairs,
                                  const lg_tensor *rows, const lg_tensor *others)
{
    lg_attention_job *job = &a->jobs[a->call.count];
    *job = (lg_attention_job){.type = (lg_op_type)a->dtype,
                              .index = *index,
                              .heads = a->heads,
                              .dim = a->dim,
                              .pairs = lg_tensor_data(pairs),
                              .rows = lg_tensor_data(rows),
                              .others = lg_tensor_data(others),
                              .row_stride = lg_tensor_stride(rows, 0),
                              .other_stride = lg_tensor_stride(others, 0),
                              .accumulate = a->call.options.accumulate};
    return job;
}

/* result[pair] = queries[its query] . keys[its key] */
static void add_dots(attention *a, const lg_tensor *result, const lg_tensor *queries,
                     const lg_tensor *keys)
{
    if (lg_tensor_data(result))
        lg_op_add(&a->call, attention_dots,
                  next_job(a, &a->pairs->by_query, result, queries, keys));
}

/* result[row] = the sum over its pairs of weights[pair] * others[the other end] */
static void add_sums(attention *a, const lg_tensor *result, const lg_pair_index *index,
                     const lg_tensor *weights, const lg_tensor *others)
{
    if (lg_tensor_data(result))
        lg_op_add(&a->call, attention_sums, next_job(a, index, weights, result, others));
}

static lg_status begin_scores(attention *a, const lg_tensor *q, const lg_tensor *k,
                              const lg_pairs *pairs, const lg_op_options *options, lg_error *error)
{
    LG_TRY(lg_op_begin_accumulating(&a->call, options, error));
    LG_TRY(read_sizes(a, pairs, q, "q", 3, error));
    LG_TRY(expect_rows(a, q, "q", &pairs->by_query, 0, error));
    return expect_rows(a, k, "k", &pairs->by_key, 0, error);
}

lg_status lg_attention_scores_forward(const lg_tensor *attn, const lg_tensor *q, const lg_tensor *k,
                                      const lg_pairs *pairs, const lg_op_options *options,
                                      lg_error *error)
{
    attention a;
    LG_TRY(begin_scores(&a, q, k, pairs, options, error));
    LG_TRY(expect_pairs(&a, attn, "attn", LG_RESULT, error));
    add_dots(&a, attn, q, k);
    return lg_op_run(&a.call, error);
}

lg_status lg_attention_scores_backward(const lg_tensor *dq, const lg_tensor *dk,
                                       const lg_tensor *dattn, const lg_tensor *q,
                                       const lg_tensor *k, const lg_pairs *pairs,
                                       const lg_op_options *options, lg_error *error)
{
    attention a;
    LG_TRY(begin_scores(&a, q, k, pairs, options, error));
    LG_TRY(expect_pairs(&a, dattn, "dattn", 0, error));
    LG_TRY(expect_rows(&a, dq, "dq", &pairs->by_query, GRADIENT, error));
    LG_TRY(expect_rows(&a, dk, "dk", &pairs->by_key, GRADIENT, error));
    add_sums(&a, dq, &pairs->by_query, dattn, k);
    add_sums(&a, dk, &pairs->by_key, dattn, q);
    return lg_op_run(&a.call, error);
}

lg_status lg_attention_softmax_forward(const lg_tensor *attn, const lg_pairs *pairs,
                                       const lg_op_options *options, lg_error *error)
{
    attention a;
    LG_TRY(lg_op_begin(&a.call, options, error));
    LG_TRY(read_sizes(&a, pairs, attn, "attn", 2, error));
    LG_TRY(expect_pairs(&a, attn, "attn", LG_RESULT, error));
    if (lg_tensor_data(attn))
        lg_op_add(&a.call, attention_softmax_forward,
                  next_job(&a, &pairs->by_query, attn, NULL, NULL));
    return lg_op_run(&a.call, error);
}

lg_status lg_attention_softmax_backward(const lg_tensor *dattn, const lg_tensor *attn,
                                        const lg_pairs *pairs, const lg_op_options *options,
                                        lg_error *error)
{
    attention a;
    LG_TRY(lg_op_begin(&a.call, options, error));
    LG_TRY(read_sizes(&a, pairs, attn, "attn", 2, error));
    LG_TRY(expect_pairs(&a, attn, "attn", 0, error));
    LG_TRY(expect_pairs(&a, dattn, "dattn", LG_RESULT, error));
    lg_attention_job *job = next_job(&a, &pairs->by_query, dattn, NULL, NULL);
    job->probabilities = attn->data;
    if (job->pairs)
        lg_op_add(&a.call, attention_softmax_backward, job);
    return lg_op_run(&a.call, error);
}

static lg_status begin_values(attention *a, const lg_tensor *attn, const lg_tensor *v,
                              const lg_pairs *pairs, const lg_op_options *options, lg_error *error)
{
    LG_TRY(lg_op_begin_accumulating(&a->call, options, error));
    LG_TRY(read_sizes(a, pairs, v, "v", 3, error));
    LG_TRY(expect_rows(a, v, "v", &pairs->by_key, 0, error));
    return expect_pairs(a, attn, "attn", 0, error);
}

lg_status lg_attention_values_forward(const lg_tensor *out, const lg_tensor *attn,
                                      const lg_tensor *v, const lg_pairs *pairs,
                                      const lg_op_options *options, lg_error *error)
{
    attention a;
    LG_TRY(begin_values(&a, attn, v, pairs, options, error));
    LG_TRY(expect_rows(&a, out, "out", &pairs->by_query, LG_RESULT, error));
    add_sums(&a, out, &pairs->by_query, attn, v);
    return lg_op_run(&a.call, error);
}

lg_status lg_attention_values_backward(const lg_tensor *dattn, const lg_tensor *dv,
                                       const lg_tensor *dout, const lg_tensor *attn,
                                       const lg_tensor *v, const lg_pairs *pairs,
                                       const lg_op_options *options, lg_error *error)
{
    attention a;
    LG_TRY(begin_values(&a, attn, v, pairs, options, error));
    LG_TRY(expect_rows(&a, dout, "dout", &pairs->by_query, 0, error));
    LG_TRY(expect_pairs(&a, dattn, "dattn", GRADIENT, error));
    LG_TRY(expect_rows(&a, dv, "dv", &pairs->by_key, GRADIENT, error));
    add_dots(&a, dattn, dout, v);
    add_sums(&a, dv, &pairs->by_key, attn, dout);
    return lg_op_run(&a.call, error);
}
