#include "video/mux/muxer.h"

#include <libavutil/fifo.h>

#include "video/libav/log.h"
#include "video/mux/convert.h"
#include "video/mux/header.h"
#include "video/mux/quicktime.h"
#include "video/mux/y4m.h"

enum {
    LEAD = AV_TIME_BASE,              /* by which the other tracks may be ahead of the picture */
    LATEST_SOUND = 10 * AV_TIME_BASE, /* by which a source may store it after its picture */
    PACKET_OVERHEAD = 1024,
    MOST_WAITING_BYTES = 64 << 20
};

static bool check_write(const muxer *m, int code)
{
    job *j = m->plan->job;
    return code >= 0 ||
           job_fail(j, "%s: cannot write it: %s", job_output_name(j), log_reason(code));
}

bool muxer_open(muxer *m, output_plan *plan, const char *path)
{
    *m = (muxer){plan, path, plan->container->quicktime ? quicktime_gap(plan) : 0,
                 .waiting = av_fifo_alloc2(64, sizeof(AVPacket *), AV_FIFO_FLAG_AUTO_GROW)};
    char *url = av_asprintf("%s:%s", path ? "file" : "pipe", path ? path : "1");
    log_clear();
    const int code =
        url && m->waiting ? header_write(plan, url, m->gap, &m->format) : AVERROR(ENOMEM);
    av_free(url);
    return check_write(m, code);
}

/* Muxers refuse a packet whose time does not rise, as rounding or a careless source can cause.
 * An encoder's own times have been checked, so a picture moves only by such rounding. */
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
    track_record_add(&t->written, packet, t->out->time_base);
    const int code = y4m_is_output(m->format) ? y4m_write_frame(m->format, packet)
                                              : av_interleaved_write_frame(m->format, packet);
    m->write_failed = code < 0;
    return code;
}

/* Matroska rounds times to milliseconds, and may give a packet no duration. In an MP4 the first
 * would make the sound jitter, and the second would cut off its last packet. */
static int write_copied_sound(muxer *m, track *t, AVPacket *packet)
{
    const AVRational from = t->in->time_base, to = t->out->time_base;
    AVCodecParameters *codec = t->in->codecpar;
    const int samples = av_get_audio_frame_duration2(codec, packet->size);
    if (packet->dts == AV_NOPTS_VALUE || codec->sample_rate <= 0)
        return write_packet(m, t, packet, from);
    /* Only an edit list can hide sound that was trimmed away. One packet may prime the decoder. */
    if (!m->plan->container->quicktime && packet->dts + 2 * packet->duration <= 0 &&
        packet->dts < 0)
        return 0;
    /* Where tracks have no times, sound from before 0:00 would push the picture back. */
    if (m->plan->container->constant_rate && packet->dts < 0) {
        if (packet->dts + packet->duration / 2 < 0)
            return 0;
        packet->dts = 0;
    }
    if (t->last_dts == AV_NOPTS_VALUE)
        t->sample_clock = AV_NOPTS_VALUE;
    packet->pts = packet->dts =
        av_rescale_delta(from, packet->dts, (AVRational){1, codec->sample_rate},
                         FFMAX(samples ? samples : codec->frame_size, 0), &t->sample_clock, to);
    packet->duration = av_rescale_q(packet->duration, from, to);
    if (!packet->duration && t->last_dts != AV_NOPTS_VALUE)
        packet->duration =
            av_clip64(packet->dts - t->last_dts, 0, av_rescale_q(LEAD, AV_TIME_BASE_Q, to));
    return write_packet(m, t, packet, to);
}

static int write_converted(void *m, track *t, AVPacket *packet)
{
    return write_packet(m, t, packet, t->encoder->time_base);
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

static bool write_other(muxer *m, AVPacket *packet)
{
    track *t = &m->plan->tracks[packet->stream_index];
    log_clear();
    if (t->action == TRACK_CONVERTED)
        return convert(m, t, packet);
    return check_write(m, t->in->codecpar->codec_type == AVMEDIA_TYPE_AUDIO
                              ? write_copied_sound(m, t, packet)
                              : write_packet(m, t, packet, t->in->time_base));
}

/* Those that are due by `time`, and any more that memory cannot hold. */
static bool write_waiting(muxer *m, int64_t time)
{
    bool ok = true;
    for (AVPacket *packet; ok && av_fifo_peek(m->waiting, &packet, 1, 0) >= 0;
         av_packet_free(&packet)) {
        const AVStream *stream = m->plan->tracks[packet->stream_index].in;
        if (packet->dts != AV_NOPTS_VALUE && file_time(stream, packet->dts) > time &&
            m->waiting_bytes < MOST_WAITING_BYTES)
            break;
        av_fifo_drain2(m->waiting, 1);
        m->waiting_bytes -= packet->size + PACKET_OVERHEAD;
        ok = write_other(m, packet);
    }
    return ok;
}

bool muxer_put_other(muxer *m, AVPacket *packet)
{
    const track *t = &m->plan->tracks[packet->stream_index];
    if ((t->action != TRACK_COPIED && t->action != TRACK_CONVERTED) || is_cover_art(t->in))
        return true;
    AVPacket *kept = av_packet_clone(packet);
    if (!kept || av_fifo_write(m->waiting, &kept, 1) < 0) {
        av_packet_free(&kept);
        return job_fail_memory(m->plan->job);
    }
    m->waiting_bytes += packet->size + PACKET_OVERHEAD;
    return write_waiting(m, m->picture_time + LEAD);
}

/* Where all tracks must end together, silence follows each sound that has ended before `time`. */
static bool pad_sound(muxer *m, int64_t time, bool all_have_ended)
{
    const output_plan *plan = m->plan;
    int code = 0;
    for (track *t = plan->tracks; code >= 0 && t < plan->tracks + plan->track_count; t++)
        if (plan->container->ends_together && t->samples &&
            (all_have_ended || t->survey.end - plan->clip->origin < time - LATEST_SOUND))
            code = pad_audio(t, time, write_converted, m);
    return check_write(m, code);
}

bool muxer_put_video(muxer *m, AVPacket *packet)
{
    const output_plan *plan = m->plan;
    track *t = &plan->tracks[packet->stream_index];
    log_clear();
    if (!check_write(m, write_packet(m, t, packet, t->picture->video.time_base)))
        return false;
    if (t->picture == plan)
        m->picture_time = t->written.end;
    return write_waiting(m, m->picture_time + LEAD) && pad_sound(m, m->picture_time, false);
}

bool muxer_finish(muxer *m)
{
    const output_plan *plan = m->plan;
    lg_error why;
    if (!write_waiting(m, INT64_MAX) || !pad_sound(m, m->picture_time, true))
        return false;
    for (track *t = plan->tracks; t < plan->tracks + plan->track_count; t++)
        if (t->action == TRACK_CONVERTED && !convert(m, t, NULL))
            return false;
    log_clear();
    return check_write(m, av_write_trailer(m->format)) &&
           check_write(m, avio_closep(&m->format->pb)) &&
           (quicktime_finish(plan, m->path, m->gap, &why) ||
            job_fail(plan->job, "%s: cannot write it: %s", job_output_name(plan->job),
                     why.message));
}

void muxer_close(muxer *m)
{
    for (AVPacket *packet; m->waiting && av_fifo_read(m->waiting, &packet, 1) >= 0;)
        av_packet_free(&packet);
    av_fifo_freep2(&m->waiting);
    if (m->format)
        avio_closep(&m->format->pb);
    avformat_free_context(m->format);
}
