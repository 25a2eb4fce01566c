#include "video/codec/tuning.h"
#include "video/codec/profiles.h"

#include <math.h>
#include <string.h>

#include <libavutil/intreadwrite.h>
#include <libavutil/mastering_display_metadata.h>

enum {
    DEFAULT_PRESET = 5 /* medium, counting from 0 */
};

typedef struct tuner {
    AVCodecContext *codec;
    const encoder_info *info;
    const output_plan *plan;
    const video_settings *settings;
    AVDictionary **options;
    const char *params; /* the option that passes "a=1:b=2" on to the encoder's library */
    int preset;
    int profile; /* the source's, if its codec is being kept */
    bool failed;
} tuner;

PRINTF_LIKE(3) static void set(tuner *t, const char *key, const char *format, ...)
{
    char value[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(value, sizeof value, format, arguments);
    va_end(arguments);
    t->failed |= av_dict_set(t->options, key, value, 0) < 0;
}

/* Later parameters win. */
static void add_params(tuner *t, const char *more)
{
    if (av_dict_get(*t->options, t->params, NULL, 0))
        t->failed |= av_dict_set(t->options, t->params, ":", AV_DICT_APPEND) < 0;
    t->failed |= av_dict_set(t->options, t->params, more, AV_DICT_APPEND) < 0;
}

PRINTF_LIKE(2) static void param(tuner *t, const char *format, ...)
{
    char text[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    add_params(t, text);
}

/* Puts static HDR metadata into the bitstream. The two scales are units per 1.0 and per nit, or 0
 * for an encoder that takes decimals. */
static void add_hdr(tuner *t, const char *display_key, const char *light_key, double per_unit,
                    double per_nit)
{
    const clip_info *clip = t->plan->clip;
    const AVMasteringDisplayMetadata *display =
        (const void *)clip_side_data(clip, AV_PKT_DATA_MASTERING_DISPLAY_METADATA).data;
    const AVContentLightMetadata *light =
        (const void *)clip_side_data(clip, AV_PKT_DATA_CONTENT_LIGHT_LEVEL).data;
    if (t->plan->frames.keeps_space && display && display->has_primaries &&
        display->has_luminance) {
        const AVRational luminance[2] = {display->max_luminance, display->min_luminance};
        const AVRational *pairs[] = {display->display_primaries[1], display->display_primaries[2],
                                     display->display_primaries[0], display->white_point,
                                     luminance};
        static const char *const names[] = {"G", "B", "R", "WP", "L"};
        char text[200] = "";
        for (int i = 0; i < COUNT(pairs); i++) {
            const double scale = !per_unit ? 1 : pairs[i] == luminance ? per_nit : per_unit;
            av_strlcatf(text, sizeof text, per_unit ? "%s(%.0f,%.0f)" : "%s(%.5f,%.5f)", names[i],
                        scale * av_q2d(pairs[i][0]), scale * av_q2d(pairs[i][1]));
        }
        param(t, "%s=%s", display_key, text);
    }
    if (t->plan->frames.keeps_space && light)
        param(t, "%s=%u,%u", light_key, light->MaxCLL, light->MaxFALL);
}

const char *const x264_presets[PRESET_COUNT] = {"ultrafast", "superfast", "veryfast", "faster",
                                                "fast",      "medium",    "slow",     "slower",
                                                "veryslow",  "placebo"};

int preset_of(const video_settings *settings)
{
    return settings->preset ? settings->preset - 1 : DEFAULT_PRESET;
}

const char *user_option(const video_settings *settings, const char *key)
{
    const char *rest;
    for (int i = settings->encoder_options.count - 1; i >= 0; i--)
        if (av_strstart(settings->encoder_options.pairs[i], key, &rest) && *rest == '=')
            return rest + 1;
    return NULL;
}

bool user_sets_rate(const video_settings *settings)
{
    const char *bit_rate = user_option(settings, "b"); /* 0 asks for constant quality */
    return (bit_rate && strtod(bit_rate, NULL) > 0) || user_option(settings, "qp");
}

static bool has_default_quality(const video_settings *settings)
{
    return settings->crf < 0 && settings->bitrate <= 0 && !user_sets_rate(settings);
}

bool stays_lossless(const output_plan *plan, enum AVCodecID id)
{
    return plan->clip->is_lossless && !plan->settings->plays_anywhere &&
           has_default_quality(plan->settings) && plan->clip->video->codecpar->codec_id == id;
}

static void tune_x264(tuner *t)
{
    /* `faster` at CRF 16 is as good as `medium` at 17 in two thirds of the time, and a little
     * larger. */
    set(t, "preset", "%s", t->settings->preset ? x264_presets[t->preset] : "faster");
    if (!t->settings->preset && has_default_quality(t->settings))
        set(t, "crf", "16");
    if (stays_lossless(t->plan, t->codec->codec_id))
        param(t, "qp=0");
    if (t->plan->frames.fields != AV_FIELD_PROGRESSIVE)
        param(t, t->plan->frames.fields == AV_FIELD_TT ? "tff=1" : "bff=1");
    add_hdr(t, "mastering-display", "cll", 50000, 10000);
    /* x264 signals the lowest profile whose tools it uses, and ultrafast uses the fewest. */
    const bool fits_main =
        t->codec->pix_fmt == AV_PIX_FMT_YUV420P && !(t->settings->crf >= 0 && t->settings->crf < 1);
    if (fits_main && t->profile == PROFILE(H264_MAIN)) {
        set(t, "profile", "main");
        param(t, "cabac=1");
    } else if (fits_main && t->profile > 0 && (t->profile & 0xff) == PROFILE(H264_BASELINE)) {
        set(t, "profile", "baseline");
    } else if (t->profile == PROFILE(H264_HIGH)) {
        param(t, "8x8dct=1");
    }
}

static void tune_x265(tuner *t)
{
    set(t, "preset", "%s", x264_presets[t->preset]);
    if (stays_lossless(t->plan, t->codec->codec_id))
        param(t, "lossless=1");
    add_hdr(t, "master-display", "max-cll", 50000, 10000);
    param(t, "log-level=%s",
          t->plan->job->run->reporter->level == SEVERITY_DETAIL ? "warning" : "error");
    if (t->codec->thread_count)
        param(t, "pools=%d", t->codec->thread_count);
    t->codec->thread_count = 0; /* which x265 takes as the number of frames in flight */
}

static void tune_svt_av1(tuner *t)
{
    set(t, "preset", "%d", (const int[PRESET_COUNT]){12, 11, 10, 9, 8, 7, 6, 4, 2, 0}[t->preset]);
    add_hdr(t, "mastering-display", "content-light", 0, 0);
    if (t->codec->color_range == AVCOL_RANGE_JPEG)
        param(t, "color-range=1");
    if (t->codec->thread_count)
        param(t, "lp=%d", t->codec->thread_count);
}

static void tune_aom(tuner *t)
{
    set(t, "cpu-used", "%d", (const int[PRESET_COUNT]){8, 8, 7, 7, 6, 5, 4, 3, 2, 0}[t->preset]);
    set(t, "row-mt", "1");
}

static void tune_vpx(tuner *t)
{
    set(t, "cpu-used", "%d", (const int[PRESET_COUNT]){5, 5, 4, 4, 3, 2, 1, 1, 0, 0}[t->preset]);
    if (t->codec->codec_id == AV_CODEC_ID_VP9)
        set(t, "row-mt", "1");
    else if (pixels_have_alpha(t->codec->pix_fmt))
        set(t, "auto-alt-ref", "0");
    if (t->codec->codec_id == AV_CODEC_ID_VP8 && !t->codec->bit_rate)
        t->codec->bit_rate = 1000000000; /* VP8's constant quality needs a ceiling */
}

static bool is_444(const tuner *t)
{
    return av_pix_fmt_desc_get(t->codec->pix_fmt)->log2_chroma_w == 0;
}

static void tune_prores(tuner *t)
{
    t->codec->profile = prores_profile_for(t->info, t->plan); /* which MXF's muxer needs */
    set(t, "profile", "%d", t->codec->profile);
}

/* DNxHD has no profiles. Each frame's header has a compression ID, which implies a bit rate. */
static int dnxhd_megabits(const tuner *t)
{
    static const struct {
        unsigned id;
        int megabits;
    } rows[] = {{1235, 175}, {1237, 115}, {1238, 175}, {1241, 185}, {1242, 120},
                {1243, 185}, {1250, 90},  {1251, 90},  {1252, 60},  {1253, 36}};
    const clip_info *clip = t->plan->clip;
    for (int i = 0; t->profile == PROFILE(DNXHD) && i < COUNT(rows); i++)
        if (AV_RB32(clip->first_packet + 40) == rows[i].id)
            return t->codec->pix_fmt == clip->first->format ? rows[i].megabits : 0;
    const bool interlaced_hd = t->codec->flags & AV_CODEC_FLAG_INTERLACED_DCT &&
                               t->codec->width == 1920 && t->codec->height == 1080;
    return interlaced_hd && !is_444(t) ? 185 : 0;
}

static void tune_dnx(tuner *t)
{
    const int megabits = t->info->profile ? 0 : dnxhd_megabits(t);
    if (megabits) {
        t->codec->bit_rate = megabits * 1000000LL;
        return;
    }
    t->codec->flags &=
        ~(AV_CODEC_FLAG_INTERLACED_DCT | AV_CODEC_FLAG_INTERLACED_ME); /* DNxHR has no fields */
    const bool light = t->profile == PROFILE(DNXHR_LB) || t->profile == PROFILE(DNXHR_SQ);
    set(t, "profile", "%d",
        t->info->profile                      ? t->info->profile->number
        : is_444(t)                           ? PROFILE(DNXHR_444)
        : pixels_depth(t->codec->pix_fmt) > 8 ? PROFILE(DNXHR_HQX)
        : light                               ? t->profile
                                              : PROFILE(DNXHR_HQ));
}

static void tune_ffv1(tuner *t)
{
    /* Version 3 has slices and checksums, but can lose the last chroma sample of an odd size. */
    const bool sliced = t->codec->width % 2 == 0 && t->codec->height % 2 == 0 &&
                        FFMIN(t->codec->width, t->codec->height) >= 32;
    t->codec->level = sliced ? 3 : 1;
    t->codec->gop_size = 1;
}

static const struct tuning {
    const char *names; /* of encoders */
    void (*tune)(tuner *t);
    const char *quality_key; /* "" for libavcodec's quantiser scale */
    double transparent;      /* the default quality, at which no loss is visible */
    const char *params;
} tunings[] = {
    {"libx264,libx264rgb", tune_x264, "crf", 17, "x264-params"},
    {"libx265", tune_x265, "crf", 18, "x265-params"},
    {"libsvtav1", tune_svt_av1, "crf", 20, "svtav1-params"},
    {"libaom-av1", tune_aom, "crf", 18, NULL},
    {"libvpx-vp9", tune_vpx, "crf", 18, NULL},
    {"libvpx", tune_vpx, "crf", 6, NULL},
    {"mpeg1video,mpeg2video,mpeg4,mjpeg", NULL, "", 2, NULL},
    {"prores_ks,prores_aw,prores", tune_prores, NULL, 0, NULL},
    {"dnxhd", tune_dnx, NULL, 0, NULL},
    {"ffv1", tune_ffv1, NULL, 0, NULL},
    {NULL, NULL, NULL, 0, NULL},
};

static const struct tuning *tuning_for(const AVCodec *codec)
{
    const struct tuning *tuning = tunings;
    while (tuning->names && !av_match_name(codec->name, tuning->names))
        tuning++;
    return tuning;
}

bool has_quality_scale(const AVCodec *codec)
{
    return tuning_for(codec)->quality_key != NULL;
}

bool set_bit_rate(AVCodecContext *codec, const video_settings *settings, bool has_quality_scale)
{
    if (settings->bitrate > 0)
        codec->bit_rate = llround(settings->bitrate);
    else if (has_quality_scale)
        codec->bit_rate = 0;
    else /* libavcodec's own default, 200 kb/s, ruins any picture; this is a bit a pixel */
        codec->bit_rate = (int64_t)(av_q2d(codec->framerate) * codec->width * codec->height);
    return codec->bit_rate || !has_quality_scale || (settings->crf < 0 && user_sets_rate(settings));
}

static void set_quality(tuner *t, const struct tuning *tuning)
{
    const double quality = t->settings->crf >= 0 ? t->settings->crf : tuning->transparent;
    const int64_t usual = t->codec->bit_rate;
    if (set_bit_rate(t->codec, t->settings, tuning->quality_key))
        return;
    if (*tuning->quality_key) {
        set(t, tuning->quality_key, "%g", quality);
    } else {
        t->codec->bit_rate = usual; /* which headers state, whatever the quality */
        t->codec->flags |= AV_CODEC_FLAG_QSCALE;
        t->codec->global_quality = (int)(FF_QP2LAMBDA * fmax(quality, 1));
    }
}

bool add_user_options(const AVCodec *codec, const video_settings *settings, AVDictionary **options)
{
    tuner t = {.options = options, .params = tuning_for(codec)->params};
    for (int i = 0; i < settings->encoder_options.count; i++) {
        const char *pair = settings->encoder_options.pairs[i], *value = strchr(pair, '=') + 1;
        char *key = av_strndup(pair, value - 1 - pair);
        if (key && t.params && strcmp(key, t.params) == 0)
            add_params(&t, value);
        else
            t.failed |= !key || av_dict_set(options, key, value, 0) < 0;
        av_free(key);
    }
    return !t.failed;
}

bool names_user_parameter(const char *message, const AVCodec *codec, const video_settings *settings)
{
    const char *params = tuning_for(codec)->params;
    for (int i = 0; params && i < settings->encoder_options.count; i++) {
        const char *rest;
        if (!av_strstart(settings->encoder_options.pairs[i], params, &rest) || *rest != '=')
            continue;
        for (; rest; rest = strchr(rest + 1, ':'))
            if (memmem(message, strlen(message), rest + 1, strcspn(rest + 1, "=")))
                return true;
    }
    return false;
}

bool tune_encoder(AVCodecContext *codec, const encoder_info *info, const output_plan *plan,
                  AVDictionary **options)
{
    const struct tuning *tuning = tuning_for(codec->codec);
    const AVCodecParameters *was = plan->clip->video->codecpar;
    tuner t = {.codec = codec,
               .info = info,
               .plan = plan,
               .settings = plan->settings,
               .options = options,
               .params = tuning->params,
               .preset = preset_of(plan->settings),
               .profile = plan->settings->plays_anywhere && codec->codec_id == AV_CODEC_ID_H264
                              ? PROFILE(H264_HIGH)
                          : was->codec_id == codec->codec_id ? was->profile
                                                             : PROFILE(UNKNOWN)};
    set_quality(&t, tuning);
    if (tuning->tune)
        tuning->tune(&t);
    return !t.failed;
}
