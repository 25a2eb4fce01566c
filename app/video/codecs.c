/* Which encoder is used: the one asked for, the source's, or the container's usual one. */

#include "video/delivery.h"
#include "video/muxer.h"

enum {
    MOST_ENCODERS = 3
};

/* Software encoders only, the best first. Hardware is used only when asked for by name. */
static const struct family {
    const char *names;
    enum AVCodecID id;
    const char *encoders[MOST_ENCODERS];
} families[] = {
    {"h264,avc", AV_CODEC_ID_H264, {"libx264", "libx264rgb", "libopenh264"}},
    {"hevc,h265", AV_CODEC_ID_HEVC, {"libx265"}},
    {"av1", AV_CODEC_ID_AV1, {"libsvtav1", "libaom-av1"}},
    {"vp9", AV_CODEC_ID_VP9, {"libvpx-vp9"}},
    {"vp8", AV_CODEC_ID_VP8, {"libvpx"}},
    {"prores", AV_CODEC_ID_PRORES, {"prores_ks"}},
    {"dnxhr,dnxhd", AV_CODEC_ID_DNXHD, {"dnxhd"}},
    {"ffv1", AV_CODEC_ID_FFV1, {"ffv1"}},
    {"mpeg2,mpeg2video", AV_CODEC_ID_MPEG2VIDEO, {"mpeg2video"}},
    {"mpeg4", AV_CODEC_ID_MPEG4, {"mpeg4"}},
    {"mjpeg", AV_CODEC_ID_MJPEG, {"mjpeg"}},
};

/* Ends with NULL. */
typedef struct candidates {
    const AVCodec *encoders[MOST_ENCODERS + 1];
} candidates;

static candidates find_encoders(const char *name)
{
    for (const struct family *f = families; f < families + COUNT(families); f++) {
        if (!av_match_name(name, f->names))
            continue;
        candidates found = {{NULL}};
        for (int i = 0, count = 0; i < MOST_ENCODERS && f->encoders[i]; i++) {
            found.encoders[count] = avcodec_find_encoder_by_name(f->encoders[i]);
            count += found.encoders[count] != NULL;
        }
        return found;
    }
    const AVCodec *codec = avcodec_find_encoder_by_name(name);
    return (candidates){{codec && codec->type == AVMEDIA_TYPE_VIDEO ? codec : NULL}};
}

bool codec_is_known(const char *name)
{
    return find_encoders(name).encoders[0] != NULL;
}

/* Other lossy codecs have no setting that is known to be transparent. */
static bool is_worth_keeping(const source *s)
{
    const AVCodecDescriptor *codec = avcodec_descriptor_get(s->input.video->codecpar->codec_id);
    for (int i = 0; i < COUNT(families); i++)
        if (families[i].id == codec->id)
            return true;
    return (codec->props & (AV_CODEC_PROP_LOSSLESS | AV_CODEC_PROP_LOSSY)) ==
               AV_CODEC_PROP_LOSSLESS &&
           codec->id != AV_CODEC_ID_GIF && !demuxer_is(&s->input, "yuv4mpegpipe");
}

typedef enum attempt {
    OPENED,
    UNSUITED, /* no such encoder, or not in this container: another codec may do */
    REFUSED   /* the encoder objects to the clip or the settings, which another codec would hide */
} attempt;

static attempt try_encoder(delivery *d, const AVCodec *codec, const color *in, lg_error *why)
{
    if (container_may_take(d->container, codec->id)) {
        if (!encoder_open(&d->encoder, codec, d->source, in, d->container, why))
            return REFUSED;
        const bool nameable =
            codec->id != AV_CODEC_ID_RAWVIDEO ||
            av_match_name(av_get_pix_fmt_name(d->encoder.spec.format), d->container->raw_formats);
        if (nameable && muxer_would_accept(d))
            return OPENED;
        encoder_close(&d->encoder);
    }
    set_error(why, "%s does not take this clip as %s; choose another --codec or extension",
              d->container->name, avcodec_get_name(codec->id));
    return UNSUITED;
}

/* Whether `codec` has a format that loses nothing, and keeps RGB as RGB if the source's codec does.
 */
static bool keeps_everything(const AVCodec *codec, const source *s)
{
    int loss;
    const enum AVPixelFormat format = encoder_choose_format(codec, s, &loss);
    if (format == AV_PIX_FMT_NONE || loss)
        return false;
    return codec->id != s->input.video->codecpar->codec_id || s->input.settings->pixel_format ||
           pixels_are_rgb(format) == pixels_are_rgb(s->first->format);
}

/* A failure is that of the first encoder that was tried. */
static attempt try_codec(delivery *d, const char *name, const color *in, lg_error *why)
{
    const candidates found = find_encoders(name);
    attempt first = UNSUITED;
    int tried = 0;
    set_error(why, "this FFmpeg has no encoder for %s", name);
    for (int lossless = 1; lossless >= 0; lossless--) {
        for (const AVCodec *const *codec = found.encoders; *codec; codec++) {
            if (keeps_everything(*codec, d->source) != lossless)
                continue;
            const attempt result = try_encoder(d, *codec, in, tried ? &(lg_error){0} : why);
            if (result == OPENED)
                return OPENED;
            first = tried++ ? first : result;
        }
    }
    return first;
}

bool choose_encoder(delivery *d, const color *in)
{
    const char *asked = d->source->input.settings->codec,
               *was = avcodec_get_name(d->source->input.video->codecpar->codec_id);
    lg_error why;
    if (asked)
        return try_codec(d, asked, in, &why) == OPENED ||
               job_fail(d->job, "%s: --codec %s: %s", job_output_name(d->job), asked, why.message);

    attempt result = is_worth_keeping(d->source) ? try_codec(d, was, in, &why) : UNSUITED;
    if (result == OPENED)
        return true;
    for (const char *const *usual = d->container->video_codecs; result == UNSUITED && *usual;
         usual++)
        result = try_codec(d, *usual, in, &why);
    if (result != OPENED)
        return job_fail(d->job, "%s: %s", job_output_name(d->job), why.message);
    const enum AVCodecID now = d->encoder.codec->codec_id;
    if (now != AV_CODEC_ID_WRAPPED_AVFRAME && !demuxer_is(&d->source->input, "yuv4mpegpipe"))
        job_warn(d->job, "its %s video cannot be written to %s here; using %s", was,
                 d->container->name, avcodec_get_name(now));
    return true;
}
