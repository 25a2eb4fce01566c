/* What lets a run resume: hidden files of records in the output folder. Each shard appends to one
 * of its own, so shards never wait, and reads them all. A record is written before its output has
 * a name, and counts only while the output has the content that it states. */
#ifndef APP_FOLDER_LEDGER_H
#define APP_FOLDER_LEDGER_H

#include "cli/options.h"
#include "folder/record.h"

typedef struct ledger {
    buffer records; /* of earlier runs, sorted */
    char *path;
    int descriptor;
} ledger;

/* Close the ledger even after a failure. */
bool ledger_read(ledger *l, const char *folder, shard s, lg_error *error);
bool ledger_open_for_writing(ledger *l, lg_error *error);
void ledger_close(ledger *l);

/* Whether some run has graded into this folder. */
bool has_ledger(const char *folder);

/* NULL if an earlier run made exactly this. Otherwise what is wrong with the output, in words. */
const char *ledger_objection(const ledger *l, const record *wanted);

/* Safe from any thread. */
bool ledger_add(const ledger *l, const record *r, lg_error *error);

#endif
