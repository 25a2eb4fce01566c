#include "commands/run_summary.h"

#include "commands/commands.h"

enum {
    MOST_REPEATS = 5, /* of one warning, unless --verbose */
    MOST_COUNTED = 100
};

void run_summary_init(run_summary *s, bool json)
{
    *s = (run_summary){json, .started = seconds_now(), .warnings = cJSON_CreateObject(),
                       .devices = cJSON_CreateObject()};
}

void run_summary_destroy(run_summary *s)
{
    cJSON_Delete(s->warnings);
    cJSON_Delete(s->devices);
}

const char *outcome_name(outcome reached)
{
    static const char *const statuses[] = {
        [OUTCOME_GRADED] = "graded",   [OUTCOME_PLANNED] = "planned",
        [OUTCOME_PARTIAL] = "partial", [OUTCOME_UP_TO_DATE] = "up_to_date",
        [OUTCOME_SKIPPED] = "skipped", [OUTCOME_FAILED] = "failed"};
    return statuses[reached];
}

cJSON *result_record(const file_result *result)
{
    const job *j = result->job;
    const bool graded = result->outcome == OUTCOME_GRADED || result->outcome == OUTCOME_PARTIAL,
               failed = result->outcome == OUTCOME_FAILED;
    cJSON *record = cJSON_CreateObject();
    json_add_text(record, "input", result->input);
    if (j)
        json_add_text(record, "output", j->output.name);
    json_add_text(record, "status", outcome_name(result->outcome));
    if (failed || result->outcome == OUTCOME_SKIPPED)
        json_add_text(record, failed ? "error" : "reason", result->reason);
    if (j && graded) {
        cJSON_AddNumberToObject(record, "width", j->width);
        cJSON_AddNumberToObject(record, "height", j->height);
        cJSON_AddNumberToObject(record, "frames", (double)j->frames);
        json_add_text(record, "device", j->device);
        json_add_rounded(record, "seconds", seconds_now() - j->started, 3);
    }
    if (j && (graded || failed))
        cJSON_AddItemReferenceToObject(record, "warnings", j->warnings);
    return record;
}

/* Returns how often `key` has now come up. */
static double count(cJSON *counts, const char *key)
{
    cJSON *item = cJSON_GetObjectItemCaseSensitive(counts, key);
    if (item)
        return cJSON_SetNumberHelper(item, item->valuedouble + 1);
    if (cJSON_GetArraySize(counts) < MOST_COUNTED)
        cJSON_AddNumberToObject(counts, key, 1);
    return 1;
}

static void print_deferred_warnings(run_summary *s, const job *j)
{
    for (const cJSON *w = j->warnings ? j->warnings->child : NULL; w; w = w->next)
        if (console.level == SEVERITY_DETAIL || count(s->warnings, w->valuestring) <= MOST_REPEATS)
            report_warning(&console, "%s: %s", j->input, w->valuestring);
}

static void print_planned(const job *j)
{
    print_text(stdout, j->input);
    fputs(" -> ", stdout);
    print_text(stdout, j->output.name);
    putchar('\n');
}

void run_summary_add(run_summary *s, const file_result *result)
{
    const job *j = result->job;
    s->counts[result->outcome]++;
    s->clips += result->is_clip && result->outcome <= OUTCOME_PLANNED;
    s->has_clips |= j && result->is_clip;
    s->has_photos |= j && !result->is_clip;
    if (j && j->defers_warnings)
        print_deferred_warnings(s, j);
    if (s->json)
        print_json(result_record(result));

    if (result->outcome == OUTCOME_FAILED) {
        report_error(&console, "%s", result->reason);
    } else if (!j) {
        report(&console, result->notable ? SEVERITY_WARNING : SEVERITY_DETAIL,
               "%s: skipped: it is %s", result->input, result->reason);
    } else if (result->outcome == OUTCOME_GRADED) {
        count(s->devices, j->device);
        report_detail(&console, "%s: graded", j->output.name);
    } else if (result->outcome == OUTCOME_UP_TO_DATE) {
        report_detail(&console, "%s: up to date", j->output.name);
    } else if (!s->json) {
        print_planned(j);
    }
}

static const char *busiest_device(const run_summary *s)
{
    const cJSON *most = s->devices ? s->devices->child : NULL;
    for (const cJSON *d = most; d; d = d->next)
        most = d->valuedouble > most->valuedouble ? d : most;
    return most ? most->string : NULL;
}

void run_summary_print(const run_summary *s, const batch *b)
{
    for (const cJSON *w = s->warnings ? s->warnings->child : NULL; w; w = w->next)
        if (w->valuedouble > MOST_REPEATS)
            report_warning(&console, "and for each of %.0f more: %s", w->valuedouble - MOST_REPEATS,
                           w->string);

    const long *counts = s->counts, files = counts[OUTCOME_GRADED] + counts[OUTCOME_PLANNED];
    const double seconds = seconds_now() - s->started;
    char clips[64] = "", speed[400] = "";
    if (s->clips)
        snprintf(clips, sizeof clips, " and %ld clip%s", s->clips, plural(s->clips));
    if (busiest_device(s))
        snprintf(speed, sizeof speed, " on %s in %.1f s, %.1f a second", busiest_device(s), seconds,
                 (double)files / seconds);
    report_note(&console, "%s %ld %s%s%s into %s%s; %ld up to date, %ld skipped, %ld failed",
                b->settings->dry_run ? "would grade" : "graded", files - s->clips, s->photo_noun,
                plural(files - s->clips), clips, b->folder.name, speed, counts[OUTCOME_UP_TO_DATE],
                counts[OUTCOME_SKIPPED], counts[OUTCOME_FAILED]);
}
