#include "prores/peer.h"

#include <stdio.h>
#include <stdlib.h>

#include <libavcodec/avcodec.h>
#include <libavutil/imgutils.h>
#include <libavutil/opt.h>
#include <libavutil/pixdesc.h>

static void must(int result)
{
    if (result < 0) {
        fprintf(stderr, "libavcodec: %s\n", av_err2str(result));
        abort();
    }
}

/* The decoder only logs a damaged slice. */
static void stop_at_errors(void *context, int level, const char *format, va_list arguments)
{
    if (level > AV_LOG_ERROR)
        return;
    av_log_default_callback(context, level, format, arguments);
    abort();
}

static void set_fields(AVFrame *picture, prores_fields fields)
{
#ifdef AV_FRAME_FLAG_INTERLACED
    picture->flags |= (fields != PRORES_PROGRESSIVE) * AV_FRAME_FLAG_INTERLACED |
                      (fields == PRORES_TOP_FIRST) * AV_FRAME_FLAG_TOP_FIELD_FIRST;
#else
    picture->interlaced_frame = fields != PRORES_PROGRESSIVE;
    picture->top_field_first = fields == PRORES_TOP_FIRST;
#endif
}

static prores_fields get_fields(const AVFrame *picture)
{
#ifdef AV_FRAME_FLAG_INTERLACED
    const bool interlaced = picture->flags & AV_FRAME_FLAG_INTERLACED;
    const bool top_first = picture->flags & AV_FRAME_FLAG_TOP_FIELD_FIRST;
#else
    const bool interlaced = picture->interlaced_frame, top_first = picture->top_field_first;
#endif
    return !interlaced ? PRORES_PROGRESSIVE : top_first ? PRORES_TOP_FIRST : PRORES_BOTTOM_FIRST;
}

packet peer_encode(const char *encoder, const char *options, prores_profile profile, const frame *f)
{
    const prores_format *format = &f->format;
    AVCodecContext *context = avcodec_alloc_context3(avcodec_find_encoder_by_name(encoder));
    AVFrame *picture = av_frame_alloc();
    AVPacket *out = av_packet_alloc();
    picture->width = context->width = format->width;
    picture->height = context->height = format->height;
    picture->format = context->pix_fmt = format->alpha                     ? AV_PIX_FMT_YUVA444P10
                                         : format->chroma == LG_CHROMA_444 ? AV_PIX_FMT_YUV444P10
                                                                           : AV_PIX_FMT_YUV422P10;
    picture->color_primaries = format->primaries;
    picture->color_trc = format->transfer;
    picture->colorspace = format->matrix;
    set_fields(picture, format->fields);
    context->time_base = (AVRational){1, 25};
    context->profile = (int)profile;
    if (format->fields != PRORES_PROGRESSIVE)
        context->flags |= AV_CODEC_FLAG_INTERLACED_DCT;
    if (strcmp(encoder, "prores_ks") == 0)
        must(av_opt_set_int(context->priv_data, "profile", profile, 0));
    av_log_set_callback(stop_at_errors);
    must(av_set_options_string(context->priv_data, options, "=", ":"));
    must(avcodec_open2(context, NULL, NULL));

    must(av_frame_get_buffer(picture, 0));
    for (int p = 0; p < plane_count(format); p++)
        av_image_copy_plane(picture->data[p], picture->linesize[p], (uint8_t *)frame_plane(f, p),
                            2 * plane_width(format, p), 2 * plane_width(format, p), format->height);
    must(avcodec_send_frame(context, picture));
    must(avcodec_receive_packet(context, out));
    const packet result = packet_copy(out->data, out->size);
    av_packet_free(&out);
    av_frame_free(&picture);
    avcodec_free_context(&context);
    return result;
}

frame peer_decode(prores_profile profile, packet p)
{
    AVCodecContext *context = avcodec_alloc_context3(avcodec_find_decoder_by_name("prores"));
    AVFrame *picture = av_frame_alloc();
    AVPacket *in = av_packet_alloc();
    const char *tag = prores_profile_tag(profile);
    context->codec_tag = MKTAG(tag[0], tag[1], tag[2], tag[3]);
    context->width = p.bytes[16] << 8 | p.bytes[17];
    context->height = p.bytes[18] << 8 | p.bytes[19];
    av_log_set_callback(stop_at_errors);
    must(avcodec_open2(context, NULL, NULL));
    must(av_new_packet(in, (int)p.size));
    memcpy(in->data, p.bytes, p.size);
    must(avcodec_send_packet(context, in));
    must(avcodec_receive_frame(context, picture));

    const AVPixFmtDescriptor *pixels = av_pix_fmt_desc_get(picture->format);
    const prores_format format = {.width = picture->width,
                                  .height = picture->height,
                                  .chroma = pixels->log2_chroma_w ? LG_CHROMA_422 : LG_CHROMA_444,
                                  .depth = pixels->comp[0].depth,
                                  .alpha = pixels->nb_components == 4,
                                  .fields = get_fields(picture),
                                  .primaries = picture->color_primaries,
                                  .transfer = picture->color_trc,
                                  .matrix = picture->colorspace};
    const frame f = frame_new(&format);
    for (int i = 0; i < plane_count(&format); i++)
        av_image_copy_plane((uint8_t *)frame_plane(&f, i), 2 * plane_width(&format, i),
                            picture->data[i], picture->linesize[i], 2 * plane_width(&format, i),
                            format.height);
    av_packet_free(&in);
    av_frame_free(&picture);
    avcodec_free_context(&context);
    return f;
}
