/* Converts sound: decode, resample, cut into the encoder's frames, encode. */
#include "video/mux/convert.h"

#include <libavutil/audio_fifo.h>
#include <libswresample/swresample.h>

enum {
    ANY_FRAME_SIZE = 1024,  /* for encoders that have none of their own */
    LONGEST_SILENCE = 3600, /* seconds; a longer gap is left as a jump in time */
    GAPS_A_SECOND = 50      /* a gap under 1/50 s is only the rounding of times */
};

/* Empty, in the encoder's format. */
static AVFrame *new_frame(const AVCodecContext *encoder)
{
    AVFrame *frame = av_frame_alloc();
    if (frame) {
        frame->format = encoder->sample_fmt;
        frame->sample_rate = encoder->sample_rate;
        if (av_channel_layout_copy(&frame->ch_layout, &encoder->ch_layout) < 0)
            av_frame_free(&frame);
    }
    return frame;
}

static int encode(track *t, const AVFrame *frame, packet_sink *sink, void *context)
{
    AVPacket *packet = av_packet_alloc();
    int code = packet ? avcodec_send_frame(t->encoder, frame) : AVERROR(ENOMEM);
    while (code >= 0 && (code = avcodec_receive_packet(t->encoder, packet)) >= 0)
        code = sink(context, t, packet);
    av_packet_free(&packet);
    return code == AVERROR(EAGAIN) || code == AVERROR_EOF ? 0 : code;
}

static int encode_waiting(track *t, bool to_the_last, packet_sink *sink, void *context)
{
    const int size = t->encoder->frame_size ? t->encoder->frame_size : ANY_FRAME_SIZE;
    int code = 0;
    while (code >= 0 && av_audio_fifo_size(t->samples) >= (to_the_last ? 1 : size)) {
        AVFrame *frame = new_frame(t->encoder);
        if (!frame)
            return AVERROR(ENOMEM);
        frame->nb_samples = FFMIN(size, av_audio_fifo_size(t->samples));
        frame->pts = t->next_pts;
        t->next_pts += frame->nb_samples;
        code = av_frame_get_buffer(frame, 0);
        if (code >= 0)
            code = av_audio_fifo_read(t->samples, (void **)frame->extended_data, frame->nb_samples);
        if (code >= 0)
            code = encode(t, frame, sink, context);
        av_frame_free(&frame);
    }
    return code;
}

/* `decoded` is NULL for the samples that the resampler still holds. */
static int resample(track *t, AVFrame *decoded)
{
    AVFrame *frame = new_frame(t->encoder);
    if (!frame)
        return AVERROR(ENOMEM);
    /* As many channels keep their order and are not mixed, whatever set_up_audio called them. */
    if (decoded && decoded->ch_layout.nb_channels == frame->ch_layout.nb_channels)
        av_channel_layout_copy(&decoded->ch_layout, &frame->ch_layout);
    else if (decoded && decoded->ch_layout.order == AV_CHANNEL_ORDER_UNSPEC)
        av_channel_layout_default(&decoded->ch_layout, decoded->ch_layout.nb_channels);
    int code = swr_convert_frame(t->resampler, frame, decoded);
    if (code == AVERROR_INPUT_CHANGED) {
        swr_close(t->resampler);
        code = swr_convert_frame(t->resampler, frame, decoded);
    }
    if (code >= 0 && frame->nb_samples > 0)
        code = av_audio_fifo_write(t->samples, (void **)frame->extended_data, frame->nb_samples);
    av_frame_free(&frame);
    return code;
}

static int add_silence(track *t, int count)
{
    AVFrame *frame = new_frame(t->encoder);
    if (!frame)
        return AVERROR(ENOMEM);
    frame->nb_samples = count;
    int code = av_frame_get_buffer(frame, 0);
    if (code >= 0)
        code = av_samples_set_silence(frame->extended_data, 0, count, frame->ch_layout.nb_channels,
                                      frame->format);
    if (code >= 0)
        code = av_audio_fifo_write(t->samples, (void **)frame->extended_data, count);
    av_frame_free(&frame);
    return code;
}

/* `pts` is in the encoder's time base. */
static int fill_until(track *t, int64_t pts, packet_sink *sink, void *context)
{
    const int rate = t->encoder->sample_rate;
    int code = 0;
    for (int64_t gap = pts - t->next_pts - av_audio_fifo_size(t->samples); code >= 0 && gap > 0;
         gap -= rate) {
        code = add_silence(t, (int)FFMIN(gap, rate));
        if (code >= 0)
            code = encode_waiting(t, false, sink, context);
    }
    return code;
}

int pad_audio(track *t, int64_t time, packet_sink *sink, void *context)
{
    return fill_until(t, av_rescale_q_rnd(time, AV_TIME_BASE_Q, t->encoder->time_base, AV_ROUND_UP),
                      sink, context);
}

/* Counting samples keeps the sound seamless, and silence fills a real gap in the source. */
static int follow_clock(track *t, const AVFrame *decoded, packet_sink *sink, void *context)
{
    const int64_t stamp = decoded->best_effort_timestamp;
    const int64_t pts =
        stamp == AV_NOPTS_VALUE ? 0 : av_rescale_q(stamp, t->in->time_base, t->encoder->time_base);
    const int rate = t->encoder->sample_rate;
    if (t->next_pts == AV_NOPTS_VALUE)
        t->next_pts = pts;
    const int64_t gap = pts - t->next_pts - av_audio_fifo_size(t->samples);
    if (gap > (int64_t)LONGEST_SILENCE * rate)
        t->next_pts += gap;
    if (gap > (int64_t)LONGEST_SILENCE * rate || gap < rate / GAPS_A_SECOND)
        return 0;
    return fill_until(t, pts, sink, context);
}

static int finish(track *t, packet_sink *sink, void *context)
{
    int code = swr_is_initialized(t->resampler) ? resample(t, NULL) : 0;
    if (code >= 0)
        code = encode_waiting(t, true, sink, context);
    return code < 0 ? code : encode(t, NULL, sink, context);
}

int convert_audio(track *t, const AVPacket *packet, packet_sink *sink, void *context)
{
    if (packet && !packet->size) /* it would end the stream */
        return 0;
    AVFrame *decoded = av_frame_alloc();
    int code = 0, decoding = decoded ? avcodec_send_packet(t->decoder, packet) : AVERROR(ENOMEM);
    while (code >= 0 && decoding >= 0 &&
           (decoding = avcodec_receive_frame(t->decoder, decoded)) >= 0) {
        code = follow_clock(t, decoded, sink, context);
        if (code >= 0)
            code = resample(t, decoded);
        if (code >= 0)
            code = encode_waiting(t, false, sink, context);
    }
    av_frame_free(&decoded);
    if (code >= 0 && !packet)
        code = finish(t, sink, context);
    return code < 0 ? code : decoding_result(decoding);
}
