#include "ops/pairs.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/error.h"
#include "device/cuda.h"
#include "ops/call.h"
#include "ops/tensor.h"

/* The arrays of one lg_pair_index. */
typedef struct arrays {
    int64_t *start, *pair;
    int32_t *other;
} arrays;

/* In int64_t, of which `other` takes half a word a pair. */
static size_t words_of(const lg_pair_index *index, int64_t count)
{
    return index->rows + 1 + count + (count + 1) / 2;
}

static arrays arrays_at(int64_t *words, const lg_pair_index *index, int64_t count)
{
    int64_t *pair = words + index->rows + 1;
    return (arrays){words, pair, (int32_t *)(pair + count)};
}

static lg_status check_range(const int32_t *index, const char *name, int64_t count, int64_t rows,
                             const char *noun, lg_error *error)
{
    for (int64_t m = 0; m < count; m++)
        if (index[m] < 0 || index[m] >= rows)
            return lg_fail(error, LG_ERROR_ARGUMENT,
                           "%s[%" PRId64 "] is %" PRId32 ", and there are %" PRId64 " %s", name, m,
                           index[m], rows, noun);
    return LG_OK;
}

/* A stable counting sort into zeroed arrays. Returns whether the pairs were in order already. */
static bool group(lg_pair_index *index, arrays to, const int32_t *own, const int32_t *other,
                  int64_t count)
{
    for (int64_t m = 0; m < count; m++)
        to.start[own[m]]++;
    for (int64_t row = 0, end = 0; row <= index->rows; row++) {
        index->longest = to.start[row] > index->longest ? to.start[row] : index->longest;
        to.start[row] = end += to.start[row];
    }
    bool in_order = true;
    for (int64_t m = count - 1; m >= 0; m--) {
        const int64_t slot = --to.start[own[m]];
        to.pair[slot] = m;
        to.other[slot] = other[m];
        in_order &= slot == m;
    }
    return in_order;
}

static void point(lg_pair_index *index, arrays at, bool in_order)
{
    index->start = at.start;
    index->other = at.other;
    index->pair = in_order ? NULL : at.pair;
}

/* Builds both indices on the host, and moves them to the list's device. */
static lg_status build(lg_pairs *p, const int32_t *index0, const int32_t *index1, lg_error *error)
{
    LG_TRY(check_range(index0, "index0", p->count, p->by_query.rows, "queries", error));
    LG_TRY(check_range(index1, "index1", p->count, p->by_key.rows, "keys", error));
    const size_t half = words_of(&p->by_query, p->count);
    const size_t total = half + words_of(&p->by_key, p->count);
    int64_t *words = calloc(total, sizeof *words);
    if (!words)
        return lg_fail_memory(error);
    const bool by_query =
        group(&p->by_query, arrays_at(words, &p->by_query, p->count), index0, index1, p->count);
    const bool by_key =
        group(&p->by_key, arrays_at(words + half, &p->by_key, p->count), index1, index0, p->count);
    if (p->device == LG_DEVICE_CUDA) {
        const lg_status status = lg_cuda_upload(words, total * sizeof *words, &p->memory, error);
        free(words);
        LG_TRY(status);
    } else {
        p->memory = words;
    }
    point(&p->by_query, arrays_at(p->memory, &p->by_query, p->count), by_query);
    point(&p->by_key, arrays_at((int64_t *)p->memory + half, &p->by_key, p->count), by_key);
    return LG_OK;
}

static lg_status fetch_and_build(lg_pairs *p, const lg_op_call *call, const lg_tensor *index0,
                                 const lg_tensor *index1, lg_error *error)
{
    int32_t *queries, *keys = NULL;
    lg_status status = lg_op_fetch_indices(call, index0, &queries, error);
    if (status == LG_OK)
        status = lg_op_fetch_indices(call, index1, &keys, error);
    if (status == LG_OK)
        status = build(p, queries, keys, error);
    free(queries);
    free(keys);
    return status;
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
    const lg_status status = fetch_and_build(p, &call, index0, index1, error);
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
    if (pairs->device == LG_DEVICE_CUDA)
        lg_cuda_free(pairs->memory);
    else
        free(pairs->memory);
    free(pairs);
}
