#include "batch/frame_output.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include <glib.h>

#include "base/hash.h"

/* Of a frame's name, which is the same however the pattern is spelt. */
static uint64_t hash_of_frame_name(const name_pattern *p, int number)
{
    return hash_of_name(pattern_path(p, number).text + folder_length(p->text));
}

bool frame_output_open(frame_output *o, const batch *b, run *r, lg_error *error)
{
    *o = (frame_output){b, r, .ledger = LEDGER_CLOSED, .lock = PTHREAD_MUTEX_INITIALIZER,
                        .progress = progress_start("frames")};
    pattern_parse(b->folder.name, &o->pattern);
    snprintf(o->ledger.name, sizeof o->ledger.name, ".lutgrade-frames-%016" PRIx64,
             hash_of_frame_name(&o->pattern, 0));
    const frame_path folder = pattern_folder(&o->pattern);
    if (!recipes_compute(&o->recipes, b, error))
        return false;
    if (!b->settings->dry_run) {
        if (g_mkdir_with_parents(folder.text, 0777) != 0)
            return fail(error, "%s: cannot make this folder: %s", folder.text, strerror(errno));
        temp_output_sweep(folder.text);
        if (!ledger_open_for_writing(&o->ledger, folder.text, b->settings->shard, error))
            return false;
    }
    return ledger_read(&o->ledger, folder.text, error);
}

bool frame_output_finish(frame_output *o, int last_number, lg_error *error)
{
    const frame_path next = pattern_path(&o->pattern, last_number + 1);
    if (is_regular_file(next.text))
        report_warning(o->run->reporter,
                       "%s is not of this run, but will be taken for its next frame", next.text);
    /* One wait for the whole disk costs far less than one for each frame. */
    return !o->has_written || syncfs(o->ledger.descriptor) == 0 ||
           fail(error, "%s: the disk could not store the frames: %s", o->pattern.text,
                strerror(errno));
}

void frame_output_close(frame_output *o)
{
    report_progress_end(o->run->reporter);
    ledger_close(&o->ledger);
    pthread_mutex_destroy(&o->lock);
}

bool frame_output_is_in_shard(const frame_output *o, int index)
{
    const shard part = o->batch->settings->shard;
    return part.count < 2 || index % part.count == part.number - 1;
}

static bool add_to_ledger(job *j, const char *finished_file)
{
    frame_job *f = (frame_job *)j;
    lg_error error;
    f->record.output = 0;
    f->record.recipe = recipe_for_input(f->recipe, j->look_additions);
    return (hash_file(&f->record.output, finished_file, &error) &&
            ledger_add(&f->owner->ledger, &f->record, &error)) ||
           job_fail(j, "%s: %s", j->output.name, error.message);
}

void frame_job_init(frame_job *f, frame_output *o, const char *input, int number, uint64_t source,
                    uint64_t recipe)
{
    const batch *b = o->batch;
    *f = (frame_job){.owner = o,
                     .output = pattern_path(&o->pattern, number),
                     .recipe = recipe,
                     .record = {hash_of_frame_name(&o->pattern, number), .source = source}};
    g_strlcpy(f->input.text, input, sizeof f->input.text);
    f->exists = access(f->output.text, F_OK) == 0;
    job_init(&f->job, o->run, b->look, f->input.text,
             &(destination){f->output.text,
                            b->folder.overwrite,
                            {&f->job.input, 1},
                            b->folder.look_files,
                            .skip_sync = !b->settings->sync});
    f->job.defers_warnings = true;
    f->job.before_commit = add_to_ledger;
}

bool frame_job_is_due(frame_job *f)
{
    job *j = &f->job;
    lg_error error;
    if (j->failed || !f->exists)
        return !j->failed;
    if (!is_regular_file(j->output.name))
        return job_fail(j, "%s is in the way, and is not a file", j->output.name);
    if (!hash_file(&f->record.output, j->output.name, &error))
        return job_fail(j, "%s", error.message);
    f->record.recipe = recipe_for_input(f->recipe, j->look_additions);
    const char *mismatch = ledger_mismatch(&f->owner->ledger, &f->record);
    if (mismatch && !j->output.overwrite)
        return job_fail(j, "%s %s; add --overwrite to replace it", j->output.name, mismatch);
    return mismatch != NULL;
}

void frame_job_finish(frame_job *f, bool was_due, double fraction)
{
    frame_output *o = f->owner;
    const batch *b = o->batch;
    job *j = &f->job;
    const outcome reached = j->failed              ? OUTCOME_FAILED
                            : !was_due             ? OUTCOME_UP_TO_DATE
                            : b->settings->dry_run ? OUTCOME_PLANNED
                                                   : OUTCOME_GRADED;
    pthread_mutex_lock(&o->lock);
    b->on_result(b->opaque, &(file_result){j->input, reached, j->error.message, .job = j});
    o->failures += j->failed;
    o->has_written |= reached == OUTCOME_GRADED;
    if (!b->settings->dry_run)
        report_progress(o->run->reporter, &o->progress, ++o->finished, fraction);
    pthread_mutex_unlock(&o->lock);
    job_destroy(j);
}
