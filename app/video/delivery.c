#include "video/delivery.h"

#include <libavutil/dovi_meta.h>

#include "video/metadata.h"
#include "video/muxer.h"
#include "video/tuning.h"

static bool check_dolby_vision(const delivery *d)
{
    size_t size;
    const AVDOVIDecoderConfigurationRecord *dolby =
        source_side_data(d->source, AV_PKT_DATA_DOVI_CONF, &size);
    if (dolby && dolby->dv_profile != 4 && dolby->dv_profile != 7 &&
        dolby->dv_bl_signal_compatibility_id == 0)
        return task_fail(d->task,
                         "%s is Dolby Vision profile %d, whose colours only a Dolby decoder can "
                         "recover; export it as HDR10 or HLG first",
                         task_input_name(d->task), dolby->dv_profile);
    if (dolby)
        warn_of_dynamic_hdr(d->task, "Dolby Vision");
    return true;
}

static void warn_of_picture_changes(const delivery *d)
{
    const AVCodecContext *codec = d->encoder.codec;
    const picture_spec *spec = &d->encoder.spec;
    const source *s = d->source;
    const char *name = codec->codec_id == AV_CODEC_ID_WRAPPED_AVFRAME ? "y4m" : codec->codec->name;
    int loss;
    encoder_choose_format(codec->codec, s, &loss);
    if (pixels_have_alpha(spec->format) && av_match_name(name, "libvpx,libvpx-vp9") &&
        !d->container->matroska)
        loss |= LOSES_ALPHA;
    if (loss)
        task_warn(d->task, "%s in %s cannot hold all of %s; writing %s%s", name, d->container->name,
                  av_get_pix_fmt_name(pixels_format(s->first)), av_get_pix_fmt_name(spec->format),
                  loss & LOSES_ALPHA ? ", without alpha" : "");
    if ((spec->width % 2 || spec->height % 2) && !d->task->options->video.pixel_format &&
        av_match_name(avcodec_get_name(codec->codec_id), "h264,hevc") &&
        pixels_loss(spec->format, pixels_format(s->first)) & LOSES_CHROMA)
        task_warn(d->task,
                  "%s cannot subsample a picture of %dx%d; writing %s, which some players refuse",
                  name, spec->width, spec->height, av_get_pix_fmt_name(spec->format));
    if (spec->colour.matrix_was_forced)
        task_warn(d->task, "%s has only the %s matrix; the picture was converted", name,
                  colour_matrix_name(spec->colour.matrix));
    if (spec->colour.range_was_forced)
        task_warn(d->task, "%s has only %s range; the levels were converted", name,
                  spec->colour.range == LG_RANGE_FULL ? "full" : "limited");
    if (s->fields != AV_FIELD_PROGRESSIVE && !(codec->flags & AV_CODEC_FLAG_INTERLACED_DCT) &&
        !av_match_name(name, "ffv1,y4m,rawvideo,v210"))
        task_warn(d->task,
                  "it is interlaced, and %s stores whole frames; only the container can say that "
                  "they are fields",
                  name);
    if (codec->codec_id == AV_CODEC_ID_WRAPPED_AVFRAME &&
        spec->colour.matrix != lg_matrix_for_size(spec->width, spec->height))
        task_warn(d->task, "y4m cannot tag its %s matrix; tell the program that reads it",
                  colour_matrix_name(spec->colour.matrix));
    if (d->task->options->video.crf >= 0 && !encoder_has_quality_scale(codec->codec))
        task_warn(d->task, "--crf means nothing to %s, and was ignored", name);
    encoder_warn_of_losses(&d->encoder, s->first);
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

static bool try_copy(delivery *d, track *t)
{
    const AVCodecParameters *codec = t->in->codecpar;
    t->fate = TRACK_COPIED;
    if (codec->codec_type == AVMEDIA_TYPE_ATTACHMENT)
        return d->container->attachments && av_dict_get(t->in->metadata, "filename", NULL, 0);
    if (t->in->disposition & AV_DISPOSITION_ATTACHED_PIC)
        return d->container->cover_art && t->in->attached_pic.size && muxer_would_accept(d);
    /* QuickTime's muxer takes any data track, but describes only GoPro's correctly. */
    if (codec->codec_type == AVMEDIA_TYPE_DATA && d->container->quicktime &&
        codec->codec_tag != MKTAG('g', 'p', 'm', 'd'))
        return false;

    return container_may_take(d->container, codec->codec_id) && muxer_would_accept(d);
}

static bool try_conversion(delivery *d, track *t, const char *encoder_name)
{
    t->fate = TRACK_CONVERTED;
    if (track_open_conversion(t, encoder_name,
                              d->encoder.codec->flags & AV_CODEC_FLAG_GLOBAL_HEADER) &&
        muxer_would_accept(d))
        return true;
    track_close(t);
    return false;
}

static bool is_lossy(enum AVCodecID id)
{
    const AVCodecDescriptor *codec = avcodec_descriptor_get(id);
    return codec && !(codec->props & AV_CODEC_PROP_LOSSLESS);
}

static bool try_any_conversion(delivery *d, track *t)
{
    const AVCodecParameters *codec = t->in->codecpar;
    if (codec->codec_type == AVMEDIA_TYPE_SUBTITLE)
        return d->container->subtitle_encoder &&
               try_conversion(d, t, d->container->subtitle_encoder);
    for (const char *const *name = d->container->audio_encoders;
         codec->codec_type == AVMEDIA_TYPE_AUDIO && *name; name++) {
        /* Lossless sound stays lossless; the rest would only grow. */
        const AVCodec *to = avcodec_find_encoder_by_name(*name);
        const bool wasteful = to && name[1] && is_lossy(codec->codec_id) && !is_lossy(to->id);
        if (!wasteful && try_conversion(d, t, *name))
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

static void decide_track(delivery *d, track *t)
{
    const track_label label = label_track(t->in);
    const int index = t->in->index;
    if (is_made_from_metadata(d, t->in)) {
        t->fate = TRACK_REBUILT;
    } else if (try_copy(d, t)) {
        if (t->in->codecpar->codec_type == AVMEDIA_TYPE_VIDEO &&
            !(t->in->disposition & AV_DISPOSITION_ATTACHED_PIC))
            task_warn(d->task, "track %d is a second video track; it was copied ungraded", index);
    } else if (try_any_conversion(d, t)) {
        task_warn(d->task, "%s cannot hold track %d (%s, %s); converted it to %s",
                  d->container->name, index, label.kind, label.codec,
                  avcodec_get_name(t->encoder->codec_id));
    } else {
        t->fate = TRACK_DROPPED;
        task_warn(d->task, "dropped track %d (%s, %s), which cannot be written to %s", index,
                  label.kind, label.codec, d->container->name);
    }
}

bool delivery_plan(delivery *d, const source *s, const container *c)
{
    *d = (delivery){.task = s->task, .source = s, .container = c};
    d->tracks = av_calloc(s->input.stream_count, sizeof *d->tracks);
    if (!d->tracks)
        return task_fail_memory(d->task);
    d->track_count = s->input.stream_count;
    for (int i = 0; i < d->track_count; i++)
        d->tracks[i].in = s->input.format->streams[i];
    d->tracks[s->input.video->index].fate = TRACK_GRADED;

    colour in;
    if (!check_dolby_vision(d) || !colour_of_frame(d->task, s->first, &in) ||
        !choose_encoder(d, &in) || d->task->failed)
        return false;
    warn_of_picture_changes(d);
    for (int i = 0; i < d->track_count && !d->task->failed; i++)
        if (d->tracks[i].fate != TRACK_GRADED)
            decide_track(d, &d->tracks[i]);
    metadata_warn_of_losses(d);
    return !d->task->failed;
}

void delivery_close(delivery *d)
{
    for (int i = 0; i < d->track_count; i++)
        track_close(&d->tracks[i]);
    av_freep(&d->tracks);
    encoder_close(&d->encoder);
}
