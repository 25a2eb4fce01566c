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
template <typename T>
LG_INLINE word<T, WORD_PIXELS> read_chroma(const lg_coding &coding, const lg_frame &frame,
                                           unsigned x, int y)
{
    if (coding.plane_count == 2)
        return word_at<T, WORD_PIXELS>(frame, 1, x, y);
    const word<T, WORD_PIXELS / 2> halves[2] = {word_at<T, WORD_PIXELS / 2>(frame, 1, x / 2, y),
                                                word_at<T, WORD_PIXELS / 2>(frame, 2, x / 2, y)};
    word<T, WORD_PIXELS> chroma;
    LG_UNROLL
    for (int i = 0; i < WORD_PIXELS; i++)
        chroma.sample[i] = halves[i % 2].sample[i / 2];
    return chroma;
}

template <typename T>
LG_INLINE void write_chroma(const lg_coding &coding, const lg_frame &frame, unsigned x, int y,
                            word<T, WORD_PIXELS> chroma)
{
    if (coding.plane_count == 2) {
        word_at<T, WORD_PIXELS>(frame, 1, x, y) = chroma;
        return;
    }
    word<T, WORD_PIXELS / 2> halves[2];
    LG_UNROLL
    for (int i = 0; i < WORD_PIXELS; i++)
        halves[i % 2].sample[i / 2] = chroma.sample[i];
    word_at<T, WORD_PIXELS / 2>(frame, 1, x / 2, y) = halves[0];
    word_at<T, WORD_PIXELS / 2>(frame, 2, x / 2, y) = halves[1];
}

/* Bytes are never shifted, and saying so at compile time saves an instruction a sample. */
template <typename T> LG_INLINE lg_levels levels_of(const lg_coding &coding, int channel)
{
    lg_levels levels = coding.levels[channel];
    if (sizeof(T) == 1)
        levels.shift = 0;
    return levels;
}

/* ROWS is 2 for 4:2:0 and 1 for 4:2:2. */
template <typename T, int ROWS, int NEEDS>
static __global__ __launch_bounds__(BLOCK_WIDTH *BLOCK_HEIGHT,
                                    8) void grade_words(const __grid_constant__ lg_program program,
                                                        const __grid_constant__ lg_job job)
{
    const lg_coding &in = program.in, &out = program.out;
    const int left = job.left + WORD_PIXELS * (blockIdx.x * BLOCK_WIDTH + threadIdx.x);
    int rows[2];
    if (!find_rows(program, job, ROWS == 2, rows) || left >= job.right)
        return;
    const int chroma_row = ROWS == 2 ? find_pair(job) : rows[0];
    const lg_levels luma_in = levels_of<T>(in, 0), chroma_in = levels_of<T>(in, 1);
    const lg_levels luma_out = levels_of<T>(out, 0), chroma_out = levels_of<T>(out, 1);

    word<T, WORD_PIXELS> luma[ROWS];
    LG_UNROLL
    for (int row = 0; row < ROWS; row++)
        luma[row] = word_at<T, WORD_PIXELS>(job.in, 0, left, rows[row]);
    word<T, WORD_PIXELS> chroma = read_chroma<T>(in, job.in, left, chroma_row);

    LG_UNROLL
    for (int column = 0; column < WORD_PIXELS; column += 2) {
        T *cbcr = &chroma.sample[column];
        const lg_rgb share = lg_chroma_share(&in.matrix, lg_dequantize(&chroma_in, cbcr[0]),
                                             lg_dequantize(&chroma_in, cbcr[1]));
        lg_rgb x[2 * ROWS], mean = {0, 0, 0};
        LG_UNROLL
        for (int i = 0; i < 2 * ROWS; i++) {
            const float y = lg_dequantize(&luma_in, luma[i / 2].sample[column + i % 2]);
            x[i] = lg_add_luma(share, y);
        }
        const int columns[2] = {left + column, left + column + 1};
        apply_stages<NEEDS>(program, job, columns, rows, x);
        LG_UNROLL
        for (int i = 0; i < 2 * ROWS; i++) {
            luma[i / 2].sample[column + i % 2] =
                (T)lg_quantize(&luma_out, lg_luma(&out.matrix, x[i]));
            mean = lg_rgb_add_scaled(mean, x[i], 0.5f / ROWS);
        }
        cbcr[0] = (T)lg_quantize(&chroma_out, lg_cb(&out.matrix, mean));
        cbcr[1] = (T)lg_quantize(&chroma_out, lg_cr(&out.matrix, mean));
    }

    LG_UNROLL
    for (int row = 0; row < ROWS; row++)
        word_at<T, WORD_PIXELS>(job.out, 0, left, rows[row]) = luma[row];
    write_chroma(out, job.out, left, chroma_row, chroma);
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
    return program->stages ? grade_words<T, ROWS, GENERAL> : grade_words<T, ROWS, 0>;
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
        program->has_formulas || in->storage != out->storage || in->shift_y != out->shift_y ||
        !holds_words(in, &job->in) || !holds_words(out, &job->out))
        return cudaSuccess;
    job->left = words.right;
    if (program->folded.table)
        return lg_grade_folded_cuda(program, &words, stream);
    return launch(in->storage == LG_STORAGE_U8 ? choose_kernel<uint8_t>(program)
                                               : choose_kernel<uint16_t>(program),
                  program, &words, WORD_PIXELS, stream);
}
