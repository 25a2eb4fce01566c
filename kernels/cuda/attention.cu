/* Index-pair attention. A group of threads takes one head of one row and walks its pairs in order,
 * so nothing is atomic and a result never varies. The time goes into gathering rows from L2. */
#include "cuda/operators.cuh"

constexpr int THREADS = 128;
constexpr int IN_FLIGHT = 4; /* pairs whose loads a thread starts together */
constexpr int SOFTMAX_LANES = 4;

struct head {
    int64_t number, first, end; /* the row's slots */
    int64_t own, other;         /* this head's offset in `rows`, and within a row of `others` */
    int lane;
};

/* False for the threads past the last head. */
LG_INLINE bool find_head(head &h, const lg_attention_job &job, int lanes)
{
    const int64_t group = thread_number() >> (__ffs(lanes) - 1), row = group / job.heads;
    if (row >= job.index.rows)
        return false;
    h.number = group - row * job.heads;
    h.first = job.index.start[row];
    h.end = job.index.start[row + 1];
    h.other = h.number * job.dim;
    h.own = row * job.row_stride + h.other;
    h.lane = threadIdx.x & (lanes - 1);
    return true;
}

LG_INLINE int64_t pair_at(const lg_attention_job &job, const head &h, int64_t slot)
{
    return (job.index.pair ? job.index.pair[slot] : slot) * job.heads + h.number;
}

/* Loads column c onward of the rows at the other end of IN_FLIGHT slots. Past the end of the row
 * it repeats the last one, which costs less than a branch. */
template <lg_op_type TYPE, bool ALIGNED>
LG_INLINE void gather(pack<TYPE, WIDE<TYPE>> *others, const lg_attention_job &job, const head &h,
                      int64_t slot, int64_t c)
{
    int32_t row[IN_FLIGHT];
    LG_UNROLL
    for (int k = 0; k < IN_FLIGHT; k++)
        row[k] = job.index.other[min(slot + k, h.end - 1)];
    LG_UNROLL
    for (int k = 0; k < IN_FLIGHT; k++) {
        const int64_t at = row[k] * job.other_stride + h.other + c;
        if (ALIGNED)
            load_words<4>(others[k].word, address<TYPE>(job.others, at));
        else
            others[k] = load_pack<TYPE>(job.others, at, job.dim - c);
    }
}

template <lg_op_type TYPE, bool ALIGNED>
static __global__ void attention_dots(LG_JOB(lg_attention_job) job, int lanes)
{
    head h;
    if (!find_head(h, job, lanes))
        return;
    const unsigned mask = group_mask(lanes);
    for (int64_t slot = h.first; slot < h.end; slot += IN_FLIGHT) {
        float dot[IN_FLIGHT] = {};
        for (int64_t c = h.lane * WIDE<TYPE>; c < job.dim; c += lanes * WIDE<TYPE>) {
            pack<TYPE, WIDE<TYPE>> others[IN_FLIGHT];
            gather<TYPE, ALIGNED>(others, job, h, slot, c);
            const auto own = load_pack<TYPE>(job.rows, h.own + c, job.dim - c);
            LG_UNROLL
            for (int k = 0; k < IN_FLIGHT; k++) {
                LG_UNROLL
                for (int i = 0; i < WIDE<TYPE>; i++)
                    dot[k] += unpack(own, i) * unpack(others[k], i);
            }
        }
        for (int distance = lanes / 2; distance > 0; distance /= 2) {
            LG_UNROLL
            for (int k = 0; k < IN_FLIGHT; k++)
                dot[k] += __shfl_xor_sync(mask, dot[k], distance);
        }
        for (int k = h.lane; k < IN_FLIGHT && slot + k < h.end; k += lanes) {
            float mine = dot[0];
            LG_UNROLL
            for (int j = 1; j < IN_FLIGHT; j++)
                mine = j == k ? dot[j] : mine;
            const int64_t at = pair_at(job, h, slot + k);
            lg_element_store(job.pairs, TYPE, at,
                             job.accumulate ? mine + lg_element_load(job.pairs, TYPE, at) : mine);
        }
    }
}

template <lg_op_type TYPE, bool ALIGNED>
static __global__ void attention_sums(LG_JOB(lg_attention_job) job, int lanes)
{
    head h;
    if (!find_head(h, job, lanes))
        return;
    for (int64_t c = h.lane * WIDE<TYPE>; c < job.dim; c += lanes * WIDE<TYPE>) {
        const auto old = load_pack<TYPE>(job.rows, h.own + c, job.accumulate ? job.dim - c : 0);
        float sum[WIDE<TYPE>];
        LG_UNROLL
        for (int i = 0; i < WIDE<TYPE>; i++)
            sum[i] = unpack(old, i);
        for (int64_t slot = h.first; slot < h.end; slot += IN_FLIGHT) {
            pack<TYPE, WIDE<TYPE>> others[IN_FLIGHT];
            int64_t at[IN_FLIGHT];
            float weight[IN_FLIGHT];
            LG_UNROLL
            for (int k = 0; k < IN_FLIGHT; k++)
                at[k] = pair_at(job, h, min(slot + k, h.end - 1));
            gather<TYPE, ALIGNED>(others, job, h, slot, c);
            LG_UNROLL
            for (int k = 0; k < IN_FLIGHT; k++)
                weight[k] = lg_element_load(job.pairs, TYPE, at[k]);
            LG_UNROLL
            for (int k = 0; k < IN_FLIGHT; k++) {
                LG_UNROLL
                for (int i = 0; i < WIDE<TYPE>; i++)
                    sum[i] =
                        slot + k < h.end ? fmaf(weight[k], unpack(others[k], i), sum[i]) : sum[i];
            }
        }
        store_pack<TYPE>(job.rows, h.own + c, sum, job.dim - c);
    }
}

static __global__ void attention_softmax_forward(LG_JOB(lg_attention_job) job, int lanes)
{
    head h;
    if (!find_head(h, job, lanes))
        return;
    float top = -INFINITY, sum = 0;
    for (int64_t slot = h.first + h.lane; slot < h.end; slot += lanes)
        top = fmaxf(top, lg_element_load(job.pairs, job.type, pair_at(job, h, slot)));
    top = group_max(top, lanes, group_mask(lanes));
    for (int64_t slot = h.first + h.lane; slot < h.end; slot += lanes)
        sum += expf(lg_element_load(job.pairs, job.type, pair_at(job, h, slot)) - top);
    const float scale = 1 / group_sum(sum, lanes, group_mask(lanes));
    for (int64_t slot = h.first + h.lane; slot < h.end; slot += lanes) {
        const int64_t at = pair_at(job, h, slot);
        lg_element_store(job.pairs, job.type, at,
                         expf(lg_element_load(job.pairs, job.type, at) - top) * scale);
    }
}

static __global__ void attention_softmax_backward(LG_JOB(lg_attention_job) job, int lanes)
{
    head h;
    if (!find_head(h, job, lanes))
        return;
    float mean = 0;
    for (int64_t slot = h.first + h.lane; slot < h.end; slot += lanes) {
        const int64_t at = pair_at(job, h, slot);
        mean += lg_element_load(job.probabilities, job.type, at) *
                lg_element_load(job.pairs, job.type, at);
    }
    mean = group_sum(mean, lanes, group_mask(lanes));
    for (int64_t slot = h.first + h.lane; slot < h.end; slot += lanes) {
        const int64_t at = pair_at(job, h, slot);
        lg_element_store(job.pairs, job.type, at,
                         lg_element_load(job.probabilities, job.type, at) *
                             (lg_element_load(job.pairs, job.type, at) - mean));
    }
}

static int for_each_head(void (*kernel)(lg_attention_job, int), const lg_attention_job &job,
                         int lanes, const lg_op_context *context)
{
    const int64_t blocks = divide_up(job.index.rows * job.heads * lanes, THREADS);
    return launch(kernel, blocks, THREADS, 0, context, job, lanes);
}

/* Whether every head of `others` is whole 16-byte packs. */
static bool is_aligned(const lg_attention_job &job)
{
    return ((uintptr_t)job.others | (job.other_stride | job.dim) * LG_OP_SIZE(job.type)) % 16 == 0;
}

static int lanes_for_head(const lg_attention_job &job)
{
    return lanes_for(divide_up(job.dim * LG_OP_SIZE(job.type), 16), WARP);
}

static int dots(const void *opaque, const lg_op_context *context)
{
    const lg_attention_job &job = *(const lg_attention_job *)opaque;
    return for_each_head(is_aligned(job) ? FOR_TYPE(job.type, attention_dots, true)
                                         : FOR_TYPE(job.type, attention_dots, false),
                         job, lanes_for_head(job), context);
}

static int sums(const void *opaque, const lg_op_context *context)
{
    const lg_attention_job &job = *(const lg_attention_job *)opaque;
    return for_each_head(is_aligned(job) ? FOR_TYPE(job.type, attention_sums, true)
                                         : FOR_TYPE(job.type, attention_sums, false),
                         job, lanes_for_head(job), context);
}

static int softmax_forward(const void *job, const lg_op_context *context)
{
    return for_each_head(attention_softmax_forward, *(const lg_attention_job *)job, SOFTMAX_LANES,
                         context);
}

static int softmax_backward(const void *job, const lg_op_context *context)
{
    return for_each_head(attention_softmax_backward, *(const lg_attention_job *)job, SOFTMAX_LANES,
                         context);
}

const lg_op_kernel lg_cuda_attention_dots = {dots, NULL};
const lg_op_kernel lg_cuda_attention_sums = {sums, NULL};
const lg_op_kernel lg_cuda_attention_softmax_forward = {softmax_forward, NULL};
const lg_op_kernel lg_cuda_attention_softmax_backward = {softmax_backward, NULL};
