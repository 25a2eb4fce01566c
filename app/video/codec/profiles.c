#include "video/codec/profiles.h"

#define FORMATS(...)                 \
    {                                \
        __VA_ARGS__, AV_PIX_FMT_NONE \
    }
#define PRORES(name) AV_CODEC_ID_PRORES, PROFILE(PRORES_##name)
#define DNXHR(name) AV_CODEC_ID_DNXHD, PROFILE(DNXHR_##name)

static const codec_profile profiles[] = {
    {"prores-proxy", PRORES(PROXY), "proxy,0", FORMATS(AV_PIX_FMT_YUV422P10)},
    {"prores-lt", PRORES(LT), "lt,1", FORMATS(AV_PIX_FMT_YUV422P10)},
    {"prores-422", PRORES(STANDARD), "standard,2", FORMATS(AV_PIX_FMT_YUV422P10)},
    {"prores-hq", PRORES(HQ), "hq,3", FORMATS(AV_PIX_FMT_YUV422P10)},
    {"prores-4444", PRORES(4444), "4444,4", FORMATS(AV_PIX_FMT_YUV444P10, AV_PIX_FMT_YUVA444P10)},
    {"prores-xq", PRORES(XQ), "4444xq,5", FORMATS(AV_PIX_FMT_YUV444P10, AV_PIX_FMT_YUVA444P10)},
    {"dnxhr-lb", DNXHR(LB), "dnxhr_lb,1", FORMATS(AV_PIX_FMT_YUV422P)},
    {"dnxhr-sq", DNXHR(SQ), "dnxhr_sq,2", FORMATS(AV_PIX_FMT_YUV422P)},
    {"dnxhr-hq", DNXHR(HQ), "dnxhr_hq,3", FORMATS(AV_PIX_FMT_YUV422P)},
    {"dnxhr-hqx", DNXHR(HQX), "dnxhr_hqx,4", FORMATS(AV_PIX_FMT_YUV422P10)},
    {"dnxhr-444", DNXHR(444), "dnxhr_444,5", FORMATS(AV_PIX_FMT_YUV444P10, AV_PIX_FMT_GBRP10)},
};

const codec_profile *find_profile(const char *name, const video_settings *settings)
{
    const enum AVCodecID codec = av_stristart(name, "prores", NULL) ? AV_CODEC_ID_PRORES
                                 : av_stristart(name, "dnxh", NULL) ? AV_CODEC_ID_DNXHD
                                                                    : AV_CODEC_ID_NONE;
    const char *option = "";
    const codec_profile *named = NULL, *by_option = NULL;
    for (int i = 0; i < settings->encoder_options.count; i++)
        av_strstart(settings->encoder_options.pairs[i], "profile=", &option);
    for (const codec_profile *p = profiles; p < profiles + COUNT(profiles); p++) {
        if (av_strcasecmp(name, p->name) == 0)
            named = p;
        if (p->codec == codec && *option && av_match_name(option, p->options))
            by_option = p;
    }
    return by_option && (named || !strchr(name, '-')) ? by_option : named;
}

int prores_profile_for(const encoder_info *info, const output_plan *plan)
{
    const AVCodecParameters *was = plan->clip->video->codecpar;
    const bool is_444 = av_pix_fmt_desc_get(plan->frames.format)->log2_chroma_w == 0;
    if (info->profile)
        return info->profile->number;
    for (const codec_profile *p = profiles;
         p->codec == AV_CODEC_ID_PRORES && !plan->settings->takes_usual_profile; p++)
        if (was->codec_id == p->codec && was->profile == p->number &&
            is_444 == (p->number >= PROFILE(PRORES_4444)))
            return p->number;
    return is_444 ? PROFILE(PRORES_4444) : PROFILE(PRORES_HQ);
}
