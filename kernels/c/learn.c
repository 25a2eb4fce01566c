/* The CPU loops around the kernels that both devices share. Each copies its job, so the compiler
 * knows that its stores do not alias it. */
#include "math/model_tone.h"
#include "math/network.h"
#include "math/shot.h"
#include "math/skin.h"
#include "math/view.h"

static inline void lg_fill_slot_at(const lg_fill_slot_job *job, int row, int i)
{
    (void)row;
    const lg_rgb node = lg_node_sparing_skin(job, i);
    ((lg_node *)job->to.table)[i] = (lg_node){{node.r, node.g, node.b}, 0};
    if (i < LG_TONE_NODES) {
        const float *curves = job->curves + i;
        ((lg_node *)job->to.curves)[i] =
            (lg_node){{curves[0], curves[LG_TONE_NODES], curves[2 * LG_TONE_NODES]}, 0};
    }
    if (i < LG_TOKENS)
        ((float *)job->to.context)[i] = job->context[i];
}

#define EACH_ELEMENT(name)                                                  \
    static int run_##name(const void *opaque, const lg_op_context *context) \
    {                                                                       \
        (void)context;                                                      \
        const lg_##name##_job job = *(const lg_##name##_job *)opaque;       \
        for (int row = 0; row < job.rows; row++)                            \
            for (int column = 0; column < job.columns; column++)            \
                lg_##name##_at(&job, row, column);                          \
        return 0;                                                           \
    }                                                                       \
    const lg_op_kernel lg_c_##name = {run_##name, NULL};

#define EACH_ROW(name)                                                      \
    static int run_##name(const void *opaque, const lg_op_context *context) \
    {                                                                       \
        (void)context;                                                      \
        const lg_##name##_job job = *(const lg_##name##_job *)opaque;       \
        for (int row = 0; row < job.rows; row++)                            \
            lg_##name##_row(&job, row, 0);                                  \
        return 0;                                                           \
    }                                                                       \
    const lg_op_kernel lg_c_##name = {run_##name, NULL};

LG_ELEMENT_KERNELS(EACH_ELEMENT)
LG_ROW_KERNELS(EACH_ROW)
