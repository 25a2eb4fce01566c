#include <glib.h>
#include <math.h>

#include "commands/commands.h"
#include "learn/fitted_output.h"
#include "learn/spaces.h"
#include "learn/training_set.h"
#include "lut/load_look.h"

/* Below these the LUT gets a warning, as it does below FINE_PSNR if it is worse than none. */
#define GOOD_PSNR 27
#define FINE_PSNR 40
#define GOOD_COVERAGE 0.05

enum {
    ENOUGH_TO_TRAIN = 50, /* pairs; from a handful, a model does worse on new pictures */
    MOST_LISTED = 10      /* balances, without --verbose */
};

typedef struct fit_result {
    int size;
    lg_fit_report scores;
    lg_balance *balances;
} fit_result;

/* Returns them for --json too. */
static cJSON *report_balances(const training_set *s, const fit_result *f)
{
    cJSON *list = cJSON_CreateArray();
    if (!f->scores.balanced)
        return list;
    report_note(&console,
                "each pair has its own exposure and white balance, which the LUT leaves out; with "
                "them, held out: %.2f dB%s",
                f->scores.balanced_psnr, s->count > MOST_LISTED ? "; --verbose lists them" : "");
    const lg_balance *b = f->balances;
    for (const cJSON *name = s->names ? s->names->child : NULL; name; name = name->next, b++) {
        report(&console, s->count > MOST_LISTED ? SEVERITY_DETAIL : SEVERITY_NOTE,
               "  %s: %+.2f stops, red %+.2f, blue %+.2f", name->valuestring, b->exposure, b->red,
               b->blue);
        cJSON *entry = json_append_object(list);
        json_add_text(entry, "input", name->valuestring);
        json_add_rounded(entry, "exposure", b->exposure, 2);
        json_add_rounded(entry, "red", b->red, 2);
        json_add_rounded(entry, "blue", b->blue, 2);
    }
    return list;
}

static int print_result(const options *o, const training_set *s, const fit_result *f,
                        double seconds)
{
    const lg_fit_report *r = &f->scores;
    if (r->psnr < fmin(fmax(r->untouched_psnr, GOOD_PSNR), FINE_PSNR))
        report_warning(&console, "one LUT explains these edits only in part%s",
                       s->count >= ENOUGH_TO_TRAIN
                           ? "; they are enough for lutgrade train, which may follow them better"
                           : "");
    if (r->coverage < GOOD_COVERAGE)
        report_warning(&console,
                       "the examples have few colours, so most of the LUT is a smooth guess");
    cJSON *balances = report_balances(s, f);
    report_note(&console,
                "held out: %.2f dB, from %.2f untouched; ΔE2000 %.2f on average, 95%% within %.2f",
                r->psnr, r->untouched_psnr, r->delta_e, r->delta_e_95);
    report_note(&console,
                "fitted %d pair%s, which cover%s %.1f%% of the cube, into %s on %s in %.1f s",
                s->count, plural(s->count), s->count == 1 ? "s" : "", 100 * r->coverage,
                o->output.name, s->device_name, seconds);
    report_spaces(&console, o->output.name, &s->notes);
    if (o->look.list.count)
        report_note(&console, "it follows the model, so apply it after --model %s",
                    o->look.list.steps[o->look.list.count - 1].text);
    if (!o->json) {
        cJSON_Delete(balances);
        return EXIT_SUCCESS;
    }
    cJSON *record = training_set_record(s);
    cJSON_AddNumberToObject(record, "size", f->size);
    json_add_rounded(record, "psnr", r->psnr, 2);
    json_add_rounded(record, "untouched_psnr", r->untouched_psnr, 2);
    json_add_rounded(record, "balanced_psnr", r->balanced_psnr, 2);
    json_add_rounded(record, "delta_e", r->delta_e, 2);
    json_add_rounded(record, "delta_e_95", r->delta_e_95, 2);
    json_add_rounded(record, "coverage", r->coverage, 4);
    json_add_rounded(record, "smoothing", r->smoothing, 10);
    cJSON_AddItemToObject(record, "balances", balances);
    json_add_rounded(record, "seconds", seconds, 3);
    return print_json(record);
}

static bool fit(const training_set *s, const lut_output *out, fit_result *f, lg_error *error)
{
    f->balances = g_renew(lg_balance, f->balances, s->count);
    const lg_fit_options how = {sizeof how,  s->device, s->run->settings.cpu_level,
                                s->parallel, f->size,   f->balances};
    lg_lut *lut;
    const bool ok = lg_fit(s->examples, s->count, &how, &lut, &f->scores, error) == LG_OK &&
                    save_lut(out, lut, &s->notes, error);
    lg_lut_destroy(lut);
    return ok;
}

static int execute(const options *o, run *r)
{
    const double started = seconds_now();
    lg_error error;
    lut_output out;
    fit_result f = {o->lut_size, .scores.struct_size = sizeof f.scores};
    if (!fitted_output_choose(&out, &o->output, o->lut_layout, &f.size, &error))
        return usage_error("%s", error.message);
    loaded_look model = {0};
    const training_settings settings = {
        o->inputs.paths[0], o->inputs.paths[1],
        &o->output,         &o->video,
        &o->look.in_spaces, .applied_first = o->look.list.count ? &model : NULL};
    training_set s = {0};
    const bool ok = (!settings.applied_first || load_look(&model, &o->look, &console, &error)) &&
                    training_set_open(&s, r, &settings, &error) &&
                    (fit(&s, &out, &f, &error) ||
                     (training_set_leave_gpu(&s, &error) && fit(&s, &out, &f, &error)));
    const int status = ok ? print_result(o, &s, &f, seconds_now() - started) : failure(&error);
    training_set_close(&s);
    look_free(&model);
    g_free(f.balances);
    return status;
}

const command fit_command = {
    .id = COMMAND_FIT,
    .name = "fit",
    .usage = "fit BEFORE AFTER -o FILE",
    .summary = "learn one LUT from pictures, clips or folders",
    .examples = "  lutgrade fit originals/ edits/ -o look.cube\n"
                "  lutgrade fit log.mov graded.mp4 --size 65 -o look.cube\n"
                "  lutgrade fit originals/ edits/ --model auto -o after-auto.cube\n",
    .least_inputs = 2,
    .most_inputs = 2,
    .needs_output = true,
    .execute = execute,
};
