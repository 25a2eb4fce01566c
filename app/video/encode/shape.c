/* What must be done to the pixels for them to play as the source did. */
#include "video/encode/encoder.h"

/* Players deinterlace by what the bitstream says. Editors go by the container too. */
static bool states_fields(const encoder_info *codec, const container *c)
{
    if (codec->is_hardware)
        return !codec->lacks_fields;
    if (codec->id == AV_CODEC_ID_H264)
        return av_strstart(codec->name, "libx264", NULL);
    if (codec_is(codec->id, "mpeg2video,mpeg4,prores,dvvideo,ffv1,wrapped_avframe"))
        return true;
    return !codec_is(codec->id, "hevc,vp8,vp9,av1") && av_match_name(c->muxer, "mov,matroska,mxf");
}

/* Frames go to the screen by x' = a x + c y and y' = b x + d y. */
static void follow_display_matrix(reshaping *r, const int32_t *matrix)
{
    const int64_t a = matrix[0], b = matrix[1], c = matrix[3], d = matrix[4];
    r->transposes = FFABS(b) > FFABS(a);
    r->flips_across = (r->transposes ? c : a) < 0;
    r->flips_down = (r->transposes ? b : d) < 0;
}

bool makes_plain_h264(const encoder_info *codec, const output_plan *plan)
{
    return codec->id == AV_CODEC_ID_H264 && !plan->settings->pixel_format &&
           plan->clip->video->codecpar->codec_id != AV_CODEC_ID_H264 &&
           strcmp(codec->name, "libx264rgb") != 0;
}

reshaping reshaping_for(const encoder_info *codec, const output_plan *plan)
{
    const clip_info *clip = plan->clip;
    const int32_t *matrix = (const void *)clip_side_data(clip, AV_PKT_DATA_DISPLAYMATRIX).data;
    reshaping r = {0};
    if (!plan->container->quicktime) {
        const borders crop = clip_crop(clip);
        r = (reshaping){.crop_left = crop.left, crop.top, crop.right, crop.bottom};
        if (matrix)
            follow_display_matrix(&r, matrix);
    }
    const bool moves_fields = r.transposes || r.flips_down || r.crop_top % 2;
    if (clip->fields != AV_FIELD_PROGRESSIVE &&
        (moves_fields || !states_fields(codec, plan->container)))
        r.deinterlaces = clip->fields;
    int width = clip->first->width, height = clip->first->height;
    reshaping_resize(&r, &width, &height);
    r.makes_even = makes_plain_h264(codec, plan) && (width % 2 || height % 2);
    return r;
}
