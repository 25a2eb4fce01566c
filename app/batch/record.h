/* A line of the ledger, in which a folder run says how each output was made:
 *
 *     v1 NAME SOURCE RECIPE OUTPUT
 *
 * The four are hashes of 16 hex digits. */
#ifndef APP_BATCH_RECORD_H
#define APP_BATCH_RECORD_H

#include "base/bytes.h"

typedef struct record {
    uint64_t name; /* within the output folder */
    uint64_t source, recipe, output;
} record;

enum {
    RECORD_BYTES = 3 + 4 * 17
};

void record_format(const record *r, char line[RECORD_BYTES + 1]);

/* `line` ends with its newline. What comes before the record, such as a half-written one, is
 * ignored. False for anything else, other versions included. */
bool record_parse(span line, record *r);

#endif
