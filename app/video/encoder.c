#include "video/encoder.h"

#include <string.h>

#include <libavutil/hwcontext.h>

#include "video/log.h"
#include "video/tuning.h"

static bool codec_is(const AVCodec *codec, const char *names)
{
    return av_match_name(avcodec_get_name(codec->id), names);
}

bool encoder_keeps_captions(const AVCodecContext *codec)
{
    return codec->codec->priv_class && av_opt_find(codec->priv_data, "a53cc", NULL, 0, 0);
}

bool encoder_tags_color(const AVCodec *codec)
{
    return codec_is(codec, "h264,hevc,av1,vp9,prores,mpeg2video");
}

static color_limits limits_of(const AVCodec *codec, const container *c, const AVFrame *first)
{
    if (codec->id == AV_CODEC_ID_MJPEG)
        return (color_limits){LG_MATRIX_BT601, LG_RANGE_FULL};
    /* With no tags anywhere, the picture must be what readers take untagged video to be. */
    if (c->untagged && !encoder_tags_color(codec) && codec->id != AV_CODEC_ID_DNXHD)
        return (color_limits){lg_matrix_for_size(first->width, first->height), LG_RANGE_LIMITED};
    const bool no_range_tag = strcmp(c->muxer, "mov") == 0 && !encoder_tags_color(codec);
    return (color_limits){
        codec->id == AV_CODEC_ID_DNXHD ? LG_MATRIX_BT709
        : codec->id == AV_CODEC_ID_VP8 ? LG_MATRIX_BT601
                                       : LG_MATRIX_NONE,
        no_range_tag || codec_is(codec, "prores,dnxhd,mpeg1video,mpeg2video,mpeg4,dvvideo,v210,vp8")
            ? LG_RANGE_LIMITED
            : LG_RANGE_USUAL};
}

static void describe_picture(const encoder *e, AVCodecContext *codec)
{
    const source *s = e->source;
    const color *c = &e->spec.color;
    codec->width = e->spec.width;
    codec->height = e->spec.height;
    codec->pix_fmt = e->spec.format;
    codec->sample_aspect_ratio =
        av_guess_sample_aspect_ratio(s->input.format, s->input.video, s->first);
    codec->colorspace = c->space_tag;
    codec->color_range = c->range_tag;
    codec->color_primaries = c->primaries;
    codec->color_trc = c->transfer;
    codec->chroma_sample_location = c->chroma_location;
    encoder_take_alpha_mode(codec, s->first);

    const enum AVFieldOrder stated = s->input.video->codecpar->field_order;
    codec->field_order =
        s->fields != AV_FIELD_PROGRESSIVE && stated > AV_FIELD_PROGRESSIVE ? stated : s->fields;
    if (s->fields != AV_FIELD_PROGRESSIVE &&
        codec_is(codec->codec, "h264,mpeg2video,mpeg4,prores,dnxhd"))
        codec->flags |= AV_CODEC_FLAG_INTERLACED_DCT | AV_CODEC_FLAG_INTERLACED_ME;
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

static bool open_codec(encoder *e, lg_error *why)
{
    const AVCodec *codec = e->codec->codec;
    AVDictionary *settings = NULL;
    log_clear();
    int code = tune_encoder(e->codec, e->source, &e->spec, &settings) ? 0 : AVERROR(ENOMEM);
    if (code >= 0 && encoder_needs_upload(codec))
        code = attach_hardware(e->codec);
    if (code >= 0)
        code = avcodec_open2(e->codec, codec, &settings);
    const AVDictionaryEntry *unknown = av_dict_get(settings, "", NULL, AV_DICT_IGNORE_SUFFIX);
    const bool nvjpeg = codec->capabilities & (AV_CODEC_CAP_HARDWARE | AV_CODEC_CAP_HYBRID);
    /* An older library may lack one of lutgrade's own parameters, which is no reason to stop. */
    const char *ignored = log_ignored_parameter();
    const bool mistyped =
        ignored && names_user_parameter(ignored, codec, e->source->input.settings);
    if (mistyped)
        set_error(why, "%s: %s (--encoder-opt)", codec->name, ignored);
    else if (code < 0)
        set_error(why, "%s %s: %s", codec->name,
                  nvjpeg ? "needs hardware that is absent, or refuses this clip" : "cannot start",
                  log_reason(code));
    else if (unknown)
        set_error(why, "%s has no option %s (--encoder-opt)", codec->name, unknown->key);
    const bool ok = code >= 0 && !unknown && !mistyped;
    av_dict_free(&settings);
    return ok;
}

static bool refuse_format(const AVCodec *codec, const source *s, lg_error *why)
{
    const char *asked = s->input.settings->pixel_format;
    char taken[600] = "";
    for (const enum AVPixelFormat *f = CODEC_PIXEL_FORMATS(codec); f && *f != AV_PIX_FMT_NONE; f++)
        av_strlcatf(taken, sizeof taken, " %s", av_get_pix_fmt_name(*f));
    if (!asked)
        return fail(why, "%s has no pixel format for colour at %dx%d", codec->name, s->first->width,
                    s->first->height);
    return fail(why, "%s cannot store --pix-fmt %s; it takes%s", *taken ? codec->name : "y4m",
                asked, *taken ? taken : " planar Y'CbCr");
}

bool encoder_open(encoder *e, const AVCodec *codec, const source *s, const color *in,
                  const container *c, lg_error *why)
{
    int loss;
    const enum AVPixelFormat format = encoder_choose_format(codec, s, &loss);
    if (format == AV_PIX_FMT_NONE)
        return refuse_format(codec, s, why);
    *e = (encoder){.source = s, .codec = avcodec_alloc_context3(codec), .last_pts = INT64_MIN};
    if (!e->codec)
        return fail(why, "out of memory");
    e->spec = (picture_spec){format,
                             s->first->width,
                             s->first->height,
                             *in,
                             color_for_output(s->input.settings, &s->look, in, s->first, format,
                                              limits_of(codec, c, s->first)),
                             false};
    e->spec.keeps_hdr =
        e->spec.color.transfer == in->transfer && e->spec.color.primaries == in->primaries;
    describe_picture(e, e->codec);

    const AVRational tick = s->input.video->time_base;
    e->constant_rate = c->constant_rate || codec_is(codec, "mpeg1video,mpeg2video,dvvideo") ||
                       (codec->id == AV_CODEC_ID_MPEG4 && tick.den > UINT16_MAX);
    e->codec->framerate = s->rate;
    e->codec->time_base = e->constant_rate ? av_inv_q(s->rate) : tick;
    e->codec->thread_count = codec_threads(s->threads);
    const AVOutputFormat *muxer = av_guess_format(c->muxer, NULL, NULL);
    if (muxer && muxer->flags & AVFMT_GLOBALHEADER)
        e->codec->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    if (open_codec(e, why))
        return true;
    encoder_close(e);
    return false;
}

void encoder_close(encoder *e)
{
    avcodec_free_context(&e->codec);
}

void encoder_warn_of_losses(const encoder *e, const AVFrame *frame)
{
    static const struct {
        enum AVFrameSideDataType type;
        const char *name;
    } dynamic[] = {{AV_FRAME_DATA_DOVI_RPU_BUFFER, "Dolby Vision"},
                   {AV_FRAME_DATA_DOVI_METADATA, "Dolby Vision"},
                   {AV_FRAME_DATA_DYNAMIC_HDR_PLUS, "HDR10+"},
                   {AV_FRAME_DATA_DYNAMIC_HDR_VIVID, "HDR Vivid"}};
    for (int i = 0; i < COUNT(dynamic); i++)
        if (av_frame_get_side_data(frame, dynamic[i].type))
            warn_of_dynamic_hdr(e->source->job, dynamic[i].name);
    if (av_frame_get_side_data(frame, AV_FRAME_DATA_A53_CC) && !encoder_keeps_captions(e->codec))
        job_warn(e->source->job,
                 "dropped its closed captions, which %s cannot carry here; --codec h264 keeps them",
                 e->codec->codec->name);
}

void warn_of_varying_rate(job *t)
{
    job_warn(t, "its frame rate varies, and the output holds only a constant one; frames were "
                "moved or repeated to fit");
}

void warn_of_dynamic_hdr(job *t, const char *name)
{
    job_warn(t, "dropped its %s metadata, which describes the ungraded picture", name);
}

static bool still_holds(const encoder *e, enum AVFrameSideDataType type)
{
    switch (type) {
    case AV_FRAME_DATA_A53_CC:
    case AV_FRAME_DATA_AFD:
    case AV_FRAME_DATA_S12M_TIMECODE:
    case AV_FRAME_DATA_STEREO3D:
        return true;
    case AV_FRAME_DATA_MASTERING_DISPLAY_METADATA:
    case AV_FRAME_DATA_CONTENT_LIGHT_LEVEL:
    case AV_FRAME_DATA_ICC_PROFILE:
        return e->spec.keeps_hdr;
    default:
        return false;
    }
}

/* Replaces what the decoder said about the frame with what holds for the graded one. */
static void retag(const encoder *e, AVFrame *frame)
{
    const AVCodecContext *codec = e->codec;
    encoder_warn_of_losses(e, frame);
    for (int i = frame->nb_side_data - 1; i >= 0; i--)
        if (i < frame->nb_side_data && !still_holds(e, frame->side_data[i]->type))
            av_frame_remove_side_data(frame, frame->side_data[i]->type);
    frame->pict_type = AV_PICTURE_TYPE_NONE;
    frame->quality = codec->global_quality;
    frame->crop_left = frame->crop_top = frame->crop_right = frame->crop_bottom = 0;
    frame->sample_aspect_ratio = codec->sample_aspect_ratio;
    frame->colorspace = codec->colorspace;
    frame->color_range = codec->color_range;
    frame->color_primaries = codec->color_primaries;
    frame->color_trc = codec->color_trc;
}

static void retime(encoder *e, AVFrame *frame)
{
    if (e->constant_rate) {
        const int64_t number =
            av_rescale_q(frame->pts, e->source->input.video->time_base, e->codec->time_base);
        if (e->frames && number != e->last_pts + 1)
            warn_of_varying_rate(e->source->job);
        frame->pts = FFMAX(number, e->last_pts + 1);
        FRAME_DURATION(frame) = 1;
    }
    e->last_pts = e->timing[e->frames % LONGEST_DELAY].pts = frame->pts;
    e->timing[e->frames++ % LONGEST_DELAY].duration = FRAME_DURATION(frame);
}

int64_t encoder_gap_before(const encoder *e, const AVFrame *frame)
{
    const int64_t number =
        av_rescale_q(frame->pts, e->source->input.video->time_base, e->codec->time_base);
    return number - (e->frames ? e->last_pts + 1 : 0);
}

static int send_to_hardware(const encoder *e, const AVFrame *frame)
{
    AVFrame *uploaded = av_frame_alloc();
    int code =
        uploaded ? av_hwframe_get_buffer(e->codec->hw_frames_ctx, uploaded, 0) : AVERROR(ENOMEM);
    if (code >= 0)
        code = av_hwframe_transfer_data(uploaded, frame, 0);
    if (code >= 0)
        code = av_frame_copy_props(uploaded, frame);
    if (code >= 0)
        code = avcodec_send_frame(e->codec, uploaded);
    av_frame_free(&uploaded);
    return code;
}

int encoder_send(encoder *e, AVFrame *frame)
{
    if (frame) {
        retag(e, frame);
        retime(e, frame);
    }
    return frame && e->codec->hw_frames_ctx ? send_to_hardware(e, frame)
                                            : avcodec_send_frame(e->codec, frame);
}

int encoder_receive(encoder *e, AVPacket *packet)
{
    const int code = avcodec_receive_packet(e->codec, packet);
    for (int64_t i = e->frames - 1; code >= 0 && i >= 0 && i >= e->frames - LONGEST_DELAY; i--) {
        if (e->timing[i % LONGEST_DELAY].pts == packet->pts) {
            packet->duration = e->timing[i % LONGEST_DELAY].duration;
            break;
        }
    }
    return code;
}
