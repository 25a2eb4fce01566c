/* Cuts frames and packets to the job's range, and times them from its origin. */
#include "video/decode/range.h"

enum {
    SOUND_LAG = 10 * AV_TIME_BASE /* how long after a frame its sound may be stored */
};

static read_result begin_with_before(source *s, clip_frame *frame, read_result result)
{
    if (result == READ_FRAME)
        s->after = *frame;
    *frame = frame_move(&s->before);
    return READ_FRAME;
}

/* The last frame before the start becomes the first if it stays on screen well into the range, or
 * if the clip ends with it. `result` and `frame` are what
 * was read after it. */
static read_result enter_range(source *s, clip_frame *frame, read_result result)
{
    AVFrame *before = s->before.av;
    const int64_t start =
        av_rescale_q_rnd(s->clip->start, AV_TIME_BASE_Q, s->demuxer.video->time_base, AV_ROUND_UP);
    const int64_t until =
        result == READ_FRAME ? frame->av->pts : before->pts + FRAME_DURATION(before);
    const bool is_first =
        s->starts_with_shown_frame
            ? file_time(s->demuxer.video, until) > s->clip->start
            : until - start >= (result == READ_FRAME ? 2 * s->decoder.usual_duration : 1);
    if (!is_first) {
        frame_free(&s->before);
        return result;
    }
    before->pts = s->starts_with_shown_frame ? before->pts : start;
    FRAME_DURATION(before) = until - before->pts;
    return begin_with_before(s, frame, result);
}

read_result read_from_start(source *s, clip_frame *frame, AVPacket *packet)
{
    if (s->first.av || s->after.av) {
        *frame = frame_move(s->first.av ? &s->first : &s->after);
        return READ_FRAME;
    }
    read_result result;
    while ((result = decoder_read(&s->decoder, frame, packet)) == READ_FRAME) {
        const int64_t time = file_time(s->demuxer.video, frame->av->pts);
        s->overshot &= time > s->start;
        if (time >= s->start) {
            s->decoder.lenient = false;
            break;
        }
        frame_free(&s->before);
        s->before = frame_move(frame);
    }
    if (!s->before.av || (result != READ_FRAME && result != READ_END))
        return result;
    return s->start == s->clip->start ? enter_range(s, frame, result)
                                      : begin_with_before(s, frame, result);
}

static bool keep_frame(source *s, AVFrame *frame)
{
    const clip_info *clip = s->clip;
    s->video_done = file_time(clip->video, frame->pts) >= clip->end;
    if (clip->end != INT64_MAX)
        FRAME_DURATION(frame) =
            FFMIN(FRAME_DURATION(frame), FFMAX(track_time(clip->video, clip->end) - frame->pts,
                                               s->decoder.usual_duration));
    frame->pts -= track_time(clip->video, clip->origin);
    /* Some codecs leave the field order to the container. */
    if (clip->fields != frame_fields(clip->first))
        frame_set_fields(frame, clip->fields);
    return !s->video_done;
}

/* A packet that overlaps the range is kept whole; a subtitle is cut to fit. */
static bool keep_packet(source *s, AVPacket *packet)
{
    const clip_info *clip = s->clip;
    const AVStream *stream = clip->header->streams[packet->stream_index];
    const int64_t origin = track_time(stream, clip->origin);
    const int64_t stamp = packet->pts != AV_NOPTS_VALUE ? packet->pts : packet->dts;
    if (stream == clip->video || stamp == AV_NOPTS_VALUE)
        return stream != clip->video;
    s->track_done[stream->index] |= file_time(stream, stamp) >= clip->end;
    if (s->track_done[stream->index] ||
        (clip->start != INT64_MIN && stamp + FFMAX(packet->duration, 1) <= origin))
        return false;
    packet->pts = stamp - origin;
    if (packet->dts != AV_NOPTS_VALUE)
        packet->dts -= origin;
    if (stream->codecpar->codec_type == AVMEDIA_TYPE_SUBTITLE && packet->duration > 0) {
        const int64_t end = clip->end == INT64_MAX ? INT64_MAX : track_time(stream, clip->end);
        const int64_t until = FFMIN(stamp + packet->duration, end) - origin;
        packet->pts = packet->dts = FFMAX(packet->pts, 0);
        packet->duration = until - packet->pts;
    }
    return true;
}

static bool sound_is_pending(const source *s)
{
    const AVFormatContext *header = s->clip->header;
    for (unsigned i = 0; i < header->nb_streams; i++)
        if (header->streams[i]->codecpar->codec_type == AVMEDIA_TYPE_AUDIO && !s->track_done[i])
            return s->demuxer.reached - SOUND_LAG < s->clip->end;
    return false;
}

static read_result read_next(source *s, clip_frame *frame, AVPacket *packet)
{
    /* The packets that the probe skipped come first, since the decoder may never ask for more. */
    if (demuxer_is_catching_up(&s->demuxer))
        return demuxer_read(&s->demuxer, packet);
    if (!s->video_done)
        return read_from_start(s, frame, packet);
    return sound_is_pending(s) ? demuxer_read(&s->demuxer, packet) : READ_END;
}

static read_result read_in_range(source *s, clip_frame *frame, AVPacket *packet)
{
    for (;; frame_free(frame), av_packet_unref(packet)) {
        const read_result result = read_next(s, frame, packet);
        if (result == READ_FRAME ? keep_frame(s, frame->av)
                                 : result != READ_PACKET || keep_packet(s, packet))
            return result;
    }
}

read_result source_read(source *s, clip_frame *frame, AVPacket *packet)
{
    rate_converter *c = &s->converter;
    if (!c->rate.num)
        return read_in_range(s, frame, packet);
    while (!rate_converter_take(c, frame)) {
        const read_result result = c->has_ended ? READ_END : read_in_range(s, frame, packet);
        if (c->has_ended || result == READ_PACKET || result == READ_FAILED)
            return result;
        if (!rate_converter_put(c, result == READ_FRAME ? frame : NULL,
                                s->clip->video->time_base)) {
            job_set_error(s->job,
                          "%s: its picture stops for over %d s, which a constant rate cannot fill",
                          job_input_name(s->job), LONGEST_GAP);
            return READ_FAILED;
        }
    }
    return frame->av || job_fail_memory(s->job) ? READ_FRAME : READ_FAILED;
}

read_result source_read_other(source *s, AVPacket *packet)
{
    const clip_info *clip = s->clip;
    for (;; av_packet_unref(packet)) {
        if (s->video_done && !sound_is_pending(s) && !demuxer_is_catching_up(&s->demuxer))
            return READ_END;
        const read_result result = demuxer_read(&s->demuxer, packet);
        const bool is_picture = result == READ_PACKET && packet->stream_index == clip->video->index;
        if (is_picture && packet->dts != AV_NOPTS_VALUE)
            s->video_done |= file_time(clip->video, packet->dts) >= clip->end;
        if (result != READ_PACKET || is_picture || keep_packet(s, packet))
            return result;
    }
}
