#include "video/decoder.h"

#include "base/machine.h"
#include "video/log.h"
#include "video/queue.h"

enum {
    MOST_THREADS = 64,   /* libavcodec refuses to open a frame-threaded encoder with more */
    MOST_FAILURES = 1000 /* in a row with no new input: the decoder is stuck */
};

int codec_threads(int threads)
{
    /* Left to choose, each library knows how many threads keep all the cores busy. */
    return threads == visible_cores() ? 0 : FFMIN(threads, MOST_THREADS);
}

AVRational decoder_frame_rate(const demuxer *input)
{
    const AVRational guesses[] = {av_guess_frame_rate(input->format, input->video, NULL),
                                  input->video->avg_frame_rate};
    for (int i = 0; i < COUNT(guesses); i++)
        if (guesses[i].num > 0 && guesses[i].den > 0 && av_q2d(guesses[i]) <= 1000)
            return guesses[i];
    return (AVRational){30, 1};
}

static const AVCodec *find_decoder(const AVStream *video, bool nvdec)
{
    const enum AVCodecID id = video->codecpar->codec_id;
    const AVDictionaryEntry *alpha = av_dict_get(video->metadata, "alpha_mode", NULL, 0);
    const AVCodec *special = NULL;
    if (alpha && alpha->value[0] == '1' && (id == AV_CODEC_ID_VP8 || id == AV_CODEC_ID_VP9))
        special = avcodec_find_decoder_by_name(id == AV_CODEC_ID_VP8 ? "libvpx" : "libvpx-vp9");
    else if (nvdec && id == AV_CODEC_ID_AV1)
        special = avcodec_find_decoder_by_name("av1");
    return special ? special : avcodec_find_decoder(id);
}

bool decoder_open(decoder *d, demuxer *input, AVBufferRef *nvdec, int threads)
{
    job *t = input->job;
    const AVStream *video = input->video;
    const int64_t usual = av_rescale_q(1, av_inv_q(decoder_frame_rate(input)), video->time_base);
    *d = (decoder){input, .usual_duration = FFMAX(usual, 1), .last_pts = AV_NOPTS_VALUE,
                   .on_trial = nvdec != NULL,
                   .lenient =
                       t->range.start > 0 || input->format->iformat->flags & AVFMT_TS_DISCONT};
    const AVCodec *codec = find_decoder(video, nvdec);
    if (!codec)
        return job_fail(t, "%s: this FFmpeg has no decoder for its video (%s)", job_input_name(t),
                        avcodec_get_name(video->codecpar->codec_id));
    d->codec = avcodec_alloc_context3(codec);
    if (!d->codec || avcodec_parameters_to_context(d->codec, video->codecpar) < 0)
        return job_fail_memory(t);
    d->codec->pkt_timebase = video->time_base;
    d->codec->thread_count = nvdec ? 1 : codec_threads(threads);
    /* Or the columns that a stream crops on the left would stay, to keep the rows aligned. */
    d->codec->flags |= AV_CODEC_FLAG_UNALIGNED;
    /* Most decoders hide damage unless asked. H.264 would then stop at harmless quirks too. */
    if (!input->settings->salvage && codec->id != AV_CODEC_ID_H264)
        d->codec->err_recognition = AV_EF_EXPLODE;
    if (codec->id == AV_CODEC_ID_FFV1) /* which only logs a wrong checksum */
        d->codec->opaque = &d->complained;
    if (nvdec) {
        /* libavcodec's own get_format takes the device, and software if the card refuses. */
        d->codec->hw_device_ctx = av_buffer_ref(nvdec);
        d->codec->extra_hw_frames = QUEUE_FRAMES + 3;
    }
    log_clear();
    const int code = avcodec_open2(d->codec, codec, NULL);
    return code >= 0 || (!d->on_trial && job_fail(t, "%s: cannot decode its video: %s",
                                                  job_input_name(t), log_reason(code)));
}

void decoder_close(decoder *d)
{
    avcodec_free_context(&d->codec);
}

/* True to carry on. */
static bool survive(decoder *d, int code)
{
    job *t = d->input->job;
    if (d->on_trial)
        return false;
    if (code == AVERROR(ENOMEM))
        return job_fail_memory(t);
    if (code == AVERROR_EXTERNAL || code == AVERROR_PATCHWELCOME || code == AVERROR(ENOSYS))
        return job_fail(t, "%s: cannot decode its video: %s", job_input_name(t), log_reason(code));
    return d->lenient || demuxer_report_damage(d->input, "the picture is damaged");
}

/* Encoders need times that exist and rise. */
static void set_time(decoder *d, AVFrame *frame)
{
    frame->pts =
        frame->best_effort_timestamp == AV_NOPTS_VALUE ? d->next_pts : frame->best_effort_timestamp;
    if (d->last_pts != AV_NOPTS_VALUE && frame->pts <= d->last_pts) {
        job_warn(d->input->job,
                 "some frames have times that repeat or run backwards; they were put in order");
        frame->pts = d->last_pts + 1;
    }
    if (FRAME_DURATION(frame) <= 0)
        FRAME_DURATION(frame) = d->usual_duration;
    d->last_pts = frame->pts;
    d->next_pts = frame->pts + FRAME_DURATION(frame);
}

static bool send_packet(decoder *d, AVPacket *packet)
{
    d->started |= packet->flags & AV_PKT_FLAG_KEY;
    if (!d->started && d->input->job->range.start == 0 && !(packet->flags & AV_PKT_FLAG_DISCARD))
        job_warn(d->input->job,
                 "skipped the frames before its first key frame, which cannot be decoded");
    /* An empty packet would end the stream. */
    const int code = d->started && packet->size ? avcodec_send_packet(d->codec, packet) : 0;
    av_packet_unref(packet);
    return code >= 0 || survive(d, code);
}

read_result decoder_read(decoder *d, AVFrame *frame, AVPacket *packet)
{
    for (;;) {
        log_clear();
        const int code = avcodec_receive_frame(d->codec, frame);
        if (code >= 0) {
            set_time(d, frame);
            const bool flawed = atomic_exchange(&d->complained, false) ||
                                frame->decode_error_flags || frame->flags & AV_FRAME_FLAG_CORRUPT;
            return !flawed || survive(d, AVERROR_INVALIDDATA) ? READ_FRAME : READ_FAILED;
        }
        if (code == AVERROR_EOF)
            return READ_END;
        if (code != AVERROR(EAGAIN)) {
            if (!survive(d, code))
                return READ_FAILED;
            if (++d->failures > MOST_FAILURES)
                return READ_END;
            continue;
        }

        d->failures = 0;
        const read_result result = demuxer_read(d->input, packet);
        if (result == READ_END) {
            const int flushed = avcodec_send_packet(d->codec, NULL);
            if (flushed == AVERROR_EOF)
                return READ_END;
            if (flushed < 0 && !survive(d, flushed))
                return READ_FAILED;
        } else if (result == READ_FAILED || packet->stream_index != d->input->video->index) {
            return result;
        } else if (!send_packet(d, packet)) {
            return READ_FAILED;
        }
    }
}
