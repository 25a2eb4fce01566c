/* Every video decoder and encoder, in order of preference. */
#include "video/codec/hardware_encoder.h"
#include "video/codec/nvdec.h"
#include "video/codec/prores.h"

const decoder_ops *const cpu_decoders[] = {&prores_decoder_ops, &libav_decoder, NULL};

static const decoder_ops *const gpu_decoders[] = {
#if LG_HAVE_CUDA
    &prores_decoder_ops,
    &nvdec_decoder,
#endif
    NULL,
};

static const encoder_ops *const encoders[] = {&prores_encoder_ops, &libav_encoder,
                                              &hardware_encoder};

const decoder_ops *find_gpu_decoder(const AVCodecParameters *video)
{
    const decoder_ops *const *row = gpu_decoders;
    while (*row && !(*row)->takes(video))
        row++;
    return *row;
}

encoder_list find_encoders(const char *name, const video_settings *settings)
{
    encoder_list list = {0};
    for (int i = 0; i < COUNT(encoders); i++)
        encoders[i]->find(name, settings, &list);
    return list;
}
