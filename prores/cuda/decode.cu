/* Codewords can only be read in turn, so each component of each slice gets one thread, which
 * scatters its levels. A second kernel transforms them, with a thread for each block. */
#include "cuda/threads.cuh"

namespace
{

/* Half a warp. A warp goes at the pace of its slowest lane, and there are too few to fill a GPU. */
constexpr int READER_THREADS = 16;

INLINE int slice_size(const decoding &d, const uint8_t *packet, int picture, int index_in_picture)
{
    return get_be16(packet + d.slice_table[picture] + 2 * index_in_picture);
}

/* One thread block for each picture. */
__global__ __launch_bounds__(SCAN_THREADS) void find_slices(CONSTANT decoding d,
                                                            decode_buffers buffers)
{
    const int picture = blockIdx.x, count = d.layout.picture_slices;
    uint32_t at = d.slice_table[picture] + 2 * count;
    for (int first = 0; first < count; first += SCAN_THREADS) {
        const int k = first + threadIdx.x;
        const prefix_sum sum =
            block_scan(k < count ? slice_size(d, buffers.packet, picture, k) : 0);
        if (k < count)
            buffers.offsets[picture * count + k] = at + sum.before;
        at += sum.total;
    }
}

/* A row of the grid for each component, so that the lanes of a warp have like work. */
__global__ __launch_bounds__(READER_THREADS) void read_slices(CONSTANT decoding d,
                                                              CONSTANT lg_image image,
                                                              decode_buffers buffers)
{
    const int index = blockIdx.x * READER_THREADS + threadIdx.x, component = blockIdx.y;
    if (index >= d.layout.slices)
        return;
    const slice s = slice_at(&d.layout, index);
    const int size = slice_size(d, buffers.packet, s.picture, index % d.layout.picture_slices);
    component_data data;
    const bool found =
        find_component(buffers.packet + buffers.offsets[index], size, component, &data);
    bool read;
    if (component == ALPHA) {
        const region r = slice_region(&d.layout, &image, s, ALPHA);
        read = read_alpha(data, d.alpha_bits, &r, d.dct->depth);
    } else {
        const int blocks = 1 << block_log2(&d.layout, s, component);
        int16_t *levels = buffers.levels + first_coefficient(&d.layout, s, component);
        bit_reader in = start_reading(data);
        read = is_gray(data, component) ||
               (read_dc(&in, blocks, levels) && read_ac(&in, stuffing_bits(data), blocks, levels));
    }
    if (!(found && read))
        atomicMax(buffers.damage, damage_code(&d.layout, s, found ? component : SLICE_HEADER));
}

INLINE void store_row(const transform &t, const block_task &task, const float *v, uint16_t *row)
{
    uint32_t samples[8];
    UNROLL
    for (int x = 0; x < 8; x++)
        samples[x] = round_sample(&t, v[x]);
    if (has_vector_rows(task)) {
        *(uint4 *)row = make_uint4(samples[0] | samples[1] << 16, samples[2] | samples[3] << 16,
                                   samples[4] | samples[5] << 16, samples[6] | samples[7] << 16);
        return;
    }
    UNROLL
    for (int x = 0; x < 8; x++)
        if (task.x + x < task.r.columns)
            row[x] = samples[x];
}

__global__ __launch_bounds__(TRANSFORM_THREADS) void inverse_blocks(CONSTANT decoding d,
                                                                    CONSTANT lg_image image,
                                                                    decode_buffers buffers)
{
    block_task task;
    if (!find_block_task(d.layout, image, task))
        return;
    const transform &t = d.dct[task.component != LUMA];
    const float scale = slice_scale(buffers.packet + buffers.offsets[task.slice_index]);
    const int16_t *levels = buffers.levels + task.coefficient;
    float v[64];
    UNROLL
    for (int i = 0; i < 64; i++)
        v[i] = __ldg(levels + (d.dct->scan[i] << task.r.block_log2)) * (t.scale[i] * scale);
    UNROLL
    for (int x = 0; x < 8; x++)
        inverse_dct8(&v[x], 8);
    UNROLL
    for (int y = 0; y < 8; y++) {
        inverse_dct8(&v[8 * y], 1);
        if (task.y + y < task.r.rows)
            store_row(*d.dct, task, &v[8 * y], region_row(&task.r, task.y + y) + task.x);
    }
}

} // namespace

cudaError_t prores_launch_decode(const decoding *d, const lg_image *image, decode_buffers buffers,
                                 cudaStream_t stream)
{
    const dim3 readers((d->layout.slices + READER_THREADS - 1) / READER_THREADS,
                       ALPHA + d->fill_alpha);
    find_slices<<<d->layout.pictures, SCAN_THREADS, 0, stream>>>(*d, buffers);
    read_slices<<<readers, READER_THREADS, 0, stream>>>(*d, *image, buffers);
    inverse_blocks<<<transform_grid(d->layout), TRANSFORM_THREADS, 0, stream>>>(*d, *image,
                                                                                buffers);
    return cudaGetLastError();
}
