#include "bench/bench.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#if LG_HAVE_CUDA
#include <cuda_runtime_api.h>
#endif

enum {
    SAMPLES = 15,
    CUDA_BATCH = 12,       /* launches a sample, so that the gap before the first one fades */
    COPY_SPAN = 256 << 20, /* bytes that the reference copy rotates through: more than any cache */
};

static int compare_doubles(const void *a, const void *b)
{
    const double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

static double cpu_sample(bench_work *work, void *context, int round)
{
    struct timespec start, end;
    clock_gettime(CLOCK_MONOTONIC, &start);
    work(context, round);
    clock_gettime(CLOCK_MONOTONIC, &end);
    return (double)(end.tv_sec - start.tv_sec) * 1e6 + (double)(end.tv_nsec - start.tv_nsec) / 1e3;
}

#if LG_HAVE_CUDA
static double cuda_sample(cudaStream_t stream, bench_work *work, void *context, int round)
{
    cudaEvent_t start, end;
    float milliseconds = 0;
    cudaEventCreate(&start);
    cudaEventCreate(&end);
    cudaEventRecord(start, stream);
    for (int i = 0; i < CUDA_BATCH; i++)
        work(context, round * CUDA_BATCH + i);
    cudaEventRecord(end, stream);
    if (cudaEventSynchronize(end) || cudaEventElapsedTime(&milliseconds, start, end))
        abort();
    cudaEventDestroy(start);
    cudaEventDestroy(end);
    return milliseconds * 1e3 / CUDA_BATCH;
}
#endif

static double sample(const target *t, bench_work *work, void *context, int round)
{
#if LG_HAVE_CUDA
    if (t->device == LG_DEVICE_CUDA)
        return cuda_sample(t->stream, work, context, round);
#endif
    (void)t;
    return cpu_sample(work, context, round);
}

static double median_microseconds(const target *t, bench_work *work, void *context)
{
    double times[SAMPLES];
    sample(t, work, context, 0); /* warms up */
    for (int i = 0; i < SAMPLES; i++)
        times[i] = sample(t, work, context, i + 1);
    qsort(times, SAMPLES, sizeof *times, compare_doubles);
    return times[SAMPLES / 2];
}

typedef struct copy {
    const target *target;
    char *memory;
    size_t bytes, slots;
} copy;

static void run_copy(void *context, int round)
{
    const copy *c = context;
    char *from = c->memory + round % c->slots * 2 * c->bytes;
    if (c->target->device == LG_DEVICE_CPU)
        memcpy(from + c->bytes, from, c->bytes);
#if LG_HAVE_CUDA
    else
        cudaMemcpyAsync(from + c->bytes, from, c->bytes, cudaMemcpyDefault, c->target->stream);
#endif
}

static double copy_microseconds(const target *t, size_t traffic)
{
    copy c = {.target = t, .bytes = (traffic / 2 + 255) / 256 * 256};
    c.slots = COPY_SPAN / (2 * c.bytes) + 1;
    c.memory = target_alloc(t, c.slots * 2 * c.bytes);
    if (t->device == LG_DEVICE_CPU)
        memset(c.memory, 1, c.slots * 2 * c.bytes); /* maps the pages */
    const double time = median_microseconds(t, run_copy, &c);
    target_free(t, c.memory);
    return time;
}

bool bench_wants(const bench *b, const char *name)
{
    return strstr(name, b->only) != NULL;
}

void bench_report(bench *b, const char *name, bool correct, size_t bytes, bench_work *work,
                  void *context)
{
    b->cases++;
    b->failures += !correct;
    printf("%-7s %-56s", b->target.name, name);
    if (!correct || b->check_only) {
        printf(" %s\n", correct ? "correct" : "WRONG");
    } else {
        const double time = median_microseconds(&b->target, work, context);
        const double limit = copy_microseconds(&b->target, bytes);
        printf(" %10.1f us   copy %9.1f us %4.0f%%\n", time, limit, 100 * limit / time);
    }
    fflush(stdout);
}
