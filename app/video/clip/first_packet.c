#include "video/clip/first_packet.h"

#include <string.h>
#include <time.h>

enum {
    HEADER_BYTES = 1 << 16 /* within which an encoder's notes lie */
};

static bool has(span text, const char *words)
{
    return span_find(text, span_of_text(words)) < text.size;
}

/* x264 and x265 write out their settings. Any other H.264 encoder has no reason but lossless coding
 * to use its highest profile on subsampled pictures. */
static bool is_lossless(const clip_info *clip, span packet)
{
    const AVCodecParameters *video = clip->video->codecpar;
    const span header = {video->extradata, video->extradata_size};
    if (video->codec_id == AV_CODEC_ID_HEVC)
        return has(packet, " lossless ") || has(header, " lossless ");
    return video->codec_id == AV_CODEC_ID_H264 &&
           video->profile == PROFILE(H264_HIGH_444_PREDICTIVE) &&
           (av_pix_fmt_desc_get(clip->first->format)->log2_chroma_w ||
            (has(packet, "rc=cqp") && has(packet, " qp=0")));
}

static int from_bcd(uint8_t byte)
{
    return (byte >> 4) * 10 + (byte & 15);
}

/* AVCHD has a count, and then entries of a tag and four bytes. 0 if there is no date. */
static time_t recording_time(span packet)
{
    enum {
        TAG_MONTH = 0x18,
        TAG_DAY = 0x19
    };
    const span escaped = span_from(packet, span_find(packet, LITERAL("\x9a\x66MDPM")) + 7);
    uint8_t bytes[256] = {0};
    /* H.264 puts a 3 after two zeros. */
    for (size_t i = 0, count = 0; i < escaped.size && count < sizeof bytes; i++)
        if (span_number(escaped, i - 2, 3, BIG) != 3)
            bytes[count++] = escaped.data[i];
    for (const uint8_t *m = bytes, *d = m + 5; d + 5 <= bytes + sizeof bytes; m += 5, d += 5) {
        if (m[0] != TAG_MONTH || d[0] != TAG_DAY)
            continue;
        const int zone = (m[1] & 0x20 ? -30 : 30) * (m[1] & 0x1f) + (m[1] & 0x40 ? 60 : 0);
        struct tm local = {.tm_year = 100 * from_bcd(m[2]) + from_bcd(m[3]) - 1900,
                           .tm_mon = from_bcd(m[4]) - 1,
                           .tm_mday = from_bcd(d[1]),
                           .tm_hour = from_bcd(d[2]),
                           .tm_min = from_bcd(d[3]) - zone,
                           .tm_sec = from_bcd(d[4])};
        return local.tm_year > 70 && local.tm_mon < 12 ? timegm(&local) : 0;
    }
    return 0;
}

bool clip_read_first_packet(clip_info *clip, span packet)
{
    packet.size = FFMIN(packet.size, HEADER_BYTES);
    if (packet.size)
        memcpy(clip->first_packet, packet.data, FFMIN(packet.size, sizeof clip->first_packet));
    clip->is_lossless = is_lossless(clip, packet);
    const time_t recorded =
        clip->video->codecpar->codec_id == AV_CODEC_ID_H264 ? recording_time(packet) : 0;
    char date[32];
    struct tm utc;
    return recorded <= 0 ||
           !strftime(date, sizeof date, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&recorded, &utc)) ||
           av_dict_set(&clip->header->metadata, "creation_time", date, AV_DICT_DONT_OVERWRITE) >= 0;
}
