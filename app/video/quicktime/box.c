#include "video/quicktime/box.h"

#include <string.h>
#include <unistd.h>

enum {
    LONG_HEADER_BYTES = 16,
    PICTURE_DESCRIPTION_BYTES = 78
};

/* A size of 1 announces one of 64 bits, and 0 means the rest. Returns 0 if it is impossible. */
static uint64_t box_size(span head, uint64_t rest, int *header_bytes)
{
    const uint64_t stated = span_number(head, 0, 4, BIG);
    *header_bytes = stated == 1 ? LONG_HEADER_BYTES : BOX_HEADER_BYTES;
    const uint64_t size = stated == 1 ? span_number(head, 8, 8, BIG) : stated ? stated : rest;
    return size >= (uint64_t)*header_bytes && size <= rest ? size : 0;
}

bool box_next(span *list, box *b)
{
    int header_bytes;
    const uint64_t size = box_size(*list, list->size, &header_bytes);
    if (!size)
        return false;
    b->whole = span_part(*list, 0, size);
    b->type = span_part(*list, 4, 4);
    b->content = span_from(b->whole, header_bytes);
    *list = span_from(*list, size);
    return true;
}

span box_meta_children(span meta)
{
    return span_from(meta, span_number(meta, 0, 4, BIG) == 0 ? 4 : 0);
}

span box_find(span list, const char *path)
{
    for (box b; box_next(&list, &b);) {
        if (memcmp(b.type.data, path, 4) != 0)
            continue;
        if (!path[4])
            return b.content;
        list = box_is(&b, "meta") ? box_meta_children(b.content) : b.content;
        path += 5;
    }
    return (span){0};
}

span box_track(span movie_header, int index)
{
    span list = box_find(movie_header, "moov");
    for (box b; box_next(&list, &b);)
        if (box_is(&b, "trak") && index-- == 0)
            return b.content;
    return (span){0};
}

span box_picture_extensions(span track)
{
    span descriptions = span_from(box_find(track, "mdia/minf/stbl/stsd"), 8);
    box first;
    return box_next(&descriptions, &first) ? span_from(first.content, PICTURE_DESCRIPTION_BYTES)
                                           : (span){0};
}

void load_movie_header(int descriptor, buffer *movie_header)
{
    const span bulk = LITERAL("mdat moof mfra sidx free skip wide");
    const off_t end = lseek(descriptor, 0, SEEK_END);
    uint8_t head[LONG_HEADER_BYTES];
    for (off_t at = 0; at < end;) {
        int header_bytes;
        const ssize_t got = pread(descriptor, head, sizeof head, at);
        const uint64_t size = box_size((span){head, got > 0 ? got : 0}, end - at, &header_bytes);
        if (got < BOX_HEADER_BYTES || !size)
            return;
        if (span_find(bulk, (span){head + 4, 4}) == bulk.size &&
            size <= LARGEST_MOVIE_HEADER - movie_header->size) {
            uint8_t *room = buffer_reserve(movie_header, size);
            if (!room || pread(descriptor, room, size, at) != (ssize_t)size)
                return;
            movie_header->size += size;
        }
        at += (off_t)size;
    }
}
