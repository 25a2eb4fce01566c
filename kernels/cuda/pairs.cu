/* Groups a list of pairs by a stable radix sort of their places, a byte of the row at a time.
 * No address depends on more than that byte, so an index out of range does no harm. */
#include "cuda/operators.cuh"

constexpr int DIGITS = 256;
constexpr int CHUNKS = 1024; /* the list is cut into these, and a warp takes each in order */
constexpr int THREADS = 256;

struct pass {
    const int64_t *from; /* NULL at first, for the pairs as given */
    int64_t *to;
    int shift;
    int64_t (*counts)[CHUNKS]; /* [DIGITS]; the scan turns them into offsets within the digit */
    int64_t *totals;           /* [DIGITS] */
};

/* Calls visit(pair, rank) for the pairs of this warp's chunk, where `rank` is counter[digit]
 * plus the number of earlier pairs in the chunk with that digit. Advances the counters. */
template <typename Visit>
LG_INLINE void rank_chunk(const lg_pairs_job &job, const pass &p, int64_t *counter, Visit visit)
{
    const int64_t size = divide_up(job.count, CHUNKS), first = blockIdx.x * size;
    const int64_t end = min(first + size, job.count);
    for (int64_t i = first + threadIdx.x; i - threadIdx.x < end; i += WARP) {
        const int64_t pair = i < end && p.from ? p.from[i] : i;
        const int digit = i < end ? job.own[pair] >> p.shift & (DIGITS - 1) : -1;
        const unsigned peers = __match_any_sync(ALL_LANES, digit);
        const int earlier = __popc(peers & ((1u << threadIdx.x) - 1));
        __syncwarp();
        if (i < end)
            visit(pair, counter[digit] + earlier);
        __syncwarp();
        if (i < end && earlier == 0)
            counter[digit] += __popc(peers);
    }
    __syncwarp();
}

/* `carry` plus the values of the lanes before this one. Then adds them all to `carry`. */
LG_INLINE int64_t scan_warp(int64_t value, int64_t &carry)
{
    int64_t sum = value;
    for (unsigned distance = 1; distance < WARP; distance *= 2) {
        const int64_t below = __shfl_up_sync(ALL_LANES, sum, distance);
        sum += threadIdx.x >= distance ? below : 0;
    }
    sum += carry;
    carry = __shfl_sync(ALL_LANES, sum, WARP - 1);
    return sum - value;
}

static __global__ void pairs_count(LG_JOB(lg_pairs_job) job, pass p)
{
    __shared__ int64_t counter[DIGITS];
    for (int digit = threadIdx.x; digit < DIGITS; digit += WARP)
        counter[digit] = 0;
    rank_chunk(job, p, counter, [](int64_t, int64_t) {});
    for (int digit = threadIdx.x; digit < DIGITS; digit += WARP)
        p.counts[digit][blockIdx.x] = counter[digit];
}

static __global__ void pairs_scan(pass p)
{
    int64_t total = 0, *counts = p.counts[blockIdx.x];
    for (int chunk = threadIdx.x; chunk < CHUNKS; chunk += WARP)
        counts[chunk] = scan_warp(counts[chunk], total);
    if (threadIdx.x == 0)
        p.totals[blockIdx.x] = total;
}

static __global__ void pairs_move(LG_JOB(lg_pairs_job) job, pass p)
{
    __shared__ int64_t counter[DIGITS];
    int64_t total = 0;
    for (int digit = threadIdx.x; digit < DIGITS; digit += WARP)
        counter[digit] = scan_warp(p.totals[digit], total) + p.counts[digit][blockIdx.x];
    rank_chunk(job, p, counter, [&](int64_t pair, int64_t slot) { p.to[slot] = pair; });
}

/* A thread fills slot i, checks pair i, and bisects for the start of row i. */
static __global__ void pairs_finish(LG_JOB(lg_pairs_job) job)
{
    const int64_t i = thread_number();
    const bool moved = i < job.count && job.pair[i] != i;
    if (__syncthreads_or(moved) && threadIdx.x == 0)
        job.report->reordered = 1;
    if (i < job.count) {
        job.other[i] = job.opposite[job.pair[i]];
        if (job.own[i] < 0 || job.own[i] >= job.rows)
            atomicMax((long long *)&job.report->bad, i + 1);
    }
    if (i > job.rows)
        return;
    int64_t low = 0;
    for (int64_t high = job.count; low < high;) {
        const int64_t middle = (low + high) / 2;
        if (job.own[job.pair[middle]] < i)
            low = middle + 1;
        else
            high = middle;
    }
    job.start[i] = low;
}

/* The counts, the totals, and a second list for the passes to alternate with job.pair. */
static size_t scratch_bytes(const void *job)
{
    return (DIGITS * (CHUNKS + 1) + ((const lg_pairs_job *)job)->count) * sizeof(int64_t);
}

static int group(const void *opaque, const lg_op_context *context)
{
    const lg_pairs_job &job = *(const lg_pairs_job *)opaque;
    int passes = 1;
    while (job.rows > (int64_t)1 << 8 * passes)
        passes++;
    pass p = {};
    p.counts = (int64_t(*)[CHUNKS])context->scratch;
    p.totals = p.counts[DIGITS];
    for (; passes > 0; passes--, p.shift += 8, p.from = p.to) {
        p.to = passes % 2 ? job.pair : p.totals + DIGITS;
        CUDA_TRY(launch(pairs_count, CHUNKS, WARP, 0, context, job, p));
        CUDA_TRY(launch(pairs_scan, DIGITS, WARP, 0, context, p));
        CUDA_TRY(launch(pairs_move, CHUNKS, WARP, 0, context, job, p));
    }
    CUDA_TRY(cudaMemsetAsync(job.report, 0, sizeof *job.report, (cudaStream_t)context->stream));
    return launch(pairs_finish, divide_up(max(job.count, job.rows + 1), THREADS), THREADS, 0,
                  context, job);
}

const lg_op_kernel lg_cuda_pairs_group = {group, scratch_bytes};
