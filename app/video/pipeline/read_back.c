#include "video/pipeline/read_back.h"

#include "video/decode/source.h"

#define SAME_PICTURE 0.15 /* of the whole range. The coarsest quantiser stays well within it */

enum {
    BYTES_AT_EACH_END = 16 << 20,
    SLACK = AV_TIME_BASE / 5, /* containers cut sound into packets of their own */
    CLOCK_ROUNDING = AV_TIME_BASE / 400
};

typedef struct reader {
    const output_plan *plan;
    job job;
    clip_info clip;
    source source;
    track_record *found;  /* by the file's streams */
    long frames_at_start; /* those that were read before skipping to the end */
    bool is_whole, sound_is_at_fault;
} reader;

/* The file's stream with the same place among those of its kind, or NULL. */
static const AVStream *counterpart(const reader *r, const track *t)
{
    const enum AVMediaType kind = t->in->codecpar->codec_type;
    int before = 0;
    for (const track *u = r->plan->tracks; u < t; u++)
        before += u->written.packets && u->in->codecpar->codec_type == kind;
    for (int s = 0; s < r->source.demuxer.stream_count; s++) {
        const AVStream *stream = r->source.demuxer.format->streams[s];
        if (stream->codecpar->codec_type == kind && !is_cover_art(stream) && before-- == 0)
            return stream;
    }
    return NULL;
}

/* Returns whether it reached the end. */
static bool read_packets(reader *r, AVPacket *packet, int64_t most_bytes)
{
    demuxer *d = &r->source.demuxer;
    read_result result = READ_PACKET;
    for (; most_bytes > 0 && (result = demuxer_read(d, packet)) == READ_PACKET;
         av_packet_unref(packet)) {
        track_record_add(&r->found[packet->stream_index], packet,
                         d->format->streams[packet->stream_index]->time_base);
        most_bytes -= packet->size;
    }
    return result == READ_END;
}

static bool read_file(reader *r, const track *graded)
{
    demuxer *d = &r->source.demuxer;
    AVPacket *packet = av_packet_alloc();
    r->found = av_calloc(d->stream_count, sizeof *r->found);
    const bool ok = (packet && r->found) || job_fail_memory(&r->job);
    demuxer_replay(d, true);
    d->recording = false;
    r->is_whole = ok && read_packets(r, packet, BYTES_AT_EACH_END);
    r->frames_at_start = ok ? r->found[d->video->index].packets : 0;
    if (ok && !r->is_whole && !r->job.failed && !d->video->nb_frames) {
        const int64_t end = r->found[d->video->index].first + track_record_span(&graded->written);
        d->offset = 0;
        demuxer_seek(d, end - SLACK);
        read_packets(r, packet, INT64_MAX);
    }
    av_packet_free(&packet);
    return !r->job.failed;
}

static bool has_same_times(const track_record *written, const track_record *found, long count)
{
    bool same = true;
    for (int i = 0; i < FFMIN3(written->packets, found->packets, FFMIN(count, RECORDED_TIMES)); i++)
        same &= found->times[i] == AV_NOPTS_VALUE || found->times[0] == AV_NOPTS_VALUE ||
                FFABS(found->times[i] - found->times[0] - written->times[i] + written->times[0]) <=
                    CLOCK_ROUNDING;
    return same;
}

static bool decoder_starts(const AVCodecParameters *stream)
{
    AVCodecContext *codec = avcodec_alloc_context3(avcodec_find_decoder(stream->codec_id));
    const bool starts = codec && avcodec_parameters_to_context(codec, stream) >= 0 &&
                        avcodec_open2(codec, NULL, NULL) >= 0;
    avcodec_free_context(&codec);
    return starts;
}

static bool check_track(reader *r, const track *t)
{
    const AVStream *stream = counterpart(r, t);
    const int index = t->in->index;
    if (!stream)
        return job_fail(&r->job, "track %d is missing", index);
    r->sound_is_at_fault = t->action == TRACK_COPIED && !decoder_starts(stream->codecpar) &&
                           decoder_starts(t->in->codecpar);
    if (r->sound_is_at_fault)
        return job_fail(&r->job, "track %d cannot be decoded", index);
    const track_record *found = &r->found[stream->index];
    const bool is_picture = t->action == TRACK_GRADED, has_index = stream->nb_frames > 0;
    const int64_t packets = r->is_whole ? found->packets : stream->nb_frames;
    if (is_picture && (r->is_whole || has_index) && packets < t->written.packets)
        return job_fail(&r->job, "it has %" PRId64 " of %ld frames", packets, t->written.packets);
    if (is_picture && !has_same_times(&t->written, found,
                                      r->frames_at_start - (stream != r->source.demuxer.video)))
        return job_fail(&r->job, "its frames have other times than they were given");

    const bool read_to_end = r->is_whole || (!has_index && stream == r->source.demuxer.video);
    const int64_t length = read_to_end                         ? found->end - found->first
                           : stream->duration > 0 && has_index ? file_time(stream, stream->duration)
                                                               : INT64_MAX;
    return length >= track_record_span(&t->written) - SLACK ||
           job_fail(&r->job, "track %d ends after %.2f s of %.2f s", index,
                    (double)length / AV_TIME_BASE,
                    (double)track_record_span(&t->written) / AV_TIME_BASE);
}

static bool check_picture(reader *r, const thumbnail *sent)
{
    const frame_spec *spec = &r->plan->frames;
    const AVFrame *first = r->source.first.av;
    thumbnail got;
    if (first->width != spec->width || first->height != spec->height)
        return job_fail(&r->job, "its picture is %dx%d", first->width, first->height);
    if (!frame_thumbnail(&r->source.first, &got))
        return job_fail_memory(&r->job);
    return (pixels_are_rgb(first->format) == pixels_are_rgb(spec->format) &&
            thumbnail_distance(sent, &got) <= SAME_PICTURE) ||
           job_fail(&r->job, "its first frame is not the one that was encoded");
}

static bool check_file(reader *r, const thumbnail *first)
{
    const output_plan *plan = r->plan;
    const track *graded = &plan->tracks[plan->clip->video->index];
    const demuxer_options how = {.track = plan->container->quicktime || plan->container->matroska
                                              ? graded->out_index + 1
                                              : 0,
                                 .trusts_header = plan->container->quicktime};
    const video_settings plain = VIDEO_SETTINGS_DEFAULT;
    if (!source_open(&r->source, &r->job, &plain, how, &r->clip))
        return false;
    r->source.config.threads = 1;
    r->source.only_samples = true;
    bool ok = source_probe(&r->source) && check_picture(r, first) && read_file(r, graded);
    for (const track *t = plan->tracks; ok && t < plan->tracks + plan->track_count; t++)
        if (t->written.packets &&
            (t->action == TRACK_GRADED || t->in->codecpar->codec_type == AVMEDIA_TYPE_AUDIO))
            ok = check_track(r, t);
    return ok;
}

read_back_result read_back(const output_plan *plan, const char *path, const thumbnail *first)
{
    if (!avcodec_find_decoder(plan->video.parameters->codec_id) &&
        plan->video.parameters->codec_id != AV_CODEC_ID_WRAPPED_AVFRAME)
        return READS_BACK;
    reader r = {.plan = plan};
    job_init_helper(&r.job, plan->job, path);
    const bool ok = check_file(&r, first);
    const char *reason = r.job.error.message;
    if (!ok && av_strstart(reason, path, &reason))
        reason += strspn(reason, ": ");
    if (!ok)
        job_set_error(plan->job,
                      "%s: it does not read back as it was written (%s); try another "
                      "--codec or extension",
                      job_output_name(plan->job), reason);
    av_free(r.found);
    source_close(&r.source);
    clip_info_free(&r.clip);
    job_destroy(&r.job);
    return ok ? READS_BACK : r.sound_is_at_fault ? SOUND_IS_UNREADABLE : DOES_NOT_READ_BACK;
}
