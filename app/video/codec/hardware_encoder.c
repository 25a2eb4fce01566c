#include "video/codec/hardware_encoder.h"

#include <libavutil/hwcontext.h>

#include "video/codec/cuda_device.h"
#include "video/codec/hardware_tuning.h"
#include "video/codec/hdr_sei.h"
#include "video/codec/libav_encoder.h"
#include "video/codec/tuning.h"
#include "video/libav/log.h"

typedef struct encoding {
    AVCodecContext *codec;
    buffer hdr_sei; /* for each key frame */
} encoding;

/* libavcodec's own lists say little of what is coded: NVENC cuts 16 bits to 10, drops alpha, and
 * turns RGB into 4:2:0 with a matrix of its own. Depth comes first here, since bands show most. */
static const enum AVPixelFormat coded_formats[] = {
    AV_PIX_FMT_YUV444P10, AV_PIX_FMT_YUV422P10, AV_PIX_FMT_YUV420P10, AV_PIX_FMT_YUV444P,
    AV_PIX_FMT_YUV422P,   AV_PIX_FMT_YUV420P,   AV_PIX_FMT_NONE};

/* In each, the planes have one pitch. So frame_pool_take lays them out as NVENC expects. */
enum AVPixelFormat hardware_layout(enum AVPixelFormat coded)
{
    const AVPixFmtDescriptor *d = av_pix_fmt_desc_get(coded);
    const bool deep = pixels_depth(coded) > 8;
    return d->log2_chroma_h   ? (deep ? AV_PIX_FMT_P010 : AV_PIX_FMT_NV12)
           : d->log2_chroma_w ? (deep ? AV_PIX_FMT_P210 : AV_PIX_FMT_NV16)
                              : (deep ? AV_PIX_FMT_YUV444P16 : AV_PIX_FMT_YUV444P);
}

static bool is_nvenc(const AVCodec *codec)
{
    return strstr(codec->name, "_nvenc");
}

static void find(const char *name, const video_settings *settings, encoder_list *list)
{
    const AVCodec *codec = avcodec_find_encoder_by_name(name);
    if (!codec || codec->type != AVMEDIA_TYPE_VIDEO || !codec_is_hardware(codec))
        return;
    list->encoders[list->count++] = (encoder_info){
        .ops = &hardware_encoder,
        .variant = codec,
        .name = codec->name,
        .id = codec->id,
        .formats = coded_formats,
        .is_hardware = true,
        .lacks_fields = strcmp(codec->name, "h264_nvenc") != 0,
        .counts_frames = is_nvenc(codec),
        /* The `gpu` option may name another device than the one that grades. */
        .takes_gpu_frames = is_nvenc(codec) && !user_option(settings, "gpu"),
        .has_quality_scale = hardware_has_quality_scale(codec),
        .keeps_captions = codec_takes_captions(codec),
        .keeps_hdr_metadata = is_nvenc(codec) && codec_is(codec->id, "h264,hevc"),
    };
}

/* Whether it takes only frames that are in its own hardware's memory. */
static bool needs_upload(const AVCodec *codec)
{
    const enum AVPixelFormat *format = CODEC_PIXEL_FORMATS(codec);
    while (format && *format != AV_PIX_FMT_NONE &&
           av_pix_fmt_desc_get(*format)->flags & AV_PIX_FMT_FLAG_HWACCEL)
        format++;
    return format && *format == AV_PIX_FMT_NONE;
}

/* Whether libavcodec would pass such frames on. The hardware may still refuse them. */
static bool wrapper_takes(const AVCodec *codec, enum AVPixelFormat layout)
{
    const enum AVPixelFormat *format = CODEC_PIXEL_FORMATS(codec);
    if (!format || needs_upload(codec))
        return layout == AV_PIX_FMT_NV12 || layout == AV_PIX_FMT_P010;
    /* It lists 10 bits even where it was built without a way to ask for them. */
    if (strcmp(codec->name, "h264_nvenc") == 0 && pixels_depth(layout) > 8 &&
        !av_opt_find((void *)&codec->priv_class, "high10", "profile", 0, AV_OPT_SEARCH_FAKE_OBJ))
        return false;
    while (*format != AV_PIX_FMT_NONE && *format != layout)
        format++;
    return *format == layout;
}

/* Leaves `device` NULL for an encoder that is to be given frames in host memory. */
static int open_device(const encoder_info *info, run *r, AVBufferRef **device)
{
    if (LG_HAVE_CUDA && info->takes_gpu_frames && r->settings.device.kind != DEVICE_CPU &&
        run_gpu(r, &(lg_error){0}))
        return cuda_device_wrap(r->settings.device.index, device);
    const AVCodecHWConfig *config = avcodec_get_hw_config(info->variant, 0);
    if (!config || !needs_upload(info->variant))
        return 0;
    return av_hwdevice_ctx_create(device, config->device_type, NULL, NULL, 0);
}

static int attach_frames(AVCodecContext *codec, AVBufferRef *device)
{
    codec->hw_frames_ctx = av_hwframe_ctx_alloc(device);
    if (!codec->hw_frames_ctx)
        return AVERROR(ENOMEM);
    AVHWFramesContext *frames = (AVHWFramesContext *)codec->hw_frames_ctx->data;
    frames->sw_format = codec->pix_fmt;
    frames->format = codec->pix_fmt = avcodec_get_hw_config(codec->codec, 0)->pix_fmt;
    frames->width = codec->width;
    frames->height = codec->height;
    return av_hwframe_ctx_init(codec->hw_frames_ctx);
}

static bool attach_device(AVCodecContext *codec, const encoder_info *info, run *r,
                          coded_stream *stream, lg_error *why)
{
    AVBufferRef *device = NULL;
    log_clear();
    int code = open_device(info, r, &device);
    if (code >= 0 && device) {
        code = attach_frames(codec, device);
        stream->exceeds_hardware = code < 0 && code != AVERROR(ENOMEM);
    }
    av_buffer_unref(&device);
    return code >= 0 || fail(why, "%s needs hardware that is absent, or refuses this clip: %s",
                             info->name, log_reason(code));
}

static bool start(AVCodecContext *codec, const output_plan *plan, coded_stream *stream,
                  lg_error *why)
{
    AVDictionary *options = NULL;
    bool ok = tune_hardware(codec, plan, &options, why);
    if (ok) {
        const int code = libav_encoder_start(codec, &options, plan, stream, why);
        /* Hardware that is only busy must not cost the clip its depth. NVENC in a context of its
         * own has one code for both, but warns of what it lacks. */
        stream->exceeds_hardware = code == AVERROR(ENOSYS) || code == AVERROR(ENOTSUP) ||
                                   (code == AVERROR_EXTERNAL && log_warning());
        ok = code >= 0;
    }
    av_dict_free(&options);
    return ok;
}

static bool open_encoder(void **state, const encoder_info *info, const output_plan *plan,
                         coded_stream *stream, lg_error *why)
{
    stream->exceeds_hardware = !wrapper_takes(info->variant, plan->frames.format);
    if (stream->exceeds_hardware)
        return fail(why, "%s in this FFmpeg cannot write %s", info->name,
                    av_get_pix_fmt_name(plan->frames.coded_format));
    encoding *e = *state = av_mallocz(sizeof *e);
    if (!e || !(e->codec = libav_encoder_alloc(info, plan, stream)))
        return fail(why, "out of memory");
    if (info->keeps_hdr_metadata)
        hdr_sei_make(plan, info->id, &e->hdr_sei);
    if (e->hdr_sei.failed || (!info->keeps_hdr_metadata && !hdr_give_to_encoder(plan, e->codec)))
        return fail(why, "out of memory");
    /* Before FFmpeg 7.1, NVENC dates packets as if a frame lasted time_base.num ticks. */
    if (info->counts_frames)
        e->codec->time_base = (AVRational){1, (int)ceil(av_q2d(plan->clip->rate))};
    return attach_device(e->codec, info, plan->job->run, stream, why) &&
           start(e->codec, plan, stream, why);
}

/* Makes `to` a frame of `frames`. One that the GPU has graded stays where it is. */
static int put_on_device(AVBufferRef *frames, const clip_frame *frame, AVFrame *to)
{
    if (frame->device == LG_DEVICE_CUDA) {
        const int code = av_frame_ref(to, frame->av);
        to->format = AV_PIX_FMT_CUDA;
        to->hw_frames_ctx = av_buffer_ref(frames);
        return to->hw_frames_ctx ? code : AVERROR(ENOMEM);
    }
    int code = av_hwframe_get_buffer(frames, to, 0);
    if (code >= 0)
        code = av_hwframe_transfer_data(to, frame->av, 0);
    return code >= 0 ? av_frame_copy_props(to, frame->av) : code;
}

static int send_frame(void *state, const clip_frame *frame)
{
    AVCodecContext *codec = ((encoding *)state)->codec;
    if (!frame || !codec->hw_frames_ctx)
        return libav_encoder.send(codec, frame);
    AVFrame *on_device = av_frame_alloc();
    int code = on_device ? put_on_device(codec->hw_frames_ctx, frame, on_device) : AVERROR(ENOMEM);
    if (code >= 0)
        code = avcodec_send_frame(codec, on_device);
    av_frame_free(&on_device);
    return code;
}

static int receive_packet(void *state, AVPacket *packet)
{
    const encoding *e = state;
    const int code = avcodec_receive_packet(e->codec, packet);
    return code >= 0 && e->hdr_sei.size && packet->flags & AV_PKT_FLAG_KEY
               ? hdr_sei_insert(span_of(&e->hdr_sei), e->codec->codec_id, packet)
               : code;
}

static void close_encoder(void *state)
{
    encoding *e = state;
    avcodec_free_context(&e->codec);
    buffer_free(&e->hdr_sei);
    av_free(e);
}

const encoder_ops hardware_encoder = {find, open_encoder, send_frame, receive_packet,
                                      close_encoder};
