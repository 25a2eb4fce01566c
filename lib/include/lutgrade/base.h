/* What every part of liblutgrade shares: the version, errors and devices.
 *
 * These rules hold for every call in every header, unless its declaration says otherwise.
 *
 * Ownership
 *  - Arguments are borrowed for the length of the call.
 *  - A handle that comes back through a `**` is the caller's, to give to its _destroy once.
 *
 * Threads
 *  - The library has no global state. It never prints, exits, starts a thread or uses the locale.
 *  - Any thread may make any call. A handle passed as const may be in many calls at once; one
 *    passed without const must be in no other. Each call needs an lg_error of its own.
 *
 * Failure
 *  - A call that can fail returns an lg_status and takes an lg_error, which may be NULL, last.
 *    On failure its output handles are NULL and its other arguments are as they were.
 *  - Any such call may give LG_ERROR_ARGUMENT or LG_ERROR_MEMORY, and on CUDA LG_ERROR_UNAVAILABLE
 *    or LG_ERROR_DEVICE. Its declaration names the others. Later versions may add statuses.
 *
 * Versions
 *  - A struct that begins with `struct_size` takes its own sizeof there. Later versions only
 *    append fields, and a field left zero always means the default. NULL options mean all defaults.
 *    Setting a field that the library in use lacks is LG_ERROR_UNAVAILABLE.
 *  - No other struct will change.
 */
#ifndef LUTGRADE_BASE_H
#define LUTGRADE_BASE_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#if defined(__GNUC__)
#define LG_API __attribute__((visibility("default")))
#else
#define LG_API
#endif

#define LG_VERSION_MAJOR 0
#define LG_VERSION_MINOR 2
#define LG_VERSION_PATCH 0

/* The version of the library in use, as "major.minor.patch". The string is static. */
LG_API const char *lg_version(void);

typedef enum lg_status {
    LG_OK = 0,
    LG_ERROR_ARGUMENT = 1,    /* the call breaks its contract */
    LG_ERROR_MEMORY = 2,      /* host or device memory ran out */
    LG_ERROR_FILE = 3,        /* a file could not be read or written */
    LG_ERROR_DATA = 4,        /* a file's content is malformed */
    LG_ERROR_LIMIT = 5,       /* a size is beyond a documented limit */
    LG_ERROR_UNAVAILABLE = 6, /* this build or machine lacks what was asked for */
    LG_ERROR_DEVICE = 7       /* CUDA reported a failure */
} lg_status;

/* Written only on failure. The message is one line for the user that names the cause. */
typedef struct lg_error {
    lg_status status;
    char message[1020];
} lg_error;

/* Where work runs, and so where the caller's pixels and tensors must be.
 *
 * CUDA work uses the calling thread's current context, as cuBLAS does: choose it beforehand with
 * cudaSetDevice or cuCtxSetCurrent. Streams are cudaStream_t or CUstream values, passed as void *.
 * CUDA loads a kernel on its first use, and may wait for the device then.
 */
typedef enum lg_device {
    LG_DEVICE_CPU = 0,
    LG_DEVICE_CUDA = 1
} lg_device;

/* The instruction set of the CPU kernels. Asking for one that the machine lacks is an error. */
typedef enum lg_cpu_level {
    LG_CPU_BEST = 0,
    LG_CPU_C = 1,
    LG_CPU_AVX2 = 2,   /* with FMA and F16C */
    LG_CPU_AVX512 = 3, /* F, BW, DQ and VL */
    LG_CPU_NEON = 4    /* on 64-bit Arm */
} lg_cpu_level;

/* The level that LG_CPU_BEST stands for on this machine. LG_CPU_C always works, and LG_CPU_AVX2
 * wherever LG_CPU_AVX512 does. Later versions may add levels. */
LG_API lg_cpu_level lg_cpu_best_level(void);

/* "c", "avx2", "avx512" or "neon"; NULL for any other value. The string is static. */
LG_API const char *lg_cpu_level_name(lg_cpu_level level);

typedef struct lg_cuda_info {
    size_t struct_size;
    char name[256];
    size_t memory_bytes;
    int capability; /* 90 for sm_90 */
} lg_cuda_info;

/* Counts the CUDA devices. Where there is none, *count is 0 and LG_ERROR_UNAVAILABLE says why: a
 * build without CUDA, no driver, an old driver or no GPU. Loads the driver. */
LG_API lg_status lg_cuda_count(int *count, lg_error *error);

/* Describes device `index`, from 0, without creating a context on it. One that is not there is
 * LG_ERROR_UNAVAILABLE. */
LG_API lg_status lg_cuda_describe(int index, lg_cuda_info *info, lg_error *error);

#ifdef __cplusplus
}
#endif

#endif
