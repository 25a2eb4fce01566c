#include "task.h"

#include <math.h>
#include <stdarg.h>
#include <string.h>

#include "cli/progress.h"
#include "system/output.h"

enum {
    MOST_WARNINGS = 100
};

void task_begin(task *t, const options *o, const lg_look *look, const char *input,
                const char *output_name)
{
    *t = (task){.options = o,
                .look = look,
                .input = input,
                .output = output_name,
                .threads = o->threads,
                .shows_progress = true,
                .started = seconds_now(),
                .lock = PTHREAD_MUTEX_INITIALIZER,
                .warnings = cJSON_CreateArray()};
}

const char *task_input_name(const task *t)
{
    return strcmp(t->input, "-") == 0 ? "stdin" : t->input;
}

const char *task_output_name(const task *t)
{
    return strcmp(t->output, "-") == 0 ? "stdout" : t->output;
}

void task_set_error(task *t, const char *format, ...)
{
    if (atomic_exchange(&t->failed, true))
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(t->error.message, sizeof t->error.message, format, arguments);
    va_end(arguments);
}

static bool is_news(const cJSON *warnings, const cJSON *warning)
{
    for (const cJSON *old = warnings ? warnings->child : NULL; old; old = old->next)
        if (cJSON_Compare(old, warning, true))
            return false;
    return cJSON_GetArraySize(warnings) < MOST_WARNINGS;
}

void task_warn(task *t, const char *format, ...)
{
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);

    cJSON *warning = json_text(message);
    pthread_mutex_lock(&t->lock);
    const bool news = is_news(t->warnings, warning);
    if (!news || !cJSON_AddItemToArray(t->warnings, warning))
        cJSON_Delete(warning);
    pthread_mutex_unlock(&t->lock);
    if (news && !t->holds_warnings)
        report_warning("%s: %s", task_input_name(t), message);
}

bool task_commit(task *t, output *out)
{
    lg_error error;
    out->hurried = t->hurried;
    if (!t->before_commit || t->before_commit(t, out->draft))
        return output_commit(out, &error) || task_fail(t, "%s", error.message);
    output_abandon(out);
    return false;
}

cJSON *task_record(const task *t)
{
    cJSON *record = cJSON_CreateObject();
    json_add_text(record, "input", t->input);
    json_add_text(record, "output", t->output);
    json_add_text(record, "status", t->failed ? "failed" : "graded");
    if (t->failed) {
        json_add_text(record, "error", t->error.message);
    } else {
        cJSON_AddNumberToObject(record, "width", t->width);
        cJSON_AddNumberToObject(record, "height", t->height);
        cJSON_AddNumberToObject(record, "frames", (double)t->frames);
        json_add_text(record, "device", t->device);
        cJSON_AddNumberToObject(record, "seconds",
                                round(1000 * (seconds_now() - t->started)) / 1000);
    }
    cJSON_AddItemReferenceToObject(record, "warnings", t->warnings);
    return record;
}

bool task_end(task *t)
{
    if (t->failed)
        report_error("%s", t->error.message);
    cJSON_Delete(t->warnings);
    pthread_mutex_destroy(&t->lock);
    return !t->failed;
}
