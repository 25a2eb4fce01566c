#include "video/source.h"

#include <math.h>

#include "video/pixels.h"

enum {
    LARGEST_SIDE = 16384,
    SEEK_MARGIN = AV_TIME_BASE,   /* sound for the first frame may be stored before it */
    TRACK_LAG = 10 * AV_TIME_BASE /* and sound for the last, this far after it */
};

static int64_t file_time(const AVStream *stream, int64_t stamp)
{
    return av_rescale_q(stamp, stream->time_base, AV_TIME_BASE_Q);
}

static read_result hand_over(AVFrame **kept, AVFrame *frame)
{
    av_frame_move_ref(frame, *kept);
    av_frame_free(kept);
    return READ_FRAME;
}

static bool keep(source *s, AVFrame **kept, AVFrame *frame)
{
    av_frame_free(kept);
    *kept = av_frame_alloc();
    if (*kept)
        av_frame_move_ref(*kept, frame);
    return *kept || job_fail_memory(s->job);
}

/* A frame from before the start opens the cut if it stays on screen well into it, or is the last.
 */
static read_result open_cut(source *s, AVFrame *frame, read_result result)
{
    const int64_t start =
        av_rescale_q_rnd(s->start, AV_TIME_BASE_Q, s->input.video->time_base, AV_ROUND_UP);
    const int64_t until =
        result == READ_FRAME ? frame->pts : s->before->pts + FRAME_DURATION(s->before);
    if (until - start < (result == READ_FRAME ? 2 * s->decoder.usual_duration : 1)) {
        av_frame_free(&s->before);
        return result;
    }
    if (result == READ_FRAME && !keep(s, &s->after, frame))
        return READ_FAILED;
    s->before->pts = start;
    FRAME_DURATION(s->before) = until - start;
    return hand_over(&s->before, frame);
}

/* Passes over frames before the start. Once one is kept, errors are no longer to be expected. */
static read_result read_from_start(source *s, AVFrame *frame, AVPacket *packet)
{
    if (s->held || s->after)
        return hand_over(s->held ? &s->held : &s->after, frame);
    read_result result;
    while ((result = decoder_read(&s->decoder, frame, packet)) == READ_FRAME) {
        const int64_t time = file_time(s->input.video, frame->pts);
        s->overshot &= time > s->start;
        if (time >= s->start) {
            s->decoder.lenient = false;
            break;
        }
        if (!keep(s, &s->before, frame))
            return READ_FAILED;
    }
    return s->before && (result == READ_FRAME || result == READ_END) ? open_cut(s, frame, result)
                                                                     : result;
}

/* Opens the source's decoder, and reads up to the first frame. The packets stay recorded. */
static read_result decode_first(source *s, AVBufferRef *nvdec)
{
    AVPacket *packet = av_packet_alloc();
    read_result result = READ_FAILED;
    av_frame_unref(s->first);
    if (packet ? decoder_open(&s->decoder, &s->input, nvdec, s->threads) : job_fail_memory(s->job))
        while ((result = read_from_start(s, s->first, packet)) == READ_PACKET)
            av_packet_unref(packet);
    av_packet_free(&packet);
    return result;
}

static void start_over(source *s)
{
    av_frame_free(&s->before);
    av_frame_free(&s->after);
    av_frame_free(&s->held);
    decoder_close(&s->decoder);
    demuxer_replay(&s->input, true);
}

/* These decode to the same samples everywhere. NVDEC rounds odd sizes, and has no alpha. */
bool source_suits_nvdec(const source *s)
{
    const AVCodecParameters *video = s->input.video->codecpar;
    const AVPixFmtDescriptor *format = av_pix_fmt_desc_get(video->format);
    return av_match_name(avcodec_get_name(video->codec_id), "h264,hevc,av1,vp9") && format &&
           format->nb_components == 3 && !(format->flags & AV_PIX_FMT_FLAG_RGB) &&
           video->width % 2 == 0 && video->height % 2 == 0;
}

/* True if the first frame is on the card, and is what software would have given. */
static bool passes_trial(const source *s)
{
    const AVCodecParameters *video = s->input.video->codecpar;
    const AVFrame *frame = s->first;
    return frame->hw_frames_ctx && frame->width == video->width && frame->height == video->height &&
           pixels_are_direct(pixels_format(frame)) &&
           pixels_loss(s->decoder.codec->sw_pix_fmt, pixels_format(frame)) == 0;
}

/* Moves the first frame to `held`, and leaves its description. */
static bool hold_first(source *s)
{
    if (!s->first->hw_frames_ctx)
        return (s->held = av_frame_clone(s->first)) || job_fail_memory(s->job);
    if (!keep(s, &s->held, s->first))
        return false;
    s->first->format = s->decoder.codec->sw_pix_fmt;
    s->first->width = s->held->width;
    s->first->height = s->held->height;
    return av_frame_copy_props(s->first, s->held) >= 0 || job_fail_memory(s->job);
}

static read_result probe(source *s, AVBufferRef *nvdec)
{
    read_result result = nvdec ? decode_first(s, nvdec) : READ_END;
    if (nvdec && (result != READ_FRAME || !passes_trial(s))) {
        start_over(s);
        nvdec = NULL;
    }
    if (!nvdec)
        result = s->job->failed ? READ_FAILED : decode_first(s, NULL);
    s->decoder.on_trial = false;
    return result == READ_FRAME && !hold_first(s) ? READ_FAILED : result;
}

/* Some formats can only seek to a byte, and decoding then resumes at the next key frame. */
static read_result seek_and_probe(source *s, AVBufferRef *nvdec)
{
    const int64_t beginning = demuxer_start(&s->input) - SEEK_MARGIN;
    if (!demuxer_can_seek(&s->input))
        return demuxer_skim(&s->input, s->start - (s->input.stream_count > 1 ? SEEK_MARGIN : 0))
                   ? probe(s, nvdec)
                   : READ_FAILED;
    if (s->start - SEEK_MARGIN <= demuxer_start(&s->input))
        return probe(s, nvdec);
    read_result result = READ_END;
    s->overshot = true;
    for (int64_t margin = SEEK_MARGIN, time = s->start;
         s->overshot && result != READ_FAILED && time > beginning; margin *= 4) {
        time = FFMAX(s->start - margin, beginning);
        start_over(s);
        result = demuxer_seek(&s->input, time) ? probe(s, nvdec) : READ_END;
    }
    return result;
}

static bool find_first_frame(source *s, AVBufferRef *nvdec)
{
    const time_range *o = &s->job->range;
    const char *name = job_input_name(s->job);
    const int64_t zero = demuxer_start(&s->input);
    const read_result result = o->start > 0 ? seek_and_probe(s, nvdec) : probe(s, nvdec);
    if (result == READ_END && o->start > 0)
        return job_fail(s->job, "%s: %g s is past its last frame", name, o->start);
    if (result != READ_FRAME)
        return job_fail(s->job, "%s has no picture that can be decoded", name);
    const int64_t first = file_time(s->input.video, s->first->pts);
    if (first >= s->end)
        return job_fail(s->job, "%s: no frame begins within --duration %g", name, o->duration);
    /* A broadcast's clock starts anywhere; other formats mean their late starts. */
    s->origin = o->start > 0                                         ? first
                : s->input.format->iformat->flags & AVFMT_TS_DISCONT ? zero
                                                                     : 0;
    return true;
}

static enum AVFieldOrder find_fields(const source *s)
{
    const enum AVFieldOrder stated = s->input.video->codecpar->field_order;
    if (frame_fields(s->first) != AV_FIELD_PROGRESSIVE || stated <= AV_FIELD_PROGRESSIVE)
        return frame_fields(s->first);
    return stated == AV_FIELD_TT || stated == AV_FIELD_TB ? AV_FIELD_TT : AV_FIELD_BB;
}

bool source_open(source *s, job *t, const video_settings *settings)
{
    *s = (source){.job = t, .threads = t->run->settings.threads};
    if (!demuxer_open(&s->input, t, settings))
        return false;
    const AVCodecParameters *video = s->input.video->codecpar;
    if (video->width > LARGEST_SIDE || video->height > LARGEST_SIDE)
        return job_fail(t, "%s is %dx%d; the limit for video is %d a side", job_input_name(t),
                        video->width, video->height, LARGEST_SIDE);
    s->first = av_frame_alloc();
    s->track_done = av_calloc(s->input.stream_count, sizeof *s->track_done);
    if (!s->first || !s->track_done)
        return job_fail_memory(t);
    const time_range *o = &t->range;
    const int64_t zero = demuxer_start(&s->input);
    s->start = o->start > 0 ? zero + llround(o->start * AV_TIME_BASE) : INT64_MIN;
    s->end = o->duration > 0 ? zero + llround((o->start + o->duration) * AV_TIME_BASE) : INT64_MAX;
    s->rate = decoder_frame_rate(&s->input);
    return true;
}

bool source_probe(source *s, AVBufferRef *nvdec)
{
    if (!find_first_frame(s, nvdec))
        return false;
    const color_space space = {s->first->color_primaries, .transfer = s->first->color_trc};
    lg_error error;
    if (s->job->look && !look_resolve(s->job->look, MEDIUM_CLIP, &space, &s->look, &error))
        return job_fail(s->job, "%s: %s", job_input_name(s->job), error.message);
    s->fields = find_fields(s);
    return true;
}

void source_close(source *s)
{
    resolved_look_free(&s->look);
    av_frame_free(&s->before);
    av_frame_free(&s->after);
    av_frame_free(&s->held);
    decoder_close(&s->decoder);
    demuxer_close(&s->input);
    av_frame_free(&s->first);
    av_freep(&s->track_done);
}

/* Whichever decoder gave the first frame carries on from there, if it may. */
bool source_start(source *s, bool allow_nvdec)
{
    s->input.recording = false;
    if (allow_nvdec || !s->held->hw_frames_ctx) {
        demuxer_replay(&s->input, false);
        return true;
    }
    start_over(s);
    return decoder_open(&s->decoder, &s->input, NULL, s->threads);
}

void source_stop(source *s)
{
    decoder_close(&s->decoder);
}

static bool keep_frame(source *s, AVFrame *frame)
{
    const AVStream *video = s->input.video;
    s->video_done = file_time(video, frame->pts) >= s->end;
    if (s->end != INT64_MAX)
        FRAME_DURATION(frame) =
            FFMIN(FRAME_DURATION(frame),
                  FFMAX(av_rescale_q(s->end, AV_TIME_BASE_Q, video->time_base) - frame->pts,
                        s->decoder.usual_duration));
    frame->pts -= av_rescale_q(s->origin, AV_TIME_BASE_Q, video->time_base);
    /* Some codecs leave the field order to the container. */
    if (s->fields != frame_fields(s->first))
        frame_set_interlaced(frame, s->fields == AV_FIELD_TT);
    return !s->video_done;
}

/* A packet that overlaps the graded part is kept whole; a subtitle is cut to fit. */
static bool keep_packet(source *s, AVPacket *packet)
{
    const AVStream *stream = s->input.format->streams[packet->stream_index];
    const int64_t origin = av_rescale_q(s->origin, AV_TIME_BASE_Q, stream->time_base);
    const int64_t stamp = packet->pts != AV_NOPTS_VALUE ? packet->pts : packet->dts;
    if (stream == s->input.video || stamp == AV_NOPTS_VALUE)
        return stream != s->input.video;
    s->track_done[stream->index] |= file_time(stream, stamp) >= s->end;
    if (s->track_done[stream->index] ||
        (s->start != INT64_MIN && stamp + FFMAX(packet->duration, 1) <= origin))
        return false;
    packet->pts = stamp - origin;
    if (packet->dts != AV_NOPTS_VALUE)
        packet->dts -= origin;
    if (stream->codecpar->codec_type == AVMEDIA_TYPE_SUBTITLE && packet->duration > 0) {
        const int64_t end = s->end == INT64_MAX
                                ? INT64_MAX
                                : av_rescale_q(s->end, AV_TIME_BASE_Q, stream->time_base);
        const int64_t until = FFMIN(stamp + packet->duration, end) - origin;
        packet->pts = packet->dts = FFMAX(packet->pts, 0);
        packet->duration = until - packet->pts;
    }
    return true;
}

static bool sound_is_pending(const source *s)
{
    for (int i = 0; i < s->input.stream_count; i++)
        if (s->input.format->streams[i]->codecpar->codec_type == AVMEDIA_TYPE_AUDIO &&
            !s->track_done[i])
            return s->input.reached - TRACK_LAG < s->end;
    return false;
}

/* What the probe passed over comes first: the decoder may have all it needs, and never read on. */
static read_result read_next(source *s, AVFrame *frame, AVPacket *packet)
{
    if (demuxer_is_catching_up(&s->input))
        return demuxer_read(&s->input, packet);
    if (!s->video_done)
        return read_from_start(s, frame, packet);
    return sound_is_pending(s) ? demuxer_read(&s->input, packet) : READ_END;
}

read_result source_read(source *s, AVFrame *frame, AVPacket *packet)
{
    for (;; av_frame_unref(frame), av_packet_unref(packet)) {
        const read_result result = read_next(s, frame, packet);
        if (result == READ_FRAME ? keep_frame(s, frame)
                                 : result != READ_PACKET || keep_packet(s, packet))
            return result;
    }
}

/* In seconds, from a time in the file to the end of the graded part. 0 if unknown. */
static double length_from(const source *s, int64_t time)
{
    const int64_t whole = demuxer_length(&s->input);
    const int64_t end = whole ? FFMIN(s->end, demuxer_start(&s->input) + whole) : s->end;
    return end == INT64_MAX ? 0 : (double)FFMAX(end - time, 0) / AV_TIME_BASE;
}

double source_guess_pixels(const source *s)
{
    const AVCodecParameters *video = s->input.video->codecpar;
    const double length = length_from(s, FFMAX(s->start, demuxer_start(&s->input)));
    return length * av_q2d(s->rate) * video->width * video->height;
}

void source_span(const source *s, double *begin, double *length)
{
    const int64_t first = file_time(s->input.video, s->first->pts);
    *begin = (double)(first - s->origin) / AV_TIME_BASE;
    *length = length_from(s, first);
}

const void *source_side_data(const source *s, enum AVPacketSideDataType type, size_t *size)
{
    static const struct {
        enum AVPacketSideDataType in_track;
        enum AVFrameSideDataType in_frame;
    } twins[] = {
        {AV_PKT_DATA_MASTERING_DISPLAY_METADATA, AV_FRAME_DATA_MASTERING_DISPLAY_METADATA},
        {AV_PKT_DATA_CONTENT_LIGHT_LEVEL, AV_FRAME_DATA_CONTENT_LIGHT_LEVEL},
        {AV_PKT_DATA_DISPLAYMATRIX, AV_FRAME_DATA_DISPLAYMATRIX},
        {AV_PKT_DATA_ICC_PROFILE, AV_FRAME_DATA_ICC_PROFILE},
    };
    const AVStream *video = s->input.video;
    for (int i = 0; i < STREAM_SIDE_DATA_COUNT(video); i++) {
        if (STREAM_SIDE_DATA(video)[i].type == type) {
            *size = STREAM_SIDE_DATA(video)[i].size;
            return STREAM_SIDE_DATA(video)[i].data;
        }
    }
    for (int i = 0; i < COUNT(twins); i++) {
        const AVFrameSideData *side = av_frame_get_side_data(s->first, twins[i].in_frame);
        if (side && twins[i].in_track == type) {
            *size = side->size;
            return side->data;
        }
    }
    return NULL;
}
