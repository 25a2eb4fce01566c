#include "video/demux/ending.h"

#include "base/bytes.h"
#include "base/error.h"

enum {
    EXCERPT_BYTES = 1 << 17 /* two of the largest Ogg pages */
};

typedef struct excerpt {
    span bytes; /* from the file's head or its tail */
    int64_t file_size;
} excerpt;

/* How many bytes are left over after the last whole packet of this size, or -1. */
static int packet_remainder(span tail, int size)
{
    enum {
        SYNC_BYTE = 0x47,
        RUN = 8
    };
    const int lead = size == 192 ? 4 : 0; /* a time comes before the sync byte */
    for (int over = 0; over < size; over++) {
        int run = 0;
        while (run < RUN &&
               span_number(tail, tail.size - over - (run + 1) * size + lead, 1, BIG) == SYNC_BYTE)
            run++;
        if (run == RUN)
            return over;
    }
    return -1;
}

static bool ends_within_packet(excerpt tail)
{
    static const int sizes[] = {188, 192, 204};
    for (int i = 0; i < COUNT(sizes); i++) {
        const int over = packet_remainder(tail.bytes, sizes[i]);
        if (over >= 0)
            return over > 0;
    }
    return false;
}

/* An Ogg page has flags at byte 5, and at 26 the number of segment lengths that follow. */
static bool lacks_last_page(excerpt tail)
{
    enum {
        ENDS_STREAM = 4,
        HEADER_BYTES = 27
    };
    span page = {0}, rest = tail.bytes;
    for (size_t at; (at = span_find(rest, LITERAL("OggS\0"))) < rest.size;
         rest = span_from(page, 1))
        page = span_from(rest, at);
    const uint64_t count = span_number(page, HEADER_BYTES - 1, 1, BIG);
    uint64_t size = HEADER_BYTES + count;
    for (uint64_t i = 0; i < count; i++)
        size += span_number(page, HEADER_BYTES + i, 1, BIG);
    return page.size && (size > page.size || !(span_number(page, 5, 1, BIG) & ENDS_STREAM));
}

/* ASF's file properties have the size at byte 40, unless the flags at 88 mark a broadcast. */
static bool is_below_stated_size(excerpt head)
{
    const span guid = LITERAL("\xa1\xdc\xab\x8c\x47\xa9\xcf\x11\x8e\xe4\x00\xc0\x0c\x20\x53\x65");
    const span properties = span_from(head.bytes, span_find(head.bytes, guid));
    return !(span_number(properties, 88, 4, !BIG) & 1) &&
           span_number(properties, 40, 8, !BIG) > (uint64_t)head.file_size;
}

/* DV frames are multiples of 10 sequences of 12,000 bytes, or of 12 at 50 Hz. */
static bool ends_within_frame(excerpt head)
{
    const bool starts_with_frame = span_starts(head.bytes, LITERAL("\x1f\x07\x00"));
    return starts_with_frame && head.file_size % 120000 && head.file_size % 144000;
}

/* A copy that was given its full size first, and then stopped. */
static bool ends_in_zeros(excerpt tail)
{
    enum {
        LONGEST_PADDING = 2048
    };
    size_t zeros = 0;
    while (zeros < tail.bytes.size && !tail.bytes.data[tail.bytes.size - 1 - zeros])
        zeros++;
    return zeros > LONGEST_PADDING;
}

/* A GIF's last block is empty, and a trailer follows it. */
static bool lacks_trailer(excerpt tail)
{
    enum {
        LONGEST_JUNK = 64
    };
    const span end = span_from(tail.bytes, tail.bytes.size - FFMIN(tail.bytes.size, LONGEST_JUNK));
    return span_find(end, LITERAL("\0;")) == end.size;
}

static const struct evidence {
    const char *demuxers;
    bool in_tail;
    bool (*shows_cut)(excerpt part);
} evidence[] = {
    {"mpegts", true, ends_within_packet},
    {"mpegts,mpeg,flv,ogg,dv,gif,h264,hevc,m4v,mpegvideo", true, ends_in_zeros},
    {"gif", true, lacks_trailer},
    {"ogg", true, lacks_last_page},
    {"asf", false, is_below_stated_size},
    {"dv", false, ends_within_frame},
};

static bool examine(AVIOContext *file, const struct evidence *e)
{
    const int64_t size = avio_size(file), position = avio_tell(file);
    const int length = (int)FFMIN(size, EXCERPT_BYTES);
    uint8_t *bytes = length > 0 ? av_malloc(length) : NULL;
    const bool cut = bytes && avio_seek(file, e->in_tail ? size - length : 0, SEEK_SET) >= 0 &&
                     avio_read(file, bytes, length) == length &&
                     e->shows_cut((excerpt){{bytes, length}, size});
    av_free(bytes);
    avio_seek(file, position, SEEK_SET);
    return cut;
}

bool ending_is_missing(AVFormatContext *format)
{
    for (const struct evidence *e = evidence; e < evidence + COUNT(evidence); e++)
        if (av_match_name(format->iformat->name, e->demuxers) &&
            format->pb->seekable & AVIO_SEEKABLE_NORMAL && examine(format->pb, e))
            return true;
    return false;
}
