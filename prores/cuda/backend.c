/* The CUDA backend's memory and copies. */
#include "cuda/cuda.h"

static lg_status check(cudaError_t result, const char *action, lg_error *error)
{
    if (result == cudaSuccess)
        return LG_OK;
    cudaGetLastError(); /* or the next launch would report it again */
    const bool absent = result == cudaErrorNoDevice || result == cudaErrorInsufficientDriver ||
                        result == cudaErrorNoKernelImageForDevice;
    const lg_status status = result == cudaErrorMemoryAllocation ? LG_ERROR_MEMORY
                             : absent                            ? LG_ERROR_UNAVAILABLE
                                                                 : LG_ERROR_DEVICE;
    return fail(error, status, "CUDA could not %s: %s", action, cudaGetErrorString(result));
}

static void release(scratch *s)
{
    if (s->memory)
        cudaFree(s->memory);
    *s = (scratch){0};
}

/* In the stream's order, so that growing waits for no frame. Padding is loaded, so it is zeroed. */
static lg_status reserve(const prores_device *device, scratch *s, size_t bytes, lg_error *error)
{
    if (s->bytes >= bytes)
        return LG_OK;
    if (s->memory)
        TRY(check(cudaFreeAsync(s->memory, device->stream), "free memory for ProRes", error));
    *s = (scratch){0};
    void *memory;
    TRY(check(cudaMallocAsync(&memory, bytes, device->stream), "allocate memory for ProRes",
              error));
    *s = (scratch){memory, bytes};
    return check(cudaMemsetAsync(memory, 0, bytes, device->stream), "clear memory", error);
}

/* A copy from pageable memory has read its source when the call returns. */
static lg_status upload(const prores_device *device, void *to, const void *host, size_t bytes,
                        lg_error *error)
{
    return check(cudaMemcpyAsync(to, host, bytes, cudaMemcpyHostToDevice, device->stream),
                 "upload ProRes data", error);
}

static encode_buffers carve_encode_buffers(const encoding *e, scratch *s)
{
    encode_buffers buffers;
    buffers.state = carve(s, sizeof *buffers.state);
    buffers.assembled = carve(s, e->capacity);
    return buffers;
}

static lg_status encode(const prores_device *device, const encoding *e, scratch *s,
                        const lg_image *image, uint8_t *packet, lg_error *error)
{
    struct cudaPointerAttributes where;
    TRY(check(cudaPointerGetAttributes(&where, packet), "locate a ProRes packet", error));
    if (!where.devicePointer || where.type == cudaMemoryTypeUnregistered || (uintptr_t)packet % 16)
        return fail(error, LG_ERROR_ARGUMENT,
                    "on CUDA a ProRes packet needs page-locked or device memory, aligned to 16");
    scratch needed = {0};
    carve_encode_buffers(e, &needed);
    TRY(reserve(device, s, needed.bytes, error));
    const encode_buffers buffers = carve_encode_buffers(e, &(scratch){s->memory, 0});
    return check(prores_launch_encode(e, image, buffers, where.devicePointer, device->stream),
                 "encode a ProRes frame", error);
}

static decode_buffers carve_decode_buffers(const decoding *d, size_t packet_bytes, scratch *s)
{
    decode_buffers buffers;
    buffers.damage = carve(s, sizeof *buffers.damage);
    buffers.levels = carve(s, frame_coefficients(&d->layout) * sizeof *buffers.levels);
    buffers.offsets = carve(s, d->layout.slices * sizeof *buffers.offsets);
    buffers.packet = carve(s, packet_bytes + READ_PADDING);
    return buffers;
}

static lg_status decode(const prores_device *device, const decoding *d, scratch *s,
                        const uint8_t *packet, size_t size, const lg_image *image,
                        prores_damage *damage, lg_error *error)
{
    scratch needed = {0};
    carve_decode_buffers(d, size, &needed);
    if (s->bytes < needed.bytes) /* with room for larger packets */
        TRY(reserve(device, s, needed.bytes + size, error));
    const decode_buffers buffers = carve_decode_buffers(d, size, &(scratch){s->memory, 0});
    const size_t zeros = (uint8_t *)buffers.offsets - (uint8_t *)buffers.damage;
    TRY(upload(device, buffers.packet, packet, size, error));
    TRY(check(cudaMemsetAsync(buffers.damage, 0, zeros, device->stream), "clear memory", error));
    TRY(check(prores_launch_decode(d, image, buffers, device->stream), "decode a ProRes frame",
              error));
    return check(cudaMemcpyAsync(&damage->code, buffers.damage, sizeof damage->code,
                                 cudaMemcpyDeviceToHost, device->stream),
                 "report on a ProRes frame", error);
}

const backend prores_cuda_backend = {reserve, release, upload, encode, decode};
