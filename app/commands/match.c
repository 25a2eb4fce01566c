#include <errno.h>
#include <string.h>

#include "commands/commands.h"
#include "learn/fitted_output.h"
#include "learn/matcher.h"
#include "learn/spaces.h"

#define HIGH_TRUST 0.7
#define LOW_TRUST 0.3

typedef struct match_run {
    const options *options;
    footage_files sources, references;
    matcher matcher;
    int size;
} match_run;

/* ---- Results ---- */

static void describe(const match_result *m, const char *source, const char *reference,
                     const char *output)
{
    const lg_match_report *r = &m->report;
    char *evidence =
        r->overlaps
            ? g_strdup_printf("%d shared view%s, with %.0f%% of its colours, held out within "
                              "ΔE2000 %.2f",
                              r->overlaps, plural(r->overlaps), 100 * r->coverage, r->delta_e)
            : g_strdup_printf("the statistics of %d and %d scene%s, since no view is shared",
                              r->source_scenes, r->reference_scenes,
                              plural(MAX(r->source_scenes, r->reference_scenes)));
    if (r->trust < LOW_TRUST)
        report_warning(&console,
                       r->overlaps
                           ? "%s and %s differ by more than a look, so %s is only rough"
                           : "%s and %s have too little in common, so %s moves little; give "
                             "pictures that overlap, or more scenes on each side",
                       source, reference, output);
    report_note(&console, "matched %s into %s with %s trust (%.0f%%), from %s", source, output,
                r->trust < LOW_TRUST    ? "low"
                : r->trust < HIGH_TRUST ? "moderate"
                                        : "high",
                100 * r->trust, evidence);
    report_spaces(&console, output, &m->notes);
    g_free(evidence);
}

static cJSON *record_of(const match_result *m, const char *source, const char *output, int size,
                        double seconds)
{
    const lg_match_report *r = &m->report;
    cJSON *record = cJSON_CreateObject();
    json_add_text(record, "input", source);
    json_add_text(record, "output", output);
    cJSON_AddNumberToObject(record, "size", size);
    json_add_rounded(record, "trust", r->trust, 2);
    cJSON_AddNumberToObject(record, "pictures", m->sources);
    cJSON_AddNumberToObject(record, "reference_pictures", m->references);
    cJSON_AddNumberToObject(record, "overlaps", r->overlaps);
    if (r->overlaps) {
        json_add_rounded(record, "delta_e", r->delta_e, 2);
        json_add_rounded(record, "coverage", r->coverage, 4);
    } else {
        cJSON_AddNumberToObject(record, "scenes", r->source_scenes);
        cJSON_AddNumberToObject(record, "reference_scenes", r->reference_scenes);
    }
    json_add_rounded(record, "seconds", seconds, 3);
    return record;
}

static int match(match_run *m, footage sources, const char *name, const lut_output *out,
                 double started)
{
    match_result result;
    lg_error error;
    const bool ok = matcher_match(&m->matcher, sources, m->size, &result, &error) &&
                    save_lut(out, result.lut, &result.notes, &error);
    lg_lut_destroy(result.lut);
    if (!ok)
        return failure(&error);
    describe(&result, name, m->options->match.reference, out->to->name);
    return m->options->json ? print_json(record_of(&result, name, out->to->name, m->size,
                                                   seconds_now() - started))
                            : EXIT_SUCCESS;
}

/* ---- One LUT ---- */

static path_list paths_of(const footage_files *files)
{
    return footage_of(files, 0, (int)files->paths->len).paths;
}

static int match_all(match_run *m, const footage_settings *settings, const lut_output *out)
{
    const double started = seconds_now();
    const path_list *given = &m->options->inputs;
    lg_error error;
    if (!destination_check(out->to, paths_of(&m->sources), &error) ||
        !destination_check(out->to, paths_of(&m->references), &error))
        return failure(&error);
    footage_files_separate(&m->sources, &m->references);
    if (!matcher_open(&m->matcher, settings, &m->references, &error))
        return failure(&error);
    char *name = given->count > 1
                     ? g_strdup_printf("%s and %d more", *given->paths, given->count - 1)
                     : g_strdup(*given->paths);
    const int status =
        match(m, footage_of(&m->sources, 0, (int)m->sources.paths->len), name, out, started);
    g_free(name);
    return status;
}

/* ---- A LUT for each input ---- */

/* --lut FOLDER goes by a file's name alone, in any letter case. Files that differ only in their
 * extension, as a Live Photo's do, share the first one's LUT, and the others' entries are NULL. */
static bool name_luts(const match_run *m, GPtrArray *luts, lg_error *error)
{
    GHashTable *owners = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const path_list paths = paths_of(&m->sources);
    bool ok = true;
    for (int i = 0; ok && i < paths.count; i++) {
        const char *path = paths.paths[i], *name = path + folder_length(path);
        char *file = g_strdup_printf("%.*s.cube", (int)(extension_of(name) - name), name);
        char *key = g_ascii_strdown(file, -1);
        const char *owner = g_hash_table_lookup(owners, key);
        if (owner && strncmp(owner, path, MAX(folder_length(owner), folder_length(path))) != 0)
            ok = fail(error, "%s and %s would both need %s; match each of their folders on its own",
                      owner, path, file);
        else if (owner)
            report_warning(&console, "%s has the name of %s, and gets its LUT", path, owner);
        g_ptr_array_add(luts, owner ? NULL : g_build_filename(m->options->output.name, file, NULL));
        g_hash_table_insert(owners, key, (char *)(owner ? owner : path));
        g_free(file);
    }
    g_hash_table_unref(owners);
    return ok;
}

static int match_each(match_run *m, const footage_settings *settings, lut_output out)
{
    const char *folder = m->options->output.name;
    destination to = m->options->output;
    GPtrArray *luts = g_ptr_array_new_with_free_func(g_free);
    lg_error error;
    bool ok = name_luts(m, luts, &error) && (g_mkdir_with_parents(folder, 0777) == 0 ||
                                             fail(&error, "%s: %s", folder, strerror(errno)));
    for (guint i = 0; ok && i < luts->len; i++) {
        to.name = luts->pdata[i];
        ok = !to.name || destination_check(&to, to.inputs, &error);
    }
    ok = ok && matcher_open(&m->matcher, settings, &m->references, &error);
    int status = ok ? EXIT_SUCCESS : failure(&error);
    out.to = &to;
    for (guint i = 0; ok && i < luts->len; i++) {
        const footage source = footage_of(&m->sources, (int)i, 1);
        to.name = luts->pdata[i];
        if (to.name && match(m, source, *source.paths.paths, &out, seconds_now()) != EXIT_SUCCESS)
            status = EXIT_FAILURE;
        ok = !m->matcher.has_failed;
    }
    g_ptr_array_unref(luts);
    return status;
}

static int execute(const options *o, run *r)
{
    match_run m = {o, .size = o->lut_size};
    const destination any_cube = {.name = "look.cube"};
    lut_output out;
    lg_error error;
    if (o->match.each && g_ascii_strcasecmp(extension_of(o->output.name), ".cube") == 0)
        return usage_error("--each writes a LUT for each input, so -o names a folder, not %s",
                           o->output.name);
    if (!fitted_output_choose(&out, o->match.each ? &any_cube : &o->output, o->lut_layout, &m.size,
                              &error))
        return usage_error("%s", error.message);
    const footage_settings settings = {r, &o->video, &o->look.in_spaces};
    const bool found =
        footage_files_find(&m.sources, o->inputs, &console, &error) &&
        footage_files_find(&m.references, (path_list){&o->match.reference, 1}, &console, &error);
    const int status = !found          ? failure(&error)
                       : o->match.each ? match_each(&m, &settings, out)
                                       : match_all(&m, &settings, &out);
    matcher_close(&m.matcher);
    footage_files_free(&m.sources);
    footage_files_free(&m.references);
    return status;
}

const command match_command = {
    .id = COMMAND_MATCH,
    .name = "match",
    .usage = "match INPUT... --to FILE -o FILE",
    .summary = "find a LUT that makes one look like the other",
    .examples = "  lutgrade match B.mov --to A.mov -o b-to-a.cube\n"
                "  lutgrade match day1/ --to hero.mov --each -o fixes/\n"
                "  lutgrade match mine/ --to theirs/ -o look.cube\n",
    .least_inputs = 1,
    .most_inputs = INT_MAX,
    .needs_output = true,
    .needs_option = "--to",
    .execute = execute,
};
