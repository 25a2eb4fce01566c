/* Stands in for libcuda.so.1, as far as libavcodec needs it to reach NVENC with frames in host
 * memory: one GPU, and a context on it. See stand_in_nvenc.c. */
#include <stdio.h>

enum {
    SUCCESS = 0,
    NOT_SUPPORTED = 801
};

static int succeed(void)
{
    return SUCCESS;
}

static int refuse(void)
{
    return NOT_SUPPORTED;
}

static int count_devices(int *count)
{
    *count = 1;
    return SUCCESS;
}

static int get_device(int *device, int index)
{
    *device = index;
    return SUCCESS;
}

static int get_name(char *name, int size)
{
    snprintf(name, size, "stand-in");
    return SUCCESS;
}

static int get_capability(int *major, int *minor)
{
    *major = 8;
    *minor = 9;
    return SUCCESS;
}

static int create_context(void **context)
{
    static int only;
    *context = &only;
    return SUCCESS;
}

/* Declares each name as another for `function`, which ignores any further arguments. */
#define EXPORT(function, ...) __attribute__((alias(#function))) __typeof__(function) __VA_ARGS__

EXPORT(count_devices, cuDeviceGetCount);
EXPORT(get_device, cuDeviceGet);
EXPORT(get_name, cuDeviceGetName);
EXPORT(get_capability, cuDeviceComputeCapability);
EXPORT(create_context, cuCtxCreate_v2);
EXPORT(succeed, cuInit, cuCtxPushCurrent_v2, cuCtxPopCurrent_v2, cuCtxDestroy_v2);

/* FFmpeg looks all of these up before it calls any. */
EXPORT(refuse, cuArray3DCreate_v2, cuArrayCreate_v2, cuArrayDestroy, cuCtxGetCurrent,
       cuCtxGetDevice, cuCtxSetLimit, cuDeviceGetAttribute, cuDevicePrimaryCtxGetState,
       cuDevicePrimaryCtxRelease, cuDevicePrimaryCtxReset, cuDevicePrimaryCtxRetain,
       cuDevicePrimaryCtxSetFlags, cuDriverGetVersion, cuEventCreate, cuEventDestroy_v2,
       cuEventQuery, cuEventRecord, cuEventSynchronize, cuGLGetDevices_v2, cuGetErrorName,
       cuGetErrorString, cuGraphicsGLRegisterImage, cuGraphicsMapResources,
       cuGraphicsResourceGetMappedPointer_v2, cuGraphicsSubResourceGetMappedArray,
       cuGraphicsUnmapResources, cuGraphicsUnregisterResource, cuLaunchKernel, cuLinkAddData,
       cuLinkComplete, cuLinkCreate, cuLinkDestroy, cuMemAllocManaged, cuMemAllocPitch_v2,
       cuMemAlloc_v2, cuMemFree_v2, cuMemcpy, cuMemcpy2DAsync_v2, cuMemcpy2D_v2, cuMemcpyAsync,
       cuMemcpyDtoDAsync_v2, cuMemcpyDtoD_v2, cuMemcpyDtoHAsync_v2, cuMemcpyDtoH_v2,
       cuMemcpyHtoDAsync_v2, cuMemcpyHtoD_v2, cuMemsetD8Async, cuModuleGetFunction,
       cuModuleGetGlobal, cuModuleLoadData, cuModuleUnload, cuStreamAddCallback, cuStreamCreate,
       cuStreamDestroy_v2, cuStreamQuery, cuStreamSynchronize, cuStreamWaitEvent, cuTexObjectCreate,
       cuTexObjectDestroy);
