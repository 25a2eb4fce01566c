#include "video/encode/timing.h"

enum {
    COARSE_CLOCK = 1000 /* ticks a second, as in Matroska and FLV */
};

void warn_of_varying_rate(job *j)
{
    job_warn(j, "its frame rate varies, and the output holds only a constant one; frames were "
                "moved or repeated to fit");
}

void frame_clock_init(frame_clock *c, const output_plan *plan, const encoder_info *codec,
                      coded_stream *stream)
{
    const AVRational rate = plan->rate, tick = plan->tick;
    const bool is_uneven = av_div_q(av_inv_q(rate), tick).den != 1;
    *c = (frame_clock){plan, .first_pts = AV_NOPTS_VALUE, .last_pts = INT64_MIN,
                       .last_dts = INT64_MIN};
    c->evens_out = !plan->container->constant_rate && is_uneven && rate.num <= 240000 &&
                   tick.den <= (int64_t)COARSE_CLOCK * tick.num;
    stream->time_base = plan->container->constant_rate ? av_inv_q(rate)
                        : !c->evens_out                ? tick
                        : rate.num < COARSE_CLOCK      ? (AVRational){1, rate.num * COARSE_CLOCK}
                                                       : (AVRational){1, rate.num};
    c->numbers_frames =
        !plan->container->constant_rate &&
        (codec->counts_frames || codec_is(codec->id, "mpeg1video,mpeg2video,dvvideo") ||
         (codec->id == AV_CODEC_ID_MPEG4 && stream->time_base.den > UINT16_MAX));
    stream->codec_time_base = c->numbers_frames ? av_inv_q(rate) : stream->time_base;
}

int64_t frame_clock_count(const frame_clock *c, int64_t pts)
{
    return av_rescale_q(pts, c->plan->tick, c->plan->video.time_base);
}

void frame_clock_resume(frame_clock *c, int64_t first_pts)
{
    c->first_pts = frame_clock_count(c, first_pts);
}

void frame_clock_restart_codec(frame_clock *c)
{
    c->codec_start = c->frames;
    c->last_dts = INT64_MIN;
}

/* A time within one of the source's ticks of a whole number of frames is taken to be that. */
static int64_t evened(const frame_clock *c, int64_t time)
{
    const AVRational fine = c->plan->video.time_base;
    const int64_t step = av_rescale_q(1, av_inv_q(c->plan->rate), fine),
                  nearest = av_rescale(time, 1, step) * step;
    const int64_t tick = av_rescale_q_rnd(1, c->plan->tick, fine, AV_ROUND_UP);
    return FFABS(time - nearest) <= tick ? nearest : time;
}

void frame_clock_stamp_frame(frame_clock *c, AVFrame *frame)
{
    int64_t pts = frame_clock_count(c, frame->pts),
            duration = frame_clock_count(c, FRAME_DURATION(frame));
    if (c->plan->container->constant_rate) {
        if (c->frames && pts != c->last_pts + 1)
            warn_of_varying_rate(c->plan->job);
        duration = 1;
    } else if (c->evens_out && c->first_pts != AV_NOPTS_VALUE) {
        pts = c->first_pts + evened(c, pts - c->first_pts);
    }
    duration = c->evens_out ? FFMAX(evened(c, duration), 1) : duration;
    c->last_pts = pts = FFMAX(pts, c->last_pts + 1);
    c->first_pts = c->first_pts != AV_NOPTS_VALUE ? c->first_pts : pts;
    c->timing[c->frames % LONGEST_DELAY].pts = pts;
    c->timing[c->frames % LONGEST_DELAY].duration = duration;
    frame->pts = c->numbers_frames ? c->frames - c->codec_start : pts;
    FRAME_DURATION(frame) = c->numbers_frames ? 1 : duration;
    c->frames++;
}

/* A codec that reorders frames begins to decode before frame 0. */
static int64_t time_of_frame(const frame_clock *c, int64_t number)
{
    const int64_t index = (c->codec_start + FFMAX(number, 0)) % LONGEST_DELAY;
    return c->timing[index].pts + FFMIN(number, 0) * FFMAX(c->timing[index].duration, 1);
}

bool frame_clock_stamp_packet(frame_clock *c, AVPacket *packet)
{
    if (packet->dts != AV_NOPTS_VALUE && (packet->dts <= c->last_dts || packet->pts < packet->dts))
        return false;
    c->last_dts = packet->dts;
    if (c->numbers_frames) {
        packet->pts = time_of_frame(c, packet->pts);
        packet->dts = time_of_frame(c, packet->dts);
    }
    for (int64_t i = c->frames - 1; i >= 0 && i >= c->frames - LONGEST_DELAY; i--) {
        if (c->timing[i % LONGEST_DELAY].pts == packet->pts) {
            packet->duration = c->timing[i % LONGEST_DELAY].duration;
            break;
        }
    }
    return true;
}
