/* One HEVC picture, through libavcodec. libheif's decoder is slower, makes a picture of damaged
 * data in silence, and in most versions cannot give the planes unconverted. */
#include <string.h>

#include <libavcodec/avcodec.h>
#include <libavutil/pixdesc.h>

#include "photo/heic/hevc.h"

enum {
    LARGEST_BLOCK = 64, /* to which a coded picture is padded */
    SILENT = 100        /* added to the level of each message */
};

static int open_decoder(AVCodecContext *decoder, const item *it, int width, int height)
{
    const span configuration = item_property_after(it, "hvcC", LITERAL(""));
    if (configuration.size > UINT16_MAX * 16 ||
        !(decoder->extradata = av_mallocz(configuration.size + AV_INPUT_BUFFER_PADDING_SIZE)))
        return AVERROR(ENOMEM);
    memcpy(decoder->extradata, configuration.data, configuration.size);
    decoder->extradata_size = (int)configuration.size;
    decoder->max_pixels = (int64_t)(width + 2 * LARGEST_BLOCK) * (height + 2 * LARGEST_BLOCK);
    decoder->log_level_offset = SILENT;
    decoder->thread_count = 1;
    decoder->err_recognition = AV_EF_EXPLODE | AV_EF_CRCCHECK | AV_EF_BITSTREAM;
    decoder->flags |= AV_CODEC_FLAG_UNALIGNED;
    return avcodec_open2(decoder, NULL, NULL);
}

static int decode_frame(AVCodecContext *decoder, span data, AVFrame *frame)
{
    AVPacket *packet = av_packet_alloc();
    int code =
        packet && data.size < INT32_MAX ? av_new_packet(packet, (int)data.size) : AVERROR(ENOMEM);
    if (code >= 0) {
        memcpy(packet->data, data.data, data.size);
        code = avcodec_send_packet(decoder, packet);
    }
    av_packet_free(&packet);
    code = code < 0 ? code : avcodec_send_packet(decoder, NULL);
    code = code < 0 ? code : avcodec_receive_frame(decoder, frame);
    return code >= 0 && (frame->decode_error_flags || frame->flags & AV_FRAME_FLAG_CORRUPT)
               ? AVERROR_INVALIDDATA
               : code;
}

/* libavcodec's colour enumerations are H.273's code points. */
static tile tile_of(const AVFrame *frame)
{
    const AVPixFmtDescriptor *format = av_pix_fmt_desc_get(frame->format);
    tile t = {{format->comp[0].depth, format->nb_components < 3,
               format->log2_chroma_h   ? LG_CHROMA_420
               : format->log2_chroma_w ? LG_CHROMA_422
                                       : LG_CHROMA_444,
               .color = {frame->color_primaries, frame->color_trc, frame->colorspace,
                         frame->color_range == AVCOL_RANGE_JPEG}},
              {.width = frame->width, .height = frame->height}};
    for (int i = 0; i < 3; i++) {
        t.image.planes[i] = frame->data[i];
        t.image.strides[i] = frame->linesize[i];
    }
    return t;
}

bool hevc_decode(const item *it, int width, int height, int threads, tile_visitor *visit,
                 void *context, lg_error *error)
{
    (void)threads;
    const AVCodec *codec = avcodec_find_decoder_by_name("hevc");
    if (!codec)
        return fail(error, "this build of FFmpeg has no HEVC decoder");
    AVCodecContext *decoder = avcodec_alloc_context3(codec);
    AVFrame *frame = av_frame_alloc();
    int code = decoder && frame ? open_decoder(decoder, it, width, height) : AVERROR(ENOMEM);
    code = code < 0 ? code : decode_frame(decoder, it->data, frame);
    avcodec_free_context(&decoder);
    const tile t = code < 0 ? (tile){0} : tile_of(frame);
    const bool ok = code >= 0                 ? visit(context, &t, error)
                    : code == AVERROR(ENOMEM) ? fail(error, "out of memory")
                    : code == AVERROR_PATCHWELCOME
                        ? fail(error, "its kind of HEVC is one that FFmpeg does not decode")
                        : fail(error, "its picture is damaged");
    av_frame_free(&frame);
    return ok;
}
