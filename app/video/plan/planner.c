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

bool output_plan_make(output_plan *plan, encoder *e)
{
    job *j = plan->job;
    const clip_info *clip = plan->clip;
    if (!check_dolby_vision(j, clip) || !color_check(j, &clip->color, clip->first) ||
        !plan_look(plan))
        return false;

    plan->tracks = av_calloc(clip->header->nb_streams, sizeof *plan->tracks);
    if (!plan->tracks)
        return job_fail_memory(j);
    plan->track_count = (int)clip->header->nb_streams;
    for (int i = 0; i < plan->track_count; i++)
        plan->tracks[i].in = clip->header->streams[i];
    plan->tracks[clip->video->index].action = TRACK_GRADED;

    if (!choose_encoder(plan, e) || j->failed)
        return false;
    warn_of_picture_losses(plan, e);
    for (int i = 0; i < plan->track_count && !j->failed; i++)
        if (plan->tracks[i].action != TRACK_GRADED)
            choose_track_action(plan, &plan->tracks[i]);
    metadata_warn_of_losses(plan);
    return !j->failed;
}

void output_plan_free(output_plan *plan)
{
    for (int i = 0; i < plan->track_count; i++)
        conversion_close(&plan->tracks[i]);
    av_freep(&plan->tracks);
    avcodec_parameters_free(&plan->video.parameters);
    resolved_look_free(&plan->look);
}
