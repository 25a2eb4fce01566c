#include "support/target.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#if LG_HAVE_CUDA
#include <cuda_runtime_api.h>

static void must_cuda(cudaError_t code)
{
    if (code != cudaSuccess) {
        fprintf(stderr, "CUDA: %s\n", cudaGetErrorString(code));
        abort();
    }
}
#endif

static bool has_level(lg_cpu_level level, lg_error *why)
{
    const lg_cpu_level best = lg_cpu_best_level();
    snprintf(why->message, sizeof why->message, "this processor lacks %s",
             lg_cpu_level_name(level));
    return level == LG_CPU_C || level == best || (level == LG_CPU_AVX2 && best == LG_CPU_AVX512);
}

bool target_open(target *t, const char *name, lg_error *why)
{
    *t = (target){.name = name};
    if (strcmp(name, "cuda") == 0) {
        int count;
        t->device = LG_DEVICE_CUDA;
        if (lg_cuda_count(&count, why) != LG_OK)
            return false;
#if LG_HAVE_CUDA
        must_cuda(cudaStreamCreateWithFlags((cudaStream_t *)&t->stream, cudaStreamNonBlocking));
#endif
        return true;
    }
    for (t->cpu_level = LG_CPU_C; lg_cpu_level_name(t->cpu_level); t->cpu_level++) {
        if (strcmp(name, lg_cpu_level_name(t->cpu_level)) == 0) {
            return has_level(t->cpu_level, why);
        }
    }
    fprintf(stderr, "%s is not a target: use c, avx2, avx512, neon or cuda\n", name);
    exit(2);
}

void *target_alloc(const target *t, size_t bytes)
{
    void *memory = NULL;
    if (t->device == LG_DEVICE_CPU)
        memory = must_alloc(bytes, 1);
#if LG_HAVE_CUDA
    else
        must_cuda(cudaMalloc(&memory, bytes ? bytes : 1));
#endif
    return memory;
}

void *target_clone(const target *t, const void *host, size_t bytes)
{
    void *memory = target_alloc(t, bytes);
    target_copy(t, memory, host, bytes);
    return memory;
}

void target_free(const target *t, void *memory)
{
    if (t->device == LG_DEVICE_CPU)
        free(memory);
#if LG_HAVE_CUDA
    else
        must_cuda(cudaFree(memory));
#endif
}

void target_copy(const target *t, void *to, const void *from, size_t bytes)
{
    if (t->device == LG_DEVICE_CPU && bytes)
        memcpy(to, from, bytes);
#if LG_HAVE_CUDA
    if (t->device == LG_DEVICE_CUDA) {
        must_cuda(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, t->stream));
        must_cuda(cudaStreamSynchronize(t->stream));
    }
#endif
}
