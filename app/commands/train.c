#include <errno.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>

#include "cli/signals.h"
#include "commands/commands.h"
#include "learn/spaces.h"
#include "learn/training_set.h"
#include "lut/load_look.h"
#include "lut/model.h"

enum {
    DEFAULT_STEPS = 10000,
    LEAST_INTERVAL = 250 /* steps between checkpoints */
};

#define CPU_STEP_SECONDS 0.04 /* on one core, for --device auto */

typedef struct training {
    const options *options;
    destination output; /* once this run has written it, it may be replaced */
    training_settings settings;
    base_spaces base_spaces;
    training_set set;
    lg_trainer *trainer;
    double started;
    int steps, most_steps; /* of this run; the second is 0 if only the time counts */
    int best_step;
    lg_train_score best;
} training;

static bool has_edits(const training *t)
{
    return t->settings.after != NULL;
}

static void print_score(const training *t, const lg_train_score *score, bool best)
{
    char good[64] = "";
    if (!has_edits(t))
        snprintf(good, sizeof good, ", good photos %.2f dB", score->good_psnr);
    report_note(&console, "step %d: validation %.2f dB%s%s", t->steps, score->psnr, good,
                best ? " (kept)" : "");
}

/* Only a better model replaces the file, so whatever ends the run, the best is on disk. */
static bool checkpoint(training *t, lg_error *error)
{
    lg_model *model;
    lg_train_score score = {.struct_size = sizeof score};
    if (lg_trainer_checkpoint(t->trainer, &model, &score, error) != LG_OK)
        return false;
    const bool best = t->steps == 0 || score.loss < t->best.loss;
    const bool on_disk = t->steps == 0 && t->options->train.resume && !t->options->train.without;
    const lg_look_notes *spaces = &t->set.notes;
    const bool ok =
        !best || on_disk ||
        (lg_model_set_spaces(model, spaces->input_space, spaces->output_space, error) == LG_OK &&
         save_model(model, &t->output, error));
    lg_model_destroy(model);
    if (best) {
        t->best = score;
        t->best_step = t->steps;
        t->output.overwrite = true;
    }
    if (ok)
        print_score(t, &score, best);
    return ok;
}

static double time_spent(const training *t)
{
    const double allowed = t->options->train.seconds;
    return allowed > 0 ? fmin((seconds_now() - t->started) / allowed, 1) : 0;
}

/* The learning rate follows the steps if their number is known, so that a run can be repeated. */
static bool learn(training *t, lg_error *error)
{
    const progress bar = progress_start("steps");
    signals_defer();
    bool ok = checkpoint(t, error), last = false;
    for (int next = LEAST_INTERVAL; ok && !last;) {
        const double done = t->most_steps ? (double)t->steps / t->most_steps : time_spent(t);
        ok = lg_trainer_step(t->trainer, (float)done, error) == LG_OK;
        last = ++t->steps == t->most_steps || time_spent(t) >= 1 || signals_pending();
        report_progress(&console, &bar, t->steps, fmax(done, time_spent(t)));
        if (ok && (last || t->steps == next)) {
            ok = checkpoint(t, error);
            next += LEAST_INTERVAL * (1 + t->steps / (10 * LEAST_INTERVAL));
        }
    }
    report_progress_end(&console);
    return ok;
}

static bool make_trainer(training *t, const run *r, const lg_look *base, const lg_model *start,
                         lg_error *error)
{
    const options *o = t->options;
    const lg_train_options how = {
        sizeof how,    t->set.device, r->settings.cpu_level, t->set.parallel,
        o->train.seed, base,          .start = start,        .without = o->train.without};
    return lg_trainer_create(t->set.examples, t->set.count, &how, &t->trainer, error) == LG_OK;
}

/* Until a better model has been kept, nothing is lost by starting again on the CPU. */
static bool learn_on_any_device(training *t, const run *r, const lg_look *base,
                                const lg_model *start, lg_error *error)
{
    while (!make_trainer(t, r, base, start, error) || !learn(t, error)) {
        if (t->best_step > 0 || !training_set_leave_gpu(&t->set, error))
            return false;
        lg_trainer_destroy(t->trainer);
        t->trainer = NULL;
        t->steps = 0;
    }
    return true;
}

static int print_result(const training *t)
{
    const lg_train_score *best = &t->best;
    const double seconds = seconds_now() - t->started;
    if (!best->scenes)
        report_warning(&console, "%s leaves none to hold out, so the score flatters the model",
                       best->held_out ? "one scene" : "one example");
    if (t->best_step == 0)
        report_warning(&console,
                       "no step improved the score, so %s holds the model that this run began with",
                       t->output.name);
    report_note(&console,
                "trained %d step%s on %d example%s into %s on %s in %.1f s; validation %.2f dB, "
                "from %.2f untouched, on %d example%s of %d other scene%s",
                t->steps, plural(t->steps), t->set.count, plural(t->set.count), t->output.name,
                t->set.device_name, seconds, best->psnr, best->untouched_psnr, best->held_out,
                plural(best->held_out), best->scenes, plural(best->scenes));
    if (t->best_step || !t->options->train.resume)
        report_spaces(&console, t->output.name, &t->set.notes);
    if (!t->options->json)
        return EXIT_SUCCESS;
    cJSON *record = training_set_record(&t->set);
    cJSON_AddNumberToObject(record, "held_out", best->held_out);
    cJSON_AddNumberToObject(record, "held_out_scenes", best->scenes);
    cJSON_AddNumberToObject(record, "steps", t->steps);
    cJSON_AddNumberToObject(record, "best_step", t->best_step);
    json_add_rounded(record, "psnr", best->psnr, 2);
    json_add_rounded(record, "untouched_psnr", best->untouched_psnr, 2);
    if (!has_edits(t)) {
        json_add_rounded(record, "good_psnr", best->good_psnr, 2);
        json_add_rounded(record, "uneven_psnr", best->uneven_psnr, 2);
    }
    json_add_rounded(record, "clip_psnr", best->clip_psnr, 2);
    json_add_rounded(record, "flicker", 255 * best->flicker, 4);
    json_add_rounded(record, "seconds", seconds, 3);
    return print_json(record);
}

static bool check_resumption(const options *o, lg_error *error)
{
    struct stat status;
    const bool found = stat(o->output.name, &status) == 0;
    if (o->train.resume && !found && errno == ENOENT)
        return fail(
            error,
            "%s does not exist, so there is nothing to resume; leave out --resume to start it",
            o->output.name);
    if (found && S_ISREG(status.st_mode) && !o->output.overwrite && !o->train.resume)
        return fail(
            error,
            "%s already exists; add --resume to go on from it, or --overwrite to start afresh",
            o->output.name);
    return true;
}

/* The model holds its base as one table, from the originals' space to the edits'. */
static bool fit_base_to_examples(resolved_look *fitted, const training *t, const loaded_look *base,
                                 lg_error *error)
{
    const training_set *s = &t->set;
    const color_space to =
        color_space_named(has_edits(t) ? s->notes.output_space : "", SPACE_OF_STEP, NULL);
    return (!color_space_is_scene(&t->base_spaces.takes) ||
            base_check_input(&t->base_spaces, &s->input, t->settings.before, error)) &&
           base_resolve(fitted, base, s->kind, &s->input, &to, error);
}

static bool train(training *t, run *r, lg_error *error)
{
    const options *o = t->options;
    const double on_cpu = t->most_steps
                              ? t->most_steps * CPU_STEP_SECONDS / fmin(r->settings.threads, 8)
                              : o->train.seconds;
    t->settings = (training_settings){o->inputs.paths[0],
                                      o->inputs.count > 1 ? o->inputs.paths[1] : NULL,
                                      &t->output,
                                      &o->video,
                                      &o->look.in_spaces,
                                      .for_model = true,
                                      .seconds_saved_by_gpu = on_cpu / 4};
    const bool has_base = o->look.list.count && !o->train.resume;
    loaded_look base = {0};
    resolved_look fitted = {0};
    lg_model *start = NULL;
    bool ok = (!has_base || load_look(&base, &o->look, &console, error)) &&
              base_check_steps(&base, error) && check_resumption(o, error) &&
              (!o->train.resume || !is_regular_file(o->output.name) ||
               lg_model_read_file(o->output.name, &start, error) == LG_OK);
    if (ok && base_find_spaces(&t->base_spaces, &base, start))
        t->settings.base = &t->base_spaces;
    ok = ok && training_set_open(&t->set, r, &t->settings, error) &&
         (!has_base || fit_base_to_examples(&fitted, t, &base, error)) &&
         learn_on_any_device(t, r, fitted.steps, start, error);
    resolved_look_free(&fitted);
    lg_model_destroy(start);
    look_free(&base);
    return ok;
}

static int execute(const options *o, run *r)
{
    if (strcasecmp(extension_of(o->output.name), ".safetensors") != 0)
        return usage_error("%s: a model's name ends in .safetensors; for a LUT, use fit",
                           o->output.name);
    training t = {o, o->output, .started = seconds_now()};
    t.most_steps = o->train.steps || o->train.seconds > 0 ? o->train.steps : DEFAULT_STEPS;
    t.output.overwrite |= o->train.resume;
    if (o->train.resume && o->look.list.count)
        report_warning(&console, "%s keeps the base that it has; --lut is ignored", o->output.name);

    lg_error error;
    const int status = train(&t, r, &error) ? print_result(&t) : failure(&error);
    lg_trainer_destroy(t.trainer);
    training_set_close(&t.set);
    if (status != EXIT_SUCCESS || !signals_pending())
        return status;
    report_note(&console, "stopped early; %s is usable, and --resume goes on from it",
                o->output.name);
    return 128 + signals_pending();
}

const command train_command = {
    .id = COMMAND_TRAIN,
    .name = "train",
    .usage = "train BEFORE [AFTER] -o FILE",
    .summary = "learn a model that adapts to each picture",
    .examples = "  lutgrade train originals/ edits/ --time 10:00 -o mine.safetensors\n"
                "  lutgrade train good-photos/ --lut film.cube -o film.safetensors\n"
                "  lutgrade in.mp4 --model mine.safetensors -o out.mp4\n",
    .least_inputs = 1,
    .most_inputs = 2,
    .needs_output = true,
    .execute = execute,
};
