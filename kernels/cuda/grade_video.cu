/* 4:2:0 and 4:2:2 video whose rows are aligned, moved in whole words. */
#include "cuda/grade.cuh"

/* Samples that one instruction moves. */
template <typename T, int COUNT> struct alignas(COUNT * sizeof(T)) word {
    T sample[COUNT];
};

template <typename T, int COUNT>
LG_INLINE word<T, COUNT> &word_at(const lg_frame &frame, int plane, unsigned x, unsigned y)
{
    return *(word<T, COUNT> *)(frame.planes[plane] + y * frame.strides[plane] + x * sizeof(T));
}

/* Returns Cb and Cr interleaved, whether the frame has them in one plane or two. */
template <typename T, int WIDTH>
LG_INLINE word<T, WIDTH> read_chroma(const lg_coding &coding, const lg_frame &frame, unsigned x,
                                     int y)
{
    if (coding.plane_count == 2)
        return word_at<T, WIDTH>(frame, 1, x, y);
    const word<T, WIDTH / 2> halves[2] = {word_at<T, WIDTH / 2>(frame, 1, x / 2, y),
                                          word_at<T, WIDTH / 2>(frame, 2, x / 2, y)};
    word<T, WIDTH> chroma;
    LG_UNROLL
    for (int i = 0; i < WIDTH; i++)
        chroma.sample[i] = halves[i % 2].sample[i / 2];
    return chroma;
}

template <typename T, int WIDTH>
LG_INLINE void write_chroma(const lg_coding &coding, const lg_frame &frame, unsigned x, int y,
                            word<T, WIDTH> chroma)
{
    if (coding.plane_count == 2) {
        word_at<T, WIDTH>(frame, 1, x, y) = chroma;
        return;
    }
    word<T, WIDTH / 2> halves[2];
    LG_UNROLL
    for (int i = 0; i < WIDTH; i++)
        halves[i % 2].sample[i / 2] = chroma.sample[i];
    word_at<T, WIDTH / 2>(frame, 1, x / 2, y) = halves[0];
    word_at<T, WIDTH / 2>(frame, 2, x / 2, y) = halves[1];
}

/* Bytes are never shifted, and saying so at compile time saves an instruction a sample. */
template <typename T> LG_INLINE lg_levels levels_of(const lg_coding &coding, int channel)
{
    lg_levels levels = coding.levels[channel];
    if (sizeof(T) == 1)
        levels.shift = 0;
    return levels;
}

/* Grades the COLUMNS columns of the words that begin at `first`. */
template <int NEEDS, int COLUMNS, typename T, int WIDTH, int ROWS>
LG_INLINE void grade_block(const lg_program &program, const lg_job &job, int left, int first,
                           const int rows[2], word<T, WIDTH> (&luma)[ROWS], word<T, WIDTH> &chroma)
{
    const lg_coding &in = program.in, &out = program.out;
    const lg_levels luma_in = levels_of<T>(in, 0), chroma_in = levels_of<T>(in, 1);
    const lg_levels luma_out = levels_of<T>(out, 0), chroma_out = levels_of<T>(out, 1);
    lg_rgb x[ROWS * COLUMNS];
    int columns[COLUMNS];
    LG_UNROLL
    for (int pair = 0; pair < COLUMNS; pair += 2) {
        const T *cbcr = &chroma.sample[first + pair];
        const lg_rgb share = lg_chroma_share(&in.matrix, lg_dequantize(&chroma_in, cbcr[0]),
                                             lg_dequantize(&chroma_in, cbcr[1]));
        LG_UNROLL
        for (int i = 0; i < 2 * ROWS; i++) {
            const int row = i / 2, column = pair + i % 2;
            const float y = lg_dequantize(&luma_in, luma[row].sample[first + column]);
            x[row * COLUMNS + column] = lg_add_luma(share, y);
            columns[column] = left + first + column;
        }
    }
    apply_stages<NEEDS>(program, job, columns, rows, x);
    LG_UNROLL
    for (int pair = 0; pair < COLUMNS; pair += 2) {
        lg_rgb mean = {0, 0, 0};
        LG_UNROLL
        for (int i = 0; i < 2 * ROWS; i++) {
            const int row = i / 2, column = pair + i % 2;
            const lg_rgb y = x[row * COLUMNS + column];
            luma[row].sample[first + column] = (T)lg_quantize(&luma_out, lg_luma(&out.matrix, y));
            mean = lg_rgb_add_scaled(mean, y, 0.5f / ROWS);
        }
        T *cbcr = &chroma.sample[first + pair];
        cbcr[0] = (T)lg_quantize(&chroma_out, lg_cb(&out.matrix, mean));
        cbcr[1] = (T)lg_quantize(&chroma_out, lg_cr(&out.matrix, mean));
    }
}

/* The pixels of a row that a thread takes. Tables are limited by memory, so they take whole words,
 * a pair of columns at a time. Formulas are limited by arithmetic and are too long to unroll, so
 * they take one block of four pixels, which share the reading of each stage. */
static constexpr __host__ __device__ int width_of(int needs, int rows)
{
    return needs & FORMULAS ? 4 / rows : WORD_PIXELS;
}

/* ROWS is 2 for 4:2:0 and 1 for 4:2:2. */
template <typename T, int ROWS, int NEEDS>
static __global__
__launch_bounds__(BLOCK_WIDTH *BLOCK_HEIGHT, NEEDS == FORMULAS ? 6 : 8) void grade_words(
    const __grid_constant__ lg_program program, const __grid_constant__ lg_job job)
{
    constexpr int WIDTH = width_of(NEEDS, ROWS), COLUMNS = NEEDS & FORMULAS ? WIDTH : 2;
    const int left = job.left + WIDTH * (blockIdx.x * BLOCK_WIDTH + threadIdx.x);
    int rows[2];
    if (!find_rows(program, job, ROWS == 2, rows) || left >= job.right)
        return;
    const int chroma_row = ROWS == 2 ? find_pair(job) : rows[0];

    word<T, WIDTH> luma[ROWS];
    LG_UNROLL
    for (int row = 0; row < ROWS; row++)
        luma[row] = word_at<T, WIDTH>(job.in, 0, left, rows[row]);
    word<T, WIDTH> chroma = read_chroma<T, WIDTH>(program.in, job.in, left, chroma_row);

    LG_UNROLL
    for (int first = 0; first < WIDTH; first += COLUMNS)
        grade_block<NEEDS, COLUMNS>(program, job, left, first, rows, luma, chroma);

    LG_UNROLL
    for (int row = 0; row < ROWS; row++)
        word_at<T, WIDTH>(job.out, 0, left, rows[row]) = luma[row];
    write_chroma(program.out, job.out, left, chroma_row, chroma);
}

static bool holds_words(const lg_coding *coding, const lg_frame *frame)
{
    if (!coding->shift_x || coding->alpha || coding->slot_of[1] != 0)
        return false;
    for (int p = 0; p < coding->plane_count; p++) {
        const lg_plane *plane = &coding->planes[p];
        const int bytes =
            (WORD_PIXELS >> plane->shift_x) * plane->slots * LG_STORAGE_BYTES(coding->storage);
        if (((uintptr_t)frame->planes[p] | (uintptr_t)frame->strides[p]) % bytes)
            return false;
    }
    return true;
}

template <typename T, int ROWS> static grade_kernel *choose_kind(const lg_program *program)
{
    grade_kernel *const kernels[] = {grade_words<T, ROWS, 0>, grade_words<T, ROWS, GENERAL>,
                                     grade_words<T, ROWS, FORMULAS>,
                                     grade_words<T, ROWS, GENERAL | FORMULAS>};
    return kernels[needs_of(program)];
}

template <typename T> static grade_kernel *choose_kernel(const lg_program *program)
{
    return program->in.shift_y ? choose_kind<T, 2>(program) : choose_kind<T, 1>(program);
}

int lg_grade_video_cuda(const lg_program *program, lg_job *job, cudaStream_t stream)
{
    const lg_coding *in = &program->in, *out = &program->out;
    lg_job words = *job;
    words.right -= (job->right - job->left) % WORD_PIXELS;
    if (words.right == words.left || job->left % WORD_PIXELS || program->dither ||
        in->storage != out->storage || in->shift_y != out->shift_y || !holds_words(in, &job->in) ||
        !holds_words(out, &job->out))
        return cudaSuccess;
    job->left = words.right;
    if (program->folded.table)
        return lg_grade_folded_cuda(program, &words, stream);
    return launch(in->storage == LG_STORAGE_U8 ? choose_kernel<uint8_t>(program)
                                               : choose_kernel<uint16_t>(program),
                  program, &words, width_of(needs_of(program), in->shift_y + 1), stream);
}
