/* Fits the job's look to a clip and its output. */
#include "base/hash.h"
#include "video/clip/clip_color.h"
#include "video/plan/planner.h"

/* A photo's profile, such as Adobe RGB's, for which video has no tags. */
static bool has_untaggable_space(const clip_info *clip)
{
    const color_space *space = &clip->color.space;
    const lg_color_space_info info = color_space_info(space);
    return clip->feed && space->formula.kind == LG_COLOR_SDR &&
           (space->fit == ICC_IRREGULAR || info.primaries == CODE_UNSPECIFIED ||
            info.transfer == CODE_UNSPECIFIED);
}

/* y4m is for another program, so a user who names a space will tell that program too. */
static output_spaces spaces_of_output(const output_plan *plan)
{
    const container *c = plan->container;
    const bool is_y4m = container_may_take(c, AV_CODEC_ID_WRAPPED_AVFRAME);
    return c->untagged || ((is_y4m || has_untaggable_space(plan->clip)) &&
                           !look_names_output_space(plan->job->look->settings))
               ? OUTPUT_PLAIN_SDR
               : OUTPUT_ANY_SPACE;
}

static void describe_source(job *j, const clip_info *clip)
{
    j->width = clip->first->width;
    j->height = clip->first->height;
    j->source.rate = av_q2d(clip->rate);
    av_strlcpy(j->source.camera, clip->camera.name, sizeof j->source.camera);
    av_strlcpy(j->source.codec, avcodec_get_name(clip->video->codecpar->codec_id),
               sizeof j->source.codec);
}

/* The resolver knows nothing of how RGB is coded, which shapes the output too. */
static void record_coding(const output_plan *plan)
{
    const lg_range tagged = plan->clip->color.range, read = plan->input.range,
                   written = plan->settings->out_range ? LG_RANGE_USUAL : plan->look.output_range;
    if (read != tagged || (written && written != tagged) || plan->clip->has_container_tags)
        hash_numbers(&plan->job->look_additions, read, written, plan->input.matrix);
}

bool plan_look(output_plan *plan)
{
    const clip_info *clip = plan->clip;
    const char *asked = plan->settings->pixel_format;
    look_input input = clip_look_input(clip);
    input.output = spaces_of_output(plan);
    input.needs_curve = input.is_float || (asked && pixels_depth(av_get_pix_fmt(asked)) <= 8 &&
                                           pixels_depth(clip->first->format) > 8);
    describe_source(plan->job, clip);
    if (!job_resolve_look(plan->job, input, &plan->look))
        return false;
    plan->input = clip->color;
    plan->reads_full_range = clip_is_read_as_full(clip, plan->settings, &plan->look);
    if (plan->reads_full_range)
        color_set_range(&plan->input, LG_RANGE_FULL);
    record_coding(plan);
    return true;
}
