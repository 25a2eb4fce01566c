/* Choosing between the CPU and CUDA, and starting CUDA. */
#ifndef APP_SYSTEM_GPU_H
#define APP_SYSTEM_GPU_H

#include "cli/options.h"

/* Whether to try CUDA for work that it should shorten by `seconds_saved`, start-up aside. */
bool gpu_is_wanted(const options *o, double seconds_saved);

/* Makes the device current on the calling thread, starting it if need be. */
bool gpu_enter(int index, lg_error *error);

/* "cpu (avx2, 8 threads)" or "cuda:0 (NVIDIA H100)". */
void describe_device(const options *o, lg_device device, int threads, char *text, size_t size);

/* True for cudaSuccess. `action` completes "CUDA could not ...". */
bool gpu_check(int code, const char *action, lg_error *error);

#endif
