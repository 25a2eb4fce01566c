/* What `grade` prints: a record of each file as it finishes, and for a batch, the totals. */
#ifndef APP_COMMANDS_RUN_SUMMARY_H
#define APP_COMMANDS_RUN_SUMMARY_H

#include "batch/batch.h"

typedef struct run_summary {
    bool json, has_clips, has_photos;
    long counts[OUTCOME_COUNT], clips;
    const char *photo_noun; /* in the singular */
    double started;
    cJSON *warnings, *devices; /* objects that count how often each came up */
} run_summary;

void run_summary_init(run_summary *s, bool json);
void run_summary_destroy(run_summary *s);

void run_summary_add(run_summary *s, const file_result *result);
void run_summary_print(const run_summary *s, const batch *b);

/* The status of a file, as records and reports give it. */
const char *outcome_name(outcome reached);

/* What --json prints for a file. */
cJSON *result_record(const file_result *result);

#endif
