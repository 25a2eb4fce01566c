/* Says what the chosen encoder and container will do to the picture. */
#include <math.h>
#include <string.h>

#include "video/delivery.h"
#include "video/tuning.h"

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
        job_warn(d->job, "%s in %s cannot hold all of %s; writing %s%s", name, d->container->name,
                 av_get_pix_fmt_name(pixels_format(s->first)), av_get_pix_fmt_name(spec->format),
                 loss & LOSES_ALPHA ? ", without alpha" : "");
    if ((spec->width % 2 || spec->height % 2) && !d->source->input.settings->pixel_format &&
        av_match_name(avcodec_get_name(codec->codec_id), "h264,hevc") &&
        pixels_loss(spec->format, pixels_format(s->first)) & LOSES_CHROMA)
        job_warn(d->job,
                 "%s cannot subsample a picture of %dx%d; writing %s, which some players refuse",
                 name, spec->width, spec->height, av_get_pix_fmt_name(spec->format));
    if (spec->color.matrix_was_forced)
        job_warn(d->job, "%s in %s has only the %s matrix; the picture was converted", name,
                 d->container->name, color_matrix_name(spec->color.matrix));
    if (spec->color.range_was_forced)
        job_warn(d->job, "%s in %s has only %s range; the levels were converted", name,
                 d->container->name, spec->color.range == LG_RANGE_FULL ? "full" : "limited");
    if (s->fields != AV_FIELD_PROGRESSIVE && !(codec->flags & AV_CODEC_FLAG_INTERLACED_DCT) &&
        !av_match_name(name, "ffv1,y4m,rawvideo,v210"))
        job_warn(d->job,
                 "it is interlaced, and %s stores whole frames; only the container can say that "
                 "they are fields",
                 name);
    if (codec->codec_id == AV_CODEC_ID_WRAPPED_AVFRAME &&
        spec->color.matrix != lg_matrix_for_size(spec->width, spec->height))
        job_warn(d->job, "y4m cannot tag its %s matrix; tell the program that reads it",
                 color_matrix_name(spec->color.matrix));
    if (d->source->input.settings->crf >= 0 && !encoder_has_quality_scale(codec->codec))
        job_warn(d->job, "--crf means nothing to %s, and was ignored", name);
    encoder_warn_of_losses(&d->encoder, s->first);
}

static void warn_of_color_tags(const delivery *d)
{
    const char *bt709_step = d->job->look->bt709_step;
    const color *c = &d->encoder.spec.color;
    const bool hdr = c->transfer == AVCOL_TRC_SMPTE2084 || c->transfer == AVCOL_TRC_ARIB_STD_B67;
    const bool in_band = encoder_tags_color(d->encoder.codec->codec),
               y4m = d->encoder.codec->codec_id == AV_CODEC_ID_WRAPPED_AVFRAME;
    size_t size;
    const bool has_levels =
        source_side_data(d->source, AV_PKT_DATA_MASTERING_DISPLAY_METADATA, &size) ||
        source_side_data(d->source, AV_PKT_DATA_CONTENT_LIGHT_LEVEL, &size);
    if ((y4m || (d->container->untagged && !in_band)) && (hdr || c->primaries == AVCOL_PRI_BT2020))
        job_warn(d->job, "%s cannot say that the picture is HDR or BT.2020; .mkv can",
                 d->container->name);
    else if (has_levels && d->encoder.spec.keeps_hdr && !d->container->quicktime &&
             !d->container->matroska &&
             !av_match_name(d->encoder.codec->codec->name, "libx264,libx265,libsvtav1"))
        job_warn(d->job, "dropped HDR light levels that %s cannot hold", d->container->name);
    if (bt709_step && !d->source->look.retagged &&
        (hdr || c->primaries == AVCOL_PRI_BT2020 || c->matrix == LG_MATRIX_BT2020))
        job_warn(d->job,
                 "%s makes Rec.709, but the output keeps the source's HDR or BT.2020 tags; "
                 "add --out-color bt709",
                 bt709_step);
}

static void warn_of_timing(const delivery *d)
{
    const source *s = d->source;
    const AVStream *video = s->input.video;
    const double average = video->avg_frame_rate.den ? av_q2d(video->avg_frame_rate) : 0;
    if (d->encoder.constant_rate && average > 0 && fabs(average / av_q2d(s->rate) - 1) > 0.01)
        warn_of_varying_rate(d->job);
    const int64_t picture_length =
        video->duration > 0 ? av_rescale_q(video->duration, video->time_base, AV_TIME_BASE_Q)
                            : INT64_MAX / 2;
    if (strcmp(d->container->muxer, "mxf") == 0 && s->end == INT64_MAX &&
        demuxer_length(&s->input) > picture_length + AV_TIME_BASE / 10)
        job_warn(d->job, "MXF ends with its picture, so any sound after that is dropped");
}

void warn_of_picture_losses(const delivery *d)
{
    warn_of_picture_changes(d);
    warn_of_color_tags(d);
    warn_of_timing(d);
}
