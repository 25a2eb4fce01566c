#include "ops/pairs.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/error.h"
#include "ops/call.h"
#include "ops/tensor.h"

/* An index is one array of int64_t: its report, `start`, `pair`, then `other` packed two to a
 * word. */
enum {
    REPORT_WORDS = sizeof(lg_pairs_report) / sizeof(int64_t)
};

static size_t words_of(const lg_pair_index *index, int64_t count)
{
    return REPORT_WORDS + index->rows + 1 + count + (count + 1) / 2;
}

static lg_pairs_job job_at(int64_t *words, const lg_pair_index *index, const lg_tensor *own,
                           const lg_tensor *opposite)
{
    lg_pairs_job job = {
        .count = own->shape[0], .rows = index->rows, .own = own->data, .opposite = opposite->data};
    job.report = (lg_pairs_report *)words;
    job.start = words + REPORT_WORDS;
    job.pair = job.start + job.rows + 1;
    job.other = (int32_t *)(job.pair + job.count);
    return job;
}

/* Waits for a job and fills `index` from it. Fails if the job found an index out of range. */
static lg_status finish_index(lg_pair_index *index, const lg_pairs_job *job, const lg_op_call *call,
                              const char *name, const char *noun, lg_error *error)
{
    lg_pairs_report report;
    LG_TRY(lg_op_download(call, &report, job->report, sizeof report, error));
    if (report.bad) {
        int32_t value;
        LG_TRY(lg_op_download(call, &value, job->own + report.bad - 1, sizeof value, error));
        return lg_fail(error, LG_ERROR_ARGUMENT,
                       "%s[%" PRId64 "] is %" PRId32 ", and there are %" PRId64 " %s", name,
                       report.bad - 1, value, job->rows, noun);
    }
    index->longest = report.longest;
    index->start = job->start;
    index->other = job->other;
    index->pair = report.reordered ? job->pair : NULL;
    return LG_OK;
}

static lg_status build(lg_pairs *p, lg_op_call call, const lg_tensor *index0,
                       const lg_tensor *index1, lg_error *error)
{
    const size_t first = words_of(&p->by_query, p->count), second = words_of(&p->by_key, p->count);
    LG_TRY(lg_op_allocate(p->device, (first + second) * sizeof(int64_t), &p->memory, error));
    const lg_pairs_job by_query = job_at(p->memory, &p->by_query, index0, index1);
    const lg_pairs_job by_key = job_at((int64_t *)p->memory + first, &p->by_key, index1, index0);
    lg_op_add(&call, pairs_group, &by_query);
    lg_op_add(&call, pairs_group, &by_key);
    LG_TRY(lg_op_run(&call, error));
    LG_TRY(finish_index(&p->by_query, &by_query, &call, "index0", "queries", error));
    return finish_index(&p->by_key, &by_key, &call, "index1", "keys", error);
}

lg_status lg_pairs_create(lg_pairs **pairs, const lg_tensor *index0, const lg_tensor *index1,
                          int64_t queries, int64_t keys, const lg_op_options *options,
                          lg_error *error)
{
    if (!pairs)
        return lg_fail(error, LG_ERROR_ARGUMENT, "pairs is NULL");
    *pairs = NULL;
    lg_op_call call;
    LG_TRY(lg_op_begin_accumulating(&call, options, error));
    LG_TRY(lg_tensor_check(index0, "index0", 1, 1, error));
    const lg_tensor *like = LG_LIKE(LG_DTYPE_I32, 1, index0->shape[0]);
    LG_TRY(lg_tensor_expect(index0, "index0", like, LG_DENSE, error));
    LG_TRY(lg_tensor_expect(index1, "index1", like, LG_DENSE, error));
    if (queries < 0 || keys < 0 || queries > INT32_MAX || keys > INT32_MAX)
        return lg_fail(error, LG_ERROR_ARGUMENT, "queries and keys must be from 0 to 2^31 - 1");

    lg_pairs *p = malloc(sizeof *p);
    if (!p)
        return lg_fail_memory(error);
    *p = (lg_pairs){.device = call.options.device,
                    .count = index0->shape[0],
                    .by_query = {.rows = queries, .others = keys},
                    .by_key = {.rows = keys, .others = queries}};
    const lg_status status = build(p, call, index0, index1, error);
    if (status == LG_OK)
        *pairs = p;
    else
        lg_pairs_destroy(p);
    return status;
}

void lg_pairs_destroy(lg_pairs *pairs)
{
    if (!pairs)
        return;
    lg_op_free(pairs->device, pairs->memory);
    free(pairs);
}
