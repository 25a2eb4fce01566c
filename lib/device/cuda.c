#include "device/cuda.h"

#include "base/error.h"

#if LG_HAVE_CUDA

#include <cuda_runtime_api.h>
#include <stdbool.h>
#include <stdio.h>

#include "base/sized.h"

static lg_status explain_driver(lg_error *error)
{
    int driver = 0;
    if (cudaDriverGetVersion(&driver) != cudaSuccess || driver == 0)
        return lg_fail(error, LG_ERROR_UNAVAILABLE, "no NVIDIA driver is installed");
    return lg_fail(error, LG_ERROR_UNAVAILABLE,
                   "the NVIDIA driver supports CUDA %d.%d, and this build needs %d; update it",
                   driver / 1000, driver % 1000 / 10, CUDART_VERSION / 1000);
}

lg_status lg_cuda_check(int code, const char *action, lg_error *error)
{
    if (code == cudaSuccess)
        return LG_OK;
    (void)cudaGetLastError(); /* or the next launch would report this failure again */
    switch (code) {
    case cudaErrorInsufficientDriver:
    case cudaErrorStubLibrary:
        return explain_driver(error);
    case cudaErrorNoDevice:
        return lg_fail(error, LG_ERROR_UNAVAILABLE, "the NVIDIA driver finds no device");
    case cudaErrorNoKernelImageForDevice:
        return lg_fail(error, LG_ERROR_UNAVAILABLE,
                       "this build has no code for the CUDA device; see CMAKE_CUDA_ARCHITECTURES");
    case cudaErrorMemoryAllocation:
        return lg_fail(error, LG_ERROR_MEMORY, "CUDA could not %s: out of memory", action);
    default:
        return lg_fail(error, LG_ERROR_DEVICE, "CUDA could not %s: %s", action,
                       cudaGetErrorString(code));
    }
}

lg_status lg_cuda_count(int *count, lg_error *error)
{
    if (!count)
        return lg_fail(error, LG_ERROR_ARGUMENT, "count is NULL");
    const lg_status status = lg_cuda_check(cudaGetDeviceCount(count), "list devices", error);
    if (status != LG_OK)
        *count = 0;
    return status;
}

lg_status lg_cuda_describe(int index, lg_cuda_info *info, lg_error *error)
{
    int count;
    LG_TRY(lg_cuda_count(&count, error));
    if (index < 0 || index >= count)
        return lg_fail(error, LG_ERROR_UNAVAILABLE, "there is no CUDA device %d; the last is %d",
                       index, count - 1);
    struct cudaDeviceProp device;
    LG_TRY(lg_cuda_check(cudaGetDeviceProperties(&device, index), "describe the device", error));
    lg_cuda_info ours = {.memory_bytes = device.totalGlobalMem,
                         .capability = device.major * 10 + device.minor};
    snprintf(ours.name, sizeof ours.name, "%s", device.name);
    return lg_sized_write(info, &ours, sizeof ours, "lg_cuda_info", error);
}

/* cudaFree waits for the whole device, so tables come from its stream-ordered pool if it has one.
 * The streams are our own, so that the caller's work in flight is not waited for. */
static bool has_pool(void)
{
    int device, supported;
    return cudaGetDevice(&device) == cudaSuccess &&
           cudaDeviceGetAttribute(&supported, cudaDevAttrMemoryPoolsSupported, device) ==
               cudaSuccess &&
           supported;
}

lg_status lg_cuda_produce(size_t bytes, lg_cuda_filler *fill, const void *context, void **device,
                          lg_error *error)
{
    *device = NULL;
    cudaStream_t stream;
    LG_TRY(lg_cuda_check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking),
                         "create a stream", error));
    cudaError_t code =
        has_pool() ? cudaMallocAsync(device, bytes, stream) : cudaMalloc(device, bytes);
    if (code == cudaSuccess)
        code = fill(*device, bytes, context, stream);
    if (code == cudaSuccess)
        code = cudaStreamSynchronize(stream);
    cudaStreamDestroy(stream);
    if (code != cudaSuccess) {
        lg_cuda_free(*device);
        *device = NULL;
    }
    return lg_cuda_check(code, "store a table", error);
}

static int copy(void *device, size_t bytes, const void *from, void *stream)
{
    return cudaMemcpyAsync(device, from, bytes, cudaMemcpyDefault, stream);
}

lg_status lg_cuda_upload(const void *from, size_t bytes, void **device, lg_error *error)
{
    return lg_cuda_produce(bytes, copy, from, device, error);
}

void lg_cuda_free(void *device)
{
    cudaStream_t stream;
    if (!device)
        return;
    if (has_pool() && cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking) == cudaSuccess) {
        cudaFreeAsync(device, stream);
        cudaStreamDestroy(stream);
    } else {
        cudaFree(device);
    }
}

#else

static lg_status absent(lg_error *error)
{
    return lg_fail(error, LG_ERROR_UNAVAILABLE,
                   "this build has no CUDA; build again with nvcc on the PATH");
}

lg_status lg_cuda_check(int code, const char *action, lg_error *error)
{
    (void)code, (void)action;
    return absent(error);
}

lg_status lg_cuda_count(int *count, lg_error *error)
{
    if (count)
        *count = 0;
    return absent(error);
}

lg_status lg_cuda_describe(int index, lg_cuda_info *info, lg_error *error)
{
    (void)index, (void)info;
    return absent(error);
}

lg_status lg_cuda_upload(const void *from, size_t bytes, void **device, lg_error *error)
{
    (void)from, (void)bytes;
    *device = NULL;
    return absent(error);
}

void lg_cuda_free(void *device)
{
    (void)device;
}

#endif
