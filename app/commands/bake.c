#include <math.h>
#include <stdlib.h>

#include "cli/json.h"
#include "cli/steps.h"
#include "commands/commands.h"
#include "learn/freeze.h"
#include "lut/load.h"
#include "lut/save.h"

enum {
    TEST_COLOURS = 200000,
    TEST_GREYS = 1024
};

/* In codes of 255. */
typedef struct deviation {
    double worst, mean;
} deviation;

static int choose_size(const options *o, lg_lut_format format, const lg_lut_info *first)
{
    if (o->lut.size)
        return o->lut.size;
    if (format != LG_LUT_CUBE)
        return format == LG_LUT_3DL ? 17 : 64; /* the only .3dl that FFmpeg reads; the usual Hald */
    /* One plain table on its own grid comes through exactly. */
    bool plain =
        o->look.count == 1 && first->dimensions == 3 && !first->shaper_size && first->size[0] <= 65;
    for (int c = 0; c < 3; c++)
        plain = plain && first->size[c] == first->size[0] && first->domain_min[c] == 0 &&
                first->domain_max[c] == 1;
    return plain ? first->size[0] : 33;
}

static bool test_colours(colour_list *list, lg_error *error)
{
    const bool ok = colours_scattered(list, TEST_COLOURS, error);
    for (int i = 0; ok && i < 3 * TEST_GREYS; i++)
        list->rgb[i / 3][i % 3] = (float)(i - i % 3) / (3 * (TEST_GREYS - 1));
    return ok;
}

/* Reads the file back, so that its rounding and clamping count too. */
static bool measure(const options *o, const lg_look *look, deviation *d, lg_error *error)
{
    colour_list want = {0}, got = {0};
    lg_lut *baked = NULL;
    options as_written = *o;
    as_written.lut.bits = 0;
    const bool ok = test_colours(&want, error) && test_colours(&got, error) &&
                    colours_grade(&want, look, o, error) &&
                    load_lut(o->output, &as_written, &baked, error) &&
                    colours_look_up(&got, baked, o, error);
    for (size_t i = 0; ok && i < 3 * want.count; i++) {
        const double gap = 255 * fabs((double)got.rgb[i / 3][i % 3] - want.rgb[i / 3][i % 3]);
        d->worst = fmax(d->worst, gap);
        d->mean += gap / (3.0 * TEST_COLOURS);
    }
    lg_lut_destroy(baked);
    colours_free(&want);
    colours_free(&got);
    return ok;
}

static void warn_of_clamping(const options *o, lg_lut_format format, const lg_lut_info *first,
                             const colour_list *nodes)
{
    bool wide = false, clipped = false;
    for (int c = 0; c < 3; c++)
        wide |= first->domain_min[c] < 0 || first->domain_max[c] > 1;
    for (size_t i = 0; format != LG_LUT_CUBE && i < 3 * nodes->count; i++)
        clipped |= fabsf(nodes->rgb[i / 3][i % 3] - 0.5f) > 0.5001f;
    if (wide)
        report_warning("%s takes input beyond 0..1; %s clamps it", o->look.steps[0].name,
                       o->output);
    if (clipped)
        report_warning("%s holds only 0..1, so values beyond that were clamped; .cube keeps them",
                       o->output);
}

static bool print_result(const options *o, int size, deviation d, local_part local)
{
    if (has_model(o))
        report_note("froze the model for %s; its local part, which a LUT cannot hold, would have "
                    "added up to %.2f of 255, and %.2f on average",
                    o->learn.from, local.worst, local.mean);
    report_note("baked %d step%s into %s at %d nodes a side; off by at most %.2f of 255, and %.3f "
                "on average%s",
                o->look.count, o->look.count == 1 ? "" : "s", o->output, size, d.worst, d.mean,
                d.worst > 1 ? "; a larger --size may help" : "");
    if (!o->json)
        return true;
    cJSON *result = cJSON_CreateObject();
    json_add_text(result, "output", o->output);
    cJSON_AddNumberToObject(result, "size", size);
    cJSON_AddNumberToObject(result, "max_error", round(1000 * d.worst) / 1000);
    cJSON_AddNumberToObject(result, "mean_error", round(1000 * d.mean) / 1000);
    if (has_model(o)) {
        cJSON_AddNumberToObject(result, "local_max", round(1000 * local.worst) / 1000);
        cJSON_AddNumberToObject(result, "local_mean", round(1000 * local.mean) / 1000);
    }
    return json_print(result);
}

static int run(const options *o)
{
    lg_error error;
    lg_lut_format format;
    if (!lut_output_format(o->output, o->lut.size, &format, &error))
        return usage_error("%s", error.message);
    if (has_model(o) != (o->learn.from != NULL))
        return usage_error("a model is baked for one picture: --model and --from FILE go together");
    if (o->lut.at > 0 && (!o->learn.from || picture_type_of_file(o->learn.from) != PICTURE_NONE))
        return usage_error("--at picks a frame of the clip that --from names, and %s%s",
                           o->learn.from ? o->learn.from : "there is none",
                           o->learn.from ? " is a photo" : "");
    lg_lut_info first = {.struct_size = sizeof first}; /* all zero if that step is no LUT */
    lg_look *look = load_look_describing(o, &first);
    if (!look)
        return EXIT_FAILURE;

    const int size = choose_size(o, format, &first);
    colour_list nodes = {0};
    local_part local = {0};
    deviation d = {0};
    const bool ok = (!has_model(o) || freeze_look(&look, o, &local, &error)) &&
                    colours_grid(&nodes, size, &error) && colours_grade(&nodes, look, o, &error) &&
                    save_lut(&nodes, size, o->output, o, &error) && measure(o, look, &d, &error);
    if (ok)
        warn_of_clamping(o, format, &first, &nodes);
    else
        report_error("%s", error.message);
    colours_free(&nodes);
    lg_look_destroy(look);
    return ok && print_result(o, size, d, local) ? EXIT_SUCCESS : EXIT_FAILURE;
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
    .run = run,
};
