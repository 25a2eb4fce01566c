/* The parts of libavcodec's decoder that NVDEC is built on. */
#ifndef APP_VIDEO_CODEC_LIBAV_DECODER_H
#define APP_VIDEO_CODEC_LIBAV_DECODER_H

#include "video/codec/codec.h"

typedef struct libav_decoding {
    AVCodecContext *codec;
    atomic_bool logged_error; /* see libav/log.h */
} libav_decoding;

/* Sets `*state` to a libav_decoding. `device` is borrowed, and NULL for software. */
bool libav_decoder_open(void **state, const decoder_config *config, AVBufferRef *device,
                        lg_error *why);
int libav_decoder_send(void *state, const AVPacket *packet);
int libav_decoder_receive(void *state, clip_frame *frame);
void libav_decoder_close(void *state);

#endif
