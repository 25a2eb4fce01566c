#include "video/delivery.h"

#include <libavutil/dovi_meta.h>

#include "video/metadata.h"
#include "video/muxer.h"

static bool check_dolby_vision(const delivery *d)
{
    size_t size;
    const AVDOVIDecoderConfigurationRecord *dolby =
        source_side_data(d->source, AV_PKT_DATA_DOVI_CONF, &size);
    if (dolby && dolby->dv_profile != 4 && dolby->dv_profile != 7 &&
        dolby->dv_bl_signal_compatibility_id == 0)
        return job_fail(d->job,
                        "%s is Dolby Vision profile %d, whose colours only a Dolby decoder can "
                        "recover; export it as HDR10 or HLG first",
                        job_input_name(d->job), dolby->dv_profile);
    if (dolby)
        warn_of_dynamic_hdr(d->job, "Dolby Vision");
    return true;
}

/* QuickTime keeps timecode and chapters in tracks, which its demuxer also turns into metadata. */
static bool is_made_from_metadata(const delivery *d, const AVStream *stream)
{
    const unsigned tag = stream->codecpar->codec_tag;
    return stream->codecpar->codec_type == AVMEDIA_TYPE_DATA &&
           (tag == MKTAG('t', 'm', 'c', 'd') ||
            (d->source->input.format->nb_chapters &&
             (tag == MKTAG('t', 'e', 'x', 't') || tag == MKTAG('t', 'x', '3', 'g'))));
}

static bool starts_late(const delivery *d, const AVStream *stream)
{
    return stream->start_time != AV_NOPTS_VALUE &&
           av_rescale_q(stream->start_time, stream->time_base, AV_TIME_BASE_Q) - d->source->origin >
               AV_TIME_BASE / 50;
}

static bool try_copy(delivery *d, track *t)
{
    const AVCodecParameters *codec = t->in->codecpar;
    t->fate = TRACK_COPIED;
    if (codec->codec_type == AVMEDIA_TYPE_ATTACHMENT)
        return d->container->attachments && av_dict_get(t->in->metadata, "filename", NULL, 0);
    if (t->in->disposition & AV_DISPOSITION_ATTACHED_PIC)
        return d->container->cover_art && t->in->attached_pic.size && muxer_would_accept(d);
    if (codec->codec_type == AVMEDIA_TYPE_AUDIO && d->container->constant_rate &&
        starts_late(d, t->in))
        return false; /* converting it fills the wait with silence */
    /* QuickTime's muxer takes any data track, but describes only GoPro's correctly. */
    if (codec->codec_type == AVMEDIA_TYPE_DATA && d->container->quicktime &&
        codec->codec_tag != MKTAG('g', 'p', 'm', 'd'))
        return false;

    return container_may_take(d->container, codec->codec_id) && muxer_would_accept(d);
}

static bool try_conversion(delivery *d, track *t, const char *encoder_name, bool usual_layout)
{
    const conversion how = {d->encoder.codec->flags & AV_CODEC_FLAG_GLOBAL_HEADER, usual_layout,
                            d->container->constant_rate, d->container->sample_rate};
    t->fate = TRACK_CONVERTED;
    if (track_open_conversion(t, encoder_name, &how) && muxer_would_accept(d))
        return true;
    track_close(t);
    return false;
}

static bool is_lossy(enum AVCodecID id)
{
    const AVCodecDescriptor *codec = avcodec_descriptor_get(id);
    return codec && !(codec->props & AV_CODEC_PROP_LOSSLESS);
}

static bool try_any_conversion(delivery *d, track *t, bool usual_layout)
{
    const AVCodecParameters *codec = t->in->codecpar;
    if (codec->codec_type == AVMEDIA_TYPE_SUBTITLE)
        return d->container->subtitle_encoder &&
               try_conversion(d, t, d->container->subtitle_encoder, usual_layout);
    for (const char *const *name = d->container->audio_encoders;
         codec->codec_type == AVMEDIA_TYPE_AUDIO && *name; name++) {
        /* Lossless sound stays lossless; the rest would only grow. */
        const AVCodec *to = avcodec_find_encoder_by_name(*name);
        const bool wasteful = to && name[1] && is_lossy(codec->codec_id) && !is_lossy(to->id);
        if (!wasteful && try_conversion(d, t, *name, usual_layout))
            return true;
    }
    return false;
}

track_label label_track(const AVStream *stream)
{
    const AVCodecParameters *codec = stream->codecpar;
    const char *kind = stream->disposition & AV_DISPOSITION_ATTACHED_PIC
                           ? "cover art"
                           : av_get_media_type_string(codec->codec_type);
    track_label label = {.kind = kind ? kind : "unknown"};
    if (codec->codec_tag &&
        (codec->codec_id == AV_CODEC_ID_NONE || codec->codec_id == AV_CODEC_ID_BIN_DATA))
        av_fourcc_make_string(label.codec, codec->codec_tag);
    else
        av_strlcpy(label.codec, avcodec_get_name(codec->codec_id), sizeof label.codec);
    return label;
}

static void warn_of_sound_changes(const delivery *d, const track *t)
{
    const enum AVCodecID was = t->in->codecpar->codec_id;
    if (t->relabelled)
        job_warn(d->job,
                 "track %d keeps its channels in order, but not the names of their speakers",
                 t->in->index);
    if (av_strstart(avcodec_get_name(was), "pcm_f", NULL) && !is_lossy(t->encoder->codec_id))
        job_warn(
            d->job,
            "track %d is floating point, so any level above 0 dB is clipped; .mov and .mkv keep it",
            t->in->index);
}

static void decide_track(delivery *d, track *t)
{
    const track_label label = label_track(t->in);
    const int index = t->in->index;
    if (is_made_from_metadata(d, t->in)) {
        t->fate = TRACK_REBUILT;
    } else if (try_copy(d, t)) {
        if (t->in->codecpar->codec_type == AVMEDIA_TYPE_VIDEO &&
            !(t->in->disposition & AV_DISPOSITION_ATTACHED_PIC))
            job_warn(d->job, "track %d is a second video track; it was copied ungraded", index);
    } else if (try_any_conversion(d, t, false) || try_any_conversion(d, t, true)) {
        warn_of_sound_changes(d, t);
        job_warn(d->job, "%s cannot hold track %d (%s, %s); converted it to %s", d->container->name,
                 index, label.kind, label.codec, avcodec_get_name(t->encoder->codec_id));
    } else {
        t->fate = TRACK_DROPPED;
        job_warn(d->job, "dropped track %d (%s, %s), which cannot be written to %s", index,
                 label.kind, label.codec, d->container->name);
    }
}

bool delivery_plan(delivery *d, const source *s, const container *c)
{
    *d = (delivery){.job = s->job, .source = s, .container = c};
    d->tracks = av_calloc(s->input.stream_count, sizeof *d->tracks);
    if (!d->tracks)
        return job_fail_memory(d->job);
    d->track_count = s->input.stream_count;
    for (int i = 0; i < d->track_count; i++)
        d->tracks[i].in = s->input.format->streams[i];
    d->tracks[s->input.video->index].fate = TRACK_GRADED;

    color in;
    if (!check_dolby_vision(d) || !color_of_frame(d->job, s->input.settings, s->first, &in) ||
        !choose_encoder(d, &in) || d->job->failed)
        return false;
    warn_of_picture_losses(d);
    for (int i = 0; i < d->track_count && !d->job->failed; i++)
        if (d->tracks[i].fate != TRACK_GRADED)
            decide_track(d, &d->tracks[i]);
    metadata_warn_of_losses(d);
    return !d->job->failed;
}

void delivery_close(delivery *d)
{
    for (int i = 0; i < d->track_count; i++)
        track_close(&d->tracks[i]);
    av_freep(&d->tracks);
    encoder_close(&d->encoder);
}
