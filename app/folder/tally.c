#include "folder/tally.h"

#include <string.h>

enum {
    MOST_REPEATS = 5, /* of one warning, unless --verbose */
    MOST_KINDS = 100
};

static const char *const statuses[] = {[OUTCOME_GRADED] = "graded",
                                       [OUTCOME_PLANNED] = "planned",
                                       [OUTCOME_UP_TO_DATE] = "up_to_date",
                                       [OUTCOME_SKIPPED] = "skipped",
                                       [OUTCOME_FAILED] = "failed"};

void tally_begin(tally *t, const options *o)
{
    *t = (tally){.options = o,
                 .lock = PTHREAD_MUTEX_INITIALIZER,
                 .progress = progress_start("files"),
                 .started = seconds_now(),
                 .warnings = cJSON_CreateObject(),
                 .devices = cJSON_CreateObject()};
}

/* Returns how often `key` has now come up. */
static double count(cJSON *counts, const char *key)
{
    cJSON *item = cJSON_GetObjectItemCaseSensitive(counts, key);
    if (item)
        return cJSON_SetNumberHelper(item, item->valuedouble + 1);
    if (cJSON_GetArraySize(counts) < MOST_KINDS)
        cJSON_AddNumberToObject(counts, key, 1);
    return 1;
}

static void print_record(const tally *t, const char *input, const char *output, outcome result,
                         const char *reason)
{
    if (!t->options->json)
        return;
    cJSON *record = cJSON_CreateObject();
    json_add_text(record, "input", input);
    if (output)
        json_add_text(record, "output", output);
    json_add_text(record, "status", statuses[result]);
    if (reason)
        json_add_text(record, result == OUTCOME_FAILED ? "error" : "reason", reason);
    json_print(record);
}

void tally_skip(tally *t, const char *path, const char *reason, bool notable)
{
    pthread_mutex_lock(&t->lock);
    t->counts[OUTCOME_SKIPPED]++;
    (notable ? report_warning : report_detail)("%s: skipped: it is %s", path, reason);
    print_record(t, path, NULL, OUTCOME_SKIPPED, reason);
    pthread_mutex_unlock(&t->lock);
}

void tally_failure(tally *t, const char *path, const char *reason)
{
    char message[2048];
    snprintf(message, sizeof message, "%s: %s", path, reason);
    pthread_mutex_lock(&t->lock);
    t->counts[OUTCOME_FAILED]++;
    report_error("%s", message);
    print_record(t, path, NULL, OUTCOME_FAILED, message);
    pthread_mutex_unlock(&t->lock);
}

static void print_warnings(tally *t, const task *done)
{
    for (const cJSON *w = done->warnings ? done->warnings->child : NULL; w; w = w->next)
        if (report_is_verbose() || count(t->warnings, w->valuestring) <= MOST_REPEATS)
            report_warning("%s: %s", done->input, w->valuestring);
}

static void print_plan(const task *planned)
{
    print_text(stdout, planned->input);
    fputs(" -> ", stdout);
    print_text(stdout, planned->output);
    putchar('\n');
}

/* That a file has no picture shows only once it is opened as a clip. */
static void skip_sound(tally *t, task *done)
{
    tally_skip(t, done->input, "sound with no picture", true);
    done->failed = false;
    task_end(done);
    pthread_mutex_lock(&t->lock);
    t->finished++;
    pthread_mutex_unlock(&t->lock);
}

void tally_task(tally *t, task *done, outcome result, bool is_clip)
{
    if (done->is_sound_only) {
        skip_sound(t, done);
        return;
    }
    result = done->failed ? OUTCOME_FAILED : result;
    pthread_mutex_lock(&t->lock);
    t->counts[result]++;
    t->clips += is_clip && result <= OUTCOME_PLANNED;
    if (done->holds_warnings)
        print_warnings(t, done);
    if (result == OUTCOME_GRADED)
        count(t->devices, done->device);
    if (result == OUTCOME_PLANNED || result == OUTCOME_UP_TO_DATE)
        print_record(t, done->input, done->output, result, NULL);
    else if (t->options->json)
        json_print(task_record(done));
    if (result == OUTCOME_PLANNED && !t->options->json)
        print_plan(done);
    else if (result != OUTCOME_FAILED)
        report_detail("%s: %s", done->output,
                      result == OUTCOME_UP_TO_DATE ? "up to date" : statuses[result]);
    task_end(done);
    t->finished++;
    if (!t->options->folder.dry_run)
        progress_update(&t->progress, t->finished, (double)t->finished / (double)t->total);
    pthread_mutex_unlock(&t->lock);
}

static const char *busiest_device(const tally *t)
{
    const cJSON *most = t->devices ? t->devices->child : NULL;
    for (const cJSON *d = most; d; d = d->next)
        most = d->valuedouble > most->valuedouble ? d : most;
    return most ? most->string : NULL;
}

static const char *plural(long number)
{
    return number == 1 ? "" : "s";
}

void tally_summarize(const tally *t)
{
    progress_finish();
    for (const cJSON *w = t->warnings ? t->warnings->child : NULL; w; w = w->next)
        if (w->valuedouble > MOST_REPEATS)
            report_warning("and for each of %.0f more: %s", w->valuedouble - MOST_REPEATS,
                           w->string);

    const long *counts = t->counts, files = counts[OUTCOME_GRADED] + counts[OUTCOME_PLANNED];
    const double seconds = seconds_now() - t->started;
    char clips[64] = "", speed[400] = "";
    if (t->clips)
        snprintf(clips, sizeof clips, " and %ld clip%s", t->clips, plural(t->clips));
    if (busiest_device(t))
        snprintf(speed, sizeof speed, " on %s in %.1f s, %.1f a second", busiest_device(t), seconds,
                 (double)files / seconds);
    report_note("%s %ld photo%s%s into %s%s; %ld up to date, %ld skipped, %ld failed",
                t->options->folder.dry_run ? "would grade" : "graded", files - t->clips,
                plural(files - t->clips), clips, t->options->output, speed,
                counts[OUTCOME_UP_TO_DATE], counts[OUTCOME_SKIPPED], counts[OUTCOME_FAILED]);
}

void tally_end(tally *t)
{
    cJSON_Delete(t->warnings);
    cJSON_Delete(t->devices);
    pthread_mutex_destroy(&t->lock);
}
