#include "ops/call.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/sized.h"
#include "device/cpu.h"
#include "device/cuda.h"

#if LG_HAVE_CUDA
#include <cuda_runtime_api.h>
#endif

lg_status lg_op_begin_accumulating(lg_op_call *call, const lg_op_options *options, lg_error *error)
{
    call->count = 0;
    LG_TRY(lg_sized_read(&call->options, sizeof call->options, options, "lg_op_options", error));
    switch (call->options.device) {
    case LG_DEVICE_CPU:
        return lg_cpu_resolve(call->options.cpu_level, &call->options.cpu_level, error);
    case LG_DEVICE_CUDA:
        return lg_cuda_count(&(int){0}, error);
    default:
        return lg_fail(error, LG_ERROR_ARGUMENT, "%d is not an lg_device",
                       (int)call->options.device);
    }
}

lg_status lg_op_begin(lg_op_call *call, const lg_op_options *options, lg_error *error)
{
    LG_TRY(lg_op_begin_accumulating(call, options, error));
    if (call->options.accumulate)
        return lg_fail(error, LG_ERROR_ARGUMENT, "only the two steps of attention can accumulate");
    return LG_OK;
}

void lg_op_add_kernel(lg_op_call *call, const lg_op_kernel *cpu, const lg_op_kernel *cuda,
                      const void *job)
{
    call->steps[call->count].kernel = call->options.device == LG_DEVICE_CUDA ? cuda : cpu;
    call->steps[call->count++].job = job;
}

static size_t scratch_bytes(const lg_op_call *call)
{
    size_t most = 0;
    for (int i = 0; i < call->count; i++) {
        const lg_op_kernel *kernel = call->steps[i].kernel;
        const size_t bytes = kernel->scratch_bytes ? kernel->scratch_bytes(call->steps[i].job) : 0;
        most = bytes > most ? bytes : most;
    }
    return most;
}

static int run_steps(const lg_op_call *call, const lg_op_context *context)
{
    int code = 0;
    for (int i = 0; i < call->count && code == 0; i++)
        code = call->steps[i].kernel->run(call->steps[i].job, context);
    return code;
}

static const lg_spans *spans_for(lg_cpu_level level)
{
    switch (level) {
#if LG_HAVE_X86
    case LG_CPU_AVX512:
        return &lg_spans_avx512;
    case LG_CPU_AVX2:
        return &lg_spans_avx2;
#elif LG_HAVE_NEON
    case LG_CPU_NEON:
        return &lg_spans_neon;
#endif
    default:
        return &lg_spans_c;
    }
}

static lg_status run_on_cpu(const lg_op_call *call, lg_error *error)
{
    enum {
        CACHE_LINE = 64
    };
    const size_t lines = scratch_bytes(call) / CACHE_LINE + 1;
    const lg_op_context context = {.spans = spans_for(call->options.cpu_level),
                                   .scratch = aligned_alloc(CACHE_LINE, lines * CACHE_LINE)};
    if (!context.scratch)
        return lg_fail_memory(error);
    run_steps(call, &context);
    free(context.scratch);
    return LG_OK;
}

#if LG_HAVE_CUDA
/* Scratch is allocated and freed in stream order, which waits for nothing and can be captured. */
static lg_status run_on_cuda(const lg_op_call *call, lg_error *error)
{
    lg_op_context context = {.stream = call->options.stream};
    const size_t bytes = scratch_bytes(call);
    if (bytes)
        LG_TRY(lg_cuda_check(cudaMallocAsync(&context.scratch, bytes, context.stream),
                             "allocate an operator's scratch memory", error));
    const int code = run_steps(call, &context);
    if (bytes)
        cudaFreeAsync(context.scratch, context.stream);
    return lg_cuda_check(code, "launch an operator", error);
}
#endif

lg_status lg_op_run(const lg_op_call *call, lg_error *error)
{
#if LG_HAVE_CUDA
    if (call->options.device == LG_DEVICE_CUDA)
        return run_on_cuda(call, error);
#endif
    return run_on_cpu(call, error);
}

lg_status lg_op_allocate(lg_device device, size_t bytes, void **memory, lg_error *error)
{
#if LG_HAVE_CUDA
    if (device == LG_DEVICE_CUDA)
        return lg_cuda_check(cudaMalloc(memory, bytes), "allocate an index", error);
#endif
    (void)device;
    *memory = malloc(bytes);
    return *memory ? LG_OK : lg_fail_memory(error);
}

void lg_op_free(lg_device device, void *memory)
{
    if (device != LG_DEVICE_CUDA)
        free(memory);
#if LG_HAVE_CUDA
    else if (memory)
        cudaFree(memory);
#endif
}

lg_status lg_op_download(const lg_op_call *call, void *to, const void *from, size_t bytes,
                         lg_error *error)
{
#if LG_HAVE_CUDA
    if (call->options.device == LG_DEVICE_CUDA) {
        void *stream = call->options.stream;
        const int code = cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream);
        return lg_cuda_check(code ? code : (int)cudaStreamSynchronize(stream), "read indices",
                             error);
    }
#endif
    (void)call, (void)error;
    memcpy(to, from, bytes);
    return LG_OK;
}
