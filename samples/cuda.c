/* Grades CUDA memory on the caller's stream: cuda < in.rgba > out.rgba */
#include <cuda_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>

#include <lutgrade/lutgrade.h>

enum {
    WIDTH = 640,
    HEIGHT = 360,
    ROW = 4 * WIDTH
};

static lg_error error;

static void must(lg_status status)
{
    if (status != LG_OK) {
        fprintf(stderr, "%s\n", error.message);
        exit(EXIT_FAILURE);
    }
}

static void must_cuda(cudaError_t code)
{
    if (code != cudaSuccess) {
        fprintf(stderr, "%s\n", cudaGetErrorString(code));
        exit(EXIT_FAILURE);
    }
}

int main(void)
{
    /* The plan belongs to the current context, so any cudaSetDevice comes first. */
    const lg_format format = {sizeof format, .layout = LG_LAYOUT_RGBA, .sample = LG_SAMPLE_U8};
    const lg_plan_options on_cuda = {sizeof on_cuda, .device = LG_DEVICE_CUDA};
    lg_look *look;
    lg_plan *plan;
    must(lg_look_create(&look, &error));
    must(lg_look_add_builtin(look, "teal-orange", 1, &error));
    must(lg_plan_create(look, &format, &format, &on_cuda, &plan, &error));
    lg_look_destroy(look);

    cudaStream_t stream;
    void *host, *device;
    size_t pitch;
    must_cuda(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    must_cuda(cudaMallocHost(&host, ROW * HEIGHT));
    must_cuda(cudaMallocPitch(&device, &pitch, ROW, HEIGHT));
    const lg_image frame = {WIDTH, HEIGHT, {device}, {(ptrdiff_t)pitch}};
    const lg_apply_options options = {sizeof options, .stream = stream};

    int failed = 0;
    while (!failed && fread(host, ROW * HEIGHT, 1, stdin)) {
        must_cuda(
            cudaMemcpy2DAsync(device, pitch, host, ROW, ROW, HEIGHT, cudaMemcpyDefault, stream));
        must(lg_plan_apply(plan, &frame, &frame, &options, &error)); /* only enqueues */
        must_cuda(
            cudaMemcpy2DAsync(host, ROW, device, pitch, ROW, HEIGHT, cudaMemcpyDefault, stream));
        must_cuda(cudaStreamSynchronize(stream));
        failed = !fwrite(host, ROW * HEIGHT, 1, stdout);
    }
    if (ferror(stdin) || fflush(stdout) || ferror(stdout)) {
        fputs("cannot read or write\n", stderr);
        failed = 1;
    }

    lg_plan_destroy(plan); /* only once its work has finished */
    must_cuda(cudaFree(device));
    must_cuda(cudaFreeHost(host));
    must_cuda(cudaStreamDestroy(stream));
    return failed;
}
