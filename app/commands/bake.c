#include "commands/commands.h"
#include "learn/freeze.h"
#include "lut/load.h"
#include "lut/load_look.h"
#include "lut/save.h"

/* 0 leaves it to the library. `first` is all zeros if the first step is no table. */
static int choose_size(const options *o, const lut_output *out, const lg_lut_info *first)
{
    if (o->lut_size || out->usual_size)
        return o->lut_size ? o->lut_size : out->usual_size;
    /* One plain table on its own grid comes through exactly. */
    bool plain = o->look.list.count == 1 && !o->look.list.steps[0].invert &&
                 first->dimensions == 3 && !first->shaper_size && first->size[0] <= 65;
    for (int c = 0; c < 3; c++)
        plain = plain && first->size[c] == first->size[0] && first->domain_min[c] == 0 &&
                first->domain_max[c] == 1;
    return plain ? first->size[0] : 0;
}

static bool takes_linear_light(const resolved_look *look)
{
    return color_space_is_scene(&look->input) && color_space_is_linear(&look->input);
}

/* The spaces that a file of `look` should state. */
static lg_look_notes notes_for_baked(const resolved_look *look)
{
    lg_look_notes notes = {.struct_size = sizeof notes};
    const bool same = color_spaces_equal(&look->input, &look->output);
    if (look->input.origin != SPACE_ASSUMED || look->relies_on_input_space)
        color_space_note(&look->input, notes.input_space);
    /* One display space alone says that the look stays in it. */
    if (same ? color_space_is_scene(&look->output) : look->output.origin != SPACE_ASSUMED)
        color_space_note(&look->output, notes.output_space);
    return notes;
}

static void warn_of_clamping(const options *o, const lut_output *out, const resolved_look *look,
                             const lg_lut_info *first, const lg_lut_info *baked)
{
    bool wide = takes_linear_light(look), clipped = false;
    for (int c = 0; c < 3; c++) {
        wide |= first->domain_min[c] < 0 || first->domain_max[c] > 1;
        clipped |= baked->value_min[c] < -0.0001f || baked->value_max[c] > 1.0001f;
    }
    if (wide && !baked->shaper_size)
        report_warning(&console, "%s takes input beyond 0..1; %s clamps it, and a .clf would not",
                       o->look.list.steps[0].text, o->output.name);
    if (clipped && !lut_output_is_unclamped(out))
        report_warning(&console,
                       "%s holds only 0..1, so values beyond that were clamped; .cube keeps them",
                       o->output.name);
}

/* Sets how->size to the table's. */
static bool write_table(const options *o, const lut_output *out, const resolved_look *look,
                        const lg_lut_info *first, lg_bake_options *how, lg_error *error)
{
    const lg_look_notes notes = notes_for_baked(look);
    lg_lut *lut;
    lg_lut_info baked = {.struct_size = sizeof baked};
    how->size = choose_size(o, out, first);
    const bool ok = lg_look_bake(look->steps, how, &lut, error) == LG_OK &&
                    lg_lut_describe(lut, &baked, error) == LG_OK &&
                    save_lut(out, lut, &notes, error);
    lg_lut_destroy(lut);
    how->size = baked.size[0];
    if (ok)
        warn_of_clamping(o, out, look, first, &baked);
    return ok;
}

/* Reads the file back, so that its rounding and clamping count too. */
static bool measure_file(const lg_look *steps, const char *path, const lg_bake_options *how,
                         lg_deviation *d, lg_error *error)
{
    lg_look *baked = NULL;
    lg_look_notes notes;
    const bool ok = load_lut(path, &(lut_loader){.warnings = &console}, &baked, &notes, error) &&
                    lg_look_compare(steps, baked, how, d, error) == LG_OK;
    lg_look_destroy(baked);
    return ok;
}

/* `size` is 0 for a CLF. */
static int print_result(const options *o, int size, lg_deviation d, lg_deviation local)
{
    char nodes[40] = "";
    if (size)
        snprintf(nodes, sizeof nodes, " at %d nodes a side", size);
    if (look_has_model(&o->look))
        report_note(&console,
                    "froze the model for %s; its local part, which a LUT cannot hold, would have "
                    "added up to %.2f of 255, and %.2f on average",
                    o->from, local.worst, local.mean);
    report_note(&console,
                "baked %d step%s into %s%s; off by at most %.2f of 255, and %.3f on average%s",
                o->look.list.count, plural(o->look.list.count), o->output.name, nodes, d.worst,
                d.mean, d.worst > 1 && size ? "; a larger --size, or a .clf, may help" : "");
    if (!o->json)
        return EXIT_SUCCESS;
    cJSON *result = cJSON_CreateObject();
    json_add_text(result, "output", o->output.name);
    if (size)
        cJSON_AddNumberToObject(result, "size", size);
    json_add_rounded(result, "max_error", d.worst, 3);
    json_add_rounded(result, "mean_error", d.mean, 3);
    if (look_has_model(&o->look)) {
        json_add_rounded(result, "local_max", local.worst, 3);
        json_add_rounded(result, "local_mean", local.mean, 3);
    }
    return print_json(result);
}

static int bake(const options *o, run *r, const loaded_look *l, const lut_output *out)
{
    const lg_plan_options grading = plan_options(r, &o->look, LG_DEVICE_CPU);
    lg_lut_info first = {.struct_size = sizeof first};
    lg_lut_describe(lg_look_lut(l->steps[0].content.look, 0), &first, NULL);
    resolved_look look = {0};
    lg_deviation local = {0}, d = {0};
    lg_error error;
    bool ok = !o->from ? look_resolve(l, &(look_input){.kind = MEDIUM_VALUES}, &look, &error)
                       : (destination_check(&o->output, (path_list){&o->from, 1}, &error) &&
                          freeze_look(r, l, &(picture_source){o->from, o->at, &o->video, l}, &look,
                                      &local, &error));
    resolved_look_report(&look, NULL, &console);

    lg_bake_options how = {sizeof how, grading.cpu_level, grading.interpolation,
                           .linear_input =
                               takes_linear_light(&look) && lut_output_is_unclamped(out)};
    const lg_look_notes notes = notes_for_baked(&look);
    ok = ok &&
         (out->is_clf ? save_clf(&o->output, look.steps, &notes, &error)
                      : write_table(o, out, &look, &first, &how, &error)) &&
         measure_file(look.steps, o->output.name, &how, &d, &error);
    const int status = ok ? print_result(o, how.size, d, local) : failure(&error);
    resolved_look_free(&look);
    return status;
}

static int execute(const options *o, run *r)
{
    lg_error error;
    lut_output out;
    if (!lut_output_choose(&out, &o->output, o->lut_layout, o->lut_size, &error))
        return usage_error("%s", error.message);
    if (out.is_clf && o->lut_size)
        return usage_error("--size does not apply to a .clf, which holds the steps as they are");
    if (look_has_model(&o->look) != (o->from != NULL))
        return usage_error("a model is baked for one picture: --model and --from FILE go together");
    if (o->at > 0 && (!o->from || photo_format_of_file(o->from)))
        return usage_error("--at picks a frame of the clip that --from names, and %s%s",
                           o->from ? o->from : "there is none", o->from ? " is a photo" : "");
    loaded_look l;
    const int status =
        load_look(&l, &o->look, &console, &error) ? bake(o, r, &l, &out) : failure(&error);
    look_free(&l);
    return status;
}

const command bake_command = {
    .id = COMMAND_BAKE,
    .name = "bake",
    .usage = "bake STEP... -o FILE",
    .summary = "write the steps as one LUT or CLF",
    .examples = "  lutgrade bake --lut look.3dl -o look.cube\n"
                "  lutgrade bake --lut slog3-to-709 --lut look.cube --strength 60% --size 33 -o "
                "camera.cube\n"
                "  lutgrade bake --convert slog3:acescct --cdl a.cdl --lut show.cube -o a.clf\n"
                "  lutgrade bake --model auto --from clip.mp4 --at 1:30 -o shot.cube\n",
    .needs_steps = true,
    .needs_output = true,
    .execute = execute,
};
