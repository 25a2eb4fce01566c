#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli/json.h"
#include "cli/steps.h"
#include "commands/commands.h"
#include "draw/draw.h"
#include "lut/load.h"
#include "system/output.h"

enum {
    SPLIT_SIDE = 1920
};

/* Smaller pictures for more LUTs, so that the sheet stays a size that viewers open. */
static int cell_side(int count)
{
    return (int)fmin(fmax(3200 / sqrt(count + 1), 128), 320);
}

/* "look 2" comes before "look 10". */
static int compare_names(const void *a, const void *b)
{
    return strverscmp(*(char *const *)a, *(char *const *)b);
}

static bool make_sheet(const options *o, const lg_look *look, sheet_counts *counts, lg_error *error)
{
    file_list luts;
    if (!list_files(&luts, o->lut.folder, may_be_lut, compare_names, error))
        return false;
    thumbnail t = {0};
    const bool ok = (luts.count <= SHEET_MOST_LUTS ||
                     fail(error, "more than %d LUTs; name a folder with fewer", SHEET_MOST_LUTS)) &&
                    output_check(o, luts.paths, luts.count, error) &&
                    thumbnail_load(&t, o->inputs[0], cell_side(luts.count), o, error) &&
                    colours_grade_picture(&t.pixels, t.width, look, o, error) &&
                    draw_sheet(&t, &luts, o, counts, error);
    colours_free(&t.pixels);
    file_list_free(&luts);
    return ok;
}

static bool make_split(const options *o, const lg_look *look, lg_error *error)
{
    thumbnail t;
    const bool ok =
        thumbnail_load(&t, o->inputs[0], SPLIT_SIDE, o, error) && draw_split(&t, look, o, error);
    colours_free(&t.pixels);
    return ok;
}

static int run(const options *o)
{
    if (!o->look.count && !o->lut.folder)
        return usage_error(
            "preview needs a look or a folder of them: --lut look.cube, or --lut-dir FOLDER");
    if (picture_type_of_name(o->output) == PICTURE_NONE)
        return usage_error("%s: a preview is a .png, .jpg or .tif", o->output);
    if (o->lut.at > 0 && picture_type_of_file(o->inputs[0]) != PICTURE_NONE)
        return usage_error("--at picks a frame of a clip, and %s is a photo", o->inputs[0]);
    lg_look *look = load_look(o);
    if (!look)
        return EXIT_FAILURE;
    lg_error error;
    sheet_counts counts = {.shown = 1};
    const bool ok =
        o->lut.folder ? make_sheet(o, look, &counts, &error) : make_split(o, look, &error);
    lg_look_destroy(look);
    if (!ok) {
        report_error("%s", error.message);
        return EXIT_FAILURE;
    }
    report_note("drew %d look%s into %s", counts.shown, counts.shown == 1 ? "" : "s", o->output);
    if (o->json) {
        cJSON *result = cJSON_CreateObject();
        json_add_text(result, "output", o->output);
        cJSON_AddNumberToObject(result, "shown", counts.shown);
        cJSON_AddNumberToObject(result, "failed", counts.failed);
        counts.failed += !json_print(result);
    }
    return counts.failed ? EXIT_FAILURE : EXIT_SUCCESS;
}

const command preview_command = {
    .id = COMMAND_PREVIEW,
    .name = "preview",
    .usage = "preview INPUT STEP... -o FILE",
    .summary = "draw a look, or a folder of them, on a picture",
    .examples =
        "  lutgrade preview photo.jpg --lut look.cube -o split.png\n"
        "  lutgrade preview log.mov --at 1:30 --lut slog3-to-709 --lut-dir luts/ -o sheet.png\n",
    .least_inputs = 1,
    .most_inputs = 1,
    .needs_output = true,
    .run = run,
};
