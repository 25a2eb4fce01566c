/* Decides whether each of the other tracks is copied, converted or dropped. */
#include "video/mux/convert.h"
#include "video/mux/header.h"
#include "video/plan/planner.h"

/* QuickTime keeps timecode and chapters in tracks, which its demuxer also turns into metadata. */
static bool is_made_from_metadata(const output_plan *plan, const AVStream *stream)
{
    const unsigned tag = stream->codecpar->codec_tag;
    return stream->codecpar->codec_type == AVMEDIA_TYPE_DATA &&
           (tag == MKTAG('t', 'm', 'c', 'd') ||
            (plan->clip->header->nb_chapters &&
             (tag == MKTAG('t', 'e', 'x', 't') || tag == MKTAG('t', 'x', '3', 'g'))));
}

static bool starts_late(const output_plan *plan, const AVStream *stream)
{
    return stream->start_time != AV_NOPTS_VALUE &&
           file_time(stream, stream->start_time) - plan->clip->origin > AV_TIME_BASE / 50;
}

static bool try_copy(output_plan *plan, track *t)
{
    const AVCodecParameters *codec = t->in->codecpar;
    t->action = TRACK_COPIED;
    if (codec->codec_type == AVMEDIA_TYPE_ATTACHMENT)
        return plan->container->attachments && av_dict_get(t->in->metadata, "filename", NULL, 0);
    if (is_cover_art(t->in))
        return plan->container->cover_art && t->in->attached_pic.size && header_is_accepted(plan);
    if (codec->codec_type == AVMEDIA_TYPE_AUDIO && plan->container->constant_rate &&
        starts_late(plan, t->in))
        return false; /* conversion fills the time before it with silence */
    /* QuickTime's muxer takes any data track, but describes only GoPro's correctly. */
    if (codec->codec_type == AVMEDIA_TYPE_DATA && plan->container->quicktime &&
        codec->codec_tag != MKTAG('g', 'p', 'm', 'd'))
        return false;

    return container_may_take(plan->container, codec->codec_id) && header_is_accepted(plan);
}

static bool try_conversion(output_plan *plan, track *t, const char *encoder_name, bool usual_layout)
{
    const conversion how = {container_has_global_header(plan->container), usual_layout,
                            plan->container->constant_rate, plan->container->sample_rate};
    t->action = TRACK_CONVERTED;
    if (conversion_open(t, encoder_name, &how) && header_is_accepted(plan))
        return true;
    conversion_close(t);
    return false;
}

static bool is_lossy(enum AVCodecID id)
{
    const AVCodecDescriptor *codec = avcodec_descriptor_get(id);
    return codec && !(codec->props & AV_CODEC_PROP_LOSSLESS);
}

static bool try_any_conversion(output_plan *plan, track *t, bool usual_layout)
{
    const AVCodecParameters *codec = t->in->codecpar;
    if (codec->codec_type == AVMEDIA_TYPE_SUBTITLE)
        return plan->container->subtitle_encoder &&
               try_conversion(plan, t, plan->container->subtitle_encoder, usual_layout);
    for (const char *const *name = plan->container->audio_encoders;
         codec->codec_type == AVMEDIA_TYPE_AUDIO && *name; name++) {
        /* Lossy sound would only grow in a lossless codec, so that is its last resort. */
        const AVCodec *to = avcodec_find_encoder_by_name(*name);
        const bool wasteful = to && name[1] && is_lossy(codec->codec_id) && !is_lossy(to->id);
        if (!wasteful && try_conversion(plan, t, *name, usual_layout))
            return true;
    }
    return false;
}

track_label label_track(const AVStream *stream)
{
    const AVCodecParameters *codec = stream->codecpar;
    const char *kind =
        is_cover_art(stream) ? "cover art" : av_get_media_type_string(codec->codec_type);
    track_label label = {.kind = kind ? kind : "unknown"};
    if (codec->codec_tag &&
        (codec->codec_id == AV_CODEC_ID_NONE || codec->codec_id == AV_CODEC_ID_BIN_DATA))
        av_fourcc_make_string(label.codec, codec->codec_tag);
    else
        av_strlcpy(label.codec, avcodec_get_name(codec->codec_id), sizeof label.codec);
    return label;
}

static void warn_of_sound_changes(const output_plan *plan, const track *t)
{
    const enum AVCodecID was = t->in->codecpar->codec_id;
    if (t->relabeled)
        job_warn(plan->job,
                 "track %d keeps its channels in order, but not the names of their speakers",
                 t->in->index);
    if (av_strstart(avcodec_get_name(was), "pcm_f", NULL) && !is_lossy(t->encoder->codec_id))
        job_warn(
            plan->job,
            "track %d is floating point, so any level above 0 dB is clipped; .mov and .mkv keep it",
            t->in->index);
}

void choose_track_action(output_plan *plan, track *t)
{
    const track_label label = label_track(t->in);
    const int index = t->in->index;
    if (is_made_from_metadata(plan, t->in)) {
        t->action = TRACK_REBUILT;
    } else if (try_copy(plan, t)) {
        if (t->in->codecpar->codec_type == AVMEDIA_TYPE_VIDEO && !is_cover_art(t->in))
            job_warn(plan->job, "track %d is a second video track; it was copied ungraded", index);
    } else if (try_any_conversion(plan, t, false) || try_any_conversion(plan, t, true)) {
        warn_of_sound_changes(plan, t);
        job_warn(plan->job, "%s cannot hold track %d (%s, %s); converted it to %s",
                 plan->container->name, index, label.kind, label.codec,
                 avcodec_get_name(t->encoder->codec_id));
    } else {
        t->action = TRACK_DROPPED;
        job_warn(plan->job, "dropped track %d (%s, %s), which cannot be written to %s", index,
                 label.kind, label.codec, plan->container->name);
    }
}
