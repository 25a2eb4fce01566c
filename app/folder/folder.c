#include "folder/folder.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "folder/fingerprint.h"
#include "folder/ledger.h"
#include "folder/survey.h"
#include "photo/photo.h"
#include "system/crew.h"
#include "system/output.h"
#include "video/video.h"

typedef struct run {
    options options; /* with no inputs: the survey guards those, and faster than output_begin */
    const lg_look *look;
    survey survey;
    ledger ledger;
    tally tally;
    studio *studio;
    uint64_t photo_recipe, clip_recipe;
    int threads_a_photo;
} run;

/* One item on its way. */
typedef struct attempt {
    task task; /* first, so that its pointer leads here */
    const run *run;
    record record;
    char output[3 * PATH_MAX];
} attempt;

static bool is_folder(const char *path)
{
    struct stat facts;
    return stat(path, &facts) == 0 && S_ISDIR(facts.st_mode);
}

bool is_folder_run(const options *o)
{
    return o->input_count > 1 || (strcmp(o->inputs[0], "-") != 0 && is_folder(o->inputs[0])) ||
           (strcmp(o->output, "-") != 0 && is_folder(o->output)) ||
           o->output[strlen(o->output) - 1] == '/';
}

bool folder_check_usage(const options *o, lg_error *error)
{
    struct stat folder, input;
    const bool exists = stat(o->output, &folder) == 0;
    if (strcmp(o->output, "-") == 0 || (exists && !S_ISDIR(folder.st_mode)) ||
        (!exists && (picture_type_of_name(o->output) || video_writes(o->output))))
        return fail(error, "-o %s names one file, but a folder or several inputs need a folder",
                    o->output);
    for (int i = 0; i < o->input_count; i++) {
        if (strcmp(o->inputs[i], "-") == 0)
            return fail(error, "a stream cannot be graded into a folder; give -o a file's name");
        if (exists && stat(o->inputs[i], &input) == 0 && input.st_dev == folder.st_dev &&
            input.st_ino == folder.st_ino)
            return fail(error, "-o %s is the input, which is never replaced; choose another folder",
                        o->output);
    }
    return true;
}

/* The output for `name`, or with a `length` of its folder_length, the folder that it is in. */
static void output_path(const run *r, const char *name, size_t length, char path[3 * PATH_MAX])
{
    const char *folder = r->options.output;
    snprintf(path, 3 * (size_t)PATH_MAX, "%.*s/%.*s", (int)walk_prefix_length(folder) - 1, folder,
             (int)length, name);
}

/* Makes each folder on the way to the last slash. Another shard may be making them too. */
static bool make_folders(char *path, lg_error *error)
{
    bool ok = true;
    for (char *slash = strchr(path + 1, '/'); ok && slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (!is_folder(path) && mkdir(path, 0777) != 0 && !(errno == EEXIST && is_folder(path)))
            ok = fail(error, "%s: cannot make this folder: %s", path, strerror(errno));
        *slash = '/';
    }
    return ok;
}

static bool enter_in_ledger(task *t, const char *draft)
{
    attempt *a = (attempt *)t;
    lg_error error;
    return (fingerprint_file(draft, &a->record.output, &error) &&
            ledger_add(&a->run->ledger, &a->record, &error)) ||
           task_fail(t, "%s: %s", t->output, error.message);
}

/* False if the output is up to date, or after failing the task. */
static bool needs_grading(attempt *a, const item *it)
{
    const run *r = a->run;
    task *t = &a->task;
    struct stat old;
    lg_error error;
    if (it->rival)
        return task_fail(t, "%s: its output %s is that of %s too; rename one of them", t->input,
                         t->output, it->rival->input);
    const bool exists = stat(t->output, &old) == 0;
    if (exists && survey_has_input(&r->survey, &old))
        return task_fail(t, "%s is an input, which is never replaced; choose another folder",
                         t->output);
    if (exists && !S_ISREG(old.st_mode))
        return task_fail(t, "%s is in the way, and is not a file", t->output);
    if (!exists && r->options.folder.dry_run)
        return true;
    if (!fingerprint_file(t->input, &a->record.source, &error) ||
        (exists && !fingerprint_file(t->output, &a->record.output, &error)))
        return task_fail(t, "%s", error.message);
    if (!exists)
        return true;
    const char *objection = ledger_objection(&r->ledger, &a->record);
    if (objection && !r->options.overwrite)
        return task_fail(t, "%s %s; add --overwrite to replace it", t->output, objection);
    return objection != NULL;
}

static void grade(attempt *a, const item *it)
{
    const run *r = a->run;
    task *t = &a->task;
    lg_error error;
    t->before_commit = enter_in_ledger;
    if (!make_folders(a->output, &error)) {
        task_set_error(t, "%s: %s", t->input, error.message);
    } else if (it->is_clip) {
        if (video_grade(t) && r->options.photo.lut_space)
            task_warn(t, "--lut-space does not apply to a clip, which was graded as stored");
    } else {
        t->threads = r->threads_a_photo;
        t->holds_warnings = true;
        t->hurried = !r->options.folder.sync; /* the ledger shows up what a power cut has torn */
        photo_grade(t, r->studio, r->options.photo.format);
    }
}

static void take_item(run *r, const item *it)
{
    attempt a = {.run = r,
                 .record = {.name = fingerprint_text(it->name),
                            .recipe = it->is_clip ? r->clip_recipe : r->photo_recipe}};
    output_path(r, it->name, strlen(it->name), a.output);
    task_begin(&a.task, &r->options, r->look, it->input, a.output);
    outcome result = OUTCOME_UP_TO_DATE;
    if (needs_grading(&a, it))
        result = r->options.folder.dry_run ? OUTCOME_PLANNED : OUTCOME_GRADED;
    if (result == OUTCOME_GRADED)
        grade(&a, it);
    tally_task(&r->tally, &a.task, result, it->is_clip);
}

static void take_photo(void *context, int index)
{
    run *r = context;
    if (!r->survey.items[index]->is_clip)
        take_item(r, r->survey.items[index]);
}

/* Photos are graded side by side. */
static bool take_photos(run *r, lg_error *error)
{
    const options *o = &r->options;
    int count = 0;
    double jpeg_bytes = 0;
    for (int i = 0; i < r->survey.count; i++) {
        const item *it = r->survey.items[i];
        char path[3 * PATH_MAX];
        output_path(r, it->name, strlen(it->name), path);
        count += !it->is_clip;
        jpeg_bytes += o->overwrite || access(path, F_OK) != 0 ? it->jpeg_bytes : 0;
    }
    if (!count)
        return true;
    r->studio = studio_open(o, o->folder.dry_run ? NULL : r->look, jpeg_bytes, error);
    if (!r->studio)
        return false;
    const int capacity = o->folder.dry_run ? 1 : studio_capacity(r->studio);
    r->threads_a_photo = count < o->threads ? o->threads / count : 1;
    crew *hands = crew_create(count < capacity ? count : capacity);
    const bool ok = hands || fail(error, "out of memory");
    if (ok)
        crew_run(hands, take_photo, r, r->survey.count);
    crew_destroy(hands);
    studio_close(r->studio);
    return ok;
}

/* Clips are graded one at a time, each on all the cores. */
static void take_clips(run *r)
{
    for (int i = 0; i < r->survey.count; i++)
        if (r->survey.items[i]->is_clip)
            take_item(r, r->survey.items[i]);
}

static bool prepare_output(run *r, lg_error *error)
{
    char path[3 * PATH_MAX];
    const char *swept = NULL;
    for (int i = 0; i < r->survey.count; i++) {
        const char *name = r->survey.items[i]->name;
        const size_t length = folder_length(name);
        if (swept && folder_length(swept) == length && strncmp(swept, name, length) == 0)
            continue;
        output_path(r, swept = name, length, path);
        output_sweep(path);
    }
    output_path(r, "", 0, path);
    return make_folders(path, error) && ledger_open_for_writing(&r->ledger, error);
}

static bool perform(run *r, const options *o, lg_error *error)
{
    if (!survey_inputs(&r->survey, o, &r->tally, error))
        return false;
    if (!r->survey.count && !o->folder.shard.count && !r->tally.counts[OUTCOME_FAILED])
        return fail(error, "found no photos or clips in %s%s", o->inputs[0],
                    o->input_count > 1 ? " or the other inputs" : "");
    r->tally.total = r->survey.count;
    if (!fingerprint_recipes(o, r->look, &r->photo_recipe, &r->clip_recipe, error) ||
        (!o->folder.dry_run && r->survey.count && !prepare_output(r, error)) ||
        !take_photos(r, error))
        return false;
    take_clips(r);
    return true;
}

bool folder_grade(const options *o, const lg_look *look)
{
    run r = {.options = *o, .look = look};
    r.options.input_count = 0;
    lg_error error;
    tally_begin(&r.tally, o);
    const bool performed =
        ledger_read(&r.ledger, o->output, o->folder.shard, &error) && perform(&r, o, &error);
    if (performed)
        tally_summarize(&r.tally);
    else
        report_error("%s", error.message);
    const bool ok = performed && !r.tally.counts[OUTCOME_FAILED];
    tally_end(&r.tally);
    survey_free(&r.survey);
    ledger_close(&r.ledger);
    return ok;
}
