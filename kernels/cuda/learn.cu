/* The grids around the kernels that both devices share, and the matrix product. */
#include "cuda/operators.cuh"
#include "math/network.h"
#include "math/view.h"

constexpr int THREADS = 128;

#define EACH_ELEMENT(name)                                                  \
    static __global__ void name##_kernel(LG_JOB(lg_##name##_job) job)       \
    {                                                                       \
        const int i = (int)thread_number();                                 \
        if (i < job.rows * job.columns)                                     \
            lg_##name##_at(&job, i / job.columns, i % job.columns);         \
    }                                                                       \
    static int run_##name(const void *opaque, const lg_op_context *context) \
    {                                                                       \
        const lg_##name##_job job = *(const lg_##name##_job *)opaque;       \
        const int64_t blocks = divide_up(job.rows * job.columns, THREADS);  \
        return launch(name##_kernel, blocks, THREADS, 0, context, job);     \
    }                                                                       \
    const lg_op_kernel lg_cuda_##name = {run_##name, NULL};

#define EACH_ROW(name)                                                      \
    static __global__ void name##_kernel(LG_JOB(lg_##name##_job) job)       \
    {                                                                       \
        const int row = (int)(thread_number() / WARP);                      \
        if (row < job.rows)                                                 \
            lg_##name##_row(&job, row, threadIdx.x % WARP);                 \
    }                                                                       \
    static int run_##name(const void *opaque, const lg_op_context *context) \
    {                                                                       \
        const lg_##name##_job job = *(const lg_##name##_job *)opaque;       \
        const int64_t blocks = divide_up(job.rows, THREADS / WARP);         \
        return launch(name##_kernel, blocks, THREADS, 0, context, job);     \
    }                                                                       \
    const lg_op_kernel lg_cuda_##name = {run_##name, NULL};

LG_ELEMENT_KERNELS(EACH_ELEMENT)
LG_ROW_KERNELS(EACH_ROW)

constexpr int TILE = 32, TILE_THREADS = 256, ROWS_AT_ONCE = TILE_THREADS / TILE;

/* A gradient is a long sum with a small result, so each block takes this many of its terms. The
 * blocks add atomically, in no fixed order. */
constexpr int SPLIT_DEPTH = 128;

/* Neighbouring threads read along whichever axis is adjacent in memory. */
LG_INLINE void load_tile(float (*tile)[TILE + 1], const lg_operand &from, int batch, int top,
                         int left, int rows, int columns)
{
    for (int i = threadIdx.x; i < TILE * TILE; i += TILE_THREADS) {
        const int y = from.column == 1 ? i / TILE : i % TILE;
        const int x = from.column == 1 ? i % TILE : i / TILE;
        const int at = batch * from.batch + (top + y) * from.row + (left + x) * from.column;
        tile[y][x] = top + y < rows && left + x < columns ? from.data[at] : 0;
    }
}

static __global__ void product_kernel(LG_JOB(lg_product_job) job, int splits)
{
    __shared__ float a[TILE][TILE + 1], b[TILE][TILE + 1];
    const int across = (int)divide_up(job.columns, TILE), down = (int)divide_up(job.rows, TILE);
    const int left = blockIdx.x % across * TILE, top = blockIdx.x / across % down * TILE;
    const int part = blockIdx.x / (across * down), batch = part / splits;
    const int begin = part % splits * SPLIT_DEPTH;
    const int end = splits > 1 ? min(begin + SPLIT_DEPTH, job.depth) : job.depth;
    const int x = threadIdx.x % TILE, y = threadIdx.x / TILE;

    float sum[TILE / ROWS_AT_ONCE] = {0};
    for (int start = begin; start < end; start += TILE) {
        load_tile(a, job.a, batch, top, start, job.rows, end);
        load_tile(b, job.b, batch, start, left, end, job.columns);
        __syncthreads();
        for (int k = 0; k < TILE; k++)
            for (int i = 0; i < TILE / ROWS_AT_ONCE; i++)
                sum[i] += a[y + i * ROWS_AT_ONCE][k] * b[k][x];
        __syncthreads();
    }
    for (int i = 0; i < TILE / ROWS_AT_ONCE; i++) {
        const int row = top + y + i * ROWS_AT_ONCE, column = left + x;
        if (row >= job.rows || column >= job.columns)
            return;
        float *out = job.out.data + batch * job.out.batch + row * job.out.row + column;
        const float value = sum[i] + (job.bias && begin == 0 ? job.bias[column] : 0);
        if (job.accumulate)
            atomicAdd(out, value);
        else
            *out = value;
    }
}

static int product(const void *opaque, const lg_op_context *context)
{
    const lg_product_job job = *(const lg_product_job *)opaque;
    const int splits = job.accumulate ? (int)divide_up(job.depth, SPLIT_DEPTH) : 1;
    const int64_t tiles = divide_up(job.rows, TILE) * divide_up(job.columns, TILE);
    return launch(product_kernel, tiles * splits * job.batch, TILE_THREADS, 0, context, job,
                  splits);
}

const lg_op_kernel lg_cuda_product = {product, NULL};
