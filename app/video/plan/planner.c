#include "video/plan/planner.h"

#include <libavutil/dovi_meta.h>

#include "video/mux/convert.h"
#include "video/mux/metadata.h"

static bool check_dolby_vision(job *j, const clip_info *clip)
{
    const AVDOVIDecoderConfigurationRecord *dolby =
        (const void *)clip_side_data(clip, AV_PKT_DATA_DOVI_CONF).data;
    if (dolby && dolby->dv_profile != 4 && dolby->dv_profile != 7 &&
        dolby->dv_bl_signal_compatibility_id == 0)
        return job_fail(j,
                        "%s is Dolby Vision profile %d, whose colours only a Dolby decoder can "
                        "recover; export it as HDR10 or HLG first",
                        job_input_name(j), dolby->dv_profile);
    if (dolby)
        warn_of_dynamic_hdr(j, "Dolby Vision");
    return true;
}

bool plan_picture(output_plan *plan, encoder *e)
{
    job *j = plan->job;
    const clip_info *clip = plan->clip;
    if (!check_dolby_vision(j, clip) || !color_check(j, &clip->color, clip->first) ||
        !plan_look(plan))
        return false;

    const frame_rate asked = plan->settings->rate;
    plan->rate = asked.frames
                     ? av_div_q((AVRational){asked.frames, 1}, (AVRational){asked.seconds, 1})
                     : clip->rate;
    plan->tick = plan->settings->has_constant_rate ? av_inv_q(plan->rate) : clip->video->time_base;
    plan->tracks = av_calloc(clip->header->nb_streams, sizeof *plan->tracks);
    if (!plan->tracks)
        return job_fail_memory(j);
    plan->track_count = (int)clip->header->nb_streams;
    for (int i = 0; i < plan->track_count; i++)
        plan->tracks[i].in = clip->header->streams[i];
    plan->tracks[clip->video->index].action = TRACK_GRADED;
    plan->tracks[clip->video->index].picture = plan;
    return choose_encoder(plan, e) && !j->failed;
}

/* Editors open PCM in an MP4, and many do not open ALAC. */
static bool wants_pcm_in_mp4(const output_plan *plan)
{
    const int audio = plan->settings->audio;
    bool has_pcm = false, has_cover = false;
    for (const track *t = plan->tracks; t < plan->tracks + plan->track_count; t++) {
        const AVCodecParameters *codec = t->in->codecpar;
        has_pcm |= audio == AUDIO_PCM
                       ? codec->codec_type == AVMEDIA_TYPE_AUDIO
                       : audio <= AUDIO_COPY &&
                             av_strstart(avcodec_get_name(codec->codec_id), "pcm_", NULL);
        has_cover |= is_cover_art(t->in);
    }
    return strcmp(plan->container->muxer, "mp4") == 0 && has_pcm && (!has_cover || audio) &&
           codec_is(plan->video.parameters->codec_id, "h264,hevc,mpeg4");
}

bool output_plan_make(output_plan *plan, encoder *e)
{
    job *j = plan->job;
    if (!plan_picture(plan, e))
        return false;
    if (wants_pcm_in_mp4(plan))
        plan->container = &mp4_with_pcm;
    warn_of_picture_losses(plan, e);
    for (int i = 0; i < plan->track_count && !j->failed; i++)
        if (!plan->tracks[i].picture)
            choose_track_action(plan, &plan->tracks[i]);
    metadata_warn_of_losses(plan);
    return !j->failed;
}

void output_plan_free(output_plan *plan)
{
    for (int i = 0; i < plan->track_count; i++) {
        conversion_close(&plan->tracks[i]);
        av_packet_free(&plan->tracks[i].cover);
    }
    av_freep(&plan->tracks);
    avcodec_parameters_free(&plan->video.parameters);
    resolved_look_free(&plan->look);
}
