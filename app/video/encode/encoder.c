#include "video/encode/encoder.h"

#include "video/libav/log.h"

#define SOUND_TAIL 0.1 /* seconds: what a codec's padding may add */

void warn_of_dynamic_hdr(job *j, const char *name)
{
    job_warn(j, "dropped its %s metadata, which describes the ungraded picture", name);
}

void encoder_warn_of_losses(const encoder *e, const AVFrame *frame)
{
    static const struct {
        enum AVFrameSideDataType type;
        const char *name;
    } dynamic[] = {{AV_FRAME_DATA_DOVI_RPU_BUFFER, "Dolby Vision"},
                   {AV_FRAME_DATA_DOVI_METADATA, "Dolby Vision"},
                   {AV_FRAME_DATA_DYNAMIC_HDR_PLUS, "HDR10+"},
                   {AV_FRAME_DATA_DYNAMIC_HDR_VIVID, "HDR Vivid"}};
    for (int i = 0; i < COUNT(dynamic); i++)
        if (av_frame_get_side_data(frame, dynamic[i].type))
            warn_of_dynamic_hdr(e->plan->job, dynamic[i].name);
    if (av_frame_get_side_data(frame, AV_FRAME_DATA_A53_CC) && changes_rate(e->plan))
        job_warn(e->plan->job, "dropped its closed captions, which are tied to its frame rate");
    else if (av_frame_get_side_data(frame, AV_FRAME_DATA_A53_CC) && !e->codec.keeps_captions)
        job_warn(e->plan->job,
                 "dropped its closed captions, which %s cannot carry here; --codec h264 keeps them",
                 e->codec.name);
}

static bool survives_grading(const encoder *e, enum AVFrameSideDataType type)
{
    switch (type) {
    case AV_FRAME_DATA_A53_CC:
    case AV_FRAME_DATA_S12M_TIMECODE:
        return !changes_rate(e->plan);
    case AV_FRAME_DATA_AFD:
    case AV_FRAME_DATA_STEREO3D:
        return true;
    case AV_FRAME_DATA_MASTERING_DISPLAY_METADATA:
    case AV_FRAME_DATA_CONTENT_LIGHT_LEVEL:
    case AV_FRAME_DATA_ICC_PROFILE:
        return e->plan->frames.keeps_space;
    default:
        return false;
    }
}

/* Replaces what the decoder said about the frame with what is true of the graded one. */
static void retag(const encoder *e, AVFrame *frame)
{
    const AVCodecParameters *stream = e->plan->video.parameters;
    encoder_warn_of_losses(e, frame);
    for (int i = frame->nb_side_data - 1; i >= 0; i--)
        if (i < frame->nb_side_data && !survives_grading(e, frame->side_data[i]->type))
            av_frame_remove_side_data(frame, frame->side_data[i]->type);
    frame->pict_type = AV_PICTURE_TYPE_NONE;
    frame->crop_left = frame->crop_top = frame->crop_right = frame->crop_bottom = 0;
    frame->sample_aspect_ratio = stream->sample_aspect_ratio;
    frame->colorspace = stream->color_space;
    frame->color_range = stream->color_range;
    frame->color_primaries = stream->color_primaries;
    frame->color_trc = stream->color_trc;
}

/* `frame` is NULL at the end. */
static bool encode(encoder *e, const clip_frame *frame)
{
    job *j = e->plan->job;
    if (frame) {
        retag(e, frame->av);
        if (!e->clock.frames && !frame_thumbnail(frame, &e->first))
            return job_fail_memory(j);
        frame_clock_stamp_frame(&e->clock, frame->av);
    }
    log_clear();
    int code = e->codec.ops->send(e->state, frame);
    while (code >= 0 && (code = e->codec.ops->receive(e->state, e->packet)) >= 0) {
        if (!frame_clock_stamp_packet(&e->clock, e->packet))
            return job_fail(j, "%s: %s gave its frames impossible times; try --encoder-opt bf=0",
                            job_output_name(j), e->codec.name);
        e->packet->stream_index = e->plan->clip->video->index;
        if (!e->write(e->context, e->packet))
            return false;
    }
    return code == AVERROR(EAGAIN) || code == AVERROR_EOF ||
           job_fail(j, "%s: %s failed: %s", job_output_name(j), e->codec.name, log_reason(code));
}

static bool has_other_tracks(const output_plan *plan)
{
    for (const track *t = plan->tracks; t < plan->tracks + plan->track_count; t++)
        if (t->action != TRACK_GRADED && track_is_written(t))
            return true;
    return false;
}

/* Encodes `frame` again for each of the `count` places before frame number `end`. */
static bool repeat(encoder *e, const clip_frame *frame, int64_t count, int64_t end)
{
    const output_plan *plan = e->plan;
    job *j = plan->job;
    if ((double)count * av_q2d(plan->video.time_base) > LONGEST_GAP)
        return job_fail(
            j, "%s: its picture stops for over %d s, which %s could hold only by repeating it",
            job_input_name(j), LONGEST_GAP, plan->container->name);
    bool ok = true;
    for (int64_t number = end - count; ok && number < end; number++) {
        clip_frame again = frame_share(frame);
        if (!again.av)
            return job_fail_memory(j);
        av_frame_remove_side_data(again.av, AV_FRAME_DATA_A53_CC);
        again.av->pts = av_rescale_q(number, plan->video.time_base, plan->tick);
        ok = encode(e, &again);
        frame_free(&again);
    }
    return ok;
}

static bool keep_as_previous(encoder *e, const clip_frame *frame)
{
    frame_free(&e->previous);
    e->previous = frame_share(frame);
    return e->previous.av || job_fail_memory(e->plan->job);
}

/* In a container that stores no times, a picture that stays on screen must be written again. A late
 * start is filled too, if there are other tracks to stay in step with. */
static bool fill_gap(encoder *e, const clip_frame *next)
{
    const int64_t number = frame_clock_count(&e->clock, next->av->pts);
    const int64_t gap = e->clock.frames             ? number - (e->clock.last_pts + 1)
                        : has_other_tracks(e->plan) ? number
                                                    : 0;
    if (gap > 0 && e->clock.frames)
        warn_of_varying_rate(e->plan->job);
    return repeat(e, e->previous.av ? &e->previous : next, gap, number) &&
           keep_as_previous(e, next);
}

/* Where all tracks must end together, the last frame stays for as long as there is sound. */
static bool hold_last_frame(encoder *e)
{
    const output_plan *plan = e->plan;
    const int64_t end = av_rescale_q_rnd(e->sound_end, AV_TIME_BASE_Q, plan->video.time_base,
                                         AV_ROUND_UP),
                  count = end - (e->clock.last_pts + 1);
    if (!plan->container->ends_together || !e->previous.av ||
        (double)count * av_q2d(plan->video.time_base) <= SOUND_TAIL)
        return true;
    job_note(plan->job, "%s ends with its picture, so the last frame is held until the sound ends",
             plan->container->name);
    return repeat(e, &e->previous, count, end);
}

static bool wait_for(const encoder *e, clip_frame *frame)
{
    job *j = e->plan->job;
    lg_error error;
    return frame_wait(frame, &error) || job_fail(j, "%s: %s", job_input_name(j), error.message);
}

bool encoder_put(encoder *e, clip_frame *frame)
{
    if (frame && !wait_for(e, frame))
        return false;
    if (e->plan->container->constant_rate && !(frame ? fill_gap(e, frame) : hold_last_frame(e)))
        return false;
    return encode(e, frame);
}

bool encoder_skip(encoder *e, clip_frame *frame)
{
    if (!wait_for(e, frame) || (e->plan->container->constant_rate && !keep_as_previous(e, frame)))
        return false;
    frame_clock_stamp_frame(&e->clock, frame->av);
    frame_clock_restart_codec(&e->clock);
    return true;
}

bool encoder_drain(encoder *e)
{
    return encode(e, NULL);
}
