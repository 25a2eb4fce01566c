/* libavcodec's software encoders. The state is an AVCodecContext. */
#include "video/codec/libav_encoder.h"

#include "video/codec/profiles.h"
#include "video/codec/tuning.h"
#include "video/libav/log.h"

/* The best first. */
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

bool codec_is_hardware(const AVCodec *codec)
{
    return codec->capabilities & (AV_CODEC_CAP_HARDWARE | AV_CODEC_CAP_HYBRID);
}

bool codec_takes_captions(const AVCodec *codec)
{
    return codec->priv_class &&
           av_opt_find((void *)&codec->priv_class, "a53cc", NULL, 0, AV_OPT_SEARCH_FAKE_OBJ);
}

static void offer(const char *name, const codec_profile *profile, encoder_list *list)
{
    const AVCodec *codec = avcodec_find_encoder_by_name(name);
    if (!codec || codec->type != AVMEDIA_TYPE_VIDEO || codec_is_hardware(codec))
        return;
    list->encoders[list->count++] = (encoder_info){
        .ops = &libav_encoder,
        .variant = codec,
        .name = codec->name,
        .id = codec->id,
        .profile = profile,
        .formats = profile ? profile->formats : CODEC_PIXEL_FORMATS(codec),
        .has_quality_scale = has_quality_scale(codec),
        .keeps_captions = codec_takes_captions(codec),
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

AVCodecContext *libav_encoder_alloc(const encoder_info *info, const output_plan *plan,
                                    coded_stream *stream)
{
    AVCodecContext *codec = avcodec_alloc_context3(info->variant);
    if (codec) /* keep libavcodec's default, which some headers state whatever the quality */
        stream->parameters->bit_rate = codec->bit_rate;
    if (!codec || avcodec_parameters_to_context(codec, stream->parameters) < 0) {
        avcodec_free_context(&codec);
        return NULL;
    }
    encoder_take_alpha_mode(codec, plan->clip->first);
    codec->framerate = plan->rate;
    codec->time_base = stream->codec_time_base;
    codec->thread_count = codec_threads(plan->threads);
    if (plan->frames.fields != AV_FIELD_PROGRESSIVE &&
        codec_is(info->id, "h264,mpeg2video,mpeg4,prores,dnxhd"))
        codec->flags |= AV_CODEC_FLAG_INTERLACED_DCT | AV_CODEC_FLAG_INTERLACED_ME;
    if (plan->container->constant_rate && info->id == AV_CODEC_ID_H264)
        codec->max_b_frames = 0; /* such a container cannot say how they are reordered */
    if (container_has_global_header(plan->container))
        codec->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    return codec;
}

static void explain_refusal(const AVCodec *kind, int code, lg_error *why)
{
    const char *warning = log_warning(); /* NVENC's error says only that something is lacking */
    if (!codec_is_hardware(kind))
        set_error(why, "%s cannot start: %s", kind->name, log_reason(code));
    else
        set_error(why, "%s needs hardware that is absent, or refuses this clip: %s%s%s", kind->name,
                  warning ? warning : "", warning ? "; " : "", log_reason(code));
}

int libav_encoder_start(AVCodecContext *codec, AVDictionary **options, const output_plan *plan,
                        coded_stream *stream, lg_error *why)
{
    const AVCodec *kind = codec->codec;
    const bool has_options =
        (!codec_takes_captions(kind) || av_dict_set(options, "a53cc", "1", 0) >= 0) &&
        add_user_options(kind, plan->settings, options);
    log_clear();
    int code = has_options ? avcodec_open2(codec, kind, options) : AVERROR(ENOMEM);
    if (code >= 0)
        code = avcodec_parameters_from_context(stream->parameters, codec);
    stream->parameters->format = plan->frames.coded_format;

    const AVDictionaryEntry *unknown = av_dict_get(*options, "", NULL, AV_DICT_IGNORE_SUFFIX);
    /* An older library may lack one of lutgrade's own parameters, which is no reason to stop. */
    const char *ignored = log_ignored_parameter();
    const bool mistyped = ignored && names_user_parameter(ignored, kind, plan->settings);
    if (mistyped)
        set_error(why, "%s: %s (--encoder-opt)", kind->name, ignored);
    else if (code < 0)
        explain_refusal(kind, code, why);
    else if (unknown)
        set_error(why, "%s has no option %s (--encoder-opt)", kind->name, unknown->key);
    return code >= 0 && (mistyped || unknown) ? AVERROR_OPTION_NOT_FOUND : code;
}

static bool open_encoder(void **state, const encoder_info *info, const output_plan *plan,
                         coded_stream *stream, lg_error *why)
{
    AVCodecContext *codec = *state = libav_encoder_alloc(info, plan, stream);
    AVDictionary *options = NULL;
    const bool ok =
        ((codec && tune_encoder(codec, info, plan, &options)) || fail(why, "out of memory")) &&
        libav_encoder_start(codec, &options, plan, stream, why) >= 0;
    av_dict_free(&options);
    return ok;
}

static int send_frame(void *state, const clip_frame *frame)
{
    AVCodecContext *codec = state;
    if (!frame)
        return avcodec_send_frame(codec, NULL);
    frame->av->quality = codec->global_quality;
    return avcodec_send_frame(codec, frame->av);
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
