#include <math.h>
#include <string.h>

#include "commands/commands.h"
#include "draw/draw.h"
#include "lut/load.h"
#include "lut/load_look.h"
#include "photo/picture_file.h"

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

static bool make_sheet(const options *o, run *r, const picture_source *source,
                       const destination *to, sheet_counts *counts, lg_error *error)
{
    file_list luts;
    if (!list_files(&luts, o->lut_folder, may_be_lut, compare_names, &console, error))
        return false;
    counts->failed = luts.unreadable;
    thumbnail t = {0};
    const bool ok = (luts.count <= SHEET_MOST_LUTS ||
                     fail(error, "more than %d LUTs; name a folder with fewer", SHEET_MOST_LUTS)) &&
                    destination_check(&o->output, file_list_paths(&luts), error) &&
                    thumbnail_load(&t, r, source, cell_side(luts.count), error) &&
                    draw_sheet(r, &t, source->look, &luts, to, counts, error);
    thumbnail_free(&t);
    file_list_free(&luts);
    return ok &&
           (counts->shown ||
            fail(error,
                 counts->failed
                     ? "%s: none of its LUTs could be read"
                     : "%s holds no .cube, .3dl, .csp, .spi1d, .spi3d, .vlt, .clf or Hald file",
                 o->lut_folder));
}

static bool make_split(run *r, const picture_source *source, const destination *to, lg_error *error)
{
    thumbnail t;
    const bool ok = thumbnail_load(&t, r, source, SPLIT_SIDE, error) &&
                    draw_split(r, &t, source->look, to, error);
    thumbnail_free(&t);
    return ok;
}

static int execute(const options *o, run *r)
{
    if (!o->look.list.count && !o->lut_folder)
        return usage_error(
            "preview needs a look or a folder of them: --lut look.cube, or --lut-dir FOLDER");
    if (!photo_format_of_name(o->output.name))
        return usage_error("%s: a preview is a %s", o->output.name,
                           list_photo_formats(LIST_EXTENSIONS, 0).text);
    if (o->at > 0 && photo_format_of_file(o->inputs.paths[0]))
        return usage_error("--at picks a frame of a clip, and %s is a photo", o->inputs.paths[0]);
    loaded_look l;
    const picture_source source = {o->inputs.paths[0], o->at, &o->video, &l};
    destination to = o->output;
    to.source = source.path;
    lg_error error;
    sheet_counts counts = {.shown = 1};
    const bool ok = load_look(&l, &o->look, &console, &error) &&
                    (o->lut_folder ? make_sheet(o, r, &source, &to, &counts, &error)
                                   : make_split(r, &source, &to, &error));
    look_free(&l);
    if (!ok)
        return failure(&error);
    report_note(&console, "drew %d look%s into %s", counts.shown, plural(counts.shown),
                o->output.name);
    if (o->json) {
        cJSON *result = cJSON_CreateObject();
        json_add_text(result, "output", o->output.name);
        cJSON_AddNumberToObject(result, "shown", counts.shown);
        cJSON_AddNumberToObject(result, "failed", counts.failed);
        counts.failed += print_json(result) != EXIT_SUCCESS;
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
    .execute = execute,
};
