/* One file's grading: what to do, and how it went. */
#ifndef APP_TASK_H
#define APP_TASK_H

#include <pthread.h>
#include <stdatomic.h>

#include "cli/json.h"
#include "cli/options.h"
#include "cli/report.h"

struct output;

typedef struct task {
    const options *options;
    const lg_look *look;
    const char *input, *output; /* "-" is a stream */
    int threads;
    bool shows_progress;
    bool holds_warnings; /* for the caller to print */
    bool hurried;        /* see `output` */
    /* If set, sees the finished output before it has its name. False, after task_fail, drops it. */
    bool (*before_commit)(struct task *t, const char *draft);

    long frames;
    int width, height;
    char device[300]; /* in words */
    double started;

    atomic_bool failed;
    bool is_sound_only; /* which is why it failed */
    lg_error error;     /* the first failure */
    pthread_mutex_t lock;
    cJSON *warnings;
} task;

void task_begin(task *t, const options *o, const lg_look *look, const char *input,
                const char *output_name);

/* Any thread may call these. task_fail yields false, and its message names the file at fault.
 * task_warn names the input itself, and says each thing once. */
PRINTF_LIKE(2) void task_set_error(task *t, const char *format, ...);
PRINTF_LIKE(2) void task_warn(task *t, const char *format, ...);
#define task_fail(t, ...) (task_set_error(t, __VA_ARGS__), false)
#define task_fail_memory(t) task_fail(t, "%s: out of memory", task_input_name(t))

/* For messages: "stdin" and "stdout" in place of "-". */
const char *task_input_name(const task *t);
const char *task_output_name(const task *t);

/* output_commit, for a task. */
bool task_commit(task *t, struct output *out);

/* The record that --json prints. */
cJSON *task_record(const task *t);

/* Prints the failure, if any, and releases the task. True if it succeeded. */
bool task_end(task *t);

#endif
