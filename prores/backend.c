#include "backend.h"

#include <stdarg.h>
#include <stdio.h>

lg_status prores_find_backend(const prores_device *device, const backend **found, lg_error *error)
{
    if (device->kind == LG_DEVICE_CPU) {
        *found = &prores_cpu_backend;
        return LG_OK;
    }
#if LG_HAVE_CUDA
    *found = &prores_cuda_backend;
    (void)error;
    return LG_OK;
#else
    return fail(error, LG_ERROR_UNAVAILABLE, "this build has no CUDA");
#endif
}

void prores_set_error(lg_error *error, lg_status status, const char *format, ...)
{
    if (!error)
        return;
    va_list arguments;
    va_start(arguments, format);
    error->status = status;
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}
