#ifndef APP_VIDEO_CODEC_NVDEC_ENGINE_H
#define APP_VIDEO_CODEC_NVDEC_ENGINE_H

#include "video/codec/codec.h"

enum {
    NVDEC_SURFACES = 24 /* about what one decoder holds, in frames */
};

/* One hardware decoder. It takes packets again after it has been drained. */
extern const decoder_ops nvdec_engine;

/* Loads the driver's video library. */
bool nvdec_load(lg_error *why);

/* How many of this thread's GPU's engines can decode the stream, or 0. */
int nvdec_engines_for(const decoder_config *config, lg_error *why);

#endif
