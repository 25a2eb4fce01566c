/* What can be told of a packet of H.264, HEVC, VP9 or AV1 without decoding it. */
#ifndef APP_VIDEO_CODEC_BITSTREAM_H
#define APP_VIDEO_CODEC_BITSTREAM_H

#include "base/bytes.h"
#include "video/libav/libav.h"

typedef enum picture_role {
    NO_PICTURE,
    PICTURE_TRAILING,
    /* These begin a group: no later picture but their leading ones refers to an earlier one. */
    PICTURE_CLOSED_START,
    PICTURE_OPEN_START, /* whose leading pictures may need the group before */
    /* These follow such a start, and are shown before it. */
    PICTURE_LEADING,
    PICTURE_LEADING_FROM_BEFORE
} picture_role;

typedef struct packet_facts {
    picture_role role;
    bool has_parameters, has_all_parameters; /* sets of them, such as an SPS */
    bool has_captions, has_layers;
} packet_facts;

packet_facts examine_packet(const AVCodecParameters *video, span packet);

/* Appends a packet of H.264 or HEVC with a start code before each unit. */
void add_as_annex_b(const AVCodecParameters *video, span packet, buffer *to);

#endif
