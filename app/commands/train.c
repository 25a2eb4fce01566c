#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "cli/progress.h"
#include "cli/steps.h"
#include "commands/commands.h"
#include "folder/kind.h"
#include "learn/model.h"
#include "learn/study.h"
#include "system/signals.h"

enum {
    USUAL_STEPS = 10000,
    LEAST_INTERVAL = 250 /* steps between checkpoints */
};

#define CPU_STEP_SECONDS 0.04 /* on one core, for --device auto */

typedef struct training {
    options options; /* a copy: once the output is ours, it may be replaced */
    study study;
    lg_trainer *trainer;
    double started;
    int steps, most_steps; /* of this run; the second is 0 if only the time counts */
    int best_step;
    lg_train_score best;
} training;

static bool has_edits(const training *t)
{
    return t->options.input_count > 1;
}

static void print_score(const training *t, const lg_train_score *score, bool best)
{
    char good[64] = "";
    if (!has_edits(t))
        snprintf(good, sizeof good, ", good photos %.2f dB", score->good_psnr);
    report_note("step %d: validation %.2f dB%s%s", t->steps, score->psnr, good,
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
    const bool on_disk = t->steps == 0 && t->options.learn.resume && !t->options.learn.without;
    const bool ok = !best || on_disk || save_model(model, &t->options, error);
    lg_model_destroy(model);
    if (best) {
        t->best = score;
        t->best_step = t->steps;
        t->options.overwrite = true;
    }
    if (ok)
        print_score(t, &score, best);
    return ok;
}

static double time_spent(const training *t)
{
    const double allowed = t->options.learn.seconds;
    return allowed > 0 ? fmin((seconds_now() - t->started) / allowed, 1) : 0;
}

/* The learning rate follows the steps if their number is known, so that a run can be repeated. */
static bool learn(training *t, lg_error *error)
{
    progress bar = progress_start("steps");
    signals_defer();
    bool ok = checkpoint(t, error), last = false;
    for (int next = LEAST_INTERVAL; ok && !last;) {
        const double done = t->most_steps ? (double)t->steps / t->most_steps : time_spent(t);
        ok = lg_trainer_step(t->trainer, (float)done, error) == LG_OK;
        last = ++t->steps == t->most_steps || time_spent(t) >= 1 || signals_pending();
        progress_update(&bar, t->steps, fmax(done, time_spent(t)));
        if (ok && (last || t->steps == next)) {
            ok = checkpoint(t, error);
            next += LEAST_INTERVAL * (1 + t->steps / (10 * LEAST_INTERVAL));
        }
    }
    progress_finish();
    return ok;
}

static bool make_trainer(training *t, const lg_look *base, const lg_model *start, lg_error *error)
{
    const options *o = &t->options;
    const lg_train_options how = {sizeof how,     t->study.device,
                                  o->cpu_level,   t->study.parallel,
                                  o->learn.seed,  o->look.count ? base : NULL,
                                  .start = start, .without = o->learn.without};
    return lg_trainer_create(t->study.examples, t->study.count, &how, &t->trainer, error) == LG_OK;
}

static bool print_result(const training *t)
{
    const lg_train_score *best = &t->best;
    const double seconds = seconds_now() - t->started;
    if (!best->held_out)
        report_warning("one example leaves none to hold out, so the score flatters the model");
    if (t->best_step == 0)
        report_warning("no step improved the score, so %s holds the model that this run began with",
                       t->options.output);
    report_note("trained %d step%s on %d example%s into %s on %s in %.1f s; validation %.2f dB, "
                "from %.2f untouched",
                t->steps, t->steps == 1 ? "" : "s", t->study.count, t->study.count == 1 ? "" : "s",
                t->options.output, t->study.device_name, seconds, best->psnr, best->untouched_psnr);
    if (!t->options.json)
        return true;
    cJSON *record = study_record(&t->study);
    cJSON_AddNumberToObject(record, "held_out", best->held_out);
    cJSON_AddNumberToObject(record, "steps", t->steps);
    cJSON_AddNumberToObject(record, "best_step", t->best_step);
    add_rounded(record, "psnr", best->psnr, 2);
    add_rounded(record, "untouched_psnr", best->untouched_psnr, 2);
    if (!has_edits(t)) {
        add_rounded(record, "good_psnr", best->good_psnr, 2);
        add_rounded(record, "uneven_psnr", best->uneven_psnr, 2);
    }
    add_rounded(record, "clip_psnr", best->clip_psnr, 2);
    add_rounded(record, "flicker", 255 * best->flicker, 4);
    add_rounded(record, "seconds", seconds, 3);
    return json_print(record);
}

static bool check_resumption(const options *o, lg_error *error)
{
    struct stat facts;
    const bool found = stat(o->output, &facts) == 0;
    if (o->learn.resume && !found && errno == ENOENT)
        return fail(
            error,
            "%s does not exist, so there is nothing to resume; leave out --resume to start it",
            o->output);
    if (found && S_ISREG(facts.st_mode) && !o->overwrite)
        return fail(
            error,
            "%s already exists; add --resume to go on from it, or --overwrite to start afresh",
            o->output);
    return true;
}

static bool train(training *t, const lg_look *base, lg_error *error)
{
    const options *o = &t->options;
    const double on_cpu =
        t->most_steps ? t->most_steps * CPU_STEP_SECONDS / fmin(o->threads, 8) : o->learn.seconds;
    lg_model *start = NULL;
    const bool ok = check_resumption(o, error) && study_open(&t->study, o, on_cpu / 4, error) &&
                    (!o->learn.resume || lg_model_read_file(o->output, &start, error) == LG_OK) &&
                    study_load(&t->study, error) && make_trainer(t, base, start, error) &&
                    learn(t, error);
    lg_model_destroy(start);
    return ok;
}

static int run(const options *o)
{
    if (strcasecmp(extension_of(o->output), ".safetensors") != 0)
        return usage_error("%s: a model's name ends in .safetensors; for a LUT, use fit",
                           o->output);
    training t = {.options = *o, .started = seconds_now()};
    t.most_steps = o->learn.steps || o->learn.seconds > 0 ? o->learn.steps : USUAL_STEPS;
    if (o->learn.resume) {
        if (o->look.count)
            report_warning("%s keeps the base that it has; --lut is ignored", o->output);
        t.options.look.count = 0;
        t.options.overwrite = true;
    }
    lg_look *base = load_look(&t.options);
    if (!base)
        return EXIT_FAILURE;

    lg_error error;
    const bool trained = train(&t, base, &error), ok = trained && print_result(&t);
    if (!trained)
        report_error("%s", error.message);
    lg_trainer_destroy(t.trainer);
    study_close(&t.study);
    lg_look_destroy(base);
    if (!ok || !signals_pending())
        return ok ? EXIT_SUCCESS : EXIT_FAILURE;
    report_note("stopped early; %s is usable, and --resume goes on from it", o->output);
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
    .run = run,
};
