#include "commands/report.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/file.h"
#include "commands/run_summary.h"
#include "media/identify.h"

/* Without the byte order mark, Excel does not read UTF-8. */
#define HEADING    \
    "\xef\xbb\xbf" \
    "input,output,status,frames,fps,width,height,timecode,reel,camera,look\r\n"

static bool is_csv(const char *name)
{
    return strcasecmp(extension_of(name), ".csv") == 0;
}

bool csv_report_check_usage(const options *o, lg_error *error)
{
    if (o->report && !is_csv(o->report))
        return fail(error, "--report %s: expected a name that ends in .csv", o->report);
    if (o->report && o->batch.shard.count)
        return fail(error, "--report cannot go with --shard, which sees only its share; once all "
                           "have finished, run without --shard");
    return true;
}

/* A spreadsheet may have saved it again, with other separators. */
static bool is_earlier_report(const char *name)
{
    buffer start = {0};
    const bool is_read = load_file(name, sizeof HEADING, &start, &(lg_error){0});
    char *text = g_strndup((const char *)start.data, start.size);
    const bool is_report =
        is_read && (!start.size || g_pattern_match_simple("*input*output*status*frames*", text));
    g_free(text);
    buffer_free(&start);
    return is_report;
}

/* The destination guards only what was named, and not the files within folders. */
static bool check_not_media(const char *name, lg_error *error)
{
    char target[PATH_MAX];
    if (!is_regular_file(name) || !realpath(name, target))
        return true;
    const file_identity file = identify_file(target);
    return (is_csv(target) && file.kind != KIND_PHOTO && file.kind != KIND_CLIP) ||
           fail(error, "%s is not a CSV file, so --report does not replace it", name);
}

static bool awaits_output_folder(const options *o)
{
    const size_t length = length_without_slashes(o->output.name);
    return !is_folder(o->output.name) && folder_length(o->report) == length + 1 &&
           strncmp(o->report, o->output.name, length) == 0;
}

static char *describe_look(const step_list *list)
{
    static const char *const kinds[] = {[STEP_LUT] = "lut",
                                        [STEP_MODEL] = "model",
                                        [STEP_CDL] = "cdl",
                                        [STEP_CONVERT] = "convert",
                                        [STEP_EXPOSURE] = "exposure",
                                        [STEP_TEMPERATURE] = "temperature",
                                        [STEP_TINT] = "tint",
                                        [STEP_CONTRAST] = "contrast",
                                        [STEP_SATURATION] = "saturation"};
    GString *look = g_string_new("");
    for (const step_settings *s = list->steps; s < list->steps + list->count; s++) {
        g_string_append_printf(look, "%s%s %s%s%s", look->len ? ", " : "", kinds[s->kind], s->text,
                               s->clamp ? " clamped" : "", s->invert ? " inverted" : "");
        if (s->strength != 1)
            g_string_append_printf(look, " at %g%%", 100 * s->strength);
    }
    return g_string_free(look, false);
}

bool csv_report_init(csv_report *r, const options *o, lg_error *error)
{
    *r = (csv_report){.look = describe_look(&o->look.list),
                      .rows = g_ptr_array_new_with_free_func(g_free)};
    if (!o->report || o->batch.dry_run)
        return true;
    r->to = (destination){o->report, o->output.overwrite || is_earlier_report(o->report),
                          .inputs = o->inputs, .look_files = o->output.look_files};
    return awaits_output_folder(o) ||
           (destination_check(&r->to, o->inputs, error) && check_not_media(o->report, error));
}

void csv_report_destroy(csv_report *r)
{
    g_free(r->look);
    if (r->rows)
        g_ptr_array_unref(r->rows);
}

/* `guard` goes before text that a spreadsheet would run as a formula. */
static void add_cell(GString *row, const char *text, const char *guard)
{
    char *valid = g_utf8_make_valid(text, -1);
    const char first = valid[strspn(valid, " \t\n\v\f\r")];
    g_string_append_printf(row, "\"%s", first && strchr("=+-@", first) ? guard : "");
    for (const char *c = valid; *c; c++)
        g_string_append_len(row, *c == '"' ? "\"\"" : c, *c == '"' ? 2 : 1);
    g_string_append(row, "\",");
    g_free(valid);
}

static void add_text(GString *row, const char *text)
{
    add_cell(row, text, "'");
}

/* Its guard leaves it the path of the same file. */
static void add_path(GString *row, const char *path)
{
    add_cell(row, path, "./");
}

/* 0 stands for unknown. */
static void add_number(GString *row, double number)
{
    if (number > 0)
        g_string_append_printf(row, "%.15g", round(1000 * number) / 1000);
    g_string_append_c(row, ',');
}

static void measure_photo(const job *j, clip_facts *facts)
{
    job reader;
    job_init_helper(&reader, j, j->output.name);
    reader.look = &(loaded_look){.settings = &(look_settings){.list.count = 0}};
    if (photo_probe(&reader, &(photo_settings){0}, NULL))
        *facts = (clip_facts){.frames = 1, .width = reader.width, .height = reader.height};
    job_destroy(&reader);
}

static void measure_output(const file_result *result, clip_facts *facts)
{
    const job *j = result->job;
    const bool is_new = result->outcome == OUTCOME_GRADED;
    if (is_new)
        *facts = (clip_facts){.frames = j->frames, .width = j->width, .height = j->height};
    else if (result->outcome != OUTCOME_UP_TO_DATE)
        return;
    if (video_writes(j->output.name))
        video_measure(j, j->output.name, facts);
    else if (!is_new)
        measure_photo(j, facts);
}

void csv_report_add(csv_report *r, const file_result *result)
{
    const job *j = result->job;
    if (!r->to.name || (result->outcome == OUTCOME_SKIPPED && !result->notable))
        return;
    clip_facts facts = {0};
    if (j)
        measure_output(result, &facts);
    GString *row = g_string_new("");
    add_path(row, j ? job_input_name(j) : result->input);
    add_path(row, j ? job_output_name(j) : "");
    add_text(row, outcome_name(result->outcome));
    add_number(row, (double)facts.frames);
    add_number(row, facts.rate);
    add_number(row, facts.width);
    add_number(row, facts.height);
    add_text(row, facts.timecode);
    add_text(row, facts.reel);
    add_text(row, j ? j->source.camera : "");
    add_text(row, r->look);
    g_string_overwrite(row, row->len - 1, "\r\n");
    g_ptr_array_add(r->rows, g_string_free(row, false));
}

static int compare_rows(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

bool csv_report_save(csv_report *r, lg_error *error)
{
    if (!r->to.name || !r->rows->len)
        return true;
    g_ptr_array_sort(r->rows, compare_rows);
    buffer file = {0};
    buffer_add(&file, LITERAL(HEADING));
    for (unsigned i = 0; i < r->rows->len; i++)
        buffer_add(&file, span_of_text(r->rows->pdata[i]));
    const bool ok = (!file.failed || fail(error, "out of memory")) &&
                    destination_save(&r->to, span_of(&file), error);
    buffer_free(&file);
    return ok;
}
