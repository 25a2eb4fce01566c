/* One frame at a time, which on CUDA takes far less than reading its packet. */
#include "video/codec/prores.h"

typedef struct decoding {
    run *run;
    void *stream; /* NULL on the CPU */
    frame_pool pool;
    prores_decoder *decoder;
    prores_format format; /* the decoder's */
    clip_frame frame;     /* until it is received */
    bool ended;
} decoding;

static bool takes(const AVCodecParameters *video)
{
    return video->codec_id == AV_CODEC_ID_PRORES;
}

static bool open_decoder(void **state, const decoder_config *config, lg_error *why)
{
    decoding *d = *state = av_malloc(sizeof *d);
    if (!d)
        return fail(why, "out of memory");
    *d = (decoding){config->run, .pool = {config->gpu, .memory = GPU_DEVICE_MEMORY}};
    return !(LG_HAVE_CUDA && config->gpu) || gpu_stream_create(&d->stream, why);
}

static lg_status fit_decoder(decoding *d, const prores_format *format, lg_error *error)
{
    if (d->decoder && format->width == d->format.width && format->height == d->format.height &&
        format->chroma == d->format.chroma && format->alpha == d->format.alpha)
        return LG_OK;
    const prores_device device = prores_device_of(d->run, d->stream);
    prores_decoder_destroy(d->decoder);
    d->decoder = NULL;
    d->format = *format;
    return prores_decoder_create(format, &device, &d->decoder, error);
}

static void describe_frame(const prores_format *format, const AVPacket *packet, AVFrame *frame)
{
    frame->best_effort_timestamp = packet->pts != AV_NOPTS_VALUE ? packet->pts : packet->dts;
    FRAME_DURATION(frame) = packet->duration;
    frame->color_primaries =
        av_color_primaries_name(format->primaries) ? format->primaries : CODE_UNSPECIFIED;
    frame->color_trc =
        av_color_transfer_name(format->transfer) ? format->transfer : CODE_UNSPECIFIED;
    frame->colorspace = av_color_space_name(format->matrix) ? format->matrix : CODE_UNSPECIFIED;
    frame->color_range = AVCOL_RANGE_MPEG;
    if (format->fields != PRORES_PROGRESSIVE)
        frame_set_fields(frame, format->fields == PRORES_TOP_FIRST ? AV_FIELD_TT : AV_FIELD_BB);
}

static int send_packet(void *state, const AVPacket *packet)
{
    decoding *d = state;
    d->ended = !packet;
    if (!packet || packet->flags & AV_PKT_FLAG_DISCARD)
        return 0;
    prores_format format;
    lg_error error;
    lg_status status = prores_read_format(packet->data, packet->size, &format, &error);
    if (status == LG_OK)
        status = fit_decoder(d, &format, &error);
    if (status != LG_OK)
        return prores_failure(status, &error);

    const enum AVPixelFormat pixels =
        pixels_planar(format.chroma == LG_CHROMA_422, 0, format.alpha, format.depth);
    d->frame = frame_pool_take(&d->pool, pixels, format.width, format.height);
    d->frame.ready = NULL;
    if (!d->frame.av)
        return AVERROR(ENOMEM);
    const lg_image image = pixels_image(d->frame.av);
    prores_damage damage;
    status = prores_decode(d->decoder, packet->data, packet->size, &image, &damage, &error);
    if (LG_HAVE_CUDA && d->stream && !gpu_stream_wait(d->stream, &error))
        status = LG_ERROR_DEVICE;
    if (status != LG_OK) {
        frame_free(&d->frame);
        return prores_failure(status, &error);
    }
    describe_frame(&format, packet, d->frame.av);
    if (prores_check_damage(&damage, NULL) != LG_OK)
        d->frame.av->decode_error_flags = FF_DECODE_ERROR_INVALID_BITSTREAM;
    return 0;
}

static int receive_frame(void *state, clip_frame *frame)
{
    decoding *d = state;
    if (!d->frame.av)
        return d->ended ? AVERROR_EOF : AVERROR(EAGAIN);
    *frame = frame_move(&d->frame);
    return 0;
}

static void close_decoder(void *state)
{
    decoding *d = state;
    frame_free(&d->frame);
    frame_pool_close(&d->pool);
    prores_decoder_destroy(d->decoder);
    if (LG_HAVE_CUDA && d->stream)
        gpu_stream_destroy(d->stream);
    av_free(d);
}

const decoder_ops prores_decoder_ops = {
    .cpu_cost = 5e-9,
    .takes = takes,
    .open = open_decoder,
    .send = send_packet,
    .receive = receive_frame,
    .close = close_decoder,
};
