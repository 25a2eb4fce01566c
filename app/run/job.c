#include "run/job.h"

#include <errno.h>
#include <stdarg.h>
#include <string.h>

enum {
    MOST_WARNINGS = 100
};

void job_init(job *j, run *r, const loaded_look *l, const char *input, const destination *output)
{
    *j = (job){.run = r,
               .look = l,
               .input = input,
               .name = input + folder_length(input),
               .output = *output,
               .jobs_to_come = 1,
               .sharers = 1,
               .started = seconds_now(),
               .lock = PTHREAD_MUTEX_INITIALIZER,
               .warnings = cJSON_CreateArray()};
    j->output.source = input;
    stat_input(input, &j->input_status);
}

void job_init_part(job *j, const job *parent, const char *input, const char *output)
{
    job_init(j, parent->run, parent->look, input, &(destination){output, .overwrite = true});
    j->parent = parent;
    j->name = parent->name;
    j->output.source = parent->input;
    j->defers_warnings = true;
}

void job_init_helper(job *j, const job *owner, const char *input)
{
    job_init(j, owner->run, owner->look, input, &owner->output);
    j->name = owner->name;
    j->known_as = owner->known_as;
    j->feed = input == owner->input ? owner->feed : NULL;
    j->is_probe = true;
}

void job_destroy(job *j)
{
    cJSON_Delete(j->warnings);
    pthread_mutex_destroy(&j->lock);
}

const char *job_input_name(const job *j)
{
    return is_stream(j->input) ? "stdin" : j->input;
}

const char *job_output_name(const job *j)
{
    return is_stream(j->output.name) ? "stdout" : j->output.name;
}

void job_set_error(job *j, const char *format, ...)
{
    if (atomic_exchange(&j->failed, true))
        return;
    va_list arguments;
    va_start(arguments, format);
    format_message(j->error.message, sizeof j->error.message, format, arguments);
    va_end(arguments);
}

static bool should_keep(const cJSON *warnings, const cJSON *warning)
{
    for (const cJSON *old = warnings ? warnings->child : NULL; old; old = old->next)
        if (cJSON_Compare(old, warning, true))
            return false;
    return cJSON_GetArraySize(warnings) < MOST_WARNINGS;
}

void job_warn(job *j, const char *format, ...)
{
    if (j->is_probe)
        return;
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    format_message(message, sizeof message, format, arguments);
    va_end(arguments);

    cJSON *warning = json_text(message);
    pthread_mutex_lock(&j->lock);
    const bool is_new = should_keep(j->warnings, warning);
    if (!is_new || !cJSON_AddItemToArray(j->warnings, warning))
        cJSON_Delete(warning);
    pthread_mutex_unlock(&j->lock);
    if (is_new && !j->defers_warnings)
        report_warning(j->run->reporter, "%s: %s", job_input_name(j), message);
}

void job_note(const job *j, const char *format, ...)
{
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (!j->is_probe)
        report_note(j->run->reporter, "%s: %s", job_input_name(j), message);
}

bool job_resolve_look(job *j, look_input input, resolved_look *resolved)
{
    lg_error error;
    input.path = j->known_as ? j->known_as : j->parent ? j->parent->input : j->input;
    input.name = j->name;
    if (!look_resolve(j->look, &input, resolved, &error))
        return job_fail(j, "%s: %s", job_input_name(j), error.message);
    j->look_additions = resolved->additions;
    j->source.space = color_space_label(&resolved->input);
    j->source.space_stated_by = resolved->input.stated_by;
    if (input.unknown_curve && !resolved->input.stated_by) {
        snprintf(j->source.space.text, sizeof j->source.space.text, "%s", input.unknown_curve);
        j->source.space_stated_by = "its camera";
    }
    j->source.is_sdr = resolved->input.formula.kind == LG_COLOR_SDR;
    for (int i = 0; !j->is_probe && i < resolved->message_count; i++) {
        const look_message *m = &resolved->messages[i];
        /* A folder's photos would repeat one note a thousand times. */
        if (m->level == SEVERITY_WARNING)
            job_warn(j, "%s", m->text);
        else
            report(j->run->reporter,
                   (input.kind == MEDIUM_CLIP && !j->parent) || run_is_first_note(j->run, m->text)
                       ? m->level
                       : SEVERITY_DETAIL,
                   "%s: %s", job_input_name(j->parent ? j->parent : j), m->text);
    }
    return true;
}

void job_describe_space(const job *j, cJSON *info)
{
    if (*j->source.camera)
        json_add_text(info, "camera", j->source.camera);
    cJSON *space = cJSON_AddObjectToObject(info, "space");
    json_add_text(space, "name", j->source.space.text);
    json_add_text(space, "stated_by",
                  j->source.space_stated_by ? j->source.space_stated_by : "nothing");
    if (!j->source.is_sdr)
        json_add_text(space, "for_sdr",
                      j->source.rate > 0 ? "--convert auto:bt709" : "--convert auto:srgb");
}

bool job_open_output(job *j, temp_output *out)
{
    lg_error error;
    return temp_output_open(out, &j->output, &error) || job_fail(j, "%s", error.message);
}

static bool same_time(struct timespec a, struct timespec b)
{
    return a.tv_sec == b.tv_sec && a.tv_nsec == b.tv_nsec;
}

/* `cp -p` restores the size and the date, and shows only in the time of the last change of status.
 * A new owner, mode or link moves that too, and is harmless. */
static bool has_been_written(const struct stat *was, const struct stat *now)
{
    const bool same_status = was->st_mode == now->st_mode && was->st_uid == now->st_uid &&
                             was->st_gid == now->st_gid && was->st_nlink == now->st_nlink;
    return was->st_size != now->st_size || !same_time(was->st_mtim, now->st_mtim) ||
           (same_status && !same_time(was->st_ctim, now->st_ctim));
}

void job_keep_date(job *j, const temp_output *out)
{
    /* The time of access stays, which tells temp_output_sweep that the file is in use. */
    const struct timespec times[] = {{.tv_nsec = UTIME_OMIT}, j->input_status.st_mtim};
    if (S_ISREG(j->input_status.st_mode) && futimens(out->descriptor, times) != 0)
        job_warn(j, "its date cannot be given to the output: %s", strerror(errno));
}

bool job_check_input(job *j)
{
    struct stat now;
    if (!S_ISREG(j->input_status.st_mode) || !stat_input(j->input, &now) ||
        !has_been_written(&j->input_status, &now))
        return true;
    j->failed = false; /* this is the cause of any earlier failure */
    return job_fail(j, "%s: it changed while it was being read; grade it again once it is complete",
                    job_input_name(j));
}

bool job_finish_output(job *j, temp_output *out)
{
    lg_error error;
    job_check_input(j);
    if (!j->failed && (!j->before_commit || j->before_commit(j, out->path)))
        return temp_output_commit(out, &error) || job_fail(j, "%s", error.message);
    temp_output_abandon(out);
    return false;
}
