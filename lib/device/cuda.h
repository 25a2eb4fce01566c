/* The CUDA runtime, without its headers. A build without CUDA has the same functions, and those
 * that return a status fail with the reason. */
#ifndef LG_DEVICE_CUDA_H
#define LG_DEVICE_CUDA_H

#include <lutgrade/base.h>

/* Turns a cudaError_t, as the kernels' launchers return it, into a status. `action` completes
 * "CUDA could not ...". */
lg_status lg_cuda_check(int code, const char *action, lg_error *error);

/* Enqueues what fills a new allocation, and returns a cudaError_t. */
typedef int lg_cuda_filler(void *device, size_t bytes, const void *context, void *stream);

/* Makes and fills an allocation in the current context, and waits for that work alone. */
lg_status lg_cuda_produce(size_t bytes, lg_cuda_filler *fill, const void *context, void **device,
                          lg_error *error);

/* The same, with a copy of host memory, or of device memory that is ready. */
lg_status lg_cuda_upload(const void *from, size_t bytes, void **device, lg_error *error);

/* Frees memory from lg_cuda_produce or lg_cuda_upload, or NULL. It does not wait, so the work that
 * reads the memory must have finished. */
void lg_cuda_free(void *device);

#endif
