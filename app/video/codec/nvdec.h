/* NVIDIA's hardware decoders, through the driver's own interface. Unlike libavcodec's wrapper, that
 * tells when a picture was damaged. */
#ifndef APP_VIDEO_CODEC_NVDEC_H
#define APP_VIDEO_CODEC_NVDEC_H

#include "video/codec/codec.h"

/* Every engine of the GPU, on one stream. */
extern const decoder_ops nvdec_decoder;

bool nvdec_is_usable(lg_error *why);

#endif
