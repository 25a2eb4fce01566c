#include "video/codec/libav_decoder.h"

#include "video/libav/log.h"

static const AVCodec *find_decoder(const AVStream *video, bool on_gpu)
{
    const enum AVCodecID id = video->codecpar->codec_id;
    const AVDictionaryEntry *alpha = av_dict_get(video->metadata, "alpha_mode", NULL, 0);
    const AVCodec *special = NULL;
    /* The default decoders ignore WebM's alpha, and the one for AV1 cannot use hardware. */
    if (alpha && alpha->value[0] == '1' && (id == AV_CODEC_ID_VP8 || id == AV_CODEC_ID_VP9))
        special = avcodec_find_decoder_by_name(id == AV_CODEC_ID_VP8 ? "libvpx" : "libvpx-vp9");
    else if (on_gpu && id == AV_CODEC_ID_AV1)
        special = avcodec_find_decoder_by_name("av1");
    return special ? special : avcodec_find_decoder(id);
}

bool libav_decoder_open(void **state, const decoder_config *config, AVBufferRef *device,
                        lg_error *why)
{
    const AVStream *video = config->track;
    const AVCodec *kind = find_decoder(video, device);
    if (!kind)
        return fail(why, "this FFmpeg has no decoder for its video (%s)",
                    avcodec_get_name(video->codecpar->codec_id));
    libav_decoding *d = *state = av_mallocz(sizeof *d);
    AVCodecContext *codec = d ? d->codec = avcodec_alloc_context3(kind) : NULL;
    if (!codec || avcodec_parameters_to_context(codec, video->codecpar) < 0)
        return fail(why, "out of memory");
    codec->pkt_timebase = video->time_base;
    codec->thread_count = device ? 1 : codec_threads(config->threads);
    /* Without this, columns that the stream crops on the left are kept, to keep rows aligned. */
    codec->flags |= AV_CODEC_FLAG_UNALIGNED;
    /* Most decoders hide damage unless asked. H.264 would then stop at harmless quirks too. */
    if (!config->salvage && kind->id != AV_CODEC_ID_H264)
        codec->err_recognition = AV_EF_EXPLODE;
    if (kind->id == AV_CODEC_ID_FFV1) /* which only logs a wrong checksum */
        codec->opaque = &d->logged_error;
    if (device) {
        /* libavcodec's own get_format picks the device, or software if the GPU refuses. */
        codec->hw_device_ctx = av_buffer_ref(device);
        codec->extra_hw_frames = config->gpu_frames_held;
    }
    log_clear();
    const int code = avcodec_open2(codec, kind, NULL);
    return code >= 0 || fail(why, "cannot decode its video: %s", log_reason(code));
}

int libav_decoder_send(void *state, const AVPacket *packet)
{
    return avcodec_send_packet(((libav_decoding *)state)->codec, packet);
}

int libav_decoder_receive(void *state, clip_frame *frame)
{
    libav_decoding *d = state;
    AVFrame *av = av_frame_alloc();
    const int code = av ? avcodec_receive_frame(d->codec, av) : AVERROR(ENOMEM);
    if (code < 0) {
        av_frame_free(&av);
        return code;
    }
    if (atomic_exchange(&d->logged_error, false) || av->flags & AV_FRAME_FLAG_CORRUPT)
        av->decode_error_flags |= FF_DECODE_ERROR_INVALID_BITSTREAM;
    *frame = (clip_frame){av, .device = av->hw_frames_ctx ? LG_DEVICE_CUDA : LG_DEVICE_CPU};
    return 0;
}

void libav_decoder_close(void *state)
{
    avcodec_free_context(&((libav_decoding *)state)->codec);
    av_free(state);
}

static bool takes_any(const AVCodecParameters *video)
{
    (void)video;
    return true;
}

static bool open_in_software(void **state, const decoder_config *config, lg_error *why)
{
    return libav_decoder_open(state, config, NULL, why);
}

const decoder_ops libav_decoder = {
    .takes = takes_any,
    .open = open_in_software,
    .send = libav_decoder_send,
    .receive = libav_decoder_receive,
    .close = libav_decoder_close,
};
