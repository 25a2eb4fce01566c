#include "prores/ours.h"

#include <stdlib.h>

#if LG_HAVE_CUDA
#include <cuda_runtime_api.h>
#endif

const target reference_target = {.name = "c", .cpu_level = LG_CPU_C};

prores_device device_of(const target *t)
{
    return (prores_device){.kind = t->device, .cpu_level = t->cpu_level, .stream = t->stream};
}

void *shared_alloc(const target *t, size_t bytes)
{
    void *memory = NULL;
    if (t->device == LG_DEVICE_CPU)
        memory = must_alloc(bytes, 1);
#if LG_HAVE_CUDA
    else if (cudaMallocHost(&memory, bytes) != cudaSuccess)
        abort();
#endif
    return memory;
}

void shared_free(const target *t, void *memory)
{
    if (t->device == LG_DEVICE_CPU)
        free(memory);
#if LG_HAVE_CUDA
    else
        cudaFreeHost(memory);
#endif
}

void target_wait(const target *t)
{
#if LG_HAVE_CUDA
    if (t->device == LG_DEVICE_CUDA && cudaStreamSynchronize(t->stream) != cudaSuccess)
        abort();
#endif
    (void)t;
}

packet our_encode(const target *t, prores_profile profile, const frame *f)
{
    const prores_device device = device_of(t);
    prores_encoder *encoder;
    lg_error error;
    must_succeed(prores_encoder_create(profile, &f->format, &device, &encoder, &error), &error);
    void *samples = target_clone(t, f->samples, 2 * f->count);
    uint8_t *bytes = shared_alloc(t, prores_encoder_capacity(encoder));
    const lg_image image = frame_image(f, samples);
    must_succeed(prores_encode(encoder, &image, bytes, &error), &error);
    target_wait(t);
    if (prores_packet_size(bytes) > prores_encoder_capacity(encoder))
        abort();
    const packet p = packet_copy(bytes, prores_packet_size(bytes));
    shared_free(t, bytes);
    target_free(t, samples);
    prores_encoder_destroy(encoder);
    return p;
}

lg_status our_decode(const target *t, packet p, frame *f, lg_error *error)
{
    const prores_device device = device_of(t);
    prores_decoder *decoder;
    must_succeed(prores_decoder_create(&f->format, &device, &decoder, error), error);
    void *samples = target_clone(t, f->samples, 2 * f->count);
    const lg_image image = frame_image(f, samples);
    prores_damage damage;
    const lg_status status = prores_decode(decoder, p.bytes, p.size, &image, &damage, error);
    target_copy(t, f->samples, samples, 2 * f->count);
    target_free(t, samples);
    prores_decoder_destroy(decoder);
    return status == LG_OK ? prores_check_damage(&damage, error) : status;
}
