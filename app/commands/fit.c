#include "commands/commands.h"
#include "learn/training_set.h"
#include "lut/save.h"

/* Below these the LUT gets a warning. */
#define GOOD_PSNR 27
#define GOOD_COVERAGE 0.05

static int print_result(const options *o, const training_set *s, int size, const lg_fit_report *r,
                        double seconds)
{
    if (r->psnr < GOOD_PSNR)
        report_warning(&console,
                       "one LUT explains these edits only in part; if they differ from picture to "
                       "picture, lutgrade train may follow them better");
    if (r->coverage < GOOD_COVERAGE)
        report_warning(&console,
                       "the examples have few colours, so most of the LUT is a smooth guess");
    report_note(&console,
                "held out: %.2f dB, from %.2f untouched; ΔE2000 %.2f on average, 95%% within %.2f",
                r->psnr, r->untouched_psnr, r->delta_e, r->delta_e_95);
    report_note(&console,
                "fitted %d pair%s, which cover%s %.1f%% of the cube, into %s on %s in %.1f s",
                s->count, plural(s->count), s->count == 1 ? "s" : "", 100 * r->coverage,
                o->output.name, s->device_name, seconds);
    if (!o->json)
        return EXIT_SUCCESS;
    cJSON *record = training_set_record(s);
    cJSON_AddNumberToObject(record, "size", size);
    json_add_rounded(record, "psnr", r->psnr, 2);
    json_add_rounded(record, "untouched_psnr", r->untouched_psnr, 2);
    json_add_rounded(record, "delta_e", r->delta_e, 2);
    json_add_rounded(record, "delta_e_95", r->delta_e_95, 2);
    json_add_rounded(record, "coverage", r->coverage, 4);
    json_add_rounded(record, "smoothing", r->smoothing, 10);
    json_add_rounded(record, "seconds", seconds, 3);
    return print_json(record);
}

static bool fit(const training_set *s, const lut_output *out, int size, lg_fit_report *scores,
                lg_error *error)
{
    const lg_fit_options fitting = {sizeof fitting, s->device, s->run->settings.cpu_level,
                                    s->parallel, size};
    lg_lut *lut;
    const bool ok = lg_fit(s->examples, s->count, &fitting, &lut, scores, error) == LG_OK &&
                    save_lut(out, lut, &s->notes, error);
    lg_lut_destroy(lut);
    return ok;
}

static int execute(const options *o, run *r)
{
    const double started = seconds_now();
    lg_error error;
    lut_output out;
    if (!lut_output_choose(&out, &o->output, o->lut_layout, o->lut_size, &error))
        return usage_error("%s", error.message);
    if (o->lut_size > LG_MAX_FIT_SIZE)
        return usage_error("--size %d: a fit has at most %d nodes a side; bake makes it larger",
                           o->lut_size, LG_MAX_FIT_SIZE);
    const bool square = out.format == LG_LUT_HALD || out.format == LG_LUT_TILES;
    const int size = o->lut_size ? o->lut_size : square ? 36 : out.usual_size ? out.usual_size : 33;
    const training_settings settings = {o->inputs.paths[0], o->inputs.paths[1], &o->output,
                                        &o->video, .in_spaces = &o->look.in_spaces};
    training_set s;
    lg_fit_report scores = {.struct_size = sizeof scores};
    const int status =
        training_set_open(&s, r, &settings, &error) &&
                (fit(&s, &out, size, &scores, &error) ||
                 (training_set_leave_gpu(&s, &error) && fit(&s, &out, size, &scores, &error)))
            ? print_result(o, &s, size, &scores, seconds_now() - started)
            : failure(&error);
    training_set_close(&s);
    return status;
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
    .execute = execute,
};
