/* Row softmax, and its backward pass fused with the product dout values^T. */
#include "cuda/operators.cuh"

/* Forward. A row belongs to `lanes` threads, which hold HELD packs each in registers. Whatever a
 * longer row has beyond that is read three times. */

constexpr int HELD = 4;
constexpr int FEWEST_THREADS = 128, MOST_THREADS = 512;

/* A group of more than a warp is the whole block. */
template <bool MAX> LG_INLINE float across_row(float value, int lanes)
{
    __shared__ float of_warp[MOST_THREADS / WARP];
    value = MAX ? group_max(value, min(lanes, WARP)) : group_sum(value, min(lanes, WARP));
    if (lanes <= WARP)
        return value;
    if (threadIdx.x % WARP == 0)
        of_warp[threadIdx.x / WARP] = value;
    __syncthreads();
    value = of_warp[threadIdx.x & (lanes / WARP - 1)];
    return MAX ? group_max(value, lanes / WARP) : group_sum(value, lanes / WARP);
}

template <lg_op_type TYPE>
static __global__ void __launch_bounds__(MOST_THREADS)
    softmax_forward(LG_JOB(lg_softmax_job) job, int lanes)
{
    constexpr int N = WIDE<TYPE>;
    const int64_t row = thread_number() >> (__ffs(lanes) - 1);
    const int64_t columns = row < job.groups * job.rows ? job.columns : 0;
    void *x = address<TYPE>(job.p, row * columns);
    const int lane = threadIdx.x & (lanes - 1), in_registers = HELD * lanes * N;

    pack<TYPE, N> packs[HELD];
    int count[HELD];
    LG_UNROLL
    for (int k = 0; k < HELD; k++) {
        count[k] = (int)min(columns, (int64_t)in_registers) - (k * lanes + lane) * N;
        packs[k] = load_pack<TYPE>(x, (k * lanes + lane) * N, count[k]);
    }
    float held[HELD][N], top = -INFINITY, sum = 0;
    LG_UNROLL
    for (int i = 0; i < HELD * N; i++) {
        held[i / N][i % N] = i % N < count[i / N] ? unpack(packs[i / N], i % N) : -INFINITY;
        top = fmaxf(top, held[i / N][i % N]);
    }
    for (int64_t j = in_registers + lane; j < columns; j += lanes)
        top = fmaxf(top, lg_element_load(x, TYPE, j));
    top = across_row<true>(top, lanes);

    LG_UNROLL
    for (int i = 0; i < HELD * N; i++)
        sum += held[i / N][i % N] = expf(held[i / N][i % N] - top);
    for (int64_t j = in_registers + lane; j < columns; j += lanes)
        sum += expf(lg_element_load(x, TYPE, j) - top);
    const float scale = 1 / across_row<false>(sum, lanes);

    LG_UNROLL
    for (int i = 0; i < HELD * N; i++)
        held[i / N][i % N] *= scale;
    LG_UNROLL
    for (int k = 0; k < HELD; k++)
        store_pack<TYPE>(x, (k * lanes + lane) * N, held[k], count[k]);
    for (int64_t j = in_registers + lane; j < columns; j += lanes)
        lg_element_store(x, TYPE, j, expf(lg_element_load(x, TYPE, j) - top) * scale);
}

static int forward(const void *opaque, const lg_op_context *context)
{
    const lg_softmax_job &job = *(const lg_softmax_job *)opaque;
    const int lanes =
        lanes_for(divide_up(job.columns * LG_OP_SIZE(job.type), 16 * HELD), MOST_THREADS);
    const int threads = lanes > WARP ? lanes : FEWEST_THREADS;
    return launch(FOR_TYPE(job.type, softmax_forward),
                  divide_up(job.groups * job.rows * lanes, threads), threads, 0, context, job,
                  lanes);
}

/* Backward. A block computes a tile of dp = dout values^T in registers, as a matrix product does.
 * A warp has ROWS whole rows of the tile, and lane l its columns l, l + 32 and so on. */

constexpr int WARPS = 8, ROWS = 8, COLUMNS = 8;
constexpr int TILE_ROWS = WARPS * ROWS, TILE_COLUMNS = WARP * COLUMNS;
constexpr int DEPTH = 32;        /* of `dim`, in shared memory at a time */
constexpr int PITCH = DEPTH + 4; /* avoids bank conflicts in 16-byte reads of successive rows */

/* Copies `depth` elements of `rows` rows to shared memory, with zeros up to COUNT by DEPTH. */
template <lg_op_type TYPE, int COUNT>
LG_INLINE void stage(float (*to)[PITCH], const void *from, int64_t rows, int64_t dim, int depth)
{
    constexpr int PER_ROW = DEPTH / 4, AT_ONCE = WARPS * WARP / PER_ROW;
    const int row = threadIdx.x / PER_ROW, c = threadIdx.x % PER_ROW * 4;
    pack<TYPE, 4> packs[COUNT / AT_ONCE];
    LG_UNROLL
    for (int k = 0; k < COUNT / AT_ONCE; k++)
        packs[k] = load_pack<TYPE, 4>(from, (row + k * AT_ONCE) * dim + c,
                                      row + k * AT_ONCE < rows ? depth - c : 0);
    LG_UNROLL
    for (int k = 0; k < COUNT / AT_ONCE; k++)
        *(float4 *)&to[row + k * AT_ONCE][c] = make_float4(
            unpack(packs[k], 0), unpack(packs[k], 1), unpack(packs[k], 2), unpack(packs[k], 3));
}

LG_INLINE void multiply(float (*dp)[COLUMNS], const float (*dout)[PITCH],
                        const float (*values)[PITCH], int depth)
{
    for (int c = 0; c < depth; c += 4) {
        float4 a[ROWS];
        LG_UNROLL
        for (int r = 0; r < ROWS; r++)
            a[r] = *(const float4 *)&dout[r][c];
        LG_UNROLL
        for (int k = 0; k < COLUMNS; k++) {
            const float4 b = *(const float4 *)&values[k * WARP][c];
            LG_UNROLL
            for (int r = 0; r < ROWS; r++)
                dp[r][k] = fmaf(a[r].w, b.w,
                                fmaf(a[r].z, b.z, fmaf(a[r].y, b.y, fmaf(a[r].x, b.x, dp[r][k]))));
        }
    }
}

template <lg_op_type TYPE>
LG_INLINE void compute_tile(float (*dp)[COLUMNS], const lg_softmax_job &job, int64_t group,
                            int64_t row, int64_t column)
{
    __shared__ __align__(16) float dout[TILE_ROWS][PITCH], values[TILE_COLUMNS][PITCH];
    LG_UNROLL
    for (int i = 0; i < ROWS * COLUMNS; i++)
        dp[i / COLUMNS][i % COLUMNS] = 0;
    for (int64_t c = 0; c < job.dim; c += DEPTH) {
        const int depth = (int)min(job.dim - c, (int64_t)DEPTH);
        __syncthreads();
        stage<TYPE, TILE_ROWS>(dout,
                               address<TYPE>(job.dout, (group * job.rows + row) * job.dim + c),
                               job.rows - row, job.dim, depth);
        stage<TYPE, TILE_COLUMNS>(
            values, address<TYPE>(job.values, (group * job.columns + column) * job.dim + c),
            job.columns - column, job.dim, depth);
        __syncthreads();
        multiply(dp, dout + threadIdx.x / WARP * ROWS, values + threadIdx.x % WARP, depth);
    }
}

/* A warp's rows of a tile of p. */
struct strip {
    char *data;
    int64_t pitch; /* bytes */
    int rows, columns;
};

/* Adds each row's share of p . dp to `mean`, or replaces p with dx, or both. */
template <lg_op_type TYPE>
LG_INLINE void finish_tile(const strip &at, float (*dp)[COLUMNS], float *mean, bool sum, bool write)
{
    const int lane = threadIdx.x % WARP;
    LG_UNROLL
    for (int r = 0; r < ROWS; r++) {
        void *row = address<TYPE>(at.data + r * at.pitch, lane);
        const int columns = r < at.rows ? at.columns - lane : 0;
        float p[COLUMNS], share = 0;
        LG_UNROLL
        for (int k = 0; k < COLUMNS; k++)
            p[k] = k * WARP < columns ? lg_element_load(row, TYPE, k * WARP) : 0;
        LG_UNROLL
        for (int k = 0; k < COLUMNS; k++)
            share += k * WARP < columns ? p[k] * dp[r][k] : 0;
        if (sum)
            mean[r] += group_sum(share);
        LG_UNROLL
        for (int k = 0; k < COLUMNS; k++)
            if (write && k * WARP < columns)
                lg_element_store(row, TYPE, k * WARP, p[k] * (dp[r][k] - mean[r]));
    }
}

/* A row of several tiles needs its whole mean before any of it is written. So the block sweeps
 * right to sum, writes the last tile while it has it, and recomputes the others on its way back. */
template <lg_op_type TYPE>
static __global__ void __launch_bounds__(WARPS *WARP, 2)
    softmax_backward(LG_JOB(lg_softmax_job) job)
{
    const int64_t per_group = divide_up(job.rows, TILE_ROWS), group = blockIdx.x / per_group;
    const int64_t row = blockIdx.x % per_group * TILE_ROWS, own = row + threadIdx.x / WARP * ROWS;
    const int64_t last = (job.columns - 1) / TILE_COLUMNS;
    float dp[ROWS][COLUMNS], mean[ROWS] = {};
    for (int64_t step = 0; step <= 2 * last; step++) {
        const int64_t column = min(step, 2 * last - step) * TILE_COLUMNS;
        const strip at = {address<TYPE>(job.p, (group * job.rows + own) * job.columns + column),
                          job.columns * LG_OP_SIZE(TYPE), (int)min(job.rows - own, (int64_t)ROWS),
                          (int)min(job.columns - column, (int64_t)TILE_COLUMNS)};
        /* Prefetches p to L2, one 128-byte line a request, while the product is computed. */
        for (int line = threadIdx.x % WARP; line < ROWS * 8; line += WARP)
            if (line / 8 < at.rows && line % 8 * 128 < at.columns * LG_OP_SIZE(TYPE))
                prefetch(at.data + line / 8 * at.pitch + line % 8 * 128);
        compute_tile<TYPE>(dp, job, group, row, column);
        finish_tile<TYPE>(at, dp, mean, step <= last, step >= last);
    }
}

static int backward(const void *opaque, const lg_op_context *context)
{
    const lg_softmax_job &job = *(const lg_softmax_job *)opaque;
    return launch(FOR_TYPE(job.type, softmax_backward), job.groups * divide_up(job.rows, TILE_ROWS),
                  WARPS * WARP, 0, context, job);
}

const lg_op_kernel lg_cuda_softmax_forward = {forward, NULL};
const lg_op_kernel lg_cuda_softmax_backward = {backward, NULL};
