/* A video packet, as it is examined before any decoder sees it. The first byte picks the codec, and
 * whether the units have lengths or start codes. */
#include "video/clip/first_packet.h"
#include "video/codec/bitstream.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const enum AVCodecID codecs[] = {AV_CODEC_ID_H264, AV_CODEC_ID_HEVC, AV_CODEC_ID_VP9,
                                            AV_CODEC_ID_AV1};
    clip_info clip = {.header = avformat_alloc_context()};
    AVStream *stream = avformat_new_stream(clip.header, NULL);
    AVCodecParameters *video = stream->codecpar;
    const span all = {data, size}, packet = span_from(all, 1);
    const unsigned choice = (unsigned)span_number(all, 0, 1, BIG);
    clip.video = stream;
    video->codec_id = codecs[choice % COUNT(codecs)];
    if (choice & 4) {
        video->extradata_size = (int)FFMIN(packet.size, 64);
        video->extradata = av_mallocz(video->extradata_size + AV_INPUT_BUFFER_PADDING_SIZE);
        memcpy(video->extradata, data + 1, video->extradata_size);
    }
    buffer annex_b = {0};
    examine_packet(video, packet);
    if (choice % COUNT(codecs) < 2)
        add_as_annex_b(video, packet, &annex_b);
    clip_read_first_packet(&clip, packet);
    buffer_free(&annex_b);
    clip_info_free(&clip);
    return 0;
}
