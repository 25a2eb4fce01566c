/* The driver's parser calls back to make a decoder, to decode a picture and to show one. */
#include "video/codec/nvdec_engine.h"

#include <libavcodec/bsf.h>
#include <libavutil/fifo.h>
#include <libavutil/imgutils.h>

#define FFNV_LOG_FUNC(context, ...) ((void)(context))
#define FFNV_DEBUG_LOG_FUNC(context, ...) ((void)(context))
#include <ffnvcodec/dynlink_loader.h>

#include "video/codec/bitstream.h"

enum {
    MOST_SURFACES = 64,
    DISPLAY_DELAY = 2 /* pictures that are decoded while an earlier one is being copied */
};

/* What a picture takes from its packet. */
typedef struct timing {
    int64_t pts, duration;
    bool discard;
} timing;

typedef struct engine {
    const decoder_config *config;
    bool reorders; /* H.264 and HEVC */
    void *stream;
    frame_pool pool;
    buffer parameter_sets, annex_b;
    AVFifo *frames;

    CUvideoparser parser; /* one for each run of packets between drains */
    CUvideodecoder decoder;
    CUVIDEOFORMAT format;
    CUVIDDECODECREATEINFO made_for;
    timing now, by_surface[MOST_SURFACES];
    picture_role role;    /* of the packet being parsed */
    bool lacks_reference; /* the run began with an open group, whose leading pictures are due */
    bool has_picture;     /* the run has had one */
    int pictures_due;     /* decoded, and not yet shown */
    bool decoded, drained;
    int code; /* the first failure in a callback */
} engine;

static CuvidFunctions *cuvid; /* for the life of the process */

static void load(void)
{
    cuvid_load_functions(&cuvid, NULL);
}

bool nvdec_load(lg_error *why)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    return (cuvid && cuvid->cuvidGetDecoderCaps) ||
           fail(why, "the driver's video library, libnvcuvid, is not installed");
}

static cudaVideoCodec codec_of(const decoder_config *config)
{
    const enum AVCodecID id = config->track->codecpar->codec_id;
    return id == AV_CODEC_ID_H264   ? cudaVideoCodec_H264
           : id == AV_CODEC_ID_HEVC ? cudaVideoCodec_HEVC
           : id == AV_CODEC_ID_VP9  ? cudaVideoCodec_VP9
                                    : cudaVideoCodec_AV1;
}

int nvdec_engines_for(const decoder_config *config, lg_error *why)
{
    const AVFrame *like = config->first;
    const AVPixFmtDescriptor *d = av_pix_fmt_desc_get(like->format);
    const bool plain = d->nb_components == 3 && !pixels_are_rgb(like->format) &&
                       d->log2_chroma_w == d->log2_chroma_h && like->width % 2 == 0 &&
                       like->height % 2 == 0 && frame_fields(like) == AV_FIELD_PROGRESSIVE;
    CUVIDDECODECAPS caps = {
        codec_of(config), d->log2_chroma_w ? cudaVideoChromaFormat_420 : cudaVideoChromaFormat_444,
        .nBitDepthMinus8 = d->comp[0].depth - 8};
    if (plain && cuvid->cuvidGetDecoderCaps(&caps) == CUDA_SUCCESS && caps.bIsSupported &&
        like->width >= caps.nMinWidth && like->height >= caps.nMinHeight &&
        (unsigned)like->width <= caps.nMaxWidth && (unsigned)like->height <= caps.nMaxHeight)
        return FFMAX(caps.nNumNVDECs, 1);
    set_error(why, "it does not take %s%s at %dx%d",
              frame_fields(like) == AV_FIELD_PROGRESSIVE ? "" : "interlaced ", d->name, like->width,
              like->height);
    return 0;
}

/* Leaves the clip to software. Returns 0, which is how a callback fails. */
static int give_up(engine *e, const char *reason)
{
    av_log(NULL, AV_LOG_ERROR, "%s\n", reason);
    e->code = e->code ? e->code : AVERROR_PATCHWELCOME;
    return 0;
}

static int on_sequence(void *opaque, CUVIDEOFORMAT *format)
{
    engine *e = opaque;
    const bool is_444 = format->chroma_format == cudaVideoChromaFormat_444,
               deep = format->bit_depth_luma_minus8;
    const CUVIDDECODECREATEINFO wanted = {
        .ulWidth = format->coded_width,
        .ulHeight = format->coded_height,
        .ulNumDecodeSurfaces = FFMIN(format->min_num_decode_surfaces + DISPLAY_DELAY + 1, 32),
        .CodecType = format->codec,
        .ChromaFormat = format->chroma_format,
        .ulCreationFlags = cudaVideoCreate_PreferCUVID,
        .bitDepthMinus8 = format->bit_depth_luma_minus8,
        .OutputFormat =
            is_444 ? (deep ? cudaVideoSurfaceFormat_YUV444_16Bit : cudaVideoSurfaceFormat_YUV444)
                   : (deep ? cudaVideoSurfaceFormat_P016 : cudaVideoSurfaceFormat_NV12),
        .DeinterlaceMode = cudaVideoDeinterlaceMode_Weave,
        .ulTargetWidth = format->coded_width,
        .ulTargetHeight = format->coded_height,
        .ulNumOutputSurfaces = 1,
    };
    const CUVIDDECODECREATEINFO *had = &e->made_for;
    const bool fits =
        e->decoder && wanted.ulWidth == had->ulWidth && wanted.ulHeight == had->ulHeight &&
        wanted.OutputFormat == had->OutputFormat && wanted.bitDepthMinus8 == had->bitDepthMinus8 &&
        wanted.ulNumDecodeSurfaces <= had->ulNumDecodeSurfaces;
    if ((!is_444 && format->chroma_format != cudaVideoChromaFormat_420) ||
        !format->progressive_sequence)
        return give_up(e, "it has fields, or a sampling that NVDEC lacks");
    /* A new decoder would not have the pictures that this one refers to. */
    if (!fits && e->decoder && !e->reorders && e->role != PICTURE_CLOSED_START)
        return give_up(e, "its size changes between key frames");
    e->format = *format;
    if (!fits) {
        if (e->decoder)
            cuvid->cuvidDestroyDecoder(e->decoder);
        e->decoder = NULL;
        e->made_for = wanted;
        if (cuvid->cuvidCreateDecoder(&e->decoder, &e->made_for) != CUDA_SUCCESS)
            return give_up(e, "NVDEC cannot make a decoder for it");
    }
    return (int)had->ulNumDecodeSurfaces;
}

static int on_decode(void *opaque, CUVIDPICPARAMS *coded)
{
    engine *e = opaque;
    e->decoded = true;
    e->pictures_due++;
    e->by_surface[(unsigned)coded->CurrPicIdx % MOST_SURFACES] = e->now;
    return (e->decoder && cuvid->cuvidDecodePicture(e->decoder, coded) == CUDA_SUCCESS) ||
           give_up(e, "NVDEC refuses a picture");
}

static enum AVPixelFormat pixel_format(const engine *e)
{
    const int depth = 8 + e->format.bit_depth_luma_minus8;
    if (e->format.chroma_format == cudaVideoChromaFormat_444)
        return depth == 8 ? AV_PIX_FMT_YUV444P : AV_PIX_FMT_YUV444P16;
    return depth == 8 ? AV_PIX_FMT_NV12 : depth == 10 ? AV_PIX_FMT_P010 : AV_PIX_FMT_P016;
}

/* A surface has its planes one below another, each with the same pitch. */
static bool copy_planes(const engine *e, const uint8_t *surface, size_t pitch, const AVFrame *to,
                        lg_error *why)
{
    const size_t plane_bytes = pitch * FFALIGN(e->made_for.ulTargetHeight, 2);
    const int left = e->format.display_area.left, top = e->format.display_area.top;
    bool ok = true;
    for (int p = 0; ok && p < av_pix_fmt_count_planes(to->format); p++) {
        const int shift = p ? av_pix_fmt_desc_get(to->format)->log2_chroma_h : 0;
        const uint8_t *from = surface + p * plane_bytes + (top >> shift) * pitch +
                              (left << (e->format.bit_depth_luma_minus8 > 0));
        ok = gpu_copy_rows(to->data[p], to->linesize[p], from, pitch,
                           av_image_get_linesize(to->format, to->width, p),
                           AV_CEIL_RSHIFT(to->height, shift), e->stream, why);
    }
    return gpu_stream_wait(e->stream, why) && ok;
}

static bool copy_surface(const engine *e, int index, AVFrame *to, lg_error *why)
{
    CUVIDPROCPARAMS how = {.progressive_frame = 1, .output_stream = e->stream};
    CUVIDGETDECODESTATUS status = {0};
    unsigned long long surface;
    unsigned pitch;
    if (cuvid->cuvidMapVideoFrame(e->decoder, index, &surface, &pitch, &how) != CUDA_SUCCESS)
        return fail(why, "NVDEC cannot give a picture");
    /* It has no status for VP9 and AV1. */
    if (cuvid->cuvidGetDecodeStatus(e->decoder, index, &status) == CUDA_SUCCESS &&
        status.decodeStatus >= cuvidDecodeStatus_Error)
        to->decode_error_flags = FF_DECODE_ERROR_INVALID_BITSTREAM;
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the driver gives addresses as numbers */
    const bool ok = copy_planes(e, (const uint8_t *)surface, pitch, to, why);
    cuvid->cuvidUnmapVideoFrame(e->decoder, surface);
    return ok;
}

/* All but the time and the matrix are as software found them in the first frame. */
static bool describe_frame(const engine *e, const timing *t, AVFrame *frame)
{
    const int matrix = e->format.video_signal_description.matrix_coefficients;
    if (av_frame_copy_props(frame, e->config->first) < 0)
        return false;
    av_frame_remove_side_data(frame, AV_FRAME_DATA_S12M_TIMECODE);
    frame->decode_error_flags = 0;
    frame->best_effort_timestamp = t->pts;
    FRAME_DURATION(frame) = t->duration;
    if (e->reorders && matrix != AVCOL_SPC_RGB && matrix != AVCOL_SPC_UNSPECIFIED) {
        frame->colorspace = matrix;
        frame->color_range = e->format.video_signal_description.video_full_range_flag
                                 ? AVCOL_RANGE_JPEG
                                 : AVCOL_RANGE_MPEG;
    }
    return true;
}

static int on_display(void *opaque, CUVIDPARSERDISPINFO *shown)
{
    engine *e = opaque;
    /* VP9 and AV1 may show a picture again, but always with the packet that says so. */
    const timing t =
        e->reorders ? e->by_surface[(unsigned)shown->picture_index % MOST_SURFACES] : e->now;
    e->pictures_due--;
    if (t.discard || e->code)
        return !e->code;
    lg_error why = {.message = "the GPU is out of memory"};
    clip_frame frame = frame_pool_take(&e->pool, pixel_format(e),
                                       e->format.display_area.right - e->format.display_area.left,
                                       e->format.display_area.bottom - e->format.display_area.top);
    frame.ready = NULL;
    if (frame.av && describe_frame(e, &t, frame.av) &&
        copy_surface(e, shown->picture_index, frame.av, &why) &&
        av_fifo_write(e->frames, &frame, 1) >= 0)
        return 1;
    frame_free(&frame);
    return give_up(e, why.message);
}

static void parse(engine *e, span data, unsigned flags)
{
    CUVIDSOURCEDATAPACKET packet = {flags, data.size, .payload = data.data};
    if (cuvid->cuvidParseVideoData(e->parser, &packet) != CUDA_SUCCESS && !e->code)
        e->code = AVERROR_INVALIDDATA;
}

static void start_parser(engine *e)
{
    CUVIDPARSERPARAMS how = {.CodecType = codec_of(e->config),
                             .ulMaxNumDecodeSurfaces = 1, /* until on_sequence says */
                             .ulErrorThreshold = 100,
                             .ulMaxDisplayDelay = e->reorders ? DISPLAY_DELAY : 0,
                             .pUserData = e,
                             .pfnSequenceCallback = on_sequence,
                             .pfnDecodePicture = on_decode,
                             .pfnDisplayPicture = on_display};
    e->has_picture = false;
    e->pictures_due = 0;
    if (cuvid->cuvidCreateVideoParser(&e->parser, &how) != CUDA_SUCCESS)
        give_up(e, "NVDEC cannot make a parser for it");
    else
        buffer_add(&e->annex_b, span_of(&e->parameter_sets));
}

/* Only libavcodec handles these. */
static const char *find_obstacle(const AVPacket *packet, const packet_facts *facts)
{
    return facts->has_captions             ? "it has captions"
           : facts->has_layers             ? "it has several layers"
           : packet->pts == AV_NOPTS_VALUE ? "its frames have no times"
           : av_packet_get_side_data(packet, AV_PKT_DATA_NEW_EXTRADATA, NULL)
               ? "its header changes in mid-clip"
               : NULL;
}

static void decode_packet(engine *e, const AVPacket *packet)
{
    const AVCodecParameters *video = e->config->track->codecpar;
    const span data = {packet->data, packet->size};
    const packet_facts facts = examine_packet(video, data);
    if (find_obstacle(packet, &facts))
        give_up(e, find_obstacle(packet, &facts));
    e->annex_b.size = 0;
    if (!e->code && !e->parser)
        start_parser(e);
    if (facts.role != NO_PICTURE && facts.role < PICTURE_LEADING)
        e->lacks_reference = !e->has_picture;
    e->has_picture |= facts.role != NO_PICTURE;
    if (e->code || (e->lacks_reference && facts.role == PICTURE_LEADING_FROM_BEFORE))
        return;
    if (e->reorders)
        add_as_annex_b(video, data, &e->annex_b);
    if (e->annex_b.failed) {
        e->code = AVERROR(ENOMEM);
        return;
    }
    e->now = (timing){packet->pts, packet->duration, packet->flags & AV_PKT_FLAG_DISCARD};
    e->role = facts.role;
    e->decoded = false;
    parse(e, e->reorders ? span_of(&e->annex_b) : data, CUVID_PKT_ENDOFPICTURE);
    /* The parser passes over a picture whose header is broken. */
    if (!e->code && e->reorders && !e->decoded && (facts.role || !facts.has_parameters))
        e->code = AVERROR_INVALIDDATA;
}

static void stop_parser(engine *e)
{
    if (e->parser)
        cuvid->cuvidDestroyVideoParser(e->parser);
    e->parser = NULL;
}

static int send_packet(void *state, const AVPacket *packet)
{
    engine *e = state;
    e->code = 0;
    e->drained = !packet;
    if (packet) {
        decode_packet(e, packet);
    } else if (e->parser) {
        parse(e, (span){0}, CUVID_PKT_ENDOFSTREAM);
        if (e->reorders && e->pictures_due > 0)
            give_up(e, "NVDEC left out a picture");
        stop_parser(e);
    }
    return e->code;
}

static int receive_frame(void *state, clip_frame *frame)
{
    engine *e = state;
    return av_fifo_read(e->frames, frame, 1) >= 0 ? 0 : e->drained ? AVERROR_EOF : AVERROR(EAGAIN);
}

/* The container's header holds them in a form of its own, which this filter undoes. */
static bool read_parameter_sets(engine *e)
{
    const AVCodecParameters *video = e->config->track->codecpar;
    const char *name =
        video->codec_id == AV_CODEC_ID_H264 ? "h264_mp4toannexb" : "hevc_mp4toannexb";
    const AVBitStreamFilter *kind = av_bsf_get_by_name(name);
    AVBSFContext *filter = NULL;
    const bool ok = kind && av_bsf_alloc(kind, &filter) >= 0 &&
                    avcodec_parameters_copy(filter->par_in, video) >= 0 && av_bsf_init(filter) >= 0;
    if (ok)
        buffer_add(&e->parameter_sets,
                   (span){filter->par_out->extradata, filter->par_out->extradata_size});
    av_bsf_free(&filter);
    return ok && !e->parameter_sets.failed;
}

static bool open_engine(void **state, const decoder_config *config, lg_error *why)
{
    engine *e = *state = av_malloc(sizeof *e);
    if (!e)
        return fail(why, "out of memory");
    *e = (engine){config, codec_is(config->track->codecpar->codec_id, "h264,hevc"),
                  .pool = {config->gpu, .memory = GPU_DEVICE_MEMORY},
                  .frames = av_fifo_alloc2(MOST_SURFACES, sizeof(clip_frame), 0)};
    if (!e->frames || (e->reorders && !read_parameter_sets(e)))
        return fail(why, "its header cannot be read");
    return gpu_stream_create(&e->stream, why);
}

static void close_engine(void *state)
{
    engine *e = state;
    stop_parser(e);
    if (e->decoder)
        cuvid->cuvidDestroyDecoder(e->decoder);
    for (clip_frame frame; e->frames && av_fifo_read(e->frames, &frame, 1) >= 0;)
        frame_free(&frame);
    av_fifo_freep2(&e->frames);
    frame_pool_close(&e->pool);
    buffer_free(&e->parameter_sets);
    buffer_free(&e->annex_b);
    if (e->stream)
        gpu_stream_destroy(e->stream);
    av_free(e);
}

const decoder_ops nvdec_engine = {
    .open = open_engine,
    .send = send_packet,
    .receive = receive_frame,
    .close = close_engine,
};
