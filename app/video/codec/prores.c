#include "video/codec/prores.h"

static void parallel_for(void *r, int count, loop_body *body, void *context)
{
    run_parallel(r, body, context, count);
}

prores_device prores_device_of(run *r, void *stream)
{
    return (prores_device){stream ? LG_DEVICE_CUDA : LG_DEVICE_CPU, r->settings.cpu_level,
                           parallel_for, r, stream};
}

int prores_failure(lg_status status, const lg_error *error)
{
    av_log(NULL, AV_LOG_ERROR, "%s\n", error->message);
    return status == LG_ERROR_DATA || status == LG_ERROR_LIMIT ? AVERROR_INVALIDDATA
           : status == LG_ERROR_MEMORY                         ? AVERROR(ENOMEM)
                                                               : AVERROR_EXTERNAL;
}
