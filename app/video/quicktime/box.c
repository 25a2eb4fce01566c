#include "video/quicktime/box.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    PICTURE_DESCRIPTION_BYTES = 78
};

int box_track_id(span track)
{
    const span header = box_find(track, "tkhd");
    return (int)span_number(header, span_number(header, 0, 1, BIG) == 1 ? 20 : 12, 4, BIG);
}

span box_track(span movie_header, int id)
{
    span list = box_find(movie_header, "moov");
    for (box b; box_next(&list, &b);)
        if (box_is(&b, "trak") && box_track_id(b.content) == id)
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

void box_add(buffer *list, const char *type, span content)
{
    buffer_add_number(list, BOX_HEADER_BYTES + content.size, 4, BIG);
    buffer_add(list, (span){(const uint8_t *)type, 4});
    buffer_add(list, content);
}

/* NOLINTNEXTLINE(misc-no-recursion): as deep as the path */
void box_set(buffer *list, const char *path, span content)
{
    buffer changed = {.failed = list->failed}, children = {0};
    const char type[5] = {path[0], path[1], path[2], path[3]};
    if (path[4]) {
        buffer_add(&children, box_find(span_of(list), type));
        box_set(&children, path + 5, content);
        content = span_of(&children);
    }
    bool replaced = false;
    span rest = span_of(list);
    for (box b; box_next(&rest, &b); replaced |= box_is(&b, type)) {
        if (box_is(&b, type) && !replaced)
            box_add(&changed, type, content);
        else
            buffer_add(&changed, b.whole);
    }
    if (!replaced)
        box_add(&changed, type, content);
    changed.failed |= children.failed;
    buffer_free(&children);
    buffer_replace(list, changed);
}

bool file_box_next(int descriptor, file_box *b)
{
    uint8_t head[BOX_LONG_HEADER_BYTES];
    struct stat status;
    int header_bytes;
    const ssize_t got = pread(descriptor, head, sizeof head, b->end);
    if (got < BOX_HEADER_BYTES || fstat(descriptor, &status) != 0)
        return false;
    const uint64_t size = box_size((span){head, got}, status.st_size - b->end, &header_bytes);
    *b = (file_box){{head[4], head[5], head[6], head[7]},
                    b->end,
                    b->end + header_bytes,
                    b->end + (int64_t)size};
    return size > 0;
}

bool file_read(int descriptor, int64_t offset, size_t size, buffer *to)
{
    uint8_t *room = size <= LARGEST_MOVIE_HEADER - to->size ? buffer_reserve(to, size) : NULL;
    const bool ok = room && pread(descriptor, room, size, offset) == (ssize_t)size;
    to->size += ok ? size : 0;
    return ok;
}

void load_movie_header(int descriptor, buffer *movie_header)
{
    const span bulk = LITERAL("mdat moof mfra sidx free skip wide");
    for (file_box b = {0}; file_box_next(descriptor, &b);)
        if (span_find(bulk, (span){b.type, 4}) == bulk.size)
            file_read(descriptor, b.start, b.end - b.start, movie_header);
}
