/* Trilinear and quadrilinear lookup. One block stays on each multiprocessor, with as much of the
 * table as fits in its shared memory, and strides over the pixels. If the table has to be split
 * into parts, the blocks that hold them read the same pixels at about the same time, through L2. */
#include "math/lookup.h"

#include "cuda/operators.cuh"

constexpr int FEWEST_THREADS = 128, MOST_THREADS = 1024;
constexpr int PIXELS = 4; /* for each thread at a time; a block's pixels make a tile */

typedef pack<LG_OP_F32, PIXELS> pixels;

/* How the work is shared out. Block b holds part b % parts, and is worker b / parts on it. */
struct split {
    lg_lookup_grid grid; /* as the kernel addresses it */
    int channels;        /* in a part: 3 or 1 */
    int slabs, slab;     /* a channel's number of parts, and the nodes in each */
    int parts, workers, threads;
};

static uint32_t rotate(uint32_t bits, int by)
{
    return bits << by % 32 | bits >> (32 - by % 32) % 32;
}

/* Widens the pitches until the corners of a cell lie in different banks of shared memory. */
static lg_lookup_grid padded(lg_lookup_grid grid)
{
    uint32_t banks = 1; /* of the corners so far */
    for (int a = 0, pitch = 1; a < grid.axes; a++, pitch = grid.size) {
        while (rotate(banks, pitch) & banks)
            pitch++;
        banks |= rotate(banks, pitch);
        grid.pitch[a] = pitch;
        grid.size = pitch * grid.nodes[a];
    }
    return grid;
}

/* The offset in `grid` of the node that a dense table has at `node`. */
LG_INLINE int padded_offset(const lg_lookup_grid &grid, unsigned node)
{
    const unsigned d = grid.nodes[0], green = node / d, blue = green / d, context = blue / d;
    return node % d + green % d * grid.pitch[1] + blue % d * grid.pitch[2] +
           context * grid.pitch[3];
}

struct gpu_limits {
    int processors, shared_bytes;
};

static int query_limits(gpu_limits *c)
{
    int device;
    CUDA_TRY(cudaGetDevice(&device));
    CUDA_TRY(cudaDeviceGetAttribute(&c->processors, cudaDevAttrMultiProcessorCount, device));
    return cudaDeviceGetAttribute(&c->shared_bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin,
                                  device);
}

/* Divides the pixels among about this many blocks, with fewer threads each if some would be
 * idle. */
static split assign_workers(split s, const lg_lookup_job &job, int blocks, int fewest_threads)
{
    const int workers = max(blocks / s.parts, 1);
    s.threads =
        max(lanes_for(job.batch * job.pixels / (PIXELS * workers), MOST_THREADS), fewest_threads);
    s.workers = (int)min(job.batch * divide_up(job.pixels, s.threads * PIXELS), (int64_t)workers);
    return s;
}

static split split_table(const lg_lookup_job &job, const gpu_limits &c, int fewest_threads)
{
    const int room = c.shared_bytes / 4;
    split s = {padded(job.grid), 3, 1, 0, 0, 0, 0};
    if (s.grid.size > room / 3) {
        s.channels = 1;
        s.slabs = (int)divide_up(s.grid.size, room);
    }
    s.slab = (int)divide_up(s.grid.size, s.slabs);
    s.parts = 3 / s.channels * s.slabs;
    return assign_workers(s, job, c.processors, fewest_threads);
}

/* For a kernel that keeps nothing in shared memory. */
static split unsplit(const lg_lookup_job &job, int blocks)
{
    return assign_workers({job.grid, 3, 1, 0, 1, 0, 0}, job, blocks, FEWEST_THREADS);
}

template <typename... Parameters>
static int launch_split(void (*kernel)(lg_lookup_job, split, Parameters...),
                        const lg_lookup_job &job, const split &s, const gpu_limits &c,
                        const lg_op_context *context, Parameters... arguments)
{
    if (s.slab > 0)
        CUDA_TRY(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                      c.shared_bytes));
    return launch(kernel, s.parts * s.workers, s.threads, s.channels * s.slab * sizeof(float),
                  context, job, s, arguments...);
}

/* A thread's place in its walk over the pixels. */
struct cursor {
    int64_t image, pixel;
    int64_t n; /* pixels from here to the image's end; not positive if there are none */
};

LG_INLINE cursor skip_tiles(cursor at, const lg_lookup_job &job, int tiles)
{
    const int64_t tile = blockDim.x * PIXELS, per_image = (job.pixels + tile - 1) & -tile;
    at.pixel += tiles * tile;
    if (at.pixel >= per_image) {
        at.image += at.pixel / per_image;
        at.pixel %= per_image;
    }
    at.n = at.image < job.batch ? job.pixels - at.pixel : 0;
    return at;
}

LG_INLINE cursor first_tile(const lg_lookup_job &job, const split &s)
{
    return skip_tiles({0, threadIdx.x * PIXELS, 0}, job, blockIdx.x / s.parts);
}

LG_INLINE pixels load(const lg_op_plane &plane, const cursor &at)
{
    return load_pack<LG_OP_F32>(plane.data, at.image * plane.batch + at.pixel, at.n);
}

LG_INLINE void store(const lg_op_plane &plane, const cursor &at, const float *values)
{
    store_pack<LG_OP_F32>(plane.data, at.image * plane.batch + at.pixel, values, at.n);
}

template <int COUNT>
LG_INLINE void load_all(pixels *to, const lg_op_plane *planes, const cursor &at)
{
    LG_UNROLL
    for (int i = 0; i < COUNT; i++)
        to[i] = load(planes[i], at);
}

template <int AXES>
LG_INLINE lg_lookup_cell locate(const lg_lookup_grid &grid, const pixels *in, int i,
                                bool exact = false)
{
    float x[AXES];
    LG_UNROLL
    for (int a = 0; a < AXES; a++)
        x[a] = unpack(in[a], i);
    return lg_lookup_locate(&grid, AXES, x, exact);
}

LG_INLINE int first_channel(const split &s)
{
    return blockIdx.x % s.parts / s.slabs;
}

/* Copies this block's channels of the table to shared memory. Such a block has MOST_THREADS. */
LG_INLINE const float *stage_table(const lg_lookup_job &job, const split &s)
{
    extern __shared__ float staged[];
    for (int c = 0; c < s.channels; c++) {
        const float *table = job.table[first_channel(s) + c];
#pragma unroll 8
        for (int node = threadIdx.x; node < job.grid.size; node += MOST_THREADS)
            staged[c * s.slab + padded_offset(s.grid, node)] = __ldg(table + node);
    }
    __syncthreads();
    return staged;
}

template <int AXES, bool STAGED>
static __global__ void __launch_bounds__(MOST_THREADS)
    lookup_forward(LG_JOB(lg_lookup_job) job, LG_JOB(split) s)
{
    cursor at = first_tile(job, s);
    pixels in[AXES];
    load_all<AXES>(in, job.in, at);
    const float *staged = STAGED ? stage_table(job, s) : NULL;
    const int first = first_channel(s);
    while (at.image < job.batch) {
        lg_lookup_cell cell[PIXELS];
        LG_UNROLL
        for (int i = 0; i < PIXELS; i++)
            cell[i] = locate<AXES>(s.grid, in, i);
        const cursor next = skip_tiles(at, job, s.workers);
        load_all<AXES>(in, job.in, next);
        for (int c = 0; c < s.channels; c++) {
            const float *table = STAGED ? staged + c * s.slab : job.table[c];
            float out[PIXELS];
            LG_UNROLL
            for (int i = 0; i < PIXELS; i++)
                out[i] = lg_lookup_value(table, &s.grid, AXES, &cell[i]);
            store(job.out[first + c], at, out);
        }
        at = next;
    }
}

template <int AXES, bool STAGED>
static __global__ void __launch_bounds__(MOST_THREADS)
    lookup_input_gradient(LG_JOB(lg_lookup_job) job, LG_JOB(split) s)
{
    const float *staged = STAGED ? stage_table(job, s) : NULL, *table[3];
    LG_UNROLL
    for (int c = 0; c < 3; c++)
        table[c] = STAGED ? staged + c * s.slab : job.table[c];
    for (cursor at = first_tile(job, s); at.image < job.batch;
         at = skip_tiles(at, job, s.workers)) {
        pixels in[AXES], dout[3];
        load_all<AXES>(in, job.in, at);
        load_all<3>(dout, job.dout, at);
        float din[AXES][PIXELS];
        LG_UNROLL
        for (int i = 0; i < PIXELS; i++) {
            const lg_lookup_cell cell = locate<AXES>(s.grid, in, i, true);
            const float d[3] = {unpack(dout[0], i), unpack(dout[1], i), unpack(dout[2], i)};
            float slope[AXES];
            lg_lookup_slopes(slope, table, &s.grid, AXES, &cell, d);
            LG_UNROLL
            for (int a = 0; a < AXES; a++)
                din[a][i] = slope[a];
        }
        LG_UNROLL
        for (int a = 0; a < AXES; a++)
            if (job.din[a].data)
                store(job.din[a], at, din[a]);
    }
}

typedef void table_reader(lg_lookup_job, split);

/* Stages the table in shared memory if it fits in `most_parts` parts and there are enough pixels to
 * pay for the copy. Otherwise it reads global memory. `kernels` is indexed by [axes -
 * 3][staged]. */
static int read_table(table_reader *const kernels[2][2], int most_parts, const lg_lookup_job &job,
                      const lg_op_context *context)
{
    gpu_limits c;
    CUDA_TRY(query_limits(&c));
    split s = split_table(job, c, MOST_THREADS);
    const bool staged = s.parts <= most_parts && job.batch * job.pixels >= 4 * (int64_t)s.slab;
    if (!staged)
        s = unsplit(job, c.processors);
    return launch_split(kernels[job.grid.axes - 3][staged], job, s, c, context);
}

static int forward(const void *job, const lg_op_context *context)
{
    table_reader *const kernels[2][2] = {{lookup_forward<3, false>, lookup_forward<3, true>},
                                         {lookup_forward<4, false>, lookup_forward<4, true>}};
    return read_table(kernels, 3, *(const lg_lookup_job *)job, context);
}

static int input_gradient(const void *job, const lg_op_context *context)
{
    table_reader *const kernels[2][2] = {
        {lookup_input_gradient<3, false>, lookup_input_gradient<3, true>},
        {lookup_input_gradient<4, false>, lookup_input_gradient<4, true>}};
    return read_table(kernels, 1, *(const lg_lookup_job *)job, context);
}

/* The table gradient is summed in fixed point. Shared memory adds integers in hardware but floats
 * only in a retry loop, and an integer sum is the same in any order. A block keeps the low 32 bits
 * of each sum, and sends the rare carry straight to the 64-bit total. */

constexpr int PRECISION = 26; /* bits, below the channel's largest finite |dout| */

struct totals {
    unsigned *largest;       /* [3]: the bits of that largest value */
    unsigned long long *sum; /* [3, the padded grid] */
};

/* The power of two that turns a channel's dout into fixed point. */
LG_INLINE int scale_exponent(const totals &t, int channel)
{
    return min(PRECISION + 126 - (int)(t.largest[channel] >> 23), 126);
}

static __global__ void __launch_bounds__(MOST_THREADS)
    lookup_find_largest(LG_JOB(lg_lookup_job) job, LG_JOB(split) s, totals t)
{
    float largest[3] = {};
    for (cursor at = first_tile(job, s); at.image < job.batch;
         at = skip_tiles(at, job, s.workers)) {
        pixels dout[3];
        load_all<3>(dout, job.dout, at);
        LG_UNROLL
        for (int i = 0; i < 3 * PIXELS; i++) {
            const float size = fabsf(unpack(dout[i / PIXELS], i % PIXELS));
            largest[i / PIXELS] = fmaxf(largest[i / PIXELS], isfinite(size) ? size : 0);
        }
    }
    LG_UNROLL
    for (int c = 0; c < 3; c++) {
        const unsigned bits = __float_as_uint(group_max(largest[c]));
        if (threadIdx.x % WARP == 0 && bits >> 23 > __ldcg(t.largest + c) >> 23)
            atomicMax(t.largest + c, bits);
    }
}

/* NaN and infinity have no fixed-point form, and give the same sum in any order as they are. */
template <int AXES>
static __device__ __noinline__ void scatter_special(const lg_lookup_job &job, int channel,
                                                    int64_t image, int64_t pixel, float dout)
{
    float x[AXES], weight[1 << AXES];
    LG_UNROLL
    for (int a = 0; a < AXES; a++)
        x[a] = job.in[a].data[image * job.in[a].batch + pixel];
    const lg_lookup_cell cell = lg_lookup_locate(&job.grid, AXES, x, false);
    lg_lookup_weights(weight, AXES, cell.fraction, dout);
    LG_UNROLL
    for (int k = 0; k < 1 << AXES; k++)
        atomicAdd(job.dtable[channel] + cell.origin + lg_lookup_corner(job.grid.pitch, k),
                  weight[k]);
}

/* Neighbouring pixels tend to share a cell, and atomic additions to one address are serialised. So
 * each lane of a warp visits the cell's corners in a different order. */
template <int AXES>
LG_INLINE void scatter(int *low, unsigned long long *sum, const split &s, int slab_start,
                       const lg_lookup_cell &cell, float amount)
{
    const int reach = lg_lookup_corner(s.grid.pitch, (1 << AXES) - 1);
    if ((unsigned)(cell.origin + reach - slab_start) >= (unsigned)(s.slab + reach))
        return;
    int at[1 << AXES] = {cell.origin - slab_start}, step[AXES];
    float fraction[AXES], weight[1 << AXES];
    LG_UNROLL
    for (int a = 0; a < AXES; a++) {
        const bool mirrored = threadIdx.x >> a & 1;
        at[0] += mirrored ? s.grid.pitch[a] : 0;
        step[a] = mirrored ? -s.grid.pitch[a] : s.grid.pitch[a];
        fraction[a] = mirrored ? 1 - cell.fraction[a] : cell.fraction[a];
    }
    lg_lookup_weights(weight, AXES, fraction, amount);
    LG_UNROLL
    for (int k = 1; k < 1 << AXES; k++)
        at[k] = at[k - (1 << lg_lookup_last_axis(k))] + step[lg_lookup_last_axis(k)];
    LG_UNROLL
    for (int k = 0; k < 1 << AXES; k++) {
        if ((unsigned)at[k] >= (unsigned)s.slab)
            continue;
        const int term = __float2int_rn(weight[k]), before = atomicAdd(low + at[k], term);
        const int after = (int)((unsigned)before + (unsigned)term);
        if (((before ^ after) & (term ^ after)) < 0)
            atomicAdd(sum + at[k], (unsigned long long)((int64_t)before + term - after));
    }
}

template <int AXES>
static __global__ void __launch_bounds__(MOST_THREADS)
    lookup_scatter(LG_JOB(lg_lookup_job) job, LG_JOB(split) s, totals t)
{
    extern __shared__ int low[];
    const int first = first_channel(s), slab_start = blockIdx.x % s.slabs * s.slab;
    unsigned long long *sum = t.sum + (int64_t)first * s.grid.size + slab_start;
    for (int i = threadIdx.x; i < s.channels * s.slab; i += blockDim.x)
        low[i] = 0;
    __syncthreads();
    for (cursor at = first_tile(job, s); at.image < job.batch;
         at = skip_tiles(at, job, s.workers)) {
        pixels in[AXES], dout = load(job.dout[first], at);
        load_all<AXES>(in, job.in, at);
        lg_lookup_cell cell[PIXELS];
        LG_UNROLL
        for (int i = 0; i < PIXELS; i++)
            cell[i] = locate<AXES>(s.grid, in, i);
        for (int c = 0; c < s.channels; c++) {
            const pixels now = dout;
            if (c + 1 < s.channels)
                dout = load(job.dout[c + 1], at);
            const float scale = __int_as_float((127 + scale_exponent(t, first + c)) << 23);
            LG_UNROLL
            for (int i = 0; i < PIXELS; i++) {
                float probe = unpack(now, i); /* finite if all its terms are */
                LG_UNROLL
                for (int a = 0; a < AXES; a++)
                    probe += cell[i].fraction[a];
                if (!isfinite(probe))
                    scatter_special<AXES>(job, first + c, at.image, at.pixel + i, unpack(now, i));
                else if (unpack(now, i) != 0)
                    scatter<AXES>(low + c * s.slab, sum + c * s.slab, s, slab_start, cell[i],
                                  unpack(now, i) * scale);
            }
        }
    }
    __syncthreads();
    for (int i = threadIdx.x; i < s.channels * s.slab; i += blockDim.x)
        if (low[i] != 0)
            atomicAdd(sum + i, (unsigned long long)(int64_t)low[i]);
}

static __global__ void lookup_add_totals(LG_JOB(lg_lookup_job) job, lg_lookup_grid grid, totals t)
{
    const int64_t node = thread_number();
    for (int c = 0; c < 3 && node < job.grid.size; c++) {
        const int64_t sum = t.sum[(int64_t)c * grid.size + padded_offset(grid, node)];
        job.dtable[c][node] += ldexpf((float)sum, -scale_exponent(t, c));
    }
}

/* Two words for the largest values, then the sums. */
static size_t totals_bytes(const void *job)
{
    return (3 * (size_t)padded(((const lg_lookup_job *)job)->grid).size + 2) * sizeof(int64_t);
}

static int table_gradient(const void *opaque, const lg_op_context *context)
{
    const lg_lookup_job &job = *(const lg_lookup_job *)opaque;
    const totals t = {(unsigned *)context->scratch, (unsigned long long *)context->scratch + 2};
    gpu_limits c;
    CUDA_TRY(query_limits(&c));
    const split s = split_table(job, c, 2 * FEWEST_THREADS);
    CUDA_TRY(
        cudaMemsetAsync(context->scratch, 0, totals_bytes(&job), (cudaStream_t)context->stream));
    CUDA_TRY(launch_split(lookup_find_largest, job, unsplit(job, 2 * c.processors), c, context, t));
    CUDA_TRY(launch_split(job.grid.axes == 3 ? lookup_scatter<3> : lookup_scatter<4>, job, s, c,
                          context, t));
    return launch(lookup_add_totals, divide_up(job.grid.size, 256), 256, 0, context, job, s.grid,
                  t);
}

const lg_op_kernel lg_cuda_lookup_forward = {forward, NULL};
const lg_op_kernel lg_cuda_lookup_input_gradient = {input_gradient, NULL};
const lg_op_kernel lg_cuda_lookup_table_gradient = {table_gradient, totals_bytes};
