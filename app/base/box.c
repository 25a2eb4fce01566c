#include "base/box.h"

#include <string.h>

/* A size of 1 announces one of 64 bits, and 0 means the rest. */
uint64_t box_size(span head, uint64_t rest, int *header_bytes)
{
    const uint64_t stated = span_number(head, 0, 4, BIG);
    *header_bytes = stated == 1 ? BOX_LONG_HEADER_BYTES : BOX_HEADER_BYTES;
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

size_t box_begin(buffer *out, const char *type)
{
    const size_t start = out->size;
    buffer_add_number(out, 0, 4, BIG);
    buffer_add(out, (span){(const uint8_t *)type, 4});
    return start;
}

void box_end(buffer *out, size_t start)
{
    if (!out->failed)
        store_number(out->data + start, out->size - start, 4, BIG);
}
