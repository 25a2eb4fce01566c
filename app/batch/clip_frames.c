/* A clip into a sequence. Its frames are graded in order, and encoded several at a time. */
#include <math.h>
#include <stdlib.h>

#include "base/hash.h"
#include "batch/frame_output.h"
#include "batch/frames.h"
#include "photo/from_clip.h"

enum {
    MOST_WAITING = 32,
    BYTES_A_PIXEL = 32 /* at most, in a graded frame, a turned copy and its file */
};

typedef struct waiting_frame {
    frame_job job;
    struct still *graded;
    double fraction;
} waiting_frame;

typedef struct clip_run {
    frame_output output;
    job clip;
    frame_grader grader;
    uint64_t source, recipe;
    int first_number, frames;
    waiting_frame *waiting;
    int count;
} clip_run;

static void write_frame(void *context, int index)
{
    clip_run *c = context;
    waiting_frame *w = &c->waiting[index];
    graded_frame_write(&c->grader, w->graded, &w->job.job);
    graded_frame_free(w->graded);
}

static void write_waiting(clip_run *c)
{
    run_parallel(c->clip.run, write_frame, c, c->count);
    for (int i = 0; i < c->count; i++)
        frame_job_finish(&c->waiting[i].job, true, c->waiting[i].fraction);
    c->count = 0;
}

static int most_waiting(const run *r, const lg_image *size)
{
    const double room = r->memory.limit / BYTES_A_PIXEL / size->width / size->height;
    return (int)fmin(fmin(room, r->settings.threads), MOST_WAITING);
}

/* Returns whether it is to be written. */
static bool start_job(clip_run *c, waiting_frame *w, int index)
{
    uint64_t source = c->source;
    hash_numbers(&source, index);
    frame_job_init(&w->job, &c->output, c->clip.input, c->first_number + index, source, c->recipe);
    job *j = &w->job.job;
    j->look_additions = c->clip.look_additions;
    j->input_status = c->clip.input_status;
    snprintf(j->device, sizeof j->device, "%s", c->clip.device);
    const bool is_due = frame_job_is_due(&w->job);
    if (is_due && !c->output.batch->settings->dry_run)
        return true;
    frame_job_finish(&w->job, is_due, w->fraction);
    return false;
}

static bool take_frame(void *context, const frame_view *frame, double fraction)
{
    clip_run *c = context;
    const int index = c->frames++;
    if (index > HIGHEST_FRAME_NUMBER - c->first_number)
        return job_fail(&c->clip, "%s: its frames would be numbered past %d; lower --first",
                        job_input_name(&c->clip), HIGHEST_FRAME_NUMBER);
    if (!frame_grader_start(&c->grader, frame))
        return false;
    waiting_frame *w = &c->waiting[c->count];
    w->fraction = fraction;
    const bool is_wanted = frame_output_is_in_shard(&c->output, index) && start_job(c, w, index);
    /* A model must see every frame. */
    w->graded = is_wanted || look_has_model(c->clip.look->settings)
                    ? frame_grader_grade(&c->grader, frame)
                    : NULL;
    if (!is_wanted)
        graded_frame_free(w->graded);
    else if (!w->graded)
        job_destroy(&w->job.job);
    else if (++c->count >= most_waiting(c->clip.run, &frame->picture.image))
        write_waiting(c);
    return !c->clip.failed && !c->output.failures;
}

/* What comes through a pipe is never up to date. */
static bool hash_clip(clip_run *c, lg_error *error)
{
    c->recipe = recipe_for_input(c->output.recipes.clip, c->output.recipes.photo);
    if (!is_stream(c->clip.input) && is_regular_file(c->clip.input))
        return hash_file(&c->source, c->clip.input, error);
    hash_numbers(&c->source, (double)time(NULL), seconds_now());
    return true;
}

static bool write_frames(clip_run *c, lg_error *error)
{
    c->waiting = calloc(MOST_WAITING, sizeof *c->waiting);
    if (!c->waiting)
        return fail(error, "out of memory");
    video_extract(&c->clip, c->output.batch->video, EXTRACT_RANGE, take_frame, c);
    write_waiting(c);
    free(c->waiting);
    if (!c->clip.failed && job_check_input(&c->clip))
        return c->output.failures ||
               frame_output_finish(&c->output, c->first_number + c->frames - 1, error);
    *error = c->clip.error;
    return false;
}

bool grade_clip_to_frames(const batch *b, const photo_format *format, int first_number, run *r,
                          lg_error *error)
{
    clip_run c = {.grader = {&c.clip, b->photo, .format = format}, .first_number = first_number};
    job_init(&c.clip, r, b->look, b->inputs.paths[0], &b->folder);
    c.clip.range = b->range;
    const bool ok = frame_output_open(&c.output, b, r, error) && hash_clip(&c, error) &&
                    write_frames(&c, error);
    frame_grader_close(&c.grader);
    frame_output_close(&c.output);
    job_destroy(&c.clip);
    return ok;
}
