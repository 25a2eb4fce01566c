/* Grading on CUDA. A thread reads a block of pixels, grades it in registers and writes it back. */
#ifndef LG_CUDA_GRADE_CUH
#define LG_CUDA_GRADE_CUH

#include <cuda_runtime.h>

#include "math/real.h"

#include "grade.h"
#include "math/formulas.h"
#include "math/half_table.h"

enum {
    BLOCK_WIDTH = 32,
    BLOCK_HEIGHT = 4,
    WORD_PIXELS = 8 /* of a row of aligned video, which one thread takes */
};

LG_INLINE lg_rgb look_up(const lg_lattice *table, lg_rgb x)
{
    switch (table->lookup) {
    case LG_LOOKUP_TETRAHEDRAL:
        return lg_tetrahedral(table, x);
    case LG_LOOKUP_TRILINEAR:
        return lg_trilinear(table, x);
    default:
        return lg_curves(table, x);
    }
}

LG_INLINE lg_rgb apply_model(const lg_model_slot &slot, int size, float across, float down,
                             lg_rgb x)
{
    const lg_lattice curves = lg_predicted_lattice(slot.curves, LG_TONE_NODES, LG_LOOKUP_CURVES);
    const lg_lattice table = lg_predicted_lattice(slot.table, size, LG_LOOKUP_TRILINEAR);
    return lg_quadrilinear(&table, lg_curves(&curves, x),
                           lg_context_at(slot.context, across, down));
}

#define EACH_PIXEL(i) LG_UNROLL for (int i = 0; i < COUNT; i++)

#define EACH_CHANNEL(expression)                                         \
    EACH_PIXEL (i) {                                                     \
        const auto channel = [&](int c, float v) { return expression; }; \
        const lg_rgb x = colors[i];                                      \
        colors[i] = {channel(0, x.r), channel(1, x.g), channel(2, x.b)}; \
    }

#define EACH_COLOR(expression)                                  \
    EACH_PIXEL (i) {                                            \
        [[maybe_unused]] lg_carried *carried = &all_carried[i]; \
        const lg_rgb x = colors[i];                             \
        colors[i] = expression;                                 \
    }

template <int COUNT>
LG_INLINE void apply_formula(const lg_stage &stage, lg_rgb (&colors)[COUNT],
                             lg_carried (&all_carried)[COUNT])
{
    if (stage.type == LG_STAGE_HALF_TABLE) {
        const lg_node *nodes = stage.table.lattice.nodes;
        EACH_PIXEL (i)
            colors[i] = {lg_half_curve(nodes, 0, colors[i].r), lg_half_curve(nodes, 1, colors[i].g),
                         lg_half_curve(nodes, 2, colors[i].b)};
    }
    LG_SWITCH_FORMULA(&stage, EACH_CHANNEL, EACH_COLOR)
}

/* Each kernel is compiled for what a program needs, since what it could do costs registers even
 * when unused. */
enum {
    GENERAL = 1, /* stages in device memory, and models. Without it, only inline stages */
    FORMULAS = 2
};

static inline int needs_of(const lg_program *program)
{
    return (program->stages ? GENERAL : 0) | (program->has_formulas ? FORMULAS : 0);
}

/* The pixels are a block, row by row. */
template <int NEEDS, int WIDTH, int COUNT>
LG_INLINE void apply_stages(const lg_program &program, const lg_job &job,
                            const int (&columns)[WIDTH], const int rows[2], lg_rgb (&x)[COUNT])
{
    lg_rgb saved[COUNT] = {};
    lg_carried carried[COUNT];
    EACH_PIXEL (i)
        carried[i] = lg_nothing_carried();
    for (int s = 0; s < program.stage_count; s++) {
        const lg_stage &stage = NEEDS & GENERAL ? program.stages[s] : program.inline_stages[s];
        if (stage.type == LG_STAGE_TABLE) {
            EACH_PIXEL (i)
                x[i] = look_up(&stage.table.lattice, x[i]);
        } else if (stage.type == LG_STAGE_MATRIX) {
            EACH_PIXEL (i)
                x[i] = lg_affine_apply(&stage.matrix, x[i]);
        } else if (NEEDS & GENERAL && stage.type == LG_STAGE_MODEL) {
            EACH_PIXEL (i)
                x[i] = apply_model(program.models[stage.model.slot], stage.model.size,
                                   lg_place(job.across, columns[i % WIDTH]),
                                   lg_place(job.down, rows[i / WIDTH]), x[i]);
        } else if (NEEDS & FORMULAS && stage.type >= LG_FIRST_FORMULA) {
            apply_formula(stage, x, carried);
        } else if (stage.type == LG_STAGE_SAVE) {
            EACH_PIXEL (i)
                saved[i] = x[i];
        } else {
            EACH_PIXEL (i)
                x[i] = lg_rgb_mix(saved[i], x[i], stage.strength);
        }
    }
}

/* The one or two rows that this thread grades. False if it has none. */
LG_INLINE bool find_rows(const lg_program &program, const lg_job &job, bool paired, int rows[2])
{
    const int index = blockIdx.y * BLOCK_HEIGHT + threadIdx.y;
    const int y = job.top + (paired ? 2 * index : index);
    rows[0] = rows[1] = y;
    if (paired)
        lg_paired_rows(y >> 1, job.height, program.interlaced, rows);
    return y < job.bottom;
}

/* The row of 4:2:0 chroma that this thread grades. */
LG_INLINE int find_pair(const lg_job &job)
{
    return (job.top >> 1) + blockIdx.y * BLOCK_HEIGHT + threadIdx.y;
}

typedef void grade_kernel(lg_program, lg_job);
static_assert(sizeof(lg_program) + sizeof(lg_job) <= 4096, "the limit of kernel arguments");

/* `width` is the pixels of a row that one thread takes. Unlike <<<>>>, this returns the error of
 * this launch and of no earlier call. */
static inline int launch(grade_kernel *kernel, const lg_program *program, const lg_job *job,
                         int width, cudaStream_t stream)
{
    const int height = program->in.shift_y || program->out.shift_y ? 2 : 1;
    const dim3 grid((job->right - job->left - 1) / (width * BLOCK_WIDTH) + 1,
                    (job->bottom - job->top - 1) / (height * BLOCK_HEIGHT) + 1);
    void *arguments[] = {(void *)program, (void *)job};
    return cudaLaunchKernel(kernel, grid, dim3(BLOCK_WIDTH, BLOCK_HEIGHT), arguments, 0, stream);
}

/* Grades as many of the job's leading columns as it can, and shrinks the job to the rest. */
int lg_grade_video_cuda(const lg_program *program, lg_job *job, cudaStream_t stream);

/* Grades a job of whole, aligned words with program->folded. */
int lg_grade_folded_cuda(const lg_program *program, const lg_job *job, cudaStream_t stream);

#endif
