#include "video/writer.h"

#include "video/log.h"
#include "video/muxer.h"
#include "video/y4m.h"

enum {
    LONGEST_GAP = 3600 /* seconds */
};

static bool check_write(const writer *w, int code)
{
    job *t = w->delivery->job;
    return code >= 0 ||
           job_fail(t, "%s: cannot write it: %s", job_output_name(t), log_reason(code));
}

bool writer_open(writer *w, delivery *d, const char *path)
{
    *w = (writer){.delivery = d, .encoded = av_packet_alloc()};
    char *url = av_asprintf("%s:%s", path ? "file" : "pipe", path ? path : "1");
    log_clear();
    const int code = url && w->encoded ? muxer_open(d, url, &w->format) : AVERROR(ENOMEM);
    av_free(url);
    return check_write(w, code);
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

static int write_packet(writer *w, track *t, AVPacket *packet, AVRational time_base)
{
    packet->stream_index = t->out->index;
    packet->pos = -1;
    av_packet_rescale_ts(packet, time_base, t->out->time_base);
    keep_rising(w->format, t, packet);
    const int code = y4m_is_output(w->format) ? y4m_write_frame(w->format, packet)
                                              : av_interleaved_write_frame(w->format, packet);
    w->write_failed = code < 0;
    return code;
}

static int write_converted(void *w, track *t, AVPacket *packet)
{
    return write_packet(w, t, packet, t->encoder->time_base);
}

/* `frame` is NULL at the end. */
static bool encode(writer *w, AVFrame *frame)
{
    delivery *d = w->delivery;
    track *video = &d->tracks[d->source->input.video->index];
    log_clear();
    int code = encoder_send(&d->encoder, frame);
    while (code >= 0 && (code = encoder_receive(&d->encoder, w->encoded)) >= 0)
        code = write_packet(w, video, w->encoded, d->encoder.codec->time_base);
    if (w->write_failed)
        return check_write(w, code);
    return code == AVERROR(EAGAIN) || code == AVERROR_EOF ||
           job_fail(d->job, "%s: %s failed: %s", job_output_name(d->job),
                    d->encoder.codec->codec->name, log_reason(code));
}

/* Where frames have no times, a picture that stays on screen has to be written again. */
static bool fill_gap(writer *w, const AVFrame *next)
{
    const delivery *d = w->delivery;
    const encoder *e = &d->encoder;
    const bool alone = w->format->nb_streams == 1; /* then a late start is in step with nothing */
    const int64_t gap = !w->shown && alone ? 0 : encoder_gap_before(e, next);
    if ((double)gap * av_q2d(e->codec->time_base) > LONGEST_GAP)
        return job_fail(
            d->job, "%s: its picture stops for over %d s, which %s could hold only by repeating it",
            job_input_name(d->job), LONGEST_GAP, d->container->name);
    if (gap > 0 && w->shown)
        warn_of_varying_rate(d->job);
    bool ok = true;
    for (int64_t left = gap; ok && left > 0; left--) {
        AVFrame *again = av_frame_clone(w->shown ? w->shown : next);
        if (!again)
            return job_fail_memory(d->job);
        av_frame_remove_side_data(again, AV_FRAME_DATA_A53_CC);
        again->pts =
            next->pts - av_rescale_q(left, e->codec->time_base, d->source->input.video->time_base);
        ok = encode(w, again);
        av_frame_free(&again);
    }
    av_frame_free(&w->shown);
    w->shown = av_frame_clone(next);
    return ok && (w->shown || job_fail_memory(d->job));
}

bool writer_put_frame(writer *w, AVFrame *frame)
{
    return (!w->delivery->container->constant_rate || fill_gap(w, frame)) && encode(w, frame);
}

/* `packet` is NULL at the end. */
static bool convert(writer *w, track *t, const AVPacket *packet)
{
    job *j = w->delivery->job;
    const bool audio = t->encoder->codec_type == AVMEDIA_TYPE_AUDIO;
    const int code = (audio ? convert_audio : convert_subtitle)(t, packet, write_converted, w);
    if (code >= 0 || w->write_failed)
        return check_write(w, code);
    if (code != AVERROR_INVALIDDATA)
        return job_fail(j, "%s: cannot convert track %d: %s", job_input_name(j), t->in->index,
                        log_reason(code));
    if (!w->delivery->source->input.settings->salvage)
        return job_fail(
            j, "%s: track %d is damaged after %.2f s; add --salvage to keep what can be read",
            job_input_name(j), t->in->index,
            t->last_dts == AV_NOPTS_VALUE ? 0 : (double)t->last_dts * av_q2d(t->out->time_base));
    job_warn(j, "track %d is damaged; keeping what can be read", t->in->index);
    return true;
}

/* Some containers place sound only by counting its samples. */
static void check_continuity(const writer *w, track *t, const AVPacket *packet)
{
    const delivery *d = w->delivery;
    const bool counted =
        d->container->constant_rate ||
        (d->container->quicktime && av_get_exact_bits_per_sample(t->in->codecpar->codec_id));
    if (!counted || t->in->codecpar->codec_type != AVMEDIA_TYPE_AUDIO ||
        packet->pts == AV_NOPTS_VALUE || packet->duration <= 0)
        return;
    if (t->last_dts != AV_NOPTS_VALUE &&
        (double)(packet->pts - t->next_pts) * av_q2d(t->in->time_base) > 0.1)
        job_warn(d->job,
                 "track %d has a gap that %s cannot hold, so the sound after it comes early; .mkv "
                 "keeps it",
                 t->in->index, d->container->name);
    t->next_pts = packet->pts + packet->duration;
}

bool writer_put_packet(writer *w, AVPacket *packet)
{
    track *t = &w->delivery->tracks[packet->stream_index];
    log_clear();
    if (t->fate == TRACK_CONVERTED)
        return convert(w, t, packet);
    if (t->fate != TRACK_COPIED || t->in->disposition & AV_DISPOSITION_ATTACHED_PIC)
        return true;
    check_continuity(w, t, packet);
    return check_write(w, write_packet(w, t, packet, t->in->time_base));
}

bool writer_finish(writer *w)
{
    const delivery *d = w->delivery;
    bool ok = encode(w, NULL);
    for (track *t = d->tracks; ok && t < d->tracks + d->track_count; t++)
        ok = t->fate != TRACK_CONVERTED || convert(w, t, NULL);
    log_clear();
    return ok && check_write(w, av_write_trailer(w->format)) &&
           check_write(w, muxer_close(&w->format));
}

void writer_close(writer *w)
{
    muxer_close(&w->format);
    av_packet_free(&w->encoded);
    av_frame_free(&w->shown);
}
