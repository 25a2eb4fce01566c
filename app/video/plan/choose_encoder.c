/* Which encoder is used: the one asked for, the source's, or the container's usual one. */
#include "video/mux/header.h"
#include "video/plan/planner.h"

typedef enum attempt {
    OPENED,
    UNSUITED, /* no such encoder, or not in this container: another codec may do */
    REFUSED   /* the encoder objects to the clip or the settings, which another codec would hide */
} attempt;

/* Lossless codecs are kept, and the lossy ones that have a setting known to be transparent. */
static bool is_worth_keeping(const clip_info *clip)
{
    const AVCodecDescriptor *codec = avcodec_descriptor_get(clip->video->codecpar->codec_id);
    if (codec_is(codec->id, "h264,hevc,av1,vp9,vp8,prores,dnxhd,ffv1,mpeg2video,mpeg4,mjpeg"))
        return true;
    return (codec->props & (AV_CODEC_PROP_LOSSLESS | AV_CODEC_PROP_LOSSY)) ==
               AV_CODEC_PROP_LOSSLESS &&
           codec->id != AV_CODEC_ID_GIF && !clip->is_y4m && !clip->feed;
}

static attempt try_encoder(output_plan *plan, encoder *e, const encoder_info *codec, lg_error *why)
{
    const container *c = plan->container;
    if (container_may_take(c, codec->id)) {
        const bool opened = encoder_open(e, codec, plan, why);
        if (opened &&
            (codec->id != AV_CODEC_ID_RAWVIDEO ||
             av_match_name(av_get_pix_fmt_name(plan->frames.format), c->raw_formats)) &&
            header_is_accepted(plan, NULL))
            return OPENED;
        encoder_close(e);
        if (!opened)
            return REFUSED;
    }
    set_error(why, "%s does not take this clip as %s; choose another --codec or extension", c->name,
              avcodec_get_name(codec->id));
    return UNSUITED;
}

/* Whether `codec` has a format that loses nothing. In the source's codec, RGB must stay RGB too. */
static bool keeps_everything(const encoder_info *codec, const output_plan *plan)
{
    int losses;
    const enum AVPixelFormat format = choose_pixel_format(codec, plan, &losses);
    if (makes_plain_video(codec, plan)) /* which is preferred to H.264 in RGB */
        return true;
    if (format == AV_PIX_FMT_NONE || losses)
        return false;
    return codec->id != plan->clip->video->codecpar->codec_id || plan->settings->pixel_format ||
           pixels_are_rgb(format) == pixels_are_rgb(plan->clip->first->format);
}

/* Tries the encoders that lose nothing, and then the rest. A failure is that of the first tried. */
static attempt try_codec(output_plan *plan, encoder *e, const char *name, lg_error *why)
{
    const encoder_list found = find_encoders(name, plan->settings);
    attempt first = UNSUITED;
    int tried = 0;
    set_error(why, "this FFmpeg has no encoder for %s", name);
    for (int lossless = 1; lossless >= 0; lossless--) {
        for (int i = 0; i < found.count; i++) {
            const encoder_info *codec = &found.encoders[i];
            if (keeps_everything(codec, plan) != lossless)
                continue;
            const attempt result = try_encoder(plan, e, codec, tried ? &(lg_error){0} : why);
            if (result == OPENED)
                return OPENED;
            first = tried++ ? first : result;
        }
    }
    return first;
}

/* The container's codec for masters, if it has one and H.264 would lose what the source has. */
static const char *master_codec(const output_plan *plan)
{
    const clip_info *clip = plan->clip;
    const char *second = plan->container->video_codecs[1];
    const enum AVCodecID was = clip->video->codecpar->codec_id;
    const bool is_rich =
        pixels_depth(clip->first->format) > 8 || pixels_have_alpha(pixels_format(clip->first));
    if (!second || clip->is_y4m || codec_is(was, "gif,h264,hevc,av1,vp9,vp8"))
        return NULL;
    const bool is_lossless = !(avcodec_descriptor_get(was)->props & AV_CODEC_PROP_LOSSY);
    return strcmp(second, "prores") == 0                             ? (is_rich ? second : NULL)
           : strcmp(second, "ffv1") == 0 && (is_rich || is_lossless) ? second
                                                                     : NULL;
}

bool choose_encoder(output_plan *plan, encoder *e)
{
    job *j = plan->job;
    const char *asked = plan->settings->codec,
               *was = avcodec_get_name(plan->clip->video->codecpar->codec_id);
    lg_error why;
    if (asked)
        return try_codec(plan, e, asked, &why) == OPENED ||
               job_fail(j, "%s: --codec %s: %s", job_output_name(j), asked, why.message);

    attempt result = is_worth_keeping(plan->clip) && !plan->changes_codec
                         ? try_codec(plan, e, was, &why)
                         : UNSUITED;
    if (result == OPENED)
        return true;
    if (result == UNSUITED && master_codec(plan) &&
        try_codec(plan, e, master_codec(plan), &why) == OPENED)
        result = OPENED;
    /* Players that show HDR expect HEVC. */
    if (result == UNSUITED && color_space_is_hdr(&plan->look.output) &&
        strcmp(*plan->container->video_codecs, "h264") == 0 &&
        try_codec(plan, e, "hevc", &why) == OPENED)
        result = OPENED;
    for (const char *const *usual = plan->container->video_codecs; result == UNSUITED && *usual;
         usual++)
        result = try_codec(plan, e, *usual, &why);
    if (result != OPENED)
        return job_fail(j, "%s: %s", job_output_name(j), why.message);
    if (e->codec.id != AV_CODEC_ID_WRAPPED_AVFRAME && !plan->clip->is_y4m && !plan->clip->feed)
        job_note(j, "its %s video cannot be written to %s here; using %s", was,
                 plan->container->name, avcodec_get_name(e->codec.id));
    return true;
}
