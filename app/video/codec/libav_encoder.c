/* libavcodec's video encoders. The state is an AVCodecContext. */
#include <libavutil/hwcontext.h>

#include "video/codec/profiles.h"
#include "video/codec/tuning.h"
#include "video/libav/log.h"

/* Software encoders only, the best first. Hardware is used only when asked for by name. */
static const struct family {
    const char *names;
    const char *encoders[4];
} families[] = {
    {"h264,avc", {"libx264", "libx264rgb", "libopenh264"}},
    {"hevc,h265", {"libx265"}},
    {"av1", {"libsvtav1", "libaom-av1"}},
    {"vp9", {"libvpx-vp9"}},
    {"vp8", {"libvpx"}},
    {"prores", {"prores_ks"}},
    {"dnxhr,dnxhd", {"dnxhd"}},
    {"ffv1", {"ffv1"}},
    {"mpeg2,mpeg2video", {"mpeg2video"}},
    {"mpeg4", {"mpeg4"}},
    {"mjpeg", {"mjpeg"}},
};

/* Whether it takes only frames that are in its own hardware's memory. */
static bool needs_upload(const AVCodec *codec)
{
    const enum AVPixelFormat *format = CODEC_PIXEL_FORMATS(codec);
    while (format && *format != AV_PIX_FMT_NONE &&
           av_pix_fmt_desc_get(*format)->flags & AV_PIX_FMT_FLAG_HWACCEL)
        format++;
    return format && *format == AV_PIX_FMT_NONE;
}

static void offer(const char *name, const codec_profile *profile, encoder_list *list)
{
    static const enum AVPixelFormat uploadable[] = {AV_PIX_FMT_NV12, AV_PIX_FMT_P010,
                                                    AV_PIX_FMT_NONE};
    const AVCodec *codec = avcodec_find_encoder_by_name(name);
    if (!codec || codec->type != AVMEDIA_TYPE_VIDEO)
        return;
    list->encoders[list->count++] = (encoder_info){
        .ops = &libav_encoder,
        .variant = codec,
        .name = codec->name,
        .id = codec->id,
        .profile = profile,
        .formats = profile               ? profile->formats
                   : needs_upload(codec) ? uploadable
                                         : CODEC_PIXEL_FORMATS(codec),
        .has_quality_scale = has_quality_scale(codec),
        .keeps_captions = codec->priv_class && av_opt_find((void *)&codec->priv_class, "a53cc",
                                                           NULL, 0, AV_OPT_SEARCH_FAKE_OBJ),
        .keeps_hdr_metadata = av_match_name(codec->name, "libx264,libx265,libsvtav1"),
    };
}

static void find(const char *name, const video_settings *settings, encoder_list *list)
{
    const codec_profile *profile = find_profile(name, settings);
    if (profile && strchr(name, '-'))
        name = avcodec_get_name(profile->codec);
    for (const struct family *f = families; f < families + COUNT(families); f++) {
        if (av_match_name(name, f->names)) {
            for (const char *const *encoder = f->encoders; *encoder; encoder++)
                offer(*encoder, profile, list);
            return;
        }
    }
    offer(name, profile, list);
}

static int attach_hardware(AVCodecContext *codec)
{
    const AVCodecHWConfig *config = avcodec_get_hw_config(codec->codec, 0);
    AVBufferRef *device = NULL;
    const int code = config ? av_hwdevice_ctx_create(&device, config->device_type, NULL, NULL, 0)
                            : AVERROR(ENOSYS);
    if (code < 0)
        return code;
    codec->hw_frames_ctx = av_hwframe_ctx_alloc(device);
    av_buffer_unref(&device);
    if (!codec->hw_frames_ctx)
        return AVERROR(ENOMEM);
    AVHWFramesContext *frames = (AVHWFramesContext *)codec->hw_frames_ctx->data;
    frames->sw_format = codec->pix_fmt;
    frames->format = codec->pix_fmt = config->pix_fmt;
    frames->width = codec->width;
    frames->height = codec->height;
    return av_hwframe_ctx_init(codec->hw_frames_ctx);
}

static bool start(AVCodecContext *codec, const encoder_info *info, const output_plan *plan,
                  lg_error *why)
{
    const AVCodec *kind = info->variant;
    AVDictionary *options = NULL;
    log_clear();
    int code = tune_encoder(codec, info, plan, &options) ? 0 : AVERROR(ENOMEM);
    if (code >= 0 && needs_upload(kind))
        code = attach_hardware(codec);
    if (code >= 0)
        code = avcodec_open2(codec, kind, &options);
    const AVDictionaryEntry *unknown = av_dict_get(options, "", NULL, AV_DICT_IGNORE_SUFFIX);
    const bool hardware = kind->capabilities & (AV_CODEC_CAP_HARDWARE | AV_CODEC_CAP_HYBRID);
    /* An older library may lack one of lutgrade's own parameters, which is no reason to stop. */
    const char *ignored = log_ignored_parameter();
    const bool mistyped = ignored && names_user_parameter(ignored, kind, plan->settings);
    if (mistyped)
        set_error(why, "%s: %s (--encoder-opt)", kind->name, ignored);
    else if (code < 0)
        set_error(why, "%s %s: %s", kind->name,
                  hardware ? "needs hardware that is absent, or refuses this clip" : "cannot start",
                  log_reason(code));
    else if (unknown)
        set_error(why, "%s has no option %s (--encoder-opt)", kind->name, unknown->key);
    const bool ok = code >= 0 && !unknown && !mistyped;
    av_dict_free(&options);
    return ok;
}

static bool open_encoder(void **state, const encoder_info *info, const output_plan *plan,
                         coded_stream *stream, lg_error *why)
{
    AVCodecContext *codec = *state = avcodec_alloc_context3(info->variant);
    if (codec) /* keep libavcodec's default, which some headers state whatever the quality */
        stream->parameters->bit_rate = codec->bit_rate;
    if (!codec || avcodec_parameters_to_context(codec, stream->parameters) < 0)
        return fail(why, "out of memory");
    encoder_take_alpha_mode(codec, plan->clip->first);
    codec->framerate = plan->clip->rate;
    codec->time_base = stream->codec_time_base;
    codec->thread_count = codec_threads(plan->threads);
    if (plan->frames.fields != AV_FIELD_PROGRESSIVE &&
        codec_is(info->id, "h264,mpeg2video,mpeg4,prores,dnxhd"))
        codec->flags |= AV_CODEC_FLAG_INTERLACED_DCT | AV_CODEC_FLAG_INTERLACED_ME;
    if (plan->container->constant_rate && info->id == AV_CODEC_ID_H264)
        codec->max_b_frames = 0; /* such a container cannot say how they are reordered */
    if (container_has_global_header(plan->container))
        codec->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    if (!start(codec, info, plan, why))
        return false;
    if (avcodec_parameters_from_context(stream->parameters, codec) < 0)
        return fail(why, "out of memory");
    stream->parameters->format = plan->frames.format; /* not that of any hardware */
    return true;
}

static int upload_and_send(AVCodecContext *codec, const AVFrame *frame)
{
    AVFrame *uploaded = av_frame_alloc();
    int code =
        uploaded ? av_hwframe_get_buffer(codec->hw_frames_ctx, uploaded, 0) : AVERROR(ENOMEM);
    if (code >= 0)
        code = av_hwframe_transfer_data(uploaded, frame, 0);
    if (code >= 0)
        code = av_frame_copy_props(uploaded, frame);
    if (code >= 0)
        code = avcodec_send_frame(codec, uploaded);
    av_frame_free(&uploaded);
    return code;
}

static int send_frame(void *state, const clip_frame *frame)
{
    AVCodecContext *codec = state;
    if (!frame)
        return avcodec_send_frame(codec, NULL);
    frame->av->quality = codec->global_quality;
    return codec->hw_frames_ctx ? upload_and_send(codec, frame->av)
                                : avcodec_send_frame(codec, frame->av);
}

static int receive_packet(void *state, AVPacket *packet)
{
    return avcodec_receive_packet(state, packet);
}

/* SVT-AV1 1.4 never closes unless it has had a frame, and has been drained. */
static void flush_svt_av1(AVCodecContext *codec)
{
    frame_pool pool = {0};
    clip_frame blank = frame_pool_take(&pool, codec->pix_fmt, codec->width, codec->height);
    AVPacket *packet = av_packet_alloc();
    if (blank.av && packet) {
        blank.av->pts = INT32_MAX;
        if (!ENCODED_FRAMES(codec))
            avcodec_send_frame(codec, blank.av);
        while (avcodec_receive_packet(codec, packet) >= 0) {
        }
        avcodec_send_frame(codec, NULL);
        while (avcodec_receive_packet(codec, packet) >= 0) {
        }
    }
    av_packet_free(&packet);
    frame_free(&blank);
    frame_pool_close(&pool);
}

static void close_encoder(void *state)
{
    AVCodecContext *codec = state;
    if (avcodec_is_open(codec) && strcmp(codec->codec->name, "libsvtav1") == 0)
        flush_svt_av1(codec);
    avcodec_free_context(&codec);
}

const encoder_ops libav_encoder = {find, open_encoder, send_frame, receive_packet, close_encoder};
