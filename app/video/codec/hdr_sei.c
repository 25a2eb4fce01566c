#include "video/codec/hdr_sei.h"

#include <math.h>

#include <libavutil/mastering_display_metadata.h>

#define START_CODE LITERAL("\0\0\1")

enum {
    MASTERING_DISPLAY = 137,
    LIGHT_LEVEL = 144,
    PER_CHROMATICITY = 50000,
    PER_NIT = 10000
};

static span metadata(const output_plan *plan, enum AVPacketSideDataType type)
{
    return plan->frames.keeps_space ? clip_side_data(plan->clip, type) : (span){0};
}

static void add_unit(buffer *sei, enum AVCodecID id, int type, span payload)
{
    buffer_add(sei, id == AV_CODEC_ID_HEVC ? LITERAL("\0\0\0\1\x4e\1") : LITERAL("\0\0\0\1\6"));
    buffer_add_number(sei, type, 1, BIG);
    buffer_add_number(sei, payload.size, 1, BIG);
    for (size_t i = 0, zeros = 0; i < payload.size; i++) {
        if (zeros == 2 && payload.data[i] <= 3) { /* which could pass for a start code */
            buffer_add_number(sei, 3, 1, BIG);
            zeros = 0;
        }
        buffer_add_number(sei, payload.data[i], 1, BIG);
        zeros = payload.data[i] ? 0 : zeros + 1;
    }
    buffer_add_number(sei, 0x80, 1, BIG); /* the stop bit */
}

static void store_scaled(uint8_t *at, AVRational value, int scale, int size)
{
    store_number(at, llround(av_q2d(value) * scale), size, BIG);
}

void hdr_sei_make(const output_plan *plan, enum AVCodecID id, buffer *sei)
{
    const AVMasteringDisplayMetadata *display =
        (const void *)metadata(plan, AV_PKT_DATA_MASTERING_DISPLAY_METADATA).data;
    const AVContentLightMetadata *light =
        (const void *)metadata(plan, AV_PKT_DATA_CONTENT_LIGHT_LEVEL).data;
    if (display && display->has_primaries && display->has_luminance) {
        const AVRational *points[] = {display->display_primaries[1], display->display_primaries[2],
                                      display->display_primaries[0], display->white_point};
        uint8_t payload[24];
        for (int i = 0; i < 2 * COUNT(points); i++)
            store_scaled(payload + 2 * i, points[i / 2][i % 2], PER_CHROMATICITY, 2);
        store_scaled(payload + 16, display->max_luminance, PER_NIT, 4);
        store_scaled(payload + 20, display->min_luminance, PER_NIT, 4);
        add_unit(sei, id, MASTERING_DISPLAY, (span){payload, sizeof payload});
    }
    if (light) {
        uint8_t payload[4];
        store_number(payload, light->MaxCLL, 2, BIG);
        store_number(payload + 2, light->MaxFALL, 2, BIG);
        add_unit(sei, id, LIGHT_LEVEL, (span){payload, sizeof payload});
    }
}

static bool is_slice(enum AVCodecID id, unsigned header)
{
    return id == AV_CODEC_ID_HEVC ? (header >> 1 & 63) < 32 : (header & 31) <= 5;
}

int hdr_sei_insert(span sei, enum AVCodecID id, AVPacket *packet)
{
    const span whole = {packet->data, packet->size};
    size_t at = span_find(whole, START_CODE);
    while (at < whole.size && !is_slice(id, span_number(whole, at + START_CODE.size, 1, BIG)))
        at += START_CODE.size + span_find(span_from(whole, at + START_CODE.size), START_CODE);
    at -= at && !whole.data[at - 1]; /* a start code may have a third zero */
    const int code = av_grow_packet(packet, (int)sei.size);
    if (code >= 0) {
        memmove(packet->data + at + sei.size, packet->data + at, whole.size - at);
        memcpy(packet->data + at, sei.data, sei.size);
    }
    return code;
}

bool hdr_give_to_encoder(const output_plan *plan, AVCodecContext *codec)
{
    const span display = metadata(plan, AV_PKT_DATA_MASTERING_DISPLAY_METADATA),
               light = metadata(plan, AV_PKT_DATA_CONTENT_LIGHT_LEVEL);
    return (!display.data || encoder_add_side_data(codec, AV_FRAME_DATA_MASTERING_DISPLAY_METADATA,
                                                   display.data, display.size) >= 0) &&
           (!light.data || encoder_add_side_data(codec, AV_FRAME_DATA_CONTENT_LIGHT_LEVEL,
                                                 light.data, light.size) >= 0);
}
