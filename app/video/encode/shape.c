/* What must be done to the pixels for them to play as the source did. */
#include "video/encode/encoder.h"

#include <math.h>

/* Players deinterlace by what the bitstream says. Editors go by the container too. */
static bool states_fields(const encoder_info *codec, const output_plan *plan)
{
    const container *c = plan->container;
    const AVFrame *first = plan->clip->first;
    if (codec->is_hardware)
        return !codec->lacks_fields;
    if (codec->id == AV_CODEC_ID_H264)
        return av_strstart(codec->name, "libx264", NULL);
    if (codec->id == AV_CODEC_ID_DNXHD) /* DNxHR has none, and DNxHD only in 1080 lines of 4:2:2 */
        return !codec->profile && first->width == 1920 && first->height == 1080 &&
               av_pix_fmt_desc_get(first->format)->log2_chroma_w;
    if (codec_is(codec->id, "mpeg2video,mpeg4,prores,dvvideo,ffv1,wrapped_avframe"))
        return true;
    return !codec_is(codec->id, "hevc,vp8,vp9,av1") && av_match_name(c->muxer, "mov,matroska,mxf");
}

bool makes_plain_video(const encoder_info *codec, const output_plan *plan)
{
    const video_settings *settings = plan->settings;
    if (settings->pixel_format || strcmp(codec->name, "libx264rgb") == 0)
        return false;
    if (codec->id != AV_CODEC_ID_H264)
        return settings->plays_anywhere && codec_is(codec->id, "hevc,vp9,av1");
    return settings->codec || plan->clip->video->codecpar->codec_id != AV_CODEC_ID_H264;
}

/* MPEG-2 names only a few shapes, and MXF's muxer takes DNx pixels to be square. */
static bool states_aspect(const encoder_info *codec, const container *c, const shown_size *size)
{
    const double shape = size->aspect * size->width / size->height;
    if (codec->id == AV_CODEC_ID_MPEG2VIDEO && !av_match_name(c->muxer, "mov,mp4,matroska"))
        return fabs(shape * 3 / 4 - 1) < 0.03 || fabs(shape * 9 / 16 - 1) < 0.03;
    return codec->id != AV_CODEC_ID_DNXHD || strcmp(c->muxer, "mxf") != 0;
}

/* Both sides are even, which suits any sampling. */
static void add_scaling(reshaping *r, const encoder_info *codec, const output_plan *plan)
{
    const clip_info *clip = plan->clip;
    const double aspect = clip->aspect.num ? av_q2d(clip->aspect) : 1;
    shown_size size = {clip->first->width, clip->first->height, r->transposes ? 1 / aspect : aspect,
                       clip_turning(clip).transposes && !r->transposes};
    reshaping_resize(r, &size.width, &size.height);
    const bool is_scaled = scale_size(&plan->settings->scale, 2, &size);
    r->squares_pixels =
        fabs(size.aspect - 1) > 0.005 && !states_aspect(codec, plan->container, &size);
    if (r->squares_pixels)
        size.width = 2 * (int)fmax(round(size.width * size.aspect / 2), 1);
    if (is_scaled || r->squares_pixels) {
        r->scaled_width = size.width;
        r->scaled_height = size.height;
    }
}

reshaping reshaping_for(const encoder_info *codec, const output_plan *plan)
{
    const clip_info *clip = plan->clip;
    const video_settings *settings = plan->settings;
    const bool states_shape = plan->container->quicktime;
    reshaping r = {0};
    if (!states_shape || scale_is_given(&settings->scale) || settings->burn) {
        const borders crop = clip_crop(clip);
        const turning turn = states_shape ? (turning){0} : clip_turning(clip);
        r = (reshaping){.crop_left = crop.left,
                        crop.top,
                        crop.right,
                        crop.bottom,
                        turn.transposes,
                        turn.flips_across,
                        turn.flips_down};
    }
    add_scaling(&r, codec, plan);
    const bool moves_fields =
        r.transposes || r.flips_down || r.crop_top % 2 || r.scaled_height || changes_rate(plan);
    if (clip->fields != AV_FIELD_PROGRESSIVE &&
        (moves_fields || settings->plays_anywhere || !states_fields(codec, plan)))
        r.deinterlaces = clip->fields;
    int width = clip->first->width, height = clip->first->height;
    reshaping_output_size(&r, &width, &height);
    r.makes_even = makes_plain_video(codec, plan) && (width % 2 || height % 2);
    return r;
}
