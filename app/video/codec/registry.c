/* Every video decoder and encoder, in order of preference. */
#include "video/codec/codec.h"

extern const decoder_ops nvdec_decoder, libav_decoder;
extern const encoder_ops libav_encoder;

const decoder_ops *const decoders[] = {
#if LG_HAVE_CUDA
    &nvdec_decoder,
#endif
    &libav_decoder,
    NULL,
};

static const encoder_ops *const encoders[] = {
    &libav_encoder,
};

bool decoder_applies(const decoder_ops *ops, const AVCodecParameters *video, bool has_gpu)
{
    return (has_gpu || !ops->needs_gpu) && ops->takes(video);
}

encoder_list find_encoders(const char *name, const video_settings *settings)
{
    encoder_list list = {0};
    for (int i = 0; i < COUNT(encoders); i++)
        encoders[i]->find(name, settings, &list);
    return list;
}
