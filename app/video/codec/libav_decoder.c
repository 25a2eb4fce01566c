/* libavcodec's video decoders, in software. */
#include <stdatomic.h>

#include "video/codec/codec.h"
#include "video/libav/log.h"

typedef struct decoding {
    AVCodecContext *codec;
    atomic_bool logged_damage;
    bool draining;
} decoding;

static const AVCodec *find_decoder(const AVStream *video)
{
    const enum AVCodecID id = video->codecpar->codec_id;
    const AVDictionaryEntry *alpha = av_dict_get(video->metadata, "alpha_mode", NULL, 0);
    const AVCodec *special = NULL;
    /* The default decoders ignore WebM's alpha. */
    if (alpha && alpha->value[0] == '1' && (id == AV_CODEC_ID_VP8 || id == AV_CODEC_ID_VP9))
        special = avcodec_find_decoder_by_name(id == AV_CODEC_ID_VP8 ? "libvpx" : "libvpx-vp9");
    return special ? special : avcodec_find_decoder(id);
}

static bool open_decoder(void **state, const decoder_config *config, lg_error *why)
{
    const AVStream *video = config->track;
    const AVCodec *kind = find_decoder(video);
    if (!kind)
        return fail(why, "this FFmpeg has no decoder for its video (%s)",
                    avcodec_get_name(video->codecpar->codec_id));
    decoding *d = *state = av_mallocz(sizeof *d);
    AVCodecContext *codec = d ? d->codec = avcodec_alloc_context3(kind) : NULL;
    if (!codec || avcodec_parameters_to_context(codec, video->codecpar) < 0)
        return fail(why, "out of memory");
    codec->pkt_timebase = video->time_base;
    codec->thread_count = codec_threads(config->threads);
    /* Without this, columns that the stream crops on the left are kept, to keep rows aligned. */
    codec->flags |= AV_CODEC_FLAG_UNALIGNED;
    codec->opaque = &d->logged_damage;
    /* Most decoders hide damage unless asked. H.264 and TIFF would then stop at harmless quirks,
     * and MPEG-4 abort. */
    if (!config->salvage && !codec_is(kind->id, "h264,mpeg4,tiff"))
        codec->err_recognition = AV_EF_EXPLODE;
    log_clear();
    const int code = avcodec_open2(codec, kind, NULL);
    return code >= 0 || fail(why, "cannot decode its video: %s", log_reason(code));
}

static int send_packet(void *state, const AVPacket *packet)
{
    decoding *d = state;
    if (d->draining && packet)
        avcodec_flush_buffers(d->codec);
    d->draining = !packet;
    return avcodec_send_packet(d->codec, packet);
}

static int receive_frame(void *state, clip_frame *frame)
{
    decoding *d = state;
    AVFrame *av = av_frame_alloc();
    const int code = av ? avcodec_receive_frame(d->codec, av) : AVERROR(ENOMEM);
    if (code < 0) {
        av_frame_free(&av);
        return code;
    }
    if (atomic_exchange(&d->logged_damage, false) || av->flags & AV_FRAME_FLAG_CORRUPT)
        av->decode_error_flags |= FF_DECODE_ERROR_INVALID_BITSTREAM;
    *frame = (clip_frame){.av = av};
    return 0;
}

static void close_decoder(void *state)
{
    avcodec_free_context(&((decoding *)state)->codec);
    av_free(state);
}

static bool takes_any(const AVCodecParameters *video)
{
    (void)video;
    return true;
}

const decoder_ops libav_decoder = {
    .takes = takes_any,
    .open = open_decoder,
    .send = send_packet,
    .receive = receive_frame,
    .close = close_decoder,
};
