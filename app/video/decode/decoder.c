#include "video/decode/decoder.h"

#include "video/libav/log.h"

enum {
    MOST_FAILURES = 1000 /* in a row with no new input: the decoder is stuck */
};

bool decoder_open(decoder *d, demuxer *input, const decoder_ops *ops, const decoder_config *config,
                  lg_error *why)
{
    const int64_t usual = av_rescale_q(1, av_inv_q(input->rate), input->video->time_base);
    *d = (decoder){input->job,
                   input,
                   ops,
                   .usual_duration = FFMAX(usual, 1),
                   .last_pts = AV_NOPTS_VALUE,
                   .starts_in_mid_clip = config->starts_in_mid_clip,
                   .lenient = config->starts_in_mid_clip || demuxer_clock_may_jump(input)};
    return ops->open(&d->state, config, why);
}

void decoder_close(decoder *d)
{
    if (d->state)
        d->ops->close(d->state);
    d->state = NULL;
}

/* Whether decoding may go on after this error. If not, it fails the job, unless on trial. */
static bool tolerate(decoder *d, int code)
{
    if (d->on_trial)
        return fail(&d->reason, "%s", log_reason(code));
    d->needs_software = code == AVERROR_PATCHWELCOME && d->ops->hardware;
    if (d->needs_software)
        return job_fail(d->job, "%s: %s cannot go on, since %s; use --device cpu",
                        job_input_name(d->job), d->ops->hardware, log_reason(code));
    if (code == AVERROR(ENOMEM))
        return job_fail_memory(d->job);
    if (code == AVERROR_EXTERNAL || code == AVERROR_PATCHWELCOME || code == AVERROR(ENOSYS))
        return job_fail(d->job, "%s: cannot decode its video: %s", job_input_name(d->job),
                        log_reason(code));
    const int64_t reached =
        d->last_pts == AV_NOPTS_VALUE ? 0 : file_time(d->input->video, d->last_pts);
    return d->lenient || demuxer_report_damage_at(d->input, "the picture is damaged", reached);
}

/* Encoders need every frame to have a time, later than the one before. */
static void set_time(decoder *d, AVFrame *frame)
{
    frame->pts =
        frame->best_effort_timestamp == AV_NOPTS_VALUE ? d->next_pts : frame->best_effort_timestamp;
    if (d->last_pts != AV_NOPTS_VALUE && frame->pts <= d->last_pts) {
        job_warn(d->job,
                 "some frames have times that repeat or run backwards; they were put in order");
        frame->pts = d->last_pts + 1;
    }
    if (FRAME_DURATION(frame) <= 0)
        FRAME_DURATION(frame) = d->usual_duration;
    d->last_pts = frame->pts;
    d->next_pts = frame->pts + FRAME_DURATION(frame);
}

/* Some decoders put the bitstream's "unspecified" in place of what the container says. */
static void complete_color_tags(decoder *d, AVFrame *frame)
{
    const container_tags *stated = &d->input->color,
                         own = {frame->color_primaries, frame->color_trc, frame->colorspace};
    if (own.primaries == AVCOL_PRI_UNSPECIFIED || own.primaries == AVCOL_PRI_RESERVED0)
        frame->color_primaries = stated->primaries;
    if (own.transfer == AVCOL_TRC_UNSPECIFIED || own.transfer == AVCOL_TRC_RESERVED0)
        frame->color_trc = stated->transfer;
    if (own.matrix == AVCOL_SPC_UNSPECIFIED ||
        (own.matrix == AVCOL_SPC_RGB && !pixels_are_rgb(pixels_format(frame))))
        frame->colorspace = stated->matrix;
    d->used_container_tags |=
        (frame->colorspace != own.matrix && stated->matrix != AVCOL_SPC_UNSPECIFIED) ||
        (frame->color_trc != own.transfer && stated->transfer != AVCOL_TRC_UNSPECIFIED);
}

static read_result accept_frame(decoder *d, clip_frame *frame)
{
    set_time(d, frame->av);
    complete_color_tags(d, frame->av);
    if (!frame->av->decode_error_flags || tolerate(d, AVERROR_INVALIDDATA))
        return READ_FRAME;
    frame_free(frame);
    return READ_FAILED;
}

static bool send_packet(decoder *d, AVPacket *packet)
{
    d->started |= packet->flags & AV_PKT_FLAG_KEY;
    if (!d->started && !d->starts_in_mid_clip && !(packet->flags & AV_PKT_FLAG_DISCARD))
        job_warn(d->job, "skipped the frames before its first key frame, which cannot be decoded");
    /* An empty packet would end the stream. */
    const int code = d->started && packet->size ? d->ops->send(d->state, packet) : 0;
    av_packet_unref(packet);
    return code >= 0 || tolerate(d, code);
}

read_result decoder_read(decoder *d, clip_frame *frame, AVPacket *packet)
{
    for (;;) {
        log_clear();
        const int code = d->ops->receive(d->state, frame);
        if (code >= 0)
            return accept_frame(d, frame);
        if (code == AVERROR_EOF)
            return READ_END;
        if (code != AVERROR(EAGAIN)) {
            if (!tolerate(d, code))
                return READ_FAILED;
            if (++d->failures > MOST_FAILURES)
                return READ_END;
            continue;
        }

        d->failures = 0;
        const read_result result =
            d->takes_one_packet && d->started ? READ_END : demuxer_read(d->input, packet);
        if (result == READ_END) {
            const int flushed = d->ops->send(d->state, NULL);
            if (flushed == AVERROR_EOF)
                return READ_END;
            if (flushed < 0 && !tolerate(d, flushed))
                return READ_FAILED;
        } else if (result == READ_FAILED || packet->stream_index != d->input->video->index) {
            return result;
        } else if (!send_packet(d, packet)) {
            return READ_FAILED;
        }
    }
}
