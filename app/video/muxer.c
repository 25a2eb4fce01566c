#include "video/muxer.h"

#include <string.h>

#include "video/metadata.h"

static bool is_cover(const track *t)
{
    return t->in->disposition & AV_DISPOSITION_ATTACHED_PIC;
}

static int describe_picture(const delivery *d, AVStream *stream)
{
    const AVCodecContext *codec = d->encoder.codec;
    const AVRational average = d->source->input.video->avg_frame_rate;
    const int code = avcodec_parameters_from_context(stream->codecpar, codec);
    stream->codecpar->format = d->encoder.spec.format;
    stream->time_base = codec->time_base;
    stream->sample_aspect_ratio = codec->sample_aspect_ratio;
    /* Timecode counts at the nominal rate, and Matroska takes this as every frame's duration. */
    stream->avg_frame_rate =
        d->container->matroska && average.num > 0 && average.den > 0 ? average : codec->framerate;
    stream->r_frame_rate = codec->framerate;
    /* The raw encoder's tags for RGB are NUT's. */
    if (codec->codec_id == AV_CODEC_ID_RAWVIDEO &&
        (d->container->quicktime ||
         (d->container->constant_rate && pixels_are_rgb(codec->pix_fmt))))
        stream->codecpar->codec_tag = 0;
    if (d->container->quicktime && codec->codec_id == AV_CODEC_ID_HEVC)
        stream->codecpar->codec_tag = MKTAG('h', 'v', 'c', '1'); /* Apple's players take no other */
    return code;
}

static int describe_copy(const AVFormatContext *format, const track *t)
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
    return code;
}

/* Matroska's demuxer shows an attached picture as a track; its muxer does not turn it back. */
static int describe_cover_as_attachment(const track *t)
{
    const AVPacket *picture = &t->in->attached_pic;
    const AVCodecDescriptor *kind = avcodec_descriptor_get(t->in->codecpar->codec_id);
    AVCodecParameters *codec = t->out->codecpar;
    codec->codec_type = AVMEDIA_TYPE_ATTACHMENT;
    codec->codec_id = t->in->codecpar->codec_id;
    codec->extradata = av_mallocz(picture->size + AV_INPUT_BUFFER_PADDING_SIZE);
    if (!codec->extradata)
        return AVERROR(ENOMEM);
    memcpy(codec->extradata, picture->data, picture->size);
    codec->extradata_size = picture->size;
    t->out->disposition = 0;
    char name[64];
    snprintf(name, sizeof name, "cover.%s",
             !kind || kind->id == AV_CODEC_ID_MJPEG ? "jpg" : kind->name);
    return av_dict_set(&t->out->metadata, "filename", name, 0);
}

static int add_track(const delivery *d, AVFormatContext *format, track *t)
{
    t->out = avformat_new_stream(format, NULL);
    t->last_dts = AV_NOPTS_VALUE;
    if (!t->out)
        return AVERROR(ENOMEM);
    t->out->disposition = t->in->disposition;
    int code;
    if (t->fate == TRACK_GRADED) {
        code = describe_picture(d, t->out);
    } else if (t->fate == TRACK_CONVERTED) {
        code = avcodec_parameters_from_context(t->out->codecpar, t->encoder);
        t->out->time_base = t->encoder->time_base;
    } else {
        code = is_cover(t) && d->container->attachments ? describe_cover_as_attachment(t)
                                                        : describe_copy(format, t);
    }
    return code < 0 ? code : metadata_copy_to_track(d, t);
}

static int build(delivery *d, const char *url, AVFormatContext **format)
{
    int code = avformat_alloc_output_context2(format, NULL, d->container->muxer, url);
    if (code < 0)
        return code;
    /* FLAC in MP4 and deep y4m are in wide use, whatever older versions call them. */
    (*format)->strict_std_compliance = FF_COMPLIANCE_EXPERIMENTAL;
    track *video = &d->tracks[d->source->input.video->index];
    const bool video_first = strcmp(d->container->muxer, "mxf") == 0;
    if (video_first)
        code = add_track(d, *format, video);
    for (track *t = d->tracks; code >= 0 && t < d->tracks + d->track_count; t++)
        if (t->fate != TRACK_DROPPED && t->fate != TRACK_REBUILT && !(video_first && t == video))
            code = add_track(d, *format, t);
    return code < 0 ? code : metadata_copy_to_file(d, *format);
}

static int write_header(const delivery *d, AVFormatContext *format)
{
    AVDictionary *settings = NULL;
    int code = 0;
    if (d->container->quicktime)
        code =
            av_dict_set(&settings, "movflags",
                        metadata_needs_keys(d) ? "+faststart+use_metadata_tags" : "+faststart", 0);
    if (code >= 0 && d->container->quicktime &&
        av_opt_find(format->priv_data, "movie_timescale", NULL, 0, 0))
        code = av_dict_set(&settings, "movie_timescale", "90000", 0); /* or starts round to 1 ms */
    if (code >= 0)
        code = avformat_write_header(format, &settings);
    av_dict_free(&settings);
    /* The header has it now, and the keys, written last, would hold it a second time. */
    if (d->container->quicktime)
        av_dict_set(&format->metadata, "creation_time", NULL, 0);
    return code;
}

bool muxer_would_accept(delivery *d)
{
    AVFormatContext *format = NULL;
    int code = build(d, NULL, &format);
    if (code >= 0)
        code = avio_open_dyn_buf(&format->pb);
    if (code >= 0) {
        uint8_t *written;
        code = write_header(d, format);
        avio_close_dyn_buf(format->pb, &written);
        av_free(written);
        format->pb = NULL;
    }
    avformat_free_context(format);
    return code == AVERROR(ENOMEM) ? job_fail_memory(d->job) : code >= 0;
}

static int write_cover(AVFormatContext *format, const track *t)
{
    AVPacket *packet = av_packet_clone(&t->in->attached_pic);
    if (!packet)
        return AVERROR(ENOMEM);
    packet->stream_index = t->out->index;
    packet->pts = packet->dts = 0;
    const int code = av_interleaved_write_frame(format, packet);
    av_packet_free(&packet);
    return code;
}

int muxer_open(delivery *d, const char *url, AVFormatContext **format)
{
    int code = build(d, url, format);
    if (code >= 0)
        code = avio_open(&(*format)->pb, url, AVIO_FLAG_WRITE);
    if (code >= 0)
        code = write_header(d, *format);
    for (const track *t = d->tracks; code >= 0 && t < d->tracks + d->track_count; t++)
        if (t->fate == TRACK_COPIED && is_cover(t) && !d->container->attachments)
            code = write_cover(*format, t);
    return code;
}

int muxer_close(AVFormatContext **format)
{
    const int code = *format ? avio_closep(&(*format)->pb) : 0;
    avformat_free_context(*format);
    *format = NULL;
    return code;
}
