/* The CPU loops around the kernels that both devices share. Each copies its job, so the compiler
 * knows that its stores do not alias it. */
#include "math/network.h"
#include "math/view.h"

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
