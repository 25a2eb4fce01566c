/* What `fit` and `train` learn from: the examples that the inputs name, and a device to do it on.
 */
#ifndef APP_LEARN_TRAINING_SET_H
#define APP_LEARN_TRAINING_SET_H

#include "learn/base.h"
#include "video/video.h"

typedef struct training_settings {
    const char *before, *after; /* two pictures, clips or folders; `after` may be NULL */
    const destination *output;
    const video_settings *video;
    const space_rules *in_spaces;
    const loaded_look *applied_first; /* to each original; may be NULL */
    const base_spaces *base;          /* NULL if there is no base */
    bool for_model;                   /* many small examples; one LUT wants a few large ones */
    double seconds_saved_by_gpu;      /* an estimate, for --device auto */
} training_settings;

typedef struct training_set {
    run *run;
    const training_settings *settings;
    lg_parallel parallel; /* the run's threads, for the library */
    lg_device device;
    char device_name[DEVICE_NAME_BYTES];
    lg_example **examples;
    int count;
    medium kind;
    color_space input;   /* of the originals, as the examples have them */
    cJSON *names;        /* an array, with the name of each example */
    lg_look_notes notes; /* the spaces that the examples begin and end in, where those are known */
    cJSON *unpaired, *left_out; /* arrays, for --json */
} training_set;

/* Checks the output first, so that no work is lost to it. Pairs that cannot be read or do not line
 * up are left out, with a warning. Close the set even after a failure. */
bool training_set_open(training_set *s, run *r, const training_settings *settings, lg_error *error);
void training_set_close(training_set *s);

/* To call after the library has failed with `error`. True if that was the GPU's doing, as when it
 * is too old or full, and the set has moved to the CPU for another try. */
bool training_set_leave_gpu(training_set *s, lg_error *error);

/* The start of a --json record. */
cJSON *training_set_record(const training_set *s);

#endif
