/* The sequence that a run writes, with a ledger of its own, so that several can share a folder. */
#ifndef APP_BATCH_FRAME_OUTPUT_H
#define APP_BATCH_FRAME_OUTPUT_H

#include "base/pattern.h"
#include "batch/ledger.h"
#include "batch/recipe.h"

typedef struct frame_output {
    const batch *batch;
    run *run;
    name_pattern pattern;
    ledger ledger;
    recipes recipes;

    pthread_mutex_t lock; /* held while a result is reported */
    progress progress;
    long finished;
    atomic_int failures;
    bool has_written;
} frame_output;

/* Makes the folder. Close it even after a failure. */
bool frame_output_open(frame_output *o, const batch *b, run *r, lg_error *error);

/* After the last frame, whose number that is. */
bool frame_output_finish(frame_output *o, int last_number, lg_error *error);
void frame_output_close(frame_output *o);

bool frame_output_is_in_shard(const frame_output *o, int index);

typedef struct frame_job {
    job job; /* first, so that before_commit can get back here */
    frame_output *owner;
    frame_path input, output;
    uint64_t recipe; /* before the look is resolved */
    record record;
    bool exists; /* its output */
} frame_job;

/* `source` is a hash of all that the frame is made from. The job must stay where it is. */
void frame_job_init(frame_job *f, frame_output *o, const char *input, int number, uint64_t source,
                    uint64_t recipe);

/* If the output exists, the job's look_additions must be set first. False if the output is up to
 * date, or after failing the job. */
bool frame_job_is_due(frame_job *f);

/* Reports the result, and destroys the job. `fraction` is as for report_progress. */
void frame_job_finish(frame_job *f, bool was_due, double fraction);

#endif
