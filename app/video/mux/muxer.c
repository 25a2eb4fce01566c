#include "video/mux/muxer.h"

#include "video/libav/log.h"
#include "video/mux/convert.h"
#include "video/mux/header.h"
#include "video/mux/y4m.h"

static bool check_write(const muxer *m, int code)
{
    job *j = m->plan->job;
    return code >= 0 ||
           job_fail(j, "%s: cannot write it: %s", job_output_name(j), log_reason(code));
}

bool muxer_open(muxer *m, output_plan *plan, const char *path)
{
    *m = (muxer){.plan = plan};
    char *url = av_asprintf("%s:%s", path ? "file" : "pipe", path ? path : "1");
    log_clear();
    const int code = url ? header_write(plan, url, &m->format) : AVERROR(ENOMEM);
    av_free(url);
    return check_write(m, code);
}

/* Muxers refuse a packet whose time does not rise, as rounding or a careless source can cause. */
static void keep_rising(const AVFormatContext *format, track *t, AVPacket *packet)
{
    if (packet->dts == AV_NOPTS_VALUE && packet->pts == AV_NOPTS_VALUE)
        packet->pts = packet->dts =
            t->last_dts == AV_NOPTS_VALUE ? 0 : t->last_dts + packet->duration;
    if (packet->dts == AV_NOPTS_VALUE)
        return;
    if (t->last_dts != AV_NOPTS_VALUE)
        packet->dts =
            FFMAX(packet->dts, t->last_dts + !(format->oformat->flags & AVFMT_TS_NONSTRICT));
    packet->pts = FFMAX(packet->pts, packet->dts);
    t->last_dts = packet->dts;
}

static int write_packet(muxer *m, track *t, AVPacket *packet, AVRational time_base)
{
    packet->stream_index = t->out->index;
    packet->pos = -1;
    av_packet_rescale_ts(packet, time_base, t->out->time_base);
    keep_rising(m->format, t, packet);
    const int code = y4m_is_output(m->format) ? y4m_write_frame(m->format, packet)
                                              : av_interleaved_write_frame(m->format, packet);
    m->write_failed = code < 0;
    return code;
}

static int write_converted(void *m, track *t, AVPacket *packet)
{
    return write_packet(m, t, packet, t->encoder->time_base);
}

bool muxer_put_video(muxer *m, AVPacket *packet)
{
    track *t = &m->plan->tracks[m->plan->clip->video->index];
    log_clear();
    return check_write(m, write_packet(m, t, packet, m->plan->video.time_base));
}

/* `packet` is NULL at the end. */
static bool convert(muxer *m, track *t, const AVPacket *packet)
{
    job *j = m->plan->job;
    const bool audio = t->encoder->codec_type == AVMEDIA_TYPE_AUDIO;
    const int code = (audio ? convert_audio : convert_subtitle)(t, packet, write_converted, m);
    if (code >= 0 || m->write_failed)
        return check_write(m, code);
    if (code != AVERROR_INVALIDDATA)
        return job_fail(j, "%s: cannot convert track %d: %s", job_input_name(j), t->in->index,
                        log_reason(code));
    if (!m->plan->settings->salvage)
        return job_fail(
            j, "%s: track %d is damaged after %.2f s; add --salvage to keep what can be read",
            job_input_name(j), t->in->index,
            t->last_dts == AV_NOPTS_VALUE ? 0 : (double)t->last_dts * av_q2d(t->out->time_base));
    job_warn(j, "track %d is damaged; keeping what can be read", t->in->index);
    return true;
}

/* Some containers place sound only by counting its samples. */
static void check_continuity(const muxer *m, track *t, const AVPacket *packet)
{
    const output_plan *plan = m->plan;
    const bool counted =
        plan->container->constant_rate ||
        (plan->container->quicktime && av_get_exact_bits_per_sample(t->in->codecpar->codec_id));
    if (!counted || t->in->codecpar->codec_type != AVMEDIA_TYPE_AUDIO ||
        packet->pts == AV_NOPTS_VALUE || packet->duration <= 0)
        return;
    if (t->last_dts != AV_NOPTS_VALUE &&
        (double)(packet->pts - t->next_pts) * av_q2d(t->in->time_base) > 0.1)
        job_warn(plan->job,
                 "track %d has a gap that %s cannot hold, so the sound after it comes early; .mkv "
                 "keeps it",
                 t->in->index, plan->container->name);
    t->next_pts = packet->pts + packet->duration;
}

bool muxer_put_other(muxer *m, AVPacket *packet)
{
    track *t = &m->plan->tracks[packet->stream_index];
    log_clear();
    if (t->action == TRACK_CONVERTED)
        return convert(m, t, packet);
    if (t->action != TRACK_COPIED || is_cover_art(t->in))
        return true;
    check_continuity(m, t, packet);
    return check_write(m, write_packet(m, t, packet, t->in->time_base));
}

bool muxer_finish(muxer *m)
{
    const output_plan *plan = m->plan;
    for (track *t = plan->tracks; t < plan->tracks + plan->track_count; t++)
        if (t->action == TRACK_CONVERTED && !convert(m, t, NULL))
            return false;
    log_clear();
    return check_write(m, av_write_trailer(m->format)) &&
           check_write(m, avio_closep(&m->format->pb));
}

void muxer_close(muxer *m)
{
    if (m->format)
        avio_closep(&m->format->pb);
    avformat_free_context(m->format);
}
