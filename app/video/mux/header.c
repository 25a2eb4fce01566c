#include "video/mux/header.h"

#include <string.h>

#include "video/mux/metadata.h"
#include "video/mux/quicktime.h"

static int describe_video(const output_plan *plan, AVStream *stream)
{
    const container *c = plan->container;
    const AVCodecParameters *coded = plan->video.parameters;
    const AVRational nominal = plan->rate, average = plan->settings->has_constant_rate
                                                         ? nominal
                                                         : plan->clip->video->avg_frame_rate;
    const int code = avcodec_parameters_copy(stream->codecpar, coded);
    stream->time_base = plan->video.time_base;
    stream->sample_aspect_ratio = coded->sample_aspect_ratio;
    /* Timecode needs the nominal rate here, but Matroska takes it as every frame's duration. */
    stream->avg_frame_rate = c->matroska && average.num > 0 && average.den > 0 ? average : nominal;
    stream->r_frame_rate = nominal;
    /* The raw encoder gives RGB the tags of NUT, which other containers do not know. */
    if (coded->codec_id == AV_CODEC_ID_RAWVIDEO &&
        (c->quicktime || (c->constant_rate && pixels_are_rgb(coded->format))))
        stream->codecpar->codec_tag = 0;
    if (c->quicktime && coded->codec_id == AV_CODEC_ID_RAWVIDEO && !pixels_are_rgb(coded->format))
        stream->codecpar->codec_tag = coded->format == AV_PIX_FMT_UYVY422
                                          ? MKTAG('2', 'v', 'u', 'y')
                                          : MKTAG('y', 'u', 'v', 's');
    if (c->quicktime && coded->codec_id == AV_CODEC_ID_HEVC)
        stream->codecpar->codec_tag = MKTAG('h', 'v', 'c', '1'); /* Apple's players take no other */
    return code;
}

static int describe_copy(const container *c, const AVFormatContext *format, const track *t)
{
    AVCodecParameters *codec = t->out->codecpar;
    const int code = avcodec_parameters_copy(codec, t->in->codecpar);
    t->out->time_base = t->in->time_base;
    t->out->avg_frame_rate = t->in->avg_frame_rate;
    t->out->sample_aspect_ratio = t->in->sample_aspect_ratio;
    const struct AVCodecTag *const *tags = format->oformat->codec_tag;
    if (codec->codec_type != AVMEDIA_TYPE_DATA &&
        (!tags || av_codec_get_id(tags, codec->codec_tag) != codec->codec_id))
        codec->codec_tag = 0;
    /* Later FFmpegs count all that an edit list hides as padding, but those packets are left out.
     */
    if (!c->quicktime &&
        codec->initial_padding >= 2 * (codec->frame_size ? codec->frame_size : 1024))
        codec->initial_padding = 0;
    /* GoPro's is the one kind of data that the muxer takes. See quicktime/carry.h for the rest. */
    if (codec->codec_type == AVMEDIA_TYPE_DATA && c->quicktime) {
        codec->codec_id = AV_CODEC_ID_BIN_DATA;
        codec->codec_tag = MKTAG('g', 'p', 'm', 'd');
    }
    return code;
}

static const AVPacket *cover_of(const track *t)
{
    return t->cover ? t->cover : &t->in->attached_pic;
}

/* Matroska's demuxer shows an attached picture as a track; its muxer does not turn it back. */
static int describe_cover_as_attachment(const track *t)
{
    const AVPacket *cover = cover_of(t);
    const AVCodecDescriptor *kind = avcodec_descriptor_get(t->in->codecpar->codec_id);
    AVCodecParameters *codec = t->out->codecpar;
    codec->codec_type = AVMEDIA_TYPE_ATTACHMENT;
    codec->codec_id = t->in->codecpar->codec_id;
    codec->extradata = av_mallocz(cover->size + AV_INPUT_BUFFER_PADDING_SIZE);
    if (!codec->extradata)
        return AVERROR(ENOMEM);
    memcpy(codec->extradata, cover->data, cover->size);
    codec->extradata_size = cover->size;
    t->out->disposition = 0;
    char name[64];
    snprintf(name, sizeof name, "cover.%s",
             !kind || kind->id == AV_CODEC_ID_MJPEG ? "jpg" : kind->name);
    return av_dict_set(&t->out->metadata, "filename", name, 0);
}

static int add_track(const output_plan *plan, AVFormatContext *format, track *t)
{
    t->out = avformat_new_stream(format, NULL);
    t->last_dts = AV_NOPTS_VALUE;
    if (!t->out)
        return AVERROR(ENOMEM);
    t->out_index = t->out->index;
    t->out->disposition = t->in->disposition;
    int code;
    if (t->action == TRACK_GRADED) {
        code = describe_video(t->picture, t->out);
    } else if (t->action == TRACK_CONVERTED) {
        code = avcodec_parameters_from_context(t->out->codecpar, t->encoder);
        t->out->time_base = t->encoder->time_base;
    } else {
        code = is_cover_art(t->in) && plan->container->attachments
                   ? describe_cover_as_attachment(t)
                   : describe_copy(plan->container, format, t);
    }
    return code < 0 ? code : metadata_copy_to_track(plan, t);
}

/* A trial, which has no `url`, has only the picture and the `other` track. */
static int build(output_plan *plan, const char *url, const track *other, AVFormatContext **format)
{
    int code = avformat_alloc_output_context2(format, NULL, plan->container->muxer, url);
    if (code < 0)
        return code;
    /* Older versions call FLAC in MP4 and y4m of over 8 bits experimental; both are in wide use. */
    (*format)->strict_std_compliance = FF_COMPLIANCE_EXPERIMENTAL;
    track *video = &plan->tracks[plan->clip->video->index];
    const bool video_first = strcmp(plan->container->muxer, "mxf") == 0;
    if (video_first)
        code = add_track(plan, *format, video);
    for (track *t = plan->tracks; code >= 0 && t < plan->tracks + plan->track_count; t++)
        if (track_is_written(t) && !(video_first && t == video) &&
            (url || t == video || t == other))
            code = add_track(plan, *format, t);
    return code < 0 || other ? code : metadata_copy_to_file(plan, *format);
}

static int start_file(const output_plan *plan, AVFormatContext *format)
{
    AVDictionary *options = NULL;
    int code = plan->container->quicktime ? quicktime_set_options(plan, format, &options)
               : plan->container->blu_ray ? av_dict_set(&options, "mpegts_m2ts_mode", "1", 0)
                                          : 0;
    if (code >= 0)
        code = avformat_write_header(format, &options);
    av_dict_free(&options);
    /* The header has the date now. Free-form keys are written last, and would repeat it. */
    if (plan->container->quicktime)
        av_dict_set(&format->metadata, "creation_time", NULL, 0);
    return code;
}

bool header_is_accepted(output_plan *plan, const track *other)
{
    AVFormatContext *format = NULL;
    int code = build(plan, NULL, other, &format);
    if (code >= 0)
        code = avio_open_dyn_buf(&format->pb);
    if (code >= 0) {
        uint8_t *written;
        code = start_file(plan, format);
        avio_close_dyn_buf(format->pb, &written);
        av_free(written);
        format->pb = NULL;
    }
    avformat_free_context(format);
    return code == AVERROR(ENOMEM) ? job_fail_memory(plan->job) : code >= 0;
}

static int write_cover(AVFormatContext *format, const track *t)
{
    AVPacket *packet = av_packet_clone(cover_of(t));
    if (!packet)
        return AVERROR(ENOMEM);
    packet->stream_index = t->out->index;
    packet->pts = packet->dts = 0;
    const int code = av_interleaved_write_frame(format, packet);
    av_packet_free(&packet);
    return code;
}

int header_write(output_plan *plan, const char *url, int64_t gap, AVFormatContext **format)
{
    int code = build(plan, url, NULL, format);
    if (code >= 0)
        code = avio_open(&(*format)->pb, url, AVIO_FLAG_WRITE);
    if (code >= 0 && gap)
        code = (int)FFMIN(avio_seek((*format)->pb, gap, SEEK_SET), 0);
    if (code >= 0)
        code = start_file(plan, *format);
    for (const track *t = plan->tracks; code >= 0 && t < plan->tracks + plan->track_count; t++)
        if (t->action == TRACK_COPIED && is_cover_art(t->in) && !plan->container->attachments)
            code = write_cover(*format, t);
    return code;
}
