#include "run/run.h"

#include <malloc.h>
#include <stdatomic.h>

#include "base/hash.h"
#include "base/machine.h"

/* Loading the driver, making a context and a decoder, and taking them down again. */
#define GPU_START_UP_SECONDS 1.0
#define GPU_JOB_SECONDS 0.2 /* the part of that which each job pays again */

/* glibc returns a freed block to the system if it is larger than `threshold`. */
static void tune_heap(int threshold, int padding)
{
#ifdef M_MMAP_THRESHOLD
    mallopt(M_MMAP_THRESHOLD, threshold);
    mallopt(M_TOP_PAD, padding);
#else
    (void)threshold, (void)padding;
#endif
}

void run_keep_freed_memory(const run *r)
{
    if (!r->settings.memory)
        tune_heap(32 << 20, 64 << 20);
}

void run_init(run *r, const run_settings *settings, const reporter *to)
{
    *r = (run){*settings, to, .gpu_lock = PTHREAD_MUTEX_INITIALIZER};
    if (!settings->threads)
        r->settings.threads = usable_cores();
    if (!settings->cpu_level)
        r->settings.cpu_level = lg_cpu_best_level();
    thread_pool_init(&r->pool);
    budget_init(&r->memory, settings->memory > 0 ? settings->memory : usable_memory() / 2);
    if (settings->memory > 0) /* or each thread would keep blocks that the budget does not count */
        tune_heap(256 << 10, 128 << 10);
}

void run_destroy(run *r)
{
    thread_pool_destroy(&r->pool);
    if (LG_HAVE_CUDA && r->gpu)
        gpu_close(r->gpu);
    budget_destroy(&r->memory);
    pthread_mutex_destroy(&r->gpu_lock);
}

void run_parallel(run *r, loop_body *body, void *context, int count)
{
    thread_pool_run(&r->pool, r->settings.threads, body, context, count);
}

static void run_for_library(void *opaque, loop_body *body, void *context, int count)
{
    run_parallel(opaque, body, context, count);
}

lg_parallel run_lend_threads(run *r)
{
    return (lg_parallel){run_for_library, r};
}

bool run_is_first_note(run *r, const char *text)
{
    const uint64_t hash = hash_of_name(text);
    for (int i = 0; i < MOST_REMEMBERED_NOTES; i++) {
        uint64_t held = 0;
        if (atomic_compare_exchange_strong(&r->notes_given[i], &held, hash) || held == hash)
            return held != hash;
    }
    return false;
}

bool run_wants_gpu(const run *r, double seconds_saved, int jobs)
{
    const double start_up = r->gpu ? 0 : GPU_START_UP_SECONDS - GPU_JOB_SECONDS;
    return r->settings.device.kind == DEVICE_CUDA ||
           (r->settings.device.kind == DEVICE_AUTO &&
            (seconds_saved - GPU_JOB_SECONDS) * jobs > start_up);
}

gpu *run_gpu(run *r, lg_error *why)
{
    const int index = r->settings.device.index;
    lg_cuda_info info = {.struct_size = sizeof info};
    pthread_mutex_lock(&r->gpu_lock);
    /* The library explains a missing driver or device, and a build without CUDA. */
    if (!r->gpu_tried && lg_cuda_describe(index, &info, &r->gpu_failure) == LG_OK)
        r->gpu = LG_HAVE_CUDA ? gpu_open(index, &r->gpu_failure) : NULL;
    r->gpu_tried = true;
    pthread_mutex_unlock(&r->gpu_lock);
    if (LG_HAVE_CUDA && r->gpu)
        return gpu_bind(r->gpu, why) ? r->gpu : NULL;
    *why = r->gpu_failure;
    return NULL;
}

bool run_fall_back_to_cpu(const run *r, const lg_error *why, lg_error *error)
{
    if (r->settings.device.kind == DEVICE_CUDA)
        return fail(error, "--device cuda: %s", why->message);
    report_detail(r->reporter, "using the CPU: %s", why->message);
    return true;
}

void run_describe_device(const run *r, lg_device device, char name[DEVICE_NAME_BYTES])
{
    const run_settings *s = &r->settings;
    lg_cuda_info info = {.struct_size = sizeof info};
    if (device == LG_DEVICE_CPU)
        snprintf(name, DEVICE_NAME_BYTES, "cpu (%s, %d thread%s)", lg_cpu_level_name(s->cpu_level),
                 s->threads, plural(s->threads));
    else
        snprintf(name, DEVICE_NAME_BYTES, "cuda:%d (%s)", s->device.index,
                 lg_cuda_describe(s->device.index, &info, NULL) == LG_OK ? info.name : "unknown");
}
