#include "learn/study.h"

#include <math.h>
#include <stdlib.h>

#include "cli/report.h"
#include "system/gpu.h"
#include "system/output.h"

#if LG_HAVE_CUDA
#include <cuda_runtime_api.h>
#endif

static void run_on_crew(void *opaque, void (*work)(void *, int), void *context, int count)
{
    crew_run(opaque, work, context, count);
}

/* The operators take scratch from CUDA's pool, which would otherwise be emptied at every wait. */
static bool start_card(int index, lg_error *error)
{
    if (!gpu_enter(index, error))
        return false;
#if LG_HAVE_CUDA
    cudaMemPool_t pool;
    uint64_t kept = UINT64_MAX;
    return gpu_check(cudaSetDeviceFlags(cudaDeviceScheduleAuto), "configure the device", error) &&
           gpu_check(cudaDeviceGetDefaultMemPool(&pool, index), "find its memory pool", error) &&
           gpu_check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept),
                     "configure its memory pool", error);
#else
    return false;
#endif
}

static bool choose_device(study *s, double seconds_saved, lg_error *error)
{
    const options *o = s->options;
    lg_error why;
    if (gpu_is_wanted(o, seconds_saved)) {
        if (start_card(o->device.index, &why))
            s->device = LG_DEVICE_CUDA;
        else if (o->device.kind == DEVICE_CUDA)
            return fail(error, "--device cuda: %s", why.message);
        else
            report_detail("using the CPU: %s", why.message);
    }
    describe_device(o, s->device, o->threads, s->device_name, sizeof s->device_name);
    return true;
}

bool study_open(study *s, const options *o, double seconds_saved, lg_error *error)
{
    *s = (study){o, crew_create(o->threads), .unpaired = cJSON_CreateArray(),
                 .left_out = cJSON_CreateArray()};
    s->parallel = (lg_parallel){run_on_crew, s->crew};
    if (!output_check(o, o->inputs, o->input_count, error))
        return false;
    return (s->crew || fail(error, "out of memory")) && choose_device(s, seconds_saved, error);
}

void study_close(study *s)
{
    for (int i = 0; i < s->count; i++)
        lg_example_destroy(s->examples[i]);
    free(s->examples);
    cJSON_Delete(s->unpaired);
    cJSON_Delete(s->left_out);
    crew_destroy(s->crew);
}

cJSON *study_record(const study *s)
{
    cJSON *record = cJSON_CreateObject();
    json_add_text(record, "output", s->options->output);
    json_add_text(record, "device", s->device_name);
    cJSON_AddNumberToObject(record, "examples", s->count);
    cJSON_AddItemReferenceToObject(record, "unpaired", s->unpaired);
    cJSON_AddItemReferenceToObject(record, "left_out", s->left_out);
    return record;
}

void add_rounded(cJSON *object, const char *key, double value, int decimals)
{
    const double scale = pow(10, decimals);
    cJSON_AddNumberToObject(object, key, round(value * scale) / scale);
}
