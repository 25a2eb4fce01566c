#include "system/gpu.h"

#include "cli/report.h"

#if LG_HAVE_CUDA
#include <cuda_runtime_api.h>
#endif

/* Loading the driver, making a context and a decoder, and taking them down again. */
#define START_UP_SECONDS 1.0

bool gpu_is_wanted(const options *o, double seconds_saved)
{
    return o->device.kind == DEVICE_CUDA ||
           (o->device.kind == DEVICE_AUTO && seconds_saved > START_UP_SECONDS);
}

void describe_device(const options *o, lg_device device, int threads, char *text, size_t size)
{
    lg_cuda_info info = {.struct_size = sizeof info};
    if (device == LG_DEVICE_CPU)
        snprintf(text, size, "cpu (%s, %d thread%s)",
                 lg_cpu_level_name(o->cpu_level ? o->cpu_level : lg_cpu_best_level()), threads,
                 threads == 1 ? "" : "s");
    else
        snprintf(text, size, "cuda:%d (%s)", o->device.index,
                 lg_cuda_describe(o->device.index, &info, NULL) == LG_OK ? info.name : "unknown");
}

bool gpu_enter(int index, lg_error *error)
{
    lg_cuda_info info = {.struct_size = sizeof info};
    if (lg_cuda_describe(index, &info, error) != LG_OK)
        return false;
#if LG_HAVE_CUDA
    /* A thread that waits for the card sleeps, and leaves its core to the encoder. */
    return gpu_check(cudaSetDevice(index), "start the device", error) &&
           gpu_check(cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync), "configure the device",
                     error) &&
           gpu_check(cudaFree(NULL), "start the device", error);
#else
    return false;
#endif
}

#if LG_HAVE_CUDA
bool gpu_check(int code, const char *action, lg_error *error)
{
    if (code == cudaSuccess)
        return true;
    (void)cudaGetLastError(); /* or the next launch would report this failure again */
    return fail(error, "CUDA could not %s: %s", action, cudaGetErrorString(code));
}
#endif
