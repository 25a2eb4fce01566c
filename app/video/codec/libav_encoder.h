/* The steps of opening one of libavcodec's encoders, which its hardware encoders share. */
#ifndef APP_VIDEO_CODEC_LIBAV_ENCODER_H
#define APP_VIDEO_CODEC_LIBAV_ENCODER_H

#include "video/codec/codec.h"

bool codec_is_hardware(const AVCodec *codec);
bool codec_takes_captions(const AVCodec *codec);

/* A context for info->variant that describes `stream`, not yet tuned. NULL if memory runs out. */
AVCodecContext *libav_encoder_alloc(const encoder_info *info, const output_plan *plan,
                                    coded_stream *stream);

/* Opens `codec` with `options` and then the user's own, and completes `stream`. Returns an AVERROR.
 * The caller frees the options. */
int libav_encoder_start(AVCodecContext *codec, AVDictionary **options, const output_plan *plan,
                        coded_stream *stream, lg_error *why);

#endif
