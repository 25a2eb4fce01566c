/* Many files in one run: folders, or several inputs, into a folder. */
#ifndef APP_BATCH_BATCH_H
#define APP_BATCH_BATCH_H

#include "photo/photo.h"
#include "video/video.h"

/* Of the options that affect outputs and have no fixed place in the recipe; 0 if none was given. */
typedef struct option_hashes {
    uint64_t photos, clips;
} option_hashes;

typedef struct batch_settings {
    shard shard;
    bool dry_run, sync;
    bool skips_photos; /* other than those that are named */
    option_hashes other_options;
} batch_settings;

typedef enum outcome {
    OUTCOME_GRADED,
    OUTCOME_PLANNED, /* by a dry run */
    OUTCOME_PARTIAL, /* one shard of a clip */
    OUTCOME_UP_TO_DATE,
    OUTCOME_SKIPPED,
    OUTCOME_FAILED,
    OUTCOME_COUNT
} outcome;

typedef struct file_result {
    const char *input;
    outcome outcome;
    const char *reason; /* why it was skipped or failed */
    const job *job;     /* NULL if it was skipped, or could not be listed */
    bool is_clip;
    bool notable; /* skipping it deserves a warning */
} file_result;

typedef struct batch {
    const batch_settings *settings;
    const photo_settings *photo;
    const video_settings *video;
    const loaded_look *look;
    path_list inputs;
    time_range range; /* of each clip */
    destination folder;
    /* Called once for each file, on any thread, but never on two at once. */
    void (*on_result)(void *opaque, const file_result *result);
    void *opaque;
} batch;

/* Whether these inputs and this output ask for a folder of results. */
bool is_batch(path_list inputs, const char *output);

/* False is wrong usage. */
bool batch_check_usage(path_list inputs, const char *output, lg_error *error);

/* A file that fails is reported through `on_result`. False means that no file could be started, or
 * that the disk failed at the end. */
bool batch_grade(const batch *b, run *r, lg_error *error);

#endif
