/* Warns of what the chosen encoder and container will do to the picture. */
#include <math.h>
#include <string.h>

#include "video/plan/planner.h"

static void warn_of_picture_changes(const output_plan *plan, const encoder *e)
{
    job *j = plan->job;
    const frame_spec *spec = &plan->frames;
    const enum AVPixelFormat was = pixels_format(plan->clip->first);
    const bool y4m = e->codec.id == AV_CODEC_ID_WRAPPED_AVFRAME;
    const char *name = y4m ? "y4m" : e->codec.name, *container_name = plan->container->name;
    int losses = e->losses;
    if (pixels_have_alpha(spec->format) && av_match_name(name, "libvpx,libvpx-vp9") &&
        !plan->container->matroska)
        losses |= LOSES_ALPHA;
    if (losses)
        job_warn(j, "%s in %s cannot hold all of %s; writing %s%s", name, container_name,
                 av_get_pix_fmt_name(was), av_get_pix_fmt_name(spec->format),
                 losses & LOSES_ALPHA ? ", without alpha" : "");
    if ((spec->width % 2 || spec->height % 2) && !plan->settings->pixel_format &&
        codec_is(e->codec.id, "h264,hevc") && pixels_loss(spec->format, was) & LOSES_CHROMA)
        job_warn(j, "%s cannot subsample a picture of %dx%d; writing %s, which some players refuse",
                 name, spec->width, spec->height, av_get_pix_fmt_name(spec->format));
    if (e->matrix_was_forced)
        job_warn(j, "%s in %s has only the %s matrix; the picture was converted", name,
                 container_name, color_matrix_name(spec->color.matrix));
    if (e->range_was_forced)
        job_warn(j, "%s in %s has only %s range; the levels were converted", name, container_name,
                 spec->color.range == LG_RANGE_FULL ? "full" : "limited");
    if (plan->clip->fields != AV_FIELD_PROGRESSIVE && !plan->video.codes_fields &&
        !av_match_name(name, "ffv1,y4m,rawvideo,v210"))
        job_warn(j,
                 "it is interlaced, and %s stores whole frames; only the container can say that "
                 "they are fields",
                 name);
    if (y4m && spec->color.matrix != lg_matrix_for_size(spec->width, spec->height))
        job_warn(j, "y4m cannot tag its %s matrix; tell the program that reads it",
                 color_matrix_name(spec->color.matrix));
    if (plan->settings->crf >= 0 && !e->codec.has_quality_scale)
        job_warn(j, "--crf means nothing to %s, and was ignored", name);
    encoder_warn_of_losses(e, plan->clip->first);
}

static void warn_of_color_tags(const output_plan *plan, const encoder *e)
{
    job *j = plan->job;
    const container *c = plan->container;
    const video_color *color = &plan->frames.color;
    const bool wide = color_space_is_hdr(&color->space) || color->primaries_tag == AVCOL_PRI_BT2020;
    const bool untagged = e->codec.id == AV_CODEC_ID_WRAPPED_AVFRAME ||
                          (c->untagged && !codec_tags_color(e->codec.id));
    if (untagged && wide)
        job_warn(j, "%s cannot say that the picture is HDR or BT.2020; .mkv can", c->name);
    else if (clip_has_hdr_metadata(plan->clip) && plan->frames.keeps_space && !c->quicktime &&
             !c->matroska && !e->codec.keeps_hdr_metadata)
        job_warn(j, "dropped HDR light levels that %s cannot hold", c->name);
}

static void warn_of_timing(const output_plan *plan, const encoder *e)
{
    const clip_info *clip = plan->clip;
    const AVStream *video = clip->video;
    const double average = video->avg_frame_rate.den ? av_q2d(video->avg_frame_rate) : 0;
    if (e->constant_rate && average > 0 && fabs(average / av_q2d(clip->rate) - 1) > 0.01)
        warn_of_varying_rate(plan->job);
    if (strcmp(plan->container->muxer, "mxf") == 0 && clip->end == INT64_MAX &&
        video->duration > 0 && clip->length > file_time(video, video->duration) + AV_TIME_BASE / 10)
        job_warn(plan->job, "MXF ends with its picture, so any sound after that is dropped");
}

void warn_of_picture_losses(const output_plan *plan, const encoder *e)
{
    warn_of_picture_changes(plan, e);
    warn_of_color_tags(plan, e);
    warn_of_timing(plan, e);
}
