/* The boxes that MP4, QuickTime and HEIF files are made of. */
#ifndef APP_BASE_BOX_H
#define APP_BASE_BOX_H

#include "base/bytes.h"

enum {
    BOX_HEADER_BYTES = 8,
    BOX_LONG_HEADER_BYTES = 16
};

typedef struct box {
    span whole, type, content;
} box;

/* Of the box that `head` begins, with `rest` bytes left from there. 0 if it is impossible. */
uint64_t box_size(span head, uint64_t rest, int *header_bytes);

/* Removes the first box from `list`. False at its end, or where it is damaged. */
bool box_next(span *list, box *b);

static inline bool box_is(const box *b, const char *type)
{
    return span_equals(b->type, span_of_text(type));
}

/* The content of the first box at a path such as "moov/udta/GPMF", or {NULL, 0}. */
span box_find(span list, const char *path);

/* The boxes within a "meta" box, which MP4 begins with a version and QuickTime does not. */
span box_meta_children(span meta);

/* Appends a header, and returns what box_end takes once the content has been appended too. */
size_t box_begin(buffer *out, const char *type);
void box_end(buffer *out, size_t start);

#endif
