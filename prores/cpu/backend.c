#include "cpu/cpu.h"

#include <stdlib.h>

const cpu_kernels *prores_cpu_kernels(const prores_device *device)
{
#if LG_HAVE_X86
    if (device->cpu_level != LG_CPU_C && __builtin_cpu_supports("avx2") &&
        __builtin_cpu_supports("bmi2"))
        return &prores_kernels_avx2;
#endif
    (void)device;
    return &prores_kernels_c;
}

void prores_each_row(const prores_device *device, const frame_layout *layout,
                     void (*task)(void *job, int row), void *job)
{
    const int rows = layout->pictures * layout->mb_rows;
    if (device->parallel_for) {
        device->parallel_for(device->pool, rows, task, job);
        return;
    }
    for (int row = 0; row < rows; row++)
        task(job, row);
}

static void release(scratch *s)
{
    free(s->memory);
    *s = (scratch){0};
}

lg_status prores_cpu_reserve(const prores_device *device, scratch *s, size_t bytes, lg_error *error)
{
    (void)device;
    if (s->bytes >= bytes)
        return LG_OK;
    release(s);
    s->memory = aligned_alloc(64, (bytes + 63) / 64 * 64);
    if (!s->memory)
        return fail(error, LG_ERROR_MEMORY, "out of memory");
    s->bytes = bytes;
    return LG_OK;
}

static lg_status upload(const prores_device *device, void *to, const void *host, size_t bytes,
                        lg_error *error)
{
    (void)device;
    (void)error;
    memcpy(to, host, bytes);
    return LG_OK;
}

const backend prores_cpu_backend = {prores_cpu_reserve, release, upload, prores_cpu_encode,
                                    prores_cpu_decode};
