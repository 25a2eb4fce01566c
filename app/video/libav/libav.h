/* libav*, a few helpers that it lacks, and every difference between FFmpeg 5.1 and later versions.
 */
#ifndef APP_VIDEO_LIBAV_LIBAV_H
#define APP_VIDEO_LIBAV_LIBAV_H

#include <stdbool.h>

#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/avstring.h>
#include <libavutil/opt.h>
#include <libavutil/pixdesc.h>

#define FFMPEG_6_1 (LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(60, 31, 100))
#define FFMPEG_7_1 (LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(61, 19, 100))
#define FFMPEG_8_1 (LIBAVUTIL_VERSION_INT >= AV_VERSION_INT(60, 11, 100))

#if FFMPEG_6_1
#define PROFILE(name) AV_PROFILE_##name
#define ENCODED_FRAMES(codec) ((codec)->frame_num)
#define FRAME_DURATION(frame) ((frame)->duration)
#define STREAM_SIDE_DATA(stream) ((stream)->codecpar->coded_side_data)
#define STREAM_SIDE_DATA_COUNT(stream) ((stream)->codecpar->nb_coded_side_data)
#else
#define PROFILE(name) FF_PROFILE_##name
#define ENCODED_FRAMES(codec) ((codec)->frame_number)
#define FRAME_DURATION(frame) ((frame)->pkt_duration)
#define STREAM_SIDE_DATA(stream) ((stream)->side_data)
#define STREAM_SIDE_DATA_COUNT(stream) ((stream)->nb_side_data)
#endif

/* These add copies, and return an AVERROR. Side data replaces any of the same type. */
int stream_add_side_data(AVStream *stream, enum AVPacketSideDataType type, const void *data,
                         size_t size);
int encoder_add_side_data(AVCodecContext *encoder, enum AVFrameSideDataType type, const void *data,
                          size_t size); /* before FFmpeg 7.1 it does nothing */
int stream_copy_side_data(AVStream *to, const AVStream *from);
int format_add_chapter(AVFormatContext *format, const AVChapter *chapter);

/* libavcodec's thread_count for so many of the run's threads. */
int codec_threads(int threads);

/* `names` is a list such as "h264,hevc". */
static inline bool codec_is(enum AVCodecID id, const char *names)
{
    return av_match_name(avcodec_get_name(id), names);
}

static inline bool codec_is_pcm(enum AVCodecID id)
{
    return av_strstart(avcodec_get_name(id), "pcm_", NULL) && av_get_exact_bits_per_sample(id);
}

static inline bool codec_is_float_pcm(enum AVCodecID id)
{
    return codec_is(id, "pcm_f32le,pcm_f32be,pcm_f64le,pcm_f64be");
}

static inline bool is_cover_art(const AVStream *stream)
{
    return stream->disposition & AV_DISPOSITION_ATTACHED_PIC;
}

/* From a track's time base to AV_TIME_BASE units, and back. */
static inline int64_t file_time(const AVStream *stream, int64_t stamp)
{
    return av_rescale_q(stamp, stream->time_base, AV_TIME_BASE_Q);
}

static inline int64_t track_time(const AVStream *stream, int64_t time)
{
    return av_rescale_q(time, AV_TIME_BASE_Q, stream->time_base);
}

/* AV_FIELD_PROGRESSIVE, AV_FIELD_TT or AV_FIELD_BB. */
static inline enum AVFieldOrder frame_fields(const AVFrame *frame)
{
#if FFMPEG_6_1
    const bool interlaced = frame->flags & AV_FRAME_FLAG_INTERLACED,
               top_first = frame->flags & AV_FRAME_FLAG_TOP_FIELD_FIRST;
#else
    const bool interlaced = frame->interlaced_frame, top_first = frame->top_field_first;
#endif
    return !interlaced ? AV_FIELD_PROGRESSIVE : top_first ? AV_FIELD_TT : AV_FIELD_BB;
}

static inline void frame_set_fields(AVFrame *frame, enum AVFieldOrder fields)
{
    const bool interlaced = fields != AV_FIELD_PROGRESSIVE, top_first = fields == AV_FIELD_TT;
#if FFMPEG_6_1
    frame->flags &= ~(AV_FRAME_FLAG_INTERLACED | AV_FRAME_FLAG_TOP_FIELD_FIRST);
    frame->flags |=
        interlaced * AV_FRAME_FLAG_INTERLACED | top_first * AV_FRAME_FLAG_TOP_FIELD_FIRST;
#else
    frame->interlaced_frame = interlaced;
    frame->top_field_first = top_first;
#endif
}

static inline bool frame_is_premultiplied(const AVFrame *frame)
{
#if FFMPEG_8_1
    return frame->alpha_mode == AVALPHA_MODE_PREMULTIPLIED;
#else
    (void)frame;
    return false;
#endif
}

static inline void encoder_take_alpha_mode(AVCodecContext *encoder, const AVFrame *frame)
{
#if FFMPEG_8_1
    encoder->alpha_mode = frame->alpha_mode;
#else
    (void)encoder, (void)frame;
#endif
}

/* What an encoder accepts, as a terminated list, or NULL if it accepts anything. */
#if FFMPEG_7_1
static inline const void *codec_config(const AVCodec *codec, enum AVCodecConfig which)
{
    const void *list = NULL;
    return avcodec_get_supported_config(NULL, codec, which, 0, &list, NULL) < 0 ? NULL : list;
}
#define CODEC_LIST(codec, config, field) codec_config(codec, AV_CODEC_CONFIG_##config)
#else
#define CODEC_LIST(codec, config, field) ((codec)->field)
#endif
#define CODEC_PIXEL_FORMATS(codec) \
    ((const enum AVPixelFormat *)CODEC_LIST(codec, PIX_FORMAT, pix_fmts))
#define CODEC_SAMPLE_FORMATS(codec) \
    ((const enum AVSampleFormat *)CODEC_LIST(codec, SAMPLE_FORMAT, sample_fmts))
#define CODEC_SAMPLE_RATES(codec) \
    ((const int *)CODEC_LIST(codec, SAMPLE_RATE, supported_samplerates))

/* Side data that describes a picture's shape or viewing, where this version has it. */
#if FFMPEG_7_1
#define NEWER_SIDE_DATA AV_PKT_DATA_AMBIENT_VIEWING_ENVIRONMENT, AV_PKT_DATA_FRAME_CROPPING,
#define IS_CROPPING(type) ((type) == AV_PKT_DATA_FRAME_CROPPING)
#else
#define NEWER_SIDE_DATA
#define IS_CROPPING(type) false
#endif

#endif
