/* One video encoder: the picture that it is given, opening it, and feeding it. */
#ifndef APP_VIDEO_ENCODER_H
#define APP_VIDEO_ENCODER_H

#include "video/color.h"
#include "video/container.h"
#include "video/source.h"

enum {
    LONGEST_DELAY = 1024 /* frames that an encoder may hold */
};

typedef struct picture_spec {
    enum AVPixelFormat format;
    int width, height;
    color source_color, color;
    bool keeps_hdr; /* the source's static HDR metadata and ICC profile still hold */
} picture_spec;

typedef struct encoder {
    const source *source;
    AVCodecContext *codec;
    picture_spec spec;
    bool constant_rate; /* times are frame numbers */
    int64_t frames, last_pts;
    /* Encoders reorder frames and drop their durations, which the last frame cannot do without. */
    struct {
        int64_t pts, duration;
    } timing[LONGEST_DELAY];
} encoder;

/* The format that keeps most of the source among those that `codec` takes; or the one asked for,
 * and AV_PIX_FMT_NONE if `codec` does not take it. `loss` gets LOSES_ bits. */
enum AVPixelFormat encoder_choose_format(const AVCodec *codec, const source *s, int *loss);

/* Whether it takes only frames that are on its own hardware. */
bool encoder_needs_upload(const AVCodec *codec);

/* On failure `e` is closed, and `why` says what the encoder objected to. */
bool encoder_open(encoder *e, const AVCodec *codec, const source *s, const color *in,
                  const container *c, lg_error *why);
void encoder_close(encoder *e);

/* Sends a graded frame, which it may alter, or NULL at the end. Returns an AVERROR. */
int encoder_send(encoder *e, AVFrame *frame);

/* As avcodec_receive_packet, with the packet's duration filled in. */
int encoder_receive(encoder *e, AVPacket *packet);

/* At a constant rate: how many frames' time lies between the last one sent, or 0:00, and `frame`.
 */
int64_t encoder_gap_before(const encoder *e, const AVFrame *frame);

/* Whether its bitstream says what the colours mean. */
bool encoder_tags_color(const AVCodec *codec);
bool encoder_keeps_captions(const AVCodecContext *codec);

/* Warns of whatever `frame` carries that will not reach the output. */
void encoder_warn_of_losses(const encoder *e, const AVFrame *frame);
void warn_of_varying_rate(job *t);
void warn_of_dynamic_hdr(job *t, const char *name);

#endif
