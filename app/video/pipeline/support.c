/* What this build and this machine can do with clips. */
#include "video/codec/codec.h"
#include "video/codec/nvdec.h"
#include "video/libav/log.h"
#include "video/video.h"

bool video_check_settings(const video_settings *settings, lg_error *error)
{
    if (settings->codec && !find_encoders(settings->codec, settings).count)
        return fail(error,
                    "--codec %s: this FFmpeg has no such encoder; try h264, hevc, av1, vp9, "
                    "prores-hq, dnxhr-sq or ffv1",
                    settings->codec);
    if (settings->pixel_format && av_get_pix_fmt(settings->pixel_format) == AV_PIX_FMT_NONE)
        return fail(error,
                    "--pix-fmt %s: no such pixel format; try yuv420p, yuv420p10 or yuv422p10",
                    settings->pixel_format);
    if (settings->crf >= 0 && settings->bitrate > 0)
        return fail(error, "--crf and --bitrate each set the quality; give one of them");
    return true;
}

bool video_writes(const char *name)
{
    return container_for_name(name) != NULL;
}

bool video_name_is_of(const char *name, const char *extension)
{
    return video_writes(name) && av_match_name(extension, container_for_name(name)->extensions);
}

const char *video_new_extension(const char *name, const video_settings *settings)
{
    if (settings->extension)
        return av_match_ext(name, settings->extension) ? NULL : settings->extension;
    const container *own = container_for_name(name);
    const enum AVCodecID codec =
        settings->codec ? find_encoders(settings->codec, settings).encoders->id : AV_CODEC_ID_NONE;
    if (own && (!codec || container_may_take(own, codec)))
        return NULL;
    return codec_is(codec, "prores,dnxhd")           ? "mov"
           : own && codec_is(codec, "h264,hevc,av1") ? "mp4"
                                                     : "mkv";
}

bool video_can_use_nvdec(run *r, lg_error *why)
{
    log_capture(r->reporter);
    const gpu *g = run_gpu(r, why);
    return LG_HAVE_CUDA && g && nvdec_is_usable(why);
}
