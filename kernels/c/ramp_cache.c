#include "ramp_cache.h"

#include <string.h>

enum {
    EMPTY,
    CLAIMED,
    READY
};

/* A thread that loses the claim does not wait. It grades the ramp again, into `spare`. */
__attribute__((noinline)) static const lg_ramp *
grade_ramp(const lg_strip_kernels *kernels, lg_ramps *cache, unsigned pair, lg_ramp *spare)
{
    unsigned char empty = EMPTY;
    const bool claimed = atomic_compare_exchange_strong(&cache->states[pair], &empty, CLAIMED);
    lg_ramp *ramp = claimed ? &cache->ramps[pair] : spare;
    uint8_t in[3][256];
    for (int y = 0; y < 256; y++)
        in[0][y] = (uint8_t)y;
    memset(in[1], (int)(pair >> 8), sizeof in[1]);
    memset(in[2], (int)(pair & 0xff), sizeof in[2]);
    const lg_job job = {.in.planes = {in[0], in[1], in[2]},
                        .out.planes = {(uint8_t *)ramp->pixels},
                        .right = 256,
                        .bottom = 1,
                        .height = 1};
    lg_grade_cpu(kernels, &cache->program, &job);
    if (claimed)
        atomic_store_explicit(&cache->states[pair], READY, memory_order_release);
    return ramp;
}

/* Two rows of luma, which may be the same one, and their chroma. */
typedef struct rows {
    uint8_t *luma[2], *chroma[2];
    int step; /* from one chroma sample to the next */
} rows;

static rows rows_of(const lg_coding *coding, const lg_frame *frame, const int y[2], int chroma_y)
{
    rows r = {.step = coding->planes[1].slots};
    for (int i = 0; i < 2; i++) {
        const int plane = coding->plane_of[1 + i];
        r.luma[i] = frame->planes[0] + y[i] * frame->strides[0];
        r.chroma[i] =
            frame->planes[plane] + chroma_y * frame->strides[plane] + coding->slot_of[1 + i];
    }
    return r;
}

LG_INLINE uint8_t mean_of_four(int sum)
{
    const int unit = 4 * LG_RAMP_CHROMA_UNIT;
    const int code = (sum + unit / 2) / unit - LG_RAMP_CHROMA_NEUTRAL / LG_RAMP_CHROMA_UNIT + 128;
    return (uint8_t)(code < 0 ? 0 : code > 255 ? 255 : code);
}

/* Grades two columns, or the last one of an odd row twice. Cb and Cr are summed side by side. */
LG_INLINE void grade_block(const lg_ramp *ramp, const rows *in, const rows *out, ptrdiff_t block,
                           int last)
{
    const uint16_t *pixels[4];
    LG_UNROLL
    for (int i = 0; i < 4; i++)
        pixels[i] = ramp->pixels[in->luma[i / 2][2 * block + (i & last)]];
    uint32_t both = 0;
    LG_UNROLL
    for (int i = 0; i < 4; i++) {
        uint32_t chroma;
        memcpy(&chroma, pixels[i] + 1, sizeof chroma);
        both += chroma;
        out->luma[i / 2][2 * block + (i & last)] = (uint8_t)pixels[i][0];
    }
    uint16_t sums[2];
    memcpy(sums, &both, sizeof sums);
    out->chroma[0][block * out->step] = mean_of_four(sums[0]);
    out->chroma[1][block * out->step] = mean_of_four(sums[1]);
}

LG_INLINE const lg_ramp *find_ramp(const lg_strip_kernels *kernels, lg_ramps *cache, const rows *in,
                                   ptrdiff_t block, lg_ramp *spare)
{
    const unsigned pair = in->chroma[0][block * in->step] << 8 | in->chroma[1][block * in->step];
    if (__builtin_expect(atomic_load_explicit(&cache->states[pair], memory_order_acquire) == READY,
                         1))
        return &cache->ramps[pair];
    return grade_ramp(kernels, cache, pair, spare);
}

static void grade_rows(const lg_strip_kernels *kernels, lg_ramps *cache, rows in, rows out,
                       int left, int right)
{
    lg_ramp spare;
    for (ptrdiff_t block = left / 2; block < right / 2; block++)
        grade_block(find_ramp(kernels, cache, &in, block, &spare), &in, &out, block, 1);
    if (right % 2)
        grade_block(find_ramp(kernels, cache, &in, right / 2, &spare), &in, &out, right / 2, 0);
}

void lg_grade_ramps(const lg_strip_kernels *kernels, const lg_program *program, lg_ramps *cache,
                    const lg_job *job)
{
    const int shift = program->in.shift_y;
    for (int top = job->top; top < job->bottom; top += 1 << shift) {
        int y[2] = {top, top};
        if (shift)
            lg_paired_rows(top / 2, job->height, program->interlaced, y);
        grade_rows(kernels, cache, rows_of(&program->in, &job->in, y, top >> shift),
                   rows_of(&program->out, &job->out, y, top >> shift), job->left, job->right);
    }
}
