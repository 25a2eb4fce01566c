#include "video/codec/hardware_tuning.h"

#include <math.h>

#include "video/codec/tuning.h"

/* --crf has the scale of the codec's software encoder. The hardware gets offset + factor * crf, but
 * never 0, which would leave the choice to the driver. */
static const struct scale {
    const char *names; /* of encoders, or "_x" for every name that ends so */
    const char *key;
    double transparent; /* the default --crf */
    double factor, offset;
    const char *rc_mode; /* where the driver's other modes have another scale */
} scales[] = {
    {"_nvenc", "cq", 18, 1, 0, NULL},
    {"mjpeg_vaapi,mjpeg_qsv", "global_quality", 2, -3, 100, NULL},
    {"mpeg2_vaapi", "global_quality", 2, 1, 0, "CQP"},
    {"vp8_vaapi", "global_quality", 6, 2, 0, "CQP"},
    {"vp9_vaapi,av1_vaapi", "global_quality", 18, 4, 0, "CQP"},
    {"_vaapi", "global_quality", 18, 1, 0, NULL},
    {"_qsv", "global_quality", 18, 1, 0, NULL},
};

static bool encoder_matches(const AVCodec *codec, const char *names)
{
    const char *suffix = strrchr(codec->name, '_');
    return av_match_name(codec->name, names) || (suffix && strcmp(suffix, names) == 0);
}

static const struct scale *scale_of(const AVCodec *codec)
{
    for (const struct scale *s = scales; s < scales + COUNT(scales); s++)
        if (encoder_matches(codec, s->names))
            return s;
    return NULL;
}

bool hardware_has_quality_scale(const AVCodec *codec)
{
    return scale_of(codec);
}

static bool set(AVDictionary **options, const char *key, const char *value)
{
    return av_dict_set(options, key, value, 0) >= 0;
}

static bool set_quality(AVCodecContext *codec, const output_plan *plan, AVDictionary **options)
{
    const struct scale *scale = scale_of(codec->codec);
    const double crf = plan->settings->crf;
    if (set_bit_rate(codec, plan->settings, scale))
        return true;
    if (av_match_name(codec->codec->name, "h264_nvenc,hevc_nvenc") &&
        ((crf >= 0 && crf < 1) || stays_lossless(plan, codec->codec_id)))
        return set(options, "tune", "lossless");
    char value[32];
    snprintf(value, sizeof value, "%g",
             fmax(scale->offset + scale->factor * (crf >= 0 ? crf : scale->transparent), 1));
    return set(options, scale->key, value) &&
           (!scale->rc_mode || set(options, "rc_mode", scale->rc_mode));
}

static bool set_speed(const AVCodec *codec, int preset, AVDictionary **options)
{
    static const char *const for_nvenc[PRESET_COUNT] = {"p1", "p1", "p2", "p3", "p3",
                                                        "p4", "p5", "p6", "p7", "p7"};
    if (encoder_matches(codec, "_nvenc"))
        return set(options, "preset", for_nvenc[preset]);
    if (encoder_matches(codec, "_qsv") && codec->id != AV_CODEC_ID_MJPEG)
        return set(options, "preset", x264_presets[av_clip(preset, 2, PRESET_COUNT - 2)]);
    return true;
}

bool tune_hardware(AVCodecContext *codec, const output_plan *plan, AVDictionary **options,
                   lg_error *why)
{
    const video_settings *settings = plan->settings;
    const AVCodec *kind = codec->codec;
    if (encoder_matches(kind, "_nvenc") && settings->crf >= 0 && user_sets_rate(settings))
        return fail(why,
                    "%s cannot follow both --crf and b= or qp=; --encoder-opt maxrate= limits the "
                    "bit rate",
                    kind->name);
    return (set_quality(codec, plan, options) && set_speed(kind, preset_of(settings), options) &&
            (strcmp(kind->name, "h264_nvenc") != 0 || set(options, "profile", "high"))) ||
           fail(why, "out of memory");
}
