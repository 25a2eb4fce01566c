#include "video/clip/clip_color.h"

#include <math.h>

#include <libavutil/mastering_display_metadata.h>

#include "color/icc.h"

#define LEAST_PEAK 203.0 /* nits: SDR white. A lower figure is of a dark clip, or a mistake */
#define MOST_PEAK 10000.0

/* From QuickTime's "gama" box, or 0. */
static double clip_gamma(const clip_info *clip)
{
    const span fixed_point = clip_picture_box(clip, "gama");
    const double gamma = (double)span_number(fixed_point, 0, 4, BIG) / (1 << 16);
    return gamma >= 1 && gamma <= 3 ? gamma : 0;
}

/* The brightest pixel, or else the brightest that the colourist could see. 0 if neither is given.
 */
static float peak_nits(const clip_info *clip)
{
    const AVContentLightMetadata *light =
        (const void *)clip_side_data(clip, AV_PKT_DATA_CONTENT_LIGHT_LEVEL).data;
    const AVMasteringDisplayMetadata *display =
        (const void *)clip_side_data(clip, AV_PKT_DATA_MASTERING_DISPLAY_METADATA).data;
    const double shown = display && display->has_luminance ? av_q2d(display->max_luminance) : 0;
    const bool knows_display = shown >= LEAST_PEAK && shown <= MOST_PEAK;
    if (light && light->MaxCLL)
        return (float)av_clipd(light->MaxCLL, LEAST_PEAK, knows_display ? shown : MOST_PEAK);
    return knows_display ? (float)shown : 0;
}

color_space clip_color_space(const clip_info *clip)
{
    const AVFrame *first = clip->first;
    const span icc = clip_side_data(clip, AV_PKT_DATA_ICC_PROFILE);
    const double gamma = clip_gamma(clip);
    const color_space *of_feed = clip->feed ? &clip->feed->first.picture.space : NULL;
    if (of_feed && (of_feed->origin != SPACE_ASSUMED || color_space_is_scene(of_feed)))
        return *of_feed;
    color_space s = color_space_of_tags(first->color_primaries, first->color_trc, "bt709");
    if (s.formula.transfer == LG_TRANSFER_PQ)
        s.formula.peak_nits = peak_nits(clip);
    /* No camera tags log as HDR, so any word of log has outlived a conversion. */
    if (color_space_is_hdr(&s))
        return s;
    if (color_space_is_set(&clip->camera.space))
        return clip->camera.space;
    if (clip->camera.unknown_curve)
        return color_space_named("bt709", SPACE_ASSUMED, NULL);
    if (icc.size && first->color_trc == AVCOL_TRC_UNSPECIFIED)
        return icc_color_space(icc);
    if (gamma > 0 && first->color_trc == AVCOL_TRC_UNSPECIFIED) {
        if (fabs(gamma - 2.4) > 0.01)
            s = color_space_with_gamma(s, gamma);
        s.origin = SPACE_TAGGED;
        s.stated_by = "its tags";
    }
    return s;
}

look_input clip_look_input(const clip_info *clip)
{
    return (look_input){MEDIUM_CLIP,
                        .reel = clip_reel(clip),
                        .space = clip->color.space,
                        .is_float = clip->feed && clip->feed->first.input.is_float,
                        .is_plate = clip->feed && clip->feed->first.input.is_plate,
                        .unknown_curve = color_space_is_hdr(&clip->color.space)
                                             ? NULL
                                             : clip->camera.unknown_curve};
}

bool codec_hides_range(enum AVCodecID id)
{
    return id == AV_CODEC_ID_PRORES || id == AV_CODEC_ID_DNXHD;
}

bool clip_is_read_as_full(const clip_info *clip, const video_settings *settings,
                          const resolved_look *look)
{
    return look->expects_full_range && !settings->in_range &&
           codec_hides_range(clip->video->codecpar->codec_id);
}
