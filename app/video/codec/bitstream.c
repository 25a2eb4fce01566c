#include "video/codec/bitstream.h"

#define START_CODE LITERAL("\0\0\1")

/* The bytes of the length before each NAL unit, or 0 if start codes part them. */
static int length_bytes(const AVCodecParameters *video)
{
    const span header = {video->extradata, video->extradata_size};
    const int at = video->codec_id == AV_CODEC_ID_H264 ? 4 : 21;
    return span_number(header, 0, 3, BIG) > 1 ? (int)(span_number(header, at, 1, BIG) & 3) + 1 : 0;
}

static bool next_nal(span *packet, int prefix, span *nal)
{
    if (prefix) {
        *nal = span_part(*packet, prefix, span_number(*packet, 0, prefix, BIG));
        *packet = span_from(*packet, prefix + nal->size);
    } else {
        *packet = span_from(*packet, span_find(*packet, START_CODE) + START_CODE.size);
        *nal = span_part(*packet, 0, span_find(*packet, START_CODE));
    }
    return nal->data != NULL;
}

void add_as_annex_b(const AVCodecParameters *video, span packet, buffer *to)
{
    const int prefix = length_bytes(video);
    if (!prefix)
        buffer_add(to, packet);
    for (span nal; prefix && next_nal(&packet, prefix, &nal);) {
        buffer_add(to, START_CODE);
        buffer_add(to, nal);
    }
}

typedef struct nal_kind {
    picture_role role;
    enum {
        NAL_OTHER,
        NAL_SPS,
        NAL_PPS,
        NAL_SEI
    } other;
} nal_kind;

static nal_kind kind_in_h264(unsigned header)
{
    static const nal_kind kinds[32] = {[1] = {.role = PICTURE_TRAILING},
                                       [5] = {.role = PICTURE_CLOSED_START},
                                       [6] = {.other = NAL_SEI},
                                       [7] = {.other = NAL_SPS},
                                       [8] = {.other = NAL_PPS}};
    return kinds[header >> 8 & 31];
}

static nal_kind kind_in_hevc(unsigned header)
{
    enum {
        RADL = 6,
        RASL = 8,
        BLA = 16,
        IDR = 19,
        CRA = 21,
        SPS = 33,
        PPS = 34,
        SEI = 39
    };
    const unsigned type = header >> 9 & 63;
    return (nal_kind){type > CRA                   ? NO_PICTURE
                      : type == CRA                ? PICTURE_OPEN_START
                      : type >= IDR                ? PICTURE_CLOSED_START
                      : type >= BLA || type < RADL ? PICTURE_TRAILING
                      : type < RASL                ? PICTURE_LEADING
                                                   : PICTURE_LEADING_FROM_BEFORE,
                      type == SPS   ? NAL_SPS
                      : type == PPS ? NAL_PPS
                      : type == SEI ? NAL_SEI
                                    : NAL_OTHER};
}

static packet_facts examine_nals(const AVCodecParameters *video, span packet)
{
    const bool is_hevc = video->codec_id == AV_CODEC_ID_HEVC;
    packet_facts facts = {0};
    bool has_sps = false, has_pps = false;
    for (span nal; next_nal(&packet, length_bytes(video), &nal);) {
        const unsigned header = span_number(nal, 0, 2, BIG);
        const nal_kind kind = is_hevc ? kind_in_hevc(header) : kind_in_h264(header);
        has_sps |= kind.other == NAL_SPS;
        has_pps |= kind.other == NAL_PPS;
        facts.has_captions |= kind.other == NAL_SEI && span_find(nal, LITERAL("GA94\3")) < nal.size;
        facts.has_layers |= is_hevc && kind.role && header >> 3 & 63;
        if (!facts.role)
            facts.role = kind.role;
    }
    facts.has_parameters = has_sps || has_pps;
    facts.has_all_parameters = has_sps && has_pps;
    return facts;
}

/* After a marker and the profile come show_existing_frame and frame_type, both 0 in a key frame. */
static picture_role role_in_vp9(span packet)
{
    const unsigned header = span_number(packet, 0, 1, BIG);
    const unsigned flags = (header & 0x30) == 0x30 ? 0x06 : 0x0c;
    return header >> 6 == 2 && !(header & flags) ? PICTURE_CLOSED_START : PICTURE_TRAILING;
}

/* A sequence header, and then a key frame that is shown. */
static picture_role role_in_av1(span packet)
{
    enum {
        SEQUENCE_HEADER = 1,
        FRAME_HEADER = 3,
        FRAME = 6,
        HAS_EXTENSION = 4,
        SHOWN_KEY_FRAME = 1
    };
    for (bool has_sequence = false; packet.size;) {
        const unsigned header = *packet.data, type = header >> 3 & 15;
        packet = span_from(packet, header & HAS_EXTENSION ? 2 : 1);
        const uint64_t size = span_take_varint(&packet);
        if (type == FRAME || type == FRAME_HEADER)
            return has_sequence && span_number(packet, 0, 1, BIG) >> 4 == SHOWN_KEY_FRAME
                       ? PICTURE_CLOSED_START
                       : PICTURE_TRAILING;
        has_sequence |= type == SEQUENCE_HEADER;
        packet = span_from(packet, size);
    }
    return PICTURE_TRAILING;
}

packet_facts examine_packet(const AVCodecParameters *video, span packet)
{
    if (codec_is(video->codec_id, "h264,hevc"))
        return examine_nals(video, packet);
    return (packet_facts){.role = video->codec_id == AV_CODEC_ID_VP9   ? role_in_vp9(packet)
                                  : video->codec_id == AV_CODEC_ID_AV1 ? role_in_av1(packet)
                                                                       : PICTURE_TRAILING};
}
