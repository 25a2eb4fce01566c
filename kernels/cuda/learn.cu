/* The grids around the kernels that both devices share, and the matrix product. */
#include "cuda/operators.cuh"
#include "cuda/slot.cuh"
#include "math/model_tone.h"
#include "math/network.h"
#include "math/shot.h"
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
EACH_ELEMENT(stiffness)
LG_ROW_KERNELS(EACH_ROW)

constexpr int TILE = 32, TILE_THREADS = 256, ROWS_AT_ONCE = TILE_THREADS / TILE;

/* A gradient is a long sum with a small result, so each block takes this many of its terms. The
 * blocks add atomically, in no fixed order. */
constexpr int SPLIT_DEPTH = 128;

/* A thread's part of a tile. Neighbouring threads read along whichever axis is adjacent in memory.
 * Storing is a separate step, so that all the loads start before the first is waited for. */
struct tile_part {
    float values[TILE / ROWS_AT_ONCE];
    bool by_rows;
};

LG_INLINE tile_part load_part(const lg_operand &from, int batch, int top, int left, int rows,
                              int columns)
{
    tile_part part = {{}, from.column == 1};
    LG_UNROLL
    for (int i = 0; i < TILE / ROWS_AT_ONCE; i++) {
        const int line = threadIdx.x / TILE + i * ROWS_AT_ONCE, along = threadIdx.x % TILE;
        const int y = top + (part.by_rows ? line : along), x = left + (part.by_rows ? along : line);
        if (y < rows && x < columns)
            part.values[i] = from.data[batch * from.batch + y * from.row + x * from.column];
    }
    return part;
}

LG_INLINE void store_part(float (*tile)[TILE + 1], const tile_part &part)
{
    LG_UNROLL
    for (int i = 0; i < TILE / ROWS_AT_ONCE; i++) {
        const int line = threadIdx.x / TILE + i * ROWS_AT_ONCE, along = threadIdx.x % TILE;
        (part.by_rows ? tile[line][along] : tile[along][line]) = part.values[i];
    }
}

LG_INLINE float bias_at(const lg_product_job &job, int batch, int row, int column)
{
    const lg_operand &bias = job.bias;
    const bool exists = bias.data && row < job.rows && column < job.columns;
    return exists ? bias.data[batch * bias.batch + row * bias.row + column] : 0;
}

LG_INLINE void store_product(const lg_product_job &job, int batch, int row, int column, float sum)
{
    float *out = job.out.data + batch * job.out.batch + row * job.out.row + column;
    if (job.accumulate)
        atomicAdd(out, sum);
    else
        *out = sum;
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

    float sum[TILE / ROWS_AT_ONCE];
    for (int i = 0; i < TILE / ROWS_AT_ONCE; i++)
        sum[i] = begin == 0 ? bias_at(job, batch, top + y + i * ROWS_AT_ONCE, left + x) : 0;
    for (int start = begin; start < end; start += TILE) {
        const tile_part of_a = load_part(job.a, batch, top, start, job.rows, end);
        const tile_part of_b = load_part(job.b, batch, start, left, end, job.columns);
        store_part(a, of_a);
        store_part(b, of_b);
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
        store_product(job, batch, row, column, sum[i]);
    }
}

/* With this few rows, tiles would leave most threads idle while the rest walk the whole depth. */
constexpr int FEW_ROWS = 4, IN_FLIGHT = 8;

/* A block takes WARP columns of one row, and its warps share the depth. */
static __global__ void row_product_kernel(LG_JOB(lg_product_job) job)
{
    __shared__ float sums[WARP][WARP];
    const int across = (int)divide_up(job.columns, WARP), warps = blockDim.x / WARP;
    const int lane = threadIdx.x % WARP, column = blockIdx.x % across * WARP + lane;
    const int row = blockIdx.x / across % job.rows, batch = blockIdx.x / across / job.rows;
    const float *a = job.a.data + batch * job.a.batch + row * job.a.row;
    const float *b = job.b.data + batch * job.b.batch + min(column, job.columns - 1) * job.b.column;
    float sum = threadIdx.x < WARP ? bias_at(job, batch, row, column) : 0;
    for (int first = threadIdx.x / WARP * IN_FLIGHT; first < job.depth;
         first += warps * IN_FLIGHT) {
        float left[IN_FLIGHT], right[IN_FLIGHT];
        LG_UNROLL
        for (int i = 0; i < IN_FLIGHT; i++) {
            const int k = min(first + i, job.depth - 1);
            left[i] = a[k * job.a.column];
            right[i] = b[k * job.b.row];
        }
        LG_UNROLL
        for (int i = 0; i < IN_FLIGHT; i++)
            sum += first + i < job.depth ? left[i] * right[i] : 0;
    }
    sums[threadIdx.x / WARP][lane] = sum;
    __syncthreads();
    if (threadIdx.x >= WARP || column >= job.columns)
        return;
    for (int i = 1; i < warps; i++)
        sum += sums[i][lane];
    store_product(job, batch, row, column, sum);
}

static int product(const void *opaque, const lg_op_context *context)
{
    const lg_product_job job = *(const lg_product_job *)opaque;
    if (job.rows <= FEW_ROWS && job.depth <= 8 * SPLIT_DEPTH)
        return launch(row_product_kernel, divide_up(job.columns, WARP) * job.rows * job.batch,
                      WARP * lanes_for(job.depth / IN_FLIGHT, WARP), 0, context, job);
    const int splits = job.accumulate ? (int)divide_up(job.depth, SPLIT_DEPTH) : 1;
    const int64_t tiles = divide_up(job.rows, TILE) * divide_up(job.columns, TILE);
    return launch(product_kernel, tiles * splits * job.batch, TILE_THREADS, 0, context, job,
                  splits);
}

const lg_op_kernel lg_cuda_product = {product, NULL};
