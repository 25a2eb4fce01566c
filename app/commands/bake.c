#include <math.h>

#include "commands/commands.h"
#include "learn/freeze.h"
#include "lut/load.h"
#include "lut/load_look.h"
#include "lut/save.h"
#include "photo/picture_file.h"

enum {
    TEST_COLORS = 200000,
    TEST_GREYS = 1024
};

static int choose_size(const options *o, lg_lut_format format, const lg_lut_info *first)
{
    if (o->lut_size)
        return o->lut_size;
    if (format != LG_LUT_CUBE)
        return format == LG_LUT_3DL ? 17 : 64; /* the only .3dl that FFmpeg reads; the usual Hald */
    /* One plain table on its own grid comes through exactly. */
    bool plain = o->look.list.count == 1 && first->dimensions == 3 && !first->shaper_size &&
                 first->size[0] <= 65;
    for (int c = 0; c < 3; c++)
        plain = plain && first->size[c] == first->size[0] && first->domain_min[c] == 0 &&
                first->domain_max[c] == 1;
    return plain ? first->size[0] : 33;
}

static bool test_colors(color_list *list, lg_error *error)
{
    const bool ok = colors_scattered(list, TEST_COLORS, error);
    for (int i = 0; ok && i < 3 * TEST_GREYS; i++)
        list->rgb[i / 3][i % 3] = (float)(i - i % 3) / (3 * (TEST_GREYS - 1));
    return ok;
}

/* Reads the file back, so that its rounding and clamping count too. */
static bool measure(const char *path, const lg_look *steps, const lg_plan_options *how,
                    deviation *d, lg_error *error)
{
    color_list want = {0}, got = {0};
    lg_look *baked = NULL;
    lg_look_notes notes;
    const bool ok = test_colors(&want, error) && test_colors(&got, error) &&
                    colors_grade(&want, steps, how, error) &&
                    load_lut(path, &(lut_loader){.warnings = &console}, &baked, &notes, error) &&
                    colors_grade(&got, baked, how, error);
    if (ok)
        *d = colors_compare(&want, &got);
    lg_look_destroy(baked);
    colors_free(&want);
    colors_free(&got);
    return ok;
}

static void warn_of_clamping(const options *o, lg_lut_format format, const lg_lut_info *first,
                             const color_list *nodes)
{
    bool wide = false, clipped = false;
    for (int c = 0; c < 3; c++)
        wide |= first->domain_min[c] < 0 || first->domain_max[c] > 1;
    for (size_t i = 0; format != LG_LUT_CUBE && i < 3 * nodes->count; i++)
        clipped |= fabsf(nodes->rgb[i / 3][i % 3] - 0.5f) > 0.5001f;
    if (wide)
        report_warning(&console, "%s takes input beyond 0..1; %s clamps it",
                       o->look.list.steps[0].text, o->output.name);
    if (clipped)
        report_warning(&console,
                       "%s holds only 0..1, so values beyond that were clamped; .cube keeps them",
                       o->output.name);
}

static int print_result(const options *o, int size, deviation d, deviation local)
{
    if (look_has_model(&o->look))
        report_note(&console,
                    "froze the model for %s; its local part, which a LUT cannot hold, would have "
                    "added up to %.2f of 255, and %.2f on average",
                    o->from, local.worst, local.mean);
    report_note(&console,
                "baked %d step%s into %s at %d nodes a side; off by at most %.2f of 255, and %.3f "
                "on average%s",
                o->look.list.count, plural(o->look.list.count), o->output.name, size, d.worst,
                d.mean, d.worst > 1 ? "; a larger --size may help" : "");
    if (!o->json)
        return EXIT_SUCCESS;
    cJSON *result = cJSON_CreateObject();
    json_add_text(result, "output", o->output.name);
    cJSON_AddNumberToObject(result, "size", size);
    json_add_rounded(result, "max_error", d.worst, 3);
    json_add_rounded(result, "mean_error", d.mean, 3);
    if (look_has_model(&o->look)) {
        json_add_rounded(result, "local_max", local.worst, 3);
        json_add_rounded(result, "local_mean", local.mean, 3);
    }
    return print_json(result);
}

static int bake(const options *o, run *r, const loaded_look *l, lg_lut_format format)
{
    lg_lut_info first = {.struct_size = sizeof first}; /* all zeros if that step is no LUT */
    lg_lut_describe(lg_look_lut(l->steps[0].content.look, 0), &first, NULL);
    const int size = choose_size(o, format, &first);
    resolved_look resolved = {0};
    const lg_plan_options how = plan_options(r, &o->look, LG_DEVICE_CPU);
    lg_look *frozen = NULL;
    color_list nodes = {0};
    deviation local = {0}, d = {0};
    lg_error error;
    bool ok = !o->from ? look_resolve(l, &(look_input){.kind = MEDIUM_VALUES}, &resolved, &error)
                       : (destination_check(&o->output, (path_list){&o->from, 1}, &error) &&
                          freeze_look(r, l, &(picture_source){o->from, o->at, &o->video, l},
                                      &frozen, &local, &error));
    resolved_look_report(&resolved, NULL, &console);
    const lg_look *steps = frozen ? frozen : resolved.steps;
    ok = ok && colors_grid(&nodes, size, &error) && colors_grade(&nodes, steps, &how, &error) &&
         save_lut(&nodes, size, &o->output, &error) &&
         measure(o->output.name, steps, &how, &d, &error);
    if (ok)
        warn_of_clamping(o, format, &first, &nodes);
    colors_free(&nodes);
    lg_look_destroy(frozen);
    resolved_look_free(&resolved);
    return ok ? print_result(o, size, d, local) : failure(&error);
}

static int execute(const options *o, run *r)
{
    lg_error error;
    lg_lut_format format;
    if (!lut_output_format(o->output.name, o->lut_size, &format, &error))
        return usage_error("%s", error.message);
    if (look_has_model(&o->look) != (o->from != NULL))
        return usage_error("a model is baked for one picture: --model and --from FILE go together");
    if (o->at > 0 && (!o->from || photo_format_of_file(o->from)))
        return usage_error("--at picks a frame of the clip that --from names, and %s%s",
                           o->from ? o->from : "there is none", o->from ? " is a photo" : "");
    loaded_look l;
    const int status =
        load_look(&l, &o->look, &console, &error) ? bake(o, r, &l, format) : failure(&error);
    look_free(&l);
    return status;
}

const command bake_command = {
    .id = COMMAND_BAKE,
    .name = "bake",
    .usage = "bake STEP... -o FILE",
    .summary = "write the steps as one .cube, .3dl or Hald LUT",
    .examples = "  lutgrade bake --lut look.3dl -o look.cube\n"
                "  lutgrade bake --lut slog3-to-709 --lut look.cube --strength 60% --size 33 -o "
                "camera.cube\n"
                "  lutgrade bake --model auto --from clip.mp4 --at 1:30 -o shot.cube\n",
    .needs_steps = true,
    .needs_output = true,
    .execute = execute,
};
