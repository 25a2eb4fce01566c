#include "video/pipeline/join.h"

#include <unistd.h>

#include <glib.h>

typedef struct joiner {
    transcoder *transcoder;
    const part_store *store;
    AVPacket *picture, *other;
    bool source_has_ended;
    progress progress;

    long frames;
    int64_t packets, all_packets;
    thumbnail first;
    int reordering, first_reordering;     /* the most of any part, and that of the first */
    int64_t unshown[MOST_REORDERING + 1]; /* the latest times so far, in rising order */
} joiner;

static bool read_header(const part_store *store, int number, part_header *header)
{
    part_file part;
    if (!part_open(store, number, &part))
        return false;
    *header = part.header;
    fclose(part.file);
    return true;
}

bool parts_meet(const part_store *store)
{
    frame_times last = {0};
    part_header h;
    for (int i = 0; i < store->count && read_header(store, i, &h); last = h.last, i++)
        if (h.before.graded != last.graded || h.before.encoded != last.encoded)
            return false;
    return true;
}

static bool read_headers(joiner *n)
{
    for (int i = 0; i < n->store->count; i++) {
        part_header h;
        if (!read_header(n->store, i, &h))
            return fail_for_missing_part(n->store, i);
        if (!n->frames) {
            n->first = h.first;
            n->first_reordering = (int)h.reordering;
        }
        n->frames += h.frames;
        n->all_packets += h.packets;
        n->reordering = FFMAX(n->reordering, (int)h.reordering);
    }
    return true;
}

/* A codec that starts afresh guesses when its first frames are decoded, which may be before the
 * last part's. So the times are given as in one pass: those of showing, in order, and delayed. */
static void set_decoding_time(joiner *n, AVPacket *packet)
{
    int64_t *times = n->unshown;
    if (!n->packets)
        for (int i = 1; i <= n->reordering; i++)
            times[i] = packet->pts - (n->reordering + 1 - i) * FFMAX(packet->duration, 1);
    times[0] = packet->pts;
    for (int i = 0; i < n->reordering && times[i] > times[i + 1]; i++)
        FFSWAP(int64_t, times[i], times[i + 1]);
    if (n->packets >= n->reordering || n->first_reordering < n->reordering)
        packet->dts = times[0];
}

/* Up to `time` in the output, in AV_TIME_BASE units. */
static bool put_other_tracks(joiner *n, int64_t time)
{
    transcoder *t = n->transcoder;
    const demuxer *d = &t->source.demuxer;
    while (!n->source_has_ended && !t->job->failed &&
           (demuxer_is_catching_up(d) || d->reached - t->clip.origin < time)) {
        const read_result result = source_read_other(&t->source, n->other);
        n->source_has_ended = result != READ_PACKET;
        if (result == READ_PACKET && n->other->stream_index != t->clip.video->index)
            muxer_put_other(&t->muxer, n->other);
        av_packet_unref(n->other);
    }
    return !t->job->failed;
}

static bool put_picture(joiner *n)
{
    transcoder *t = n->transcoder;
    set_decoding_time(n, n->picture);
    n->picture->stream_index = t->clip.video->index;
    n->packets++;
    if (t->job->sharers == 1)
        report_progress(t->job->run->reporter, &n->progress, n->packets,
                        (double)n->packets / (double)n->all_packets);
    return put_other_tracks(n, t->muxer.picture_time + AV_TIME_BASE) &&
           muxer_put_video(&t->muxer, n->picture) &&
           further_tracks_advance(t->further, t->muxer.picture_time);
}

static bool put_part(joiner *n, int number)
{
    job *j = n->store->job;
    part_file part;
    if (!part_open(n->store, number, &part))
        return fail_for_missing_part(n->store, number);
    int code;
    while ((code = part_file_read(&part, n->picture)) >= 0 && put_picture(n))
        av_packet_unref(n->picture);
    fclose(part.file);
    char *path = part_path(n->store, number);
    if (code == AVERROR_INVALIDDATA && unlink(path) == 0) {
        n->transcoder->way->replaces_part = true;
        job_set_error(j, "%s was damaged, and has been removed; run this again", path);
    } else if (code < 0 && code != AVERROR_EOF) {
        job_set_error(j, "%s: cannot read it: %s", path, av_err2str(code));
    }
    g_free(path);
    return !j->failed;
}

bool join_parts(transcoder *t, const part_store *store, const char *path)
{
    job *j = t->job;
    joiner n = {t,
                store,
                av_packet_alloc(),
                av_packet_alloc(),
                .source_has_ended = j->feed != NULL, /* which has no other tracks */
                .progress = progress_start("frames")};
    source_start(&t->source, t->plan.rate);
    source_stop(&t->source);
    bool ok = ((n.picture && n.other) || job_fail_memory(j)) && read_headers(&n) &&
              further_tracks_open(&t->further, &t->plan, &t->muxer) &&
              muxer_open(&t->muxer, &t->plan, path);
    for (int i = 0; ok && i < store->count; i++)
        ok = put_part(&n, i);
    ok = ok && put_other_tracks(&n, INT64_MAX) && further_tracks_advance(t->further, INT64_MAX) &&
         muxer_finish(&t->muxer);
    if (j->sharers == 1)
        report_progress_end(j->run->reporter);
    av_packet_free(&n.picture);
    av_packet_free(&n.other);
    if (ok)
        j->frames = n.frames;
    return ok && transcoder_read_back(t, path, &n.first);
}
