/* Decides whether each of the other tracks is graded, copied, converted or dropped. */
#include <math.h>

#include "run/strip.h"
#include "video/mux/convert.h"
#include "video/mux/header.h"
#include "video/plan/planner.h"
#include "video/render/cover.h"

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

/* Some containers place sound only by counting its samples, so silence must fill its gaps. */
static bool needs_silence(output_plan *plan, const track *t)
{
    const container *c = plan->container;
    const bool is_pcm = codec_is_pcm(t->in->codecpar->codec_id);
    if (t->in->codecpar->codec_type != AVMEDIA_TYPE_AUDIO ||
        !(c->constant_rate || (c->quicktime && is_pcm && !plan->clip->movie_header.size)) ||
        !*c->audio_encoders)
        return false;
    survey_tracks(plan);
    return c->ends_together || t->survey.has_gaps || (c->constant_rate && starts_late(plan, t->in));
}

static bool try_cover(output_plan *plan, track *t)
{
    if (!plan->container->cover_art || !t->in->attached_pic.size || !header_is_accepted(plan, t))
        return false;
    return !cover_shows_clip(plan->clip, t->in) || (t->cover = grade_cover(plan, t->in));
}

static bool try_copy(output_plan *plan, track *t)
{
    const AVCodecParameters *codec = t->in->codecpar;
    t->action = TRACK_COPIED;
    if (codec->codec_type == AVMEDIA_TYPE_ATTACHMENT)
        return plan->container->attachments && av_dict_get(t->in->metadata, "filename", NULL, 0);
    if (is_cover_art(t->in))
        return try_cover(plan, t);
    /* Such a track's description is copied from the source's own. */
    if (codec->codec_type == AVMEDIA_TYPE_DATA && plan->container->quicktime)
        return plan->clip->movie_header.size && header_is_accepted(plan, t);
    if (codec->codec_type == AVMEDIA_TYPE_AUDIO && plan->converts_sound)
        return false;
    return container_may_take(plan->container, codec->codec_id) && header_is_accepted(plan, t) &&
           !needs_silence(plan, t);
}

/* A grey picture beside the main one is a map of depth or of gain, and no look applies to it. */
static bool is_further_picture(const output_plan *plan, const AVStream *stream)
{
    const AVCodecParameters *codec = stream->codecpar;
    return codec->codec_type == AVMEDIA_TYPE_VIDEO && !is_cover_art(stream) &&
           av_pix_fmt_desc_get(codec->format) && !pixels_are_grey(codec->format) &&
           !av_match_name(plan->container->muxer, "yuv4mpegpipe,mxf,flv");
}

static bool is_lossy(enum AVCodecID id)
{
    const AVCodecDescriptor *codec = avcodec_descriptor_get(id);
    return codec && !(codec->props & AV_CODEC_PROP_LOSSLESS);
}

static bool try_conversion(output_plan *plan, track *t, const char *encoder_name, bool usual_layout)
{
    const AVCodec *to = avcodec_find_encoder_by_name(encoder_name);
    const bool clips = to && !is_lossy(to->id) && !codec_is_float_pcm(to->id) &&
                       codec_is_float_pcm(t->in->codecpar->codec_id);
    if (clips)
        survey_tracks(plan);
    const conversion how = {container_has_global_header(plan->container),
                            usual_layout,
                            plan->container->constant_rate,
                            plan->container->sample_rate,
                            clips && t->survey.peak > 1 ? 1 / t->survey.peak : 1,
                            plan->settings->audio == AUDIO_FIRST_AS_STEREO};
    t->action = TRACK_CONVERTED;
    if (conversion_open(t, encoder_name, &how) && header_is_accepted(plan, t))
        return true;
    conversion_close(t);
    return false;
}

static bool try_any_conversion(output_plan *plan, track *t, bool usual_layout)
{
    const AVCodecParameters *codec = t->in->codecpar;
    if (codec->codec_type == AVMEDIA_TYPE_SUBTITLE)
        return plan->container->subtitle_encoder &&
               try_conversion(plan, t, plan->container->subtitle_encoder, usual_layout);
    if (codec_is_pcm(codec->codec_id) && container_may_take(plan->container, codec->codec_id) &&
        try_conversion(plan, t, avcodec_get_name(codec->codec_id), usual_layout))
        return true;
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

static void report_conversion(const output_plan *plan, const track *t)
{
    job *j = plan->job;
    const track_label label = label_track(t->in);
    const enum AVCodecID was = t->in->codecpar->codec_id, now = t->encoder->codec_id;
    if (t->relabeled)
        job_warn(j, "track %d keeps its channels in order, but not the names of their speakers",
                 t->in->index);
    if (t->takes_first_pair)
        job_note(j,
                 "track %d has %d channels with no layout, so only the first two are taken; "
                 "--audio aac keeps all",
                 t->in->index, t->in->codecpar->ch_layout.nb_channels);
    if (t->survey.peak > 1 && !is_lossy(now) && !codec_is_float_pcm(now))
        job_note(j, "track %d is %.1f dB above full scale, and was lowered by as much",
                 t->in->index, 20 * log10f(t->survey.peak));
    if (t->encoder->sample_rate < t->in->codecpar->sample_rate)
        job_note(j, "track %d was resampled to %d Hz, which is what %s takes", t->in->index,
                 t->encoder->sample_rate,
                 plan->container->sample_rate ? plan->container->name : avcodec_get_name(now));
    if (now == was || (t->in->codecpar->codec_type == AVMEDIA_TYPE_AUDIO && plan->settings->audio))
        return;
    char change[160];
    snprintf(change, sizeof change, "%s cannot hold track %d (%s, %s); converted it to %s",
             plan->container->name, t->in->index, label.kind, label.codec, avcodec_get_name(now));
    if (t->in->codecpar->codec_type == AVMEDIA_TYPE_AUDIO && !is_lossy(now))
        job_note(j, "%s", change);
    else
        job_warn(j, "%s", change);
}

/* Drones and dashcams put their telemetry into subtitles too. */
static bool is_telemetry(output_plan *plan, const track *t)
{
    if (t->in->codecpar->codec_type != AVMEDIA_TYPE_SUBTITLE)
        return t->in->codecpar->codec_type == AVMEDIA_TYPE_DATA;
    const AVDictionaryEntry *handler = av_dict_get(t->in->metadata, "handler_name", NULL, 0);
    if (handler && av_stristr(handler->value, "DJI"))
        return true;
    survey_tracks(plan);
    return t->survey.has_coordinates;
}

/* A cover may have EXIF of its own. */
static bool is_stripped(output_plan *plan, const track *t)
{
    const unsigned strip = plan->settings->strip;
    return (strip & STRIP_LOCATION && (is_telemetry(plan, t) || is_cover_art(t->in))) ||
           (strip & STRIP_OTHER && t->in->codecpar->codec_type == AVMEDIA_TYPE_ATTACHMENT);
}

static bool is_first_sound(const output_plan *plan, const track *t)
{
    const track *first = plan->tracks;
    while (first->in->codecpar->codec_type != AVMEDIA_TYPE_AUDIO)
        first++;
    return first == t;
}

static bool try_asked_sound(output_plan *plan, track *t)
{
    const AVCodecParameters *codec = t->in->codecpar;
    const int audio = plan->settings->audio;
    const bool suits =
        audio == AUDIO_COPY ||
        (audio == AUDIO_PCM
             ? codec_is_pcm(codec->codec_id) && av_get_exact_bits_per_sample(codec->codec_id) >= 16
             : codec->codec_id == AV_CODEC_ID_AAC &&
                   (audio == AUDIO_AAC || codec->ch_layout.nb_channels == 2));
    const char *name = audio != AUDIO_PCM         ? "aac"
                       : plan->container->blu_ray ? "pcm_bluray"
                                                  : "pcm_s24le";
    if (suits && try_copy(plan, t))
        return true;
    if (audio == AUDIO_COPY ||
        !container_may_take(plan->container, avcodec_descriptor_get_by_name(name)->id) ||
        !(try_conversion(plan, t, name, false) || try_conversion(plan, t, name, true)))
        return false;
    report_conversion(plan, t);
    return true;
}

static void follow_audio_option(output_plan *plan, track *t)
{
    job *j = plan->job;
    const int audio = plan->settings->audio;
    t->action = TRACK_DROPPED;
    if (audio == AUDIO_FIRST_AS_STEREO && !is_first_sound(plan, t))
        job_note(j, "left out sound track %d, since only the first is taken; --audio aac keeps all",
                 t->in->index);
    else if (audio != AUDIO_NONE && !try_asked_sound(plan, t))
        job_set_error(
            j, "%s: %s cannot hold track %d (%s) that way; choose another --audio or extension",
            job_output_name(j), plan->container->name, t->in->index, label_track(t->in).codec);
}

void choose_track_action(output_plan *plan, track *t)
{
    const track_label label = label_track(t->in);
    const int index = t->in->index;
    if (is_made_from_metadata(plan, t->in)) {
        t->action = TRACK_REBUILT;
    } else if (is_stripped(plan, t)) {
        t->action = TRACK_DROPPED;
    } else if (plan->settings->audio && t->in->codecpar->codec_type == AVMEDIA_TYPE_AUDIO) {
        follow_audio_option(plan, t);
    } else if (is_further_picture(plan, t->in)) {
        t->action = TRACK_GRADED;
    } else if (try_copy(plan, t)) {
        const AVCodecParameters *codec = t->in->codecpar;
        if (codec->codec_type == AVMEDIA_TYPE_VIDEO && !is_cover_art(t->in) &&
            codec->format == AV_PIX_FMT_NONE)
            job_warn(plan->job, "track %d cannot be decoded here, and was copied ungraded", index);
    } else if (try_any_conversion(plan, t, false) || try_any_conversion(plan, t, true)) {
        report_conversion(plan, t);
    } else if (t->in->codecpar->codec_type == AVMEDIA_TYPE_AUDIO &&
               *plan->container->audio_encoders &&
               avcodec_find_decoder(t->in->codecpar->codec_id) &&
               t->in->codecpar->ch_layout.nb_channels) {
        t->action = TRACK_DROPPED;
        job_set_error(plan->job,
                      "%s: %s cannot hold track %d (%s, %d channels); write .mov or .mkv, or give "
                      "--audio none",
                      job_output_name(plan->job), plan->container->name, index, label.codec,
                      t->in->codecpar->ch_layout.nb_channels);
    } else {
        t->action = TRACK_DROPPED;
        job_warn(plan->job, "dropped track %d (%s, %s), which cannot be written to %s", index,
                 label.kind, label.codec, plan->container->name);
    }
}
