/* One call of an operator: its options, the kernels it needs, and their scratch memory. */
#ifndef LG_OPS_CALL_H
#define LG_OPS_CALL_H

#include <lutgrade/ops.h>

#include "operators.h"

typedef struct lg_op_call {
    lg_op_options options;
    int count;
    struct {
        const lg_op_kernel *kernel;
        const void *job;
    } steps[2];
} lg_op_call;

/* Both check the options. Only the second accepts `accumulate`. */
lg_status lg_op_begin(lg_op_call *call, const lg_op_options *options, lg_error *error);
lg_status lg_op_begin_accumulating(lg_op_call *call, const lg_op_options *options, lg_error *error);

/* Appends a step, given a kernel's name from operators.h. The job must last until lg_op_run. */
#if LG_HAVE_CUDA
#define lg_op_add(call, name, job) lg_op_add_kernel(call, &lg_c_##name, &lg_cuda_##name, job)
#else
#define lg_op_add(call, name, job) lg_op_add_kernel(call, &lg_c_##name, NULL, job)
#endif
void lg_op_add_kernel(lg_op_call *call, const lg_op_kernel *cpu, const lg_op_kernel *cuda,
                      const void *job);

/* Runs the steps, if any. Scratch is allocated first, so running out of memory writes no result. */
lg_status lg_op_run(const lg_op_call *call, lg_error *error);

/* Memory on a device that outlasts the call. lg_op_free accepts NULL. */
lg_status lg_op_allocate(lg_device device, size_t bytes, void **memory, lg_error *error);
void lg_op_free(lg_device device, void *memory);

/* Copies from the call's device to the host. On CUDA this waits for the stream. */
lg_status lg_op_download(const lg_op_call *call, void *to, const void *from, size_t bytes,
                         lg_error *error);

#endif
