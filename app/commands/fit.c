#include <stdlib.h>

#include "cli/progress.h"
#include "commands/commands.h"
#include "learn/study.h"
#include "lut/save.h"

/* Below these the LUT deserves a caution. */
#define GOOD_PSNR 27
#define GOOD_COVERAGE 0.05

static bool save(const lg_lut *lut, int size, const options *o, lg_error *error)
{
    colour_list nodes;
    const bool ok = colours_grid(&nodes, size, error) && colours_look_up(&nodes, lut, o, error) &&
                    save_lut(&nodes, size, o->output, o, error);
    colours_free(&nodes);
    return ok;
}

static bool print_result(const study *s, int size, const lg_fit_report *r, double seconds)
{
    const options *o = s->options;
    if (r->psnr < GOOD_PSNR)
        report_warning("one LUT explains these edits only in part; if they differ from picture to "
                       "picture, lutgrade train may follow them better");
    if (r->coverage < GOOD_COVERAGE)
        report_warning("the examples have few colours, so most of the LUT is a smooth guess");
    report_note("held out: %.2f dB, from %.2f untouched; ΔE2000 %.2f on average, 95%% within %.2f",
                r->psnr, r->untouched_psnr, r->delta_e, r->delta_e_95);
    report_note("fitted %d pair%s, which cover%s %.1f%% of the cube, into %s on %s in %.1f s",
                s->count, s->count == 1 ? "" : "s", s->count == 1 ? "s" : "", 100 * r->coverage,
                o->output, s->device_name, seconds);
    if (!o->json)
        return true;
    cJSON *record = study_record(s);
    cJSON_AddNumberToObject(record, "size", size);
    add_rounded(record, "psnr", r->psnr, 2);
    add_rounded(record, "untouched_psnr", r->untouched_psnr, 2);
    add_rounded(record, "delta_e", r->delta_e, 2);
    add_rounded(record, "delta_e_95", r->delta_e_95, 2);
    add_rounded(record, "coverage", r->coverage, 4);
    add_rounded(record, "smoothing", r->smoothing, 10);
    add_rounded(record, "seconds", seconds, 3);
    return json_print(record);
}

static bool fit(const study *s, int size, lg_fit_report *report, lg_error *error)
{
    const lg_fit_options how = {sizeof how, s->device, s->options->cpu_level, s->parallel, size};
    lg_lut *lut;
    const bool ok = lg_fit(s->examples, s->count, &how, &lut, report, error) == LG_OK &&
                    save(lut, size, s->options, error);
    lg_lut_destroy(lut);
    return ok;
}

static int run(const options *o)
{
    const double started = seconds_now();
    lg_error error;
    lg_lut_format format;
    if (!lut_output_format(o->output, o->lut.size, &format, &error))
        return usage_error("%s", error.message);
    if (o->lut.size > LG_MAX_FIT_SIZE)
        return usage_error("--size %d: a fit has at most %d nodes a side; bake makes it larger",
                           o->lut.size, LG_MAX_FIT_SIZE);
    const int size = o->lut.size             ? o->lut.size
                     : format == LG_LUT_CUBE ? 33
                     : format == LG_LUT_3DL  ? 17
                                             : 36;
    study s;
    lg_fit_report report = {.struct_size = sizeof report};
    const bool fitted =
        study_open(&s, o, 0, &error) && study_load(&s, &error) && fit(&s, size, &report, &error);
    if (!fitted)
        report_error("%s", error.message);
    const bool ok = fitted && print_result(&s, size, &report, seconds_now() - started);
    study_close(&s);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}

const command fit_command = {
    .id = COMMAND_FIT,
    .name = "fit",
    .usage = "fit BEFORE AFTER -o FILE",
    .summary = "learn one LUT from pictures, clips or folders",
    .examples = "  lutgrade fit originals/ edits/ -o look.cube\n"
                "  lutgrade fit log.mov graded.mp4 --size 65 -o look.cube\n",
    .least_inputs = 2,
    .most_inputs = 2,
    .needs_output = true,
    .run = run,
};
