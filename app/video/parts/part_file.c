#include "video/parts/part_file.h"

#include "base/hash.h"

#define MAGIC UINT64_C(0x310a74726170676c) /* "lgpart\n1" */

/* Each is followed by its data. After a packet's come its side data, and a hash of all so far. */
typedef struct packet_header {
    int64_t pts, dts, duration;
    int32_t size, flags, side_data_count, reserved;
} packet_header;

typedef struct side_data_header {
    int32_t type, size;
} side_data_header;

static uint64_t hash_of_header(const part_header *h)
{
    uint64_t hash = 0;
    hash_bytes(&hash, h, offsetof(part_header, header_hash));
    return hash;
}

static bool put(part_file *p, const void *data, size_t size)
{
    hash_bytes(&p->hash, data, size);
    p->bytes += (int64_t)size;
    return !size || fwrite(data, size, 1, p->file) == 1;
}

bool part_file_begin(part_file *p, FILE *file)
{
    *p = (part_file){.file = file};
    return fseeko(file, sizeof p->header, SEEK_SET) == 0;
}

bool part_file_write(part_file *p, const AVPacket *packet)
{
    if (!p->packets++)
        p->first_pts = packet->pts;
    p->header.reordering += packet->dts != AV_NOPTS_VALUE && packet->dts < p->first_pts;
    const packet_header h = {packet->pts,      packet->dts,
                             packet->duration, packet->size,
                             packet->flags,    .side_data_count = packet->side_data_elems};
    bool ok = put(p, &h, sizeof h) && put(p, packet->data, packet->size);
    for (int i = 0; ok && i < packet->side_data_elems; i++) {
        const AVPacketSideData *side = &packet->side_data[i];
        const side_data_header s = {side->type, (int32_t)side->size};
        ok = put(p, &s, sizeof s) && put(p, side->data, side->size);
    }
    const uint64_t hash = p->hash;
    return ok && put(p, &hash, sizeof hash);
}

bool part_file_end(part_file *p)
{
    part_header *h = &p->header;
    h->magic = MAGIC;
    h->packets = p->packets;
    h->bytes = p->bytes;
    h->header_hash = hash_of_header(h);
    return fseeko(p->file, 0, SEEK_SET) == 0 && fwrite(h, sizeof *h, 1, p->file) == 1 &&
           fflush(p->file) == 0;
}

bool part_file_open(part_file *p, FILE *file)
{
    *p = (part_file){.file = file};
    const part_header *h = &p->header;
    return fread(&p->header, sizeof *h, 1, file) == 1 && h->magic == MAGIC &&
           h->header_hash == hash_of_header(h) && h->reordering >= 0 &&
           h->reordering <= MOST_REORDERING && fseeko(file, 0, SEEK_END) == 0 &&
           ftello(file) - (off_t)sizeof *h == h->bytes && fseeko(file, sizeof *h, SEEK_SET) == 0;
}

static bool has_room_for(const part_file *p, int64_t size)
{
    return size >= 0 && size <= p->header.bytes - p->bytes;
}

static int take(part_file *p, void *data, size_t size)
{
    if (size && fread(data, size, 1, p->file) != 1)
        return ferror(p->file) ? AVERROR(errno) : AVERROR_INVALIDDATA;
    hash_bytes(&p->hash, data, size);
    p->bytes += (int64_t)size;
    return 0;
}

static int take_side_data(part_file *p, AVPacket *packet)
{
    side_data_header s;
    const int code = take(p, &s, sizeof s);
    if (code < 0)
        return code;
    if (s.type < 0 || s.type >= AV_PKT_DATA_NB || !has_room_for(p, s.size))
        return AVERROR_INVALIDDATA;
    uint8_t *data = av_packet_new_side_data(packet, s.type, s.size);
    return data ? take(p, data, s.size) : AVERROR(ENOMEM);
}

static int check_hash(part_file *p)
{
    const uint64_t expected = p->hash;
    uint64_t stored;
    const int code = take(p, &stored, sizeof stored);
    return code < 0 || stored == expected ? code : AVERROR_INVALIDDATA;
}

int part_file_read(part_file *p, AVPacket *packet)
{
    if (p->packets == p->header.packets)
        return AVERROR_EOF;
    packet_header h;
    int code = take(p, &h, sizeof h);
    if (code < 0)
        return code;
    code = has_room_for(p, h.size) ? av_new_packet(packet, h.size) : AVERROR_INVALIDDATA;
    if (code >= 0)
        code = take(p, packet->data, h.size);
    for (int i = 0; code >= 0 && i < h.side_data_count; i++)
        code = take_side_data(p, packet);
    packet->pts = h.pts;
    packet->dts = h.dts;
    packet->duration = h.duration;
    packet->flags = h.flags;
    p->packets++;
    return code < 0 ? code : check_hash(p);
}
