/* The header of a safetensors file: its length in eight bytes, then JSON that names each tensor. */
#ifndef LG_LEARN_SAFETENSORS_H
#define LG_LEARN_SAFETENSORS_H

#include <stdbool.h>
#include <stdint.h>

#include <lutgrade/base.h>

enum {
    LG_ARCHIVE_ENTRIES = 64,
    LG_ARCHIVE_RANK = 4
};

/* Within the file, with its escapes as they stand. */
typedef struct lg_quote {
    const char *text;
    size_t length;
} lg_quote;

typedef struct lg_archived_tensor {
    lg_quote name, dtype;
    int rank;
    uint64_t shape[LG_ARCHIVE_RANK];
    uint64_t span[2]; /* of bytes within the data, which holds them all */
} lg_archived_tensor;

typedef struct lg_archive {
    const unsigned char *data;
    int tensor_count, note_count; /* any beyond LG_ARCHIVE_ENTRIES are passed over */
    lg_archived_tensor tensors[LG_ARCHIVE_ENTRIES];
    lg_quote notes[LG_ARCHIVE_ENTRIES][2]; /* the metadata's keys and values */
} lg_archive;

/* Returns NULL, or what is wrong in static words. The archive points into `file`. */
const char *lg_archive_open(lg_archive *a, const void *file, size_t size);

/* NULL, and a NULL text, for what is absent. */
const lg_archived_tensor *lg_archive_tensor(const lg_archive *a, const char *name);
lg_quote lg_archive_note(const lg_archive *a, const char *key);

bool lg_quote_is(lg_quote quote, const char *text);

/* False unless it is all digits, and 18 at most. */
bool lg_quote_number(lg_quote quote, uint64_t *number);

#endif
