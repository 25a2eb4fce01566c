/* The header of a safetensors file: its length in eight bytes, then JSON that names each tensor. */
#ifndef LG_LEARN_SAFETENSORS_H
#define LG_LEARN_SAFETENSORS_H

#include <stdbool.h>
#include <stdint.h>

#include <lutgrade/base.h>

enum {
    LG_SAFETENSORS_ENTRIES = 64,
    LG_ARCHIVE_RANK = 4
};

/* A string within the file. Its escapes are not decoded. */
typedef struct lg_json_string {
    const char *text;
    size_t length;
} lg_json_string;

typedef struct lg_safetensors_entry {
    lg_json_string name, dtype;
    int rank;
    uint64_t shape[LG_ARCHIVE_RANK];
    uint64_t span[2]; /* its byte range, checked to lie within the data */
} lg_safetensors_entry;

typedef struct lg_safetensors {
    const unsigned char *data;
    int tensor_count, metadata_count; /* any beyond LG_SAFETENSORS_ENTRIES are skipped */
    lg_safetensors_entry tensors[LG_SAFETENSORS_ENTRIES];
    lg_json_string metadata[LG_SAFETENSORS_ENTRIES][2]; /* the metadata's keys and values */
} lg_safetensors;

/* Returns NULL, or a static message that says what is wrong. The result points into `file`. */
const char *lg_safetensors_open(lg_safetensors *a, const void *file, size_t size);

/* A missing tensor gives NULL, and a missing key a string whose text is NULL. */
const lg_safetensors_entry *lg_safetensors_tensor(const lg_safetensors *a, const char *name);
lg_json_string lg_safetensors_metadata(const lg_safetensors *a, const char *key);

bool lg_json_string_is(lg_json_string string, const char *text);

/* False unless it is all digits, and 18 at most. */
bool lg_json_string_number(lg_json_string string, uint64_t *number);

#endif
