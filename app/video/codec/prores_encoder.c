/* One frame at a time, which on CUDA takes far less than writing its packet. */
#include <libavutil/intreadwrite.h>

#include "video/codec/profiles.h"
#include "video/codec/prores.h"

typedef struct encoding {
    run *run;
    prores_profile profile;
    prores_format format;

    /* Made for the device of the first frame. */
    prores_encoder *encoder;
    AVBufferPool *packets;
    void *stream;
    gpu_buffer *pinned;

    AVPacket *packet; /* empty once it is received */
    bool ended;
} encoding;

/* `name` is "prores", or has a profile such as "prores-hq". */
static void find(const char *name, const video_settings *settings, encoder_list *list)
{
    static const enum AVPixelFormat any[] = {AV_PIX_FMT_YUV422P10,  AV_PIX_FMT_YUV444P10,
                                             AV_PIX_FMT_YUV444P12,  AV_PIX_FMT_YUVA444P10,
                                             AV_PIX_FMT_YUVA444P12, AV_PIX_FMT_NONE};
    static const enum AVPixelFormat subsampled[] = {AV_PIX_FMT_YUV422P10, AV_PIX_FMT_NONE};
    const codec_profile *profile = find_profile(name, settings);
    if (profile ? profile->codec != AV_CODEC_ID_PRORES : av_strcasecmp(name, "prores") != 0)
        return;
    /* Other options are those of FFmpeg's encoder, which also explains a wrong profile. */
    for (int i = 0; i < settings->encoder_options.count; i++)
        if (!profile || !av_strstart(settings->encoder_options.pairs[i], "profile=", NULL))
            return;
    list->encoders[list->count++] = (encoder_info){
        .ops = &prores_encoder_ops,
        .name = "prores",
        .id = AV_CODEC_ID_PRORES,
        .profile = profile,
        .formats = !profile                        ? any
                   : profile->number < PRORES_4444 ? subsampled
                                                   : any + 1,
        .takes_gpu_frames = true,
        .cpu_cost = 8e-9,
    };
}

static bool open_encoder(void **state, const encoder_info *info, const output_plan *plan,
                         coded_stream *stream, lg_error *why)
{
    AVCodecParameters *p = stream->parameters;
    const lg_format pixels = pixels_describe(p->format);
    const bool alpha = pixels_have_alpha(p->format),
               interlaced = plan->frames.fields != AV_FIELD_PROGRESSIVE;
    encoding *e = *state = av_malloc(sizeof *e);
    if (!e)
        return fail(why, "out of memory");
    *e = (encoding){plan->job->run,
                    prores_profile_for(info, plan),
                    {p->width, p->height, pixels.chroma, pixels.depth, alpha,
                     !interlaced                          ? PRORES_PROGRESSIVE
                     : plan->frames.fields == AV_FIELD_TT ? PRORES_TOP_FIRST
                                                          : PRORES_BOTTOM_FIRST,
                     p->color_primaries, p->color_trc, p->color_space},
                    .packet = av_packet_alloc()};
    /* Readers disagree on the layout of such fields, so the container alone says that they are. */
    if (p->height % 32 == 1)
        e->format.fields = PRORES_PROGRESSIVE;
    p->profile = e->profile;
    p->codec_tag = AV_RL32(prores_profile_tag(e->profile));
    p->bits_per_coded_sample = alpha ? 32 : 24;
    p->bits_per_raw_sample = pixels.depth;
    return e->packet || fail(why, "out of memory");
}

static lg_status start(encoding *e, lg_device kind, lg_error *error)
{
    if (LG_HAVE_CUDA && kind == LG_DEVICE_CUDA && !gpu_stream_create(&e->stream, error))
        return LG_ERROR_DEVICE;
    const prores_device device = prores_device_of(e->run, e->stream);
    const lg_status status =
        prores_encoder_create(e->profile, &e->format, &device, &e->encoder, error);
    if (status != LG_OK)
        return status;
    const size_t capacity = prores_encoder_capacity(e->encoder);
    e->packets = av_buffer_pool_init(capacity + AV_INPUT_BUFFER_PADDING_SIZE, NULL);
    if (LG_HAVE_CUDA && e->stream &&
        !(e->pinned = gpu_buffer_take(e->run->gpu, GPU_PINNED_MEMORY, capacity, error)))
        return LG_ERROR_DEVICE;
    return LG_OK;
}

/* The muxer may hold many packets, so the GPU's are copied out of its one pinned buffer. */
static lg_status encode(const encoding *e, const AVFrame *frame, uint8_t *packet, lg_error *error)
{
    const lg_image image = pixels_image(frame);
    if (!(LG_HAVE_CUDA && e->stream))
        return prores_encode(e->encoder, &image, packet, error);
    const lg_status status = prores_encode(e->encoder, &image, e->pinned->data, error);
    if (!gpu_stream_wait(e->stream, error))
        return LG_ERROR_DEVICE;
    if (status == LG_OK)
        memcpy(packet, e->pinned->data, prores_packet_size(e->pinned->data));
    return status;
}

static int send_frame(void *state, const clip_frame *frame)
{
    encoding *e = state;
    AVPacket *packet = e->packet;
    lg_error error;
    e->ended = !frame;
    if (!frame)
        return 0;
    lg_status status = e->encoder ? LG_OK : start(e, frame->device, &error);
    if (status == LG_OK && !(e->packets && (packet->buf = av_buffer_pool_get(e->packets))))
        return AVERROR(ENOMEM);
    if (status == LG_OK)
        status = encode(e, frame->av, packet->buf->data, &error);
    if (status != LG_OK)
        return prores_failure(status, &error);
    packet->data = packet->buf->data;
    packet->size = (int)prores_packet_size(packet->data);
    memset(packet->data + packet->size, 0, AV_INPUT_BUFFER_PADDING_SIZE);
    packet->pts = packet->dts = frame->av->pts;
    packet->flags = AV_PKT_FLAG_KEY;
    return 0;
}

static int receive_packet(void *state, AVPacket *packet)
{
    encoding *e = state;
    if (!e->packet->size)
        return e->ended ? AVERROR_EOF : AVERROR(EAGAIN);
    av_packet_move_ref(packet, e->packet);
    return 0;
}

static void close_encoder(void *state)
{
    encoding *e = state;
    prores_encoder_destroy(e->encoder);
    av_packet_free(&e->packet);
    av_buffer_pool_uninit(&e->packets);
    if (LG_HAVE_CUDA && e->stream) {
        gpu_buffer_release(e->pinned);
        gpu_stream_destroy(e->stream);
    }
    av_free(e);
}

const encoder_ops prores_encoder_ops = {find, open_encoder, send_frame, receive_packet,
                                        close_encoder};
