/* Reads a clip ahead, for what no header says: the gaps, the end and the loudest sample of its
 * sound, and whether its subtitles tell where it was shot. */
#include <math.h>
#include <string.h>

#include "video/demux/demuxer.h"
#include "video/plan/planner.h"

enum {
    SHORTEST_GAP = AV_TIME_BASE / 20 /* less is only the rounding of times */
};

static float peak_of(const AVPacket *packet, enum AVCodecID id)
{
    const span samples = {packet->data, packet->size};
    const int bytes = av_get_exact_bits_per_sample(id) / 8;
    const bool big_endian = id == AV_CODEC_ID_PCM_F32BE || id == AV_CODEC_ID_PCM_F64BE;
    float peak = 0;
    for (size_t at = 0; at < samples.size; at += bytes) {
        const uint64_t bits = span_number(samples, at, bytes, big_endian);
        const float level = fabsf(bytes == 4 ? av_int2float(bits) : (float)av_int2double(bits));
        peak = isfinite(level) && level > peak ? level : peak;
    }
    return peak;
}

/* Drones and dashcams label them in many ways, but all give two numbers to four places or more. */
static bool has_coordinates(const AVPacket *subtitle)
{
    int numbers = 0;
    for (int at = 1; at < subtitle->size; at++) {
        const char *text = (const char *)subtitle->data + at; /* zeros follow every packet */
        numbers += *text == '.' && av_isdigit(text[-1]) && strspn(text + 1, "0123456789") >= 4;
    }
    return numbers >= 2;
}

static void note_sound(track *t, const AVPacket *packet)
{
    track_survey *s = &t->survey;
    const enum AVCodecID id = t->in->codecpar->codec_id;
    if (codec_is_float_pcm(id))
        s->peak = fmaxf(s->peak, peak_of(packet, id));
    if (packet->pts == AV_NOPTS_VALUE)
        return;
    const int64_t start = file_time(t->in, packet->pts);
    s->has_gaps |= s->end && packet->duration > 0 && start - s->end > SHORTEST_GAP;
    s->end = start + file_time(t->in, packet->duration);
}

static void note_packet(track *t, const AVPacket *packet)
{
    if (t->in->codecpar->codec_type == AVMEDIA_TYPE_AUDIO)
        note_sound(t, packet);
    else if (t->in->codecpar->codec_type == AVMEDIA_TYPE_SUBTITLE)
        t->survey.has_coordinates |= has_coordinates(packet);
}

void survey_tracks(output_plan *plan)
{
    if (plan->has_surveyed)
        return;
    plan->has_surveyed = true;
    job quiet;
    demuxer d;
    job_init_helper(&quiet, plan->job, plan->job->input);
    AVPacket *packet = av_packet_alloc();
    /* Damage is for the real pass to report. */
    if (demuxer_open(&d, &quiet, (demuxer_options){.salvage = true}) && packet) {
        d.recording = false;
        d.video->discard = demuxer_clock_may_jump(&d) ? AVDISCARD_DEFAULT : AVDISCARD_ALL;
        for (; demuxer_read(&d, packet) == READ_PACKET; av_packet_unref(packet))
            if (packet->stream_index < plan->track_count)
                note_packet(&plan->tracks[packet->stream_index], packet);
    }
    av_packet_free(&packet);
    demuxer_close(&d);
    job_destroy(&quiet);
}
