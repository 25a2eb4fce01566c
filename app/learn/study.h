/* What `fit` and `train` both need: threads, a device, and the examples that the inputs name. */
#ifndef APP_LEARN_STUDY_H
#define APP_LEARN_STUDY_H

#include <lutgrade/learn.h>

#include "cli/json.h"
#include "cli/options.h"
#include "system/crew.h"

typedef struct study {
    const options *options;
    crew *crew;
    lg_parallel parallel;
    lg_device device;
    char device_name[300];
    lg_example **examples;
    int count;
    cJSON *unpaired, *left_out; /* arrays, for --json */
} study;

/* Tries the output first, so that no work is lost to it. `seconds_saved` is what CUDA should gain.
 * Needs study_close even after a failure. */
bool study_open(study *s, const options *o, double seconds_saved, lg_error *error);
void study_close(study *s);

/* Pairs that cannot be read or do not line up are named on stderr and left out. */
bool study_load(study *s, lg_error *error);

/* The start of a --json record. */
cJSON *study_record(const study *s);

/* Rounded, so that JSON shows no more digits than mean anything. */
void add_rounded(cJSON *object, const char *key, double value, int decimals);

#endif
