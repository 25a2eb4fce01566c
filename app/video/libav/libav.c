#include "video/libav/libav.h"

#include <string.h>

#include "base/machine.h"

enum {
    MOST_THREADS = 64 /* libavcodec refuses to open a frame-threaded encoder with more */
};

int codec_threads(int threads)
{
    /* Given 0, each library picks the number that keeps all the cores busy. */
    return threads == visible_cores() ? 0 : FFMIN(threads, MOST_THREADS);
}

int stream_add_side_data(AVStream *stream, enum AVPacketSideDataType type, const void *data,
                         size_t size)
{
#if FFMPEG_6_1
    const AVPacketSideData *side = av_packet_side_data_new(
        &STREAM_SIDE_DATA(stream), &STREAM_SIDE_DATA_COUNT(stream), type, size, 0);
    uint8_t *copy = side ? side->data : NULL;
#else
    uint8_t *copy = av_stream_new_side_data(stream, type, size);
#endif
    if (copy)
        memcpy(copy, data, size);
    return copy ? 0 : AVERROR(ENOMEM);
}

int encoder_add_side_data(AVCodecContext *encoder, enum AVFrameSideDataType type, const void *data,
                          size_t size)
{
#if FFMPEG_7_1
    const AVFrameSideData *side =
        av_frame_side_data_new(&encoder->decoded_side_data, &encoder->nb_decoded_side_data, type,
                               size, AV_FRAME_SIDE_DATA_FLAG_UNIQUE);
    if (!side)
        return AVERROR(ENOMEM);
    memcpy(side->data, data, size);
#else
    (void)encoder, (void)type, (void)data, (void)size;
#endif
    return 0;
}

int stream_copy_side_data(AVStream *to, const AVStream *from)
{
    int code = 0;
    for (int i = 0; code >= 0 && i < STREAM_SIDE_DATA_COUNT(from); i++) {
        const AVPacketSideData *side = &STREAM_SIDE_DATA(from)[i];
        code = stream_add_side_data(to, side->type, side->data, side->size);
    }
    return code;
}

int format_add_chapter(AVFormatContext *format, const AVChapter *chapter)
{
    AVChapter *copy = av_memdup(chapter, sizeof *chapter);
    int count = (int)format->nb_chapters;
    if (!copy || av_dynarray_add_nofree(&format->chapters, &count, copy) < 0) {
        av_free(copy);
        return AVERROR(ENOMEM);
    }
    format->nb_chapters = count;
    copy->metadata = NULL;
    return av_dict_copy(&copy->metadata, chapter->metadata, 0);
}
