/* The ledger lets a run resume. It is a set of hidden files of records in the output folder: each
 * shard reads them all and appends to its own, so shards never wait for each other. A record is
 * written before its output is named, and counts only while the output still has its hash. */
#ifndef APP_BATCH_LEDGER_H
#define APP_BATCH_LEDGER_H

#include "batch/batch.h"
#include "batch/record.h"

typedef struct ledger {
    char name[40];  /* how the names of its files begin */
    buffer records; /* of earlier runs, sorted */
    char *path, *lock_path;
    int descriptor, lock;
} ledger;

#define FOLDER_LEDGER ".lutgrade-ledger"
#define LEDGER_CLOSED ((ledger){FOLDER_LEDGER, .descriptor = -1, .lock = -1})

/* Turns away any other run of this shard. Call it before reading, or what a run that is just ending
 * has made would be missed. Close the ledger even after a failure. */
bool ledger_open_for_writing(ledger *l, const char *folder, shard s, lg_error *error);
bool ledger_read(ledger *l, const char *folder, lg_error *error);
void ledger_close(ledger *l);

/* Whether some run has graded into this folder. */
bool has_ledger(const char *folder);

/* NULL if an earlier run made exactly this. Otherwise, in words, how the output differs. */
const char *ledger_mismatch(const ledger *l, const record *wanted);

/* Safe from any thread. */
bool ledger_add(const ledger *l, const record *r, lg_error *error);

#endif
