/* The CUDA runtime, without its headers. A build without CUDA has the same functions, and those
 * that return a status fail with the reason. */
#ifndef LG_DEVICE_CUDA_H
#define LG_DEVICE_CUDA_H

#include <lutgrade/base.h>

/* Turns a cudaError_t, as the kernels' launchers return it, into a status. `action` completes
 * "CUDA could not ...". */
lg_status lg_cuda_check(int code, const char *action, lg_error *error);

/* Copies host memory to a new allocation in the current context, and waits for that copy alone. */
lg_status lg_cuda_upload(const void *host, size_t bytes, void **device, lg_error *error);

/* Frees an upload, or NULL, and waits for nothing: the work that reads it must have finished. */
void lg_cuda_free(void *device);

#endif
