/* lutgrade's own ProRes codec, as the pipeline sees it. docs/prores.md describes its inside. */
#ifndef APP_VIDEO_CODEC_PRORES_H
#define APP_VIDEO_CODEC_PRORES_H

#include <prores/prores.h>

#include "video/codec/codec.h"

/* Both work on whichever device holds the frames. */
extern const decoder_ops prores_decoder_ops;
extern const encoder_ops prores_encoder_ops;

/* The run's threads, or CUDA if there is a `stream`. */
prores_device prores_device_of(run *r, void *stream);

/* Logs the error, and returns the AVERROR for it. */
int prores_failure(lg_status status, const lg_error *error);

#endif
