/* A run's unit of work: an input, a range of it and an output; and how that went. */
#ifndef APP_RUN_JOB_H
#define APP_RUN_JOB_H

#include <stdatomic.h>

#include "base/json.h"
#include "base/temp_output.h"
#include "look/resolve.h"
#include "run/run.h"

enum {
    MOST_CLIPS_AT_ONCE = 8 /* on the GPU, so that some work while others start and finish */
};

/* In seconds. Zeros mean the whole clip. */
typedef struct time_range {
    double start, duration;
} time_range;

/* One of `count` disjoint parts of the work, numbered from 1. Zeros mean all of it. */
typedef struct shard {
    int number, count;
} shard;

/* What a photo or a clip turned out to be. Text is empty where the file does not say. */
typedef struct source_info {
    char camera[80], codec[40];
    double rate; /* frames a second; 0 for a photo */
    space_label space;
    const char *space_stated_by; /* static; NULL if the space is assumed */
    bool is_sdr;
} source_info;

typedef struct job {
    run *run;
    const loaded_look *look; /* NULL if the input is only read */
    const char *input;
    const char *name; /* the part of `input` within the folder that was given, or its file name */
    const char *known_as;          /* if set, stands for `input` where the look is chosen by name */
    const struct frame_feed *feed; /* if set, is read in place of `input`; see video/feed.h */
    const struct job *parent;      /* of a part; see job_init_part */
    time_range range;
    shard shard;     /* of a clip's parts */
    uint64_t recipe; /* see batch/recipe.h; needed for a clip in parts */
    destination output;
    bool is_probe;        /* it only finds out what grading would do, and says nothing */
    int jobs_to_come;     /* like it in the run, itself included, which share any start-up */
    int sharers;          /* clips that are being graded at once, itself included */
    bool defers_warnings; /* they are only collected, for the caller to report */
    /* If set, gets the finished output before it has its name. False drops it. */
    bool (*before_commit)(struct job *j, const char *path);
    /* If set, is told that the GPU will do all of the work. */
    void (*on_idle_cores)(struct job *j);

    struct stat input_status; /* at the start; zeros if unknown */
    source_info source;
    uint64_t look_additions; /* see resolved_look */
    long frames;
    int width, height;
    char device[DEVICE_NAME_BYTES];
    bool leaves_join; /* to another shard, so it has written no output */
    double started;

    atomic_bool failed;
    bool is_sound_only; /* which is why it failed */
    lg_error error;     /* the first failure */
    pthread_mutex_t lock;
    cJSON *warnings; /* an array of strings */
} job;

void job_init(job *j, run *r, const loaded_look *l, const char *input, const destination *output);

/* For a part of the parent's input that has been copied to a file. It goes by the parent's name
 * where the look is chosen by name, and its warnings are only collected. */
void job_init_part(job *j, const job *parent, const char *input, const char *output);

/* A silent job that reads `input` on behalf of `owner`. */
void job_init_helper(job *j, const job *owner, const char *input);
void job_destroy(job *j);

/* Any thread may call these. job_fail yields false, and its message must name the file at fault.
 * job_warn names the input itself, and drops a warning that it has had before. */
PRINTF_LIKE(2) void job_set_error(job *j, const char *format, ...);
PRINTF_LIKE(2) void job_warn(job *j, const char *format, ...);
/* Tells of a change that loses nothing. It names the input. */
PRINTF_LIKE(2) void job_note(const job *j, const char *format, ...);
#define job_fail(j, ...) (job_set_error(j, __VA_ARGS__), false)
#define job_fail_memory(j) job_fail(j, "%s: out of memory", job_input_name(j))

/* For messages: "stdin" and "stdout" in place of "-". */
const char *job_input_name(const job *j);
const char *job_output_name(const job *j);

/* Fits the job's look to its input, whose path and name it fills in, and passes on what the
 * resolver has to say. Free the result even after a failure. */
bool job_resolve_look(job *j, look_input input, resolved_look *resolved);

/* For `lutgrade info`, once the look is resolved: adds the input's space and how to convert it. */
void job_describe_space(const job *j, cJSON *info);

bool job_open_output(job *j, temp_output *out);

/* Gives the finished output the date of the input, if that is a file. */
void job_keep_date(job *j, const temp_output *out);

/* Fails the job if its input has been written to since job_init. Call it once the job's threads
 * have ended. */
bool job_check_input(job *j);

/* Checks the input, and then gives the output its name, or removes it if the job has failed. */
bool job_finish_output(job *j, temp_output *out);

#endif
