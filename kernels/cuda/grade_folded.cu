/* kernels/folded.h on CUDA.
 *
 * The limit here is how many cache lines a warp's loads touch. So a pixel makes one load, of a
 * whole tetrahedron, and the six of a cell share a line. Walking from the lowest corner to the
 * highest, a channel rises three times; one dot product of bytes weighs the rises by the sorted
 * parts. */
#include "cuda/grade.cuh"

enum {
    PART_BITS = 8,
    SLOTS = 8,     /* of a cell: 3 * the first axis of the walk + the last; 0 and 4 are spare */
    SUM_BITS = 22, /* fractional bits of a code */
    FOLD_THREADS = 256
};

/* Half a code is added to the lowest corner, so that results need only be truncated. */
struct __align__(16) tetrahedron
{
    uint32_t rises[3]; /* bytes 0 to 2. The last bytes of [1] and [2] are the corner's Y'. */
    uint32_t chroma;   /* of the corner */
};

static_assert(SLOTS * sizeof(tetrahedron) == LG_FOLDED_CELL_BYTES, "a cell is a cache line");

static __global__ void fold_cells(const __grid_constant__ lg_lattice table,
                                  const __grid_constant__ lg_node_map map, int step, int count,
                                  tetrahedron *cells)
{
    const int index = blockIdx.x * FOLD_THREADS + threadIdx.x, lowest = index / SLOTS;
    const int first = index % SLOTS / 3, last = index % SLOTS % 3;
    if (index >= count || first == last)
        return;
    const lg_mapped_node corner = lg_map_node(&map, table.nodes, lowest);
    const int walk[3] = {first, 3 - first - last, last}, size = table.stride[1];
    tetrahedron t = {};
    int at = lowest, reached[3] = {};
    for (int i = 0; i < 3; i++) {
        const int stride = table.stride[walk[i]];
        at += lowest / stride % size < size - 1 ? stride : 0;
        const lg_mapped_node next = lg_map_node(&map, table.nodes, at);
        for (int c = 0; c < 3; c++) {
            const int height = __float2int_rn((next.channel[c] - corner.channel[c]) / step);
            t.rises[c] |= (height - reached[c] & 0xff) << 8 * i;
            reached[c] = height;
        }
    }
    uint32_t words[3];
    for (int c = 0; c < 3; c++)
        words[c] = lg_round_to_word(corner.channel[c] + 0.5f * LG_FOLDED_CODE);
    t.rises[1] |= words[0] << 24;
    t.rises[2] |= words[0] >> 8 << 24;
    t.chroma = words[1] | words[2] << 16;
    cells[index] = t;
}

int lg_fold_cuda(const lg_lattice *table, const lg_node_map *map, int step, void *cells,
                 void *stream)
{
    int count = SLOTS * table->stride[2] * table->stride[1];
    void *arguments[] = {(void *)table, (void *)map, &step, &count, &cells};
    return cudaLaunchKernel(fold_cells, (count - 1) / FOLD_THREADS + 1, FOLD_THREADS, arguments, 0,
                            (cudaStream_t)stream);
}

/* sum + the dot product of signed and unsigned bytes. */
LG_INLINE int add_dot(uint32_t rises, uint32_t parts, int sum)
{
    asm("dp4a.s32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(rises), "r"(parts));
    return sum;
}

/* Shifts two clamped codes, each less 128, into the bottom of `bytes`. */
LG_INLINE uint32_t push_codes(uint32_t bytes, int low, int high)
{
    asm("cvt.pack.sat.s8.s32.b32 %0, %1, %2, %0;"
        : "+r"(bytes)
        : "r"(high >> SUM_BITS), "r"(low >> SUM_BITS));
    return bytes;
}

LG_INLINE float byte_less(uint32_t bytes, int index, float offset)
{
    return __uint_as_float(__byte_perm(bytes, 0x4b000000, 0x7650 + index)) - (0x1p23f + offset);
}

/* Leaves the parts in the first three bytes of `parts`, from most to least. */
LG_INLINE tetrahedron fetch(const lg_folded &folded, lg_rgb x, uint32_t *parts)
{
    const float channel[3] = {x.r, x.g, x.b}, last = (folded.size - 1) << PART_BITS;
    const uint32_t strides[3] = {SLOTS, SLOTS * (uint32_t)folded.size,
                                 SLOTS * (uint32_t)(folded.size * folded.size)};
    uint32_t index = 0, key[3];
    LG_UNROLL
    for (int c = 0; c < 3; c++) {
        /* The part is in the first byte, and the cell in the second. */
        const uint32_t at = __float_as_uint(__saturatef(channel[c]) * last + 0x1p23f);
        index = __dp2a_lo(strides[c] << 16, at, index);
        key[c] = (at << 24) + c;
    }
    const uint32_t most = max(max(key[0], key[1]), key[2]),
                   least = min(min(key[0], key[1]), key[2]);
    const uint32_t middle = key[0] ^ key[1] ^ key[2] ^ most ^ least;
    *parts = __byte_perm(__byte_perm(most, middle, 0x1173), least, 0x2710);
    index = __dp4a(least, 1u, __dp4a(most, 3u, index));
    const uint4 t = __ldg((const uint4 *)folded.table + index);
    return {{t.x, t.y, t.z}, t.w};
}

/* Grades four columns of two rows. Each argument is four samples. */
LG_INLINE void grade_quad(const lg_program &program, uint32_t *top, uint32_t *bottom,
                          uint32_t *chroma)
{
    const lg_levels &luma_in = program.in.levels[0], &chroma_in = program.in.levels[1];
    const int per_rise = program.folded.step << (SUM_BITS - LG_FOLDED_CODE_BITS - PART_BITS);
    uint32_t out[3] = {};
    LG_UNROLL
    for (int column = 2; column >= 0; column -= 2) {
        const lg_rgb share =
            lg_chroma_share(&program.in.matrix, byte_less(*chroma, column, 128) * chroma_in.inverse,
                            byte_less(*chroma, column + 1, 128) * chroma_in.inverse);
        int luma[4], corners[2] = {}, rises[2] = {};
        LG_UNROLL
        for (int i = 0; i < 4; i++) {
            const float y = byte_less(i < 2 ? *top : *bottom, column + i % 2, luma_in.offset);
            const lg_rgb x = lg_rgb_add_scaled(share, {y, y, y}, luma_in.inverse);
            uint32_t parts;
            const tetrahedron t = fetch(program.folded, x, &parts);
            const int corner = __byte_perm(t.rises[1], t.rises[2], 0x7300) & 0xffff0000;
            luma[i] = corner + add_dot(t.rises[0], parts, 0) * per_rise;
            LG_UNROLL
            for (int c = 0; c < 2; c++) {
                corners[c] = __dp2a_lo((int)t.chroma, 1 << 8 * c, corners[c]);
                rises[c] = add_dot(t.rises[1 + c], parts, rises[c]);
            }
        }
        const int per_corner = 1 << (SUM_BITS - LG_FOLDED_CODE_BITS);
        out[0] = push_codes(out[0], luma[0], luma[1]);
        out[1] = push_codes(out[1], luma[2], luma[3]);
        out[2] = push_codes(out[2], corners[0] * (per_corner / 4) + rises[0] * (per_rise / 4),
                            corners[1] * (per_corner / 4) + rises[1] * (per_rise / 4));
    }
    *top = out[0] ^ 0x80808080;
    *bottom = out[1] ^ 0x80808080;
    *chroma = out[2] ^ 0x80808080;
}

template <typename T>
LG_INLINE T &bytes_at(const lg_frame &frame, int plane, unsigned x, unsigned y)
{
    return *(T *)(frame.planes[plane] + y * frame.strides[plane] + x);
}

static __global__ __launch_bounds__(BLOCK_WIDTH *BLOCK_HEIGHT,
                                    8) void grade_folded(const __grid_constant__ lg_program program,
                                                         const __grid_constant__ lg_job job)
{
    const int left = job.left + WORD_PIXELS * (blockIdx.x * BLOCK_WIDTH + threadIdx.x);
    const int pair = find_pair(job);
    int rows[2];
    if (!find_rows(program, job, true, rows) || left >= job.right)
        return;
    uint2 top = bytes_at<uint2>(job.in, 0, left, rows[0]),
          bottom = bytes_at<uint2>(job.in, 0, left, rows[1]), chroma;
    if (program.in.plane_count == 2) {
        chroma = bytes_at<uint2>(job.in, 1, left, pair);
    } else {
        const uint32_t cb = bytes_at<uint32_t>(job.in, 1, left / 2, pair),
                       cr = bytes_at<uint32_t>(job.in, 2, left / 2, pair);
        chroma = {__byte_perm(cb, cr, 0x5140), __byte_perm(cb, cr, 0x7362)};
    }

    grade_quad(program, &top.x, &bottom.x, &chroma.x);
    grade_quad(program, &top.y, &bottom.y, &chroma.y);

    bytes_at<uint2>(job.out, 0, left, rows[0]) = top;
    bytes_at<uint2>(job.out, 0, left, rows[1]) = bottom;
    if (program.out.plane_count == 2) {
        bytes_at<uint2>(job.out, 1, left, pair) = chroma;
    } else {
        bytes_at<uint32_t>(job.out, 1, left / 2, pair) = __byte_perm(chroma.x, chroma.y, 0x6420);
        bytes_at<uint32_t>(job.out, 2, left / 2, pair) = __byte_perm(chroma.x, chroma.y, 0x7531);
    }
}

int lg_grade_folded_cuda(const lg_program *program, const lg_job *job, cudaStream_t stream)
{
    return launch(grade_folded, program, job, WORD_PIXELS, stream);
}
