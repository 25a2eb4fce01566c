/* The stages of cpu/encode.c as kernels. The host enqueues every round of the search, and those
 * that turn out not to be needed return at once. */
#include "cuda/coder.cuh"

namespace
{

constexpr int CODER_WARPS = 4; /* a slice each */
constexpr int DELIVERY_BLOCKS = 32, DELIVERY_THREADS = 256;

INLINE void load_block(const transform &t, const block_task &task, float *v)
{
    if (has_vector_rows(task)) {
        UNROLL
        for (int y = 0; y < 8; y++) {
            const uint16_t *row = region_row(&task.r, min(task.y + y, task.r.rows - 1));
            const uint4 loaded = __ldg((const uint4 *)(row + task.x));
            const uint32_t pairs[4] = {loaded.x, loaded.y, loaded.z, loaded.w};
            UNROLL
            for (int x = 0; x < 8; x++)
                v[8 * y + x] = center_sample(&t, pairs[x / 2] >> x % 2 * 16 & 0xffff);
        }
        return;
    }
    UNROLL
    for (int i = 0; i < 64; i++)
        v[i] = center_sample(&t, region_sample(&task.r, task.x + i % 8, task.y + i / 8));
}

__global__ __launch_bounds__(TRANSFORM_THREADS) void forward_blocks(CONSTANT encoding e,
                                                                    CONSTANT lg_image image,
                                                                    search_state *state)
{
    if (blockIdx.x == 0 && threadIdx.x == 0)
        *state = {e.first_search, 0};
    block_task task;
    if (!find_block_task(e.layout, image, task))
        return;
    float v[64];
    load_block(e.dct, task, v);
    UNROLL
    for (int y = 0; y < 8; y++)
        forward_dct8(&v[8 * y], 1);
    UNROLL
    for (int x = 0; x < 8; x++)
        forward_dct8(&v[x], 8);
    int16_t *out = e.coefficients + task.coefficient;
    UNROLL
    for (int i = 0; i < 64; i++)
        out[e.dct.scan[i] << task.r.block_log2] = round_coefficient(v[i] * e.dct.scale[i]);
}

INLINE int warp_slice()
{
    return blockIdx.x * CODER_WARPS + threadIdx.x / WARP;
}

template <typename Sink>
INLINE int code_component(Sink &sink, const encoding &e, const lg_image &image, slice s,
                          int component, int rung)
{
    __shared__ int32_t queues[CODER_WARPS][QUEUE_WORDS];
    int32_t *queue = queues[threadIdx.x / WARP];
    if (component == ALPHA)
        return code_alpha(sink, queue, slice_region(&e.layout, &image, s, ALPHA), e.dct.depth);
    return code_coefficients(sink, queue, quantizer_for(&e, rung, component),
                             e.coefficients + first_coefficient(&e.layout, s, component),
                             block_log2(&e.layout, s, component));
}

/* One round. The warp that adds the last slice has the total, and advances the search. */
__global__ __launch_bounds__(CODER_WARPS *WARP, 8) void measure_slices(CONSTANT encoding e,
                                                                       CONSTANT lg_image image,
                                                                       search_state *state)
{
    const int index = warp_slice();
    if (index >= e.layout.slices)
        return;
    const search current = state->current;
    if (search_is_over(current))
        return;
    const slice s = slice_at(&e.layout, index);
    bit_counter counter;
    int bytes = 0;
#pragma unroll 1
    for (int component = 0; component < ALPHA; component++)
        bytes += code_component(counter, e, image, s, component, current.probe);
    if (current.round == 0 && e.alpha) {
        const int alpha_bytes = code_component(counter, e, image, s, ALPHA, 0);
        if (lane_index() == 0)
            e.alpha_sizes[index] = alpha_bytes;
    }
    if (lane_index() != 0)
        return;
    *size_at(&e, current.probe, index) = bytes;
    const unsigned long long share = 1ull << 32 | bytes;
    const unsigned long long measured = atomicAdd(&state->measured, share) + share;
    if ((int)(measured >> 32) == e.layout.slices)
        *state = {advance_search(current, (uint32_t)measured, e.budget), 0};
}

INLINE uint32_t find_threshold(const encoding &e, search s)
{
    uint32_t threshold = 0;
    for (uint32_t bit = 1u << (PRIORITY_BITS - 1); bit; bit >>= 1) {
        uint32_t bytes = 0;
        for (int i = threadIdx.x; i < e.layout.slices; i += SCAN_THREADS)
            bytes += *size_at(&e, choose_rung(&e, s, threshold | bit, i), i);
        if (block_scan(bytes).total <= e.budget)
            threshold |= bit;
    }
    return threshold;
}

/* One thread block. */
__global__ __launch_bounds__(SCAN_THREADS) void plan_packet(CONSTANT encoding e,
                                                            const search_state *state,
                                                            uint8_t *packet)
{
    const search s = state->current;
    const uint32_t threshold = find_threshold(e, s);
    uint32_t at = FRAME_HEADER_BYTES;
    for (int picture = 0; picture < e.layout.pictures; picture++) {
        const uint32_t start = at;
        at += picture_prefix_bytes(&e.layout);
        for (int first = 0; first < e.layout.picture_slices; first += SCAN_THREADS) {
            const int k = first + threadIdx.x, i = picture * e.layout.picture_slices + k;
            const bool inside = k < e.layout.picture_slices;
            const int rung = inside ? choose_rung(&e, s, threshold, i) : 0;
            const int bytes = inside ? slice_bytes(&e, rung, i) : 0;
            const prefix_sum sum = block_scan(bytes);
            if (inside) {
                e.rungs[i] = rung;
                e.offsets[i] = at + sum.before;
                put_slice_size(packet + start, k, bytes);
            }
            at += sum.total;
        }
        if (threadIdx.x == 0)
            put_picture_header(&e.layout, packet + start, at - start);
    }
    if (threadIdx.x == 0)
        put_be32(packet, at);
    else if (threadIdx.x >= 4 && threadIdx.x < FRAME_HEADER_BYTES)
        packet[threadIdx.x] = e.header[threadIdx.x];
}

__global__ __launch_bounds__(CODER_WARPS *WARP, 8) void write_slices(CONSTANT encoding e,
                                                                     CONSTANT lg_image image,
                                                                     uint8_t *packet)
{
    __shared__ uint32_t windows[CODER_WARPS][WINDOW_WORDS];
    const int index = warp_slice();
    if (index >= e.layout.slices)
        return;
    const slice s = slice_at(&e.layout, index);
    const int rung = e.rungs[index];
    uint8_t *header = packet + e.offsets[index];
    if (lane_index() == 0)
        begin_slice(&e, header, rung);
    bit_writer writer(windows[threadIdx.x / WARP], header + slice_header_bytes(&e));
#pragma unroll 1
    for (int component = 0; component < ALPHA + e.alpha; component++) {
        const int bytes = code_component(writer, e, image, s, component, rung);
        if (lane_index() == 0)
            put_component_size(&e, header, component, bytes);
    }
}

/* A kernel makes the copy because the host does not know the size yet. A few blocks fill the bus.
 */
__global__ void deliver_packet(const uint4 *assembled, uint4 *packet)
{
    const uint32_t vectors = (get_be32((const uint8_t *)assembled) + 15) / 16;
    for (uint32_t i = blockIdx.x * DELIVERY_THREADS + threadIdx.x; i < vectors;
         i += DELIVERY_BLOCKS * DELIVERY_THREADS)
        packet[i] = assembled[i];
}

} // namespace

cudaError_t prores_launch_encode(const encoding *e, const lg_image *image, encode_buffers buffers,
                                 uint8_t *packet, cudaStream_t stream)
{
    const int coders = (e->layout.slices + CODER_WARPS - 1) / CODER_WARPS;
    forward_blocks<<<transform_grid(e->layout), TRANSFORM_THREADS, 0, stream>>>(*e, *image,
                                                                                buffers.state);
    for (int round = 0; round < SEARCH_ROUNDS; round++)
        measure_slices<<<coders, CODER_WARPS * WARP, 0, stream>>>(*e, *image, buffers.state);
    plan_packet<<<1, SCAN_THREADS, 0, stream>>>(*e, buffers.state, buffers.assembled);
    write_slices<<<coders, CODER_WARPS * WARP, 0, stream>>>(*e, *image, buffers.assembled);
    deliver_packet<<<DELIVERY_BLOCKS, DELIVERY_THREADS, 0, stream>>>(
        (const uint4 *)buffers.assembled, (uint4 *)packet);
    return cudaGetLastError();
}
