/* What a folder run says: of each file as it goes, and of all at the end. Safe from any thread. */
#ifndef APP_FOLDER_TALLY_H
#define APP_FOLDER_TALLY_H

#include "cli/progress.h"
#include "task.h"

typedef enum outcome {
    OUTCOME_GRADED,
    OUTCOME_PLANNED, /* by --dry-run */
    OUTCOME_UP_TO_DATE,
    OUTCOME_SKIPPED,
    OUTCOME_FAILED,
    OUTCOME_COUNT
} outcome;

typedef struct tally {
    const options *options;
    pthread_mutex_t lock;
    long counts[OUTCOME_COUNT], clips;
    long finished, total; /* tasks */
    progress progress;
    double started;
    cJSON *warnings; /* how often each was given */
    cJSON *devices;  /* and each was used */
} tally;

void tally_begin(tally *t, const options *o);

/* For a file that never becomes a task. A skipped one is named only if it is `notable`. */
void tally_skip(tally *t, const char *path, const char *reason, bool notable);
void tally_failure(tally *t, const char *path, const char *reason);

/* Ends the task, which counts as failed if it has, unless its input is only sound. */
void tally_task(tally *t, task *done, outcome result, bool is_clip);

void tally_summarize(const tally *t);
void tally_end(tally *t);

#endif
