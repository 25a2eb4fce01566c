#include "learn/pairs.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include <glib.h>

#include "learn/recognize.h"
#include "media/identify.h"

static int compare_stems(const char *a, const char *b)
{
    const size_t a_length = extension_of(a) - a, b_length = extension_of(b) - b;
    const int order = strncmp(a, b, a_length < b_length ? a_length : b_length);
    return order ? order : (a_length > b_length) - (a_length < b_length);
}

static int compare_paths(const void *a, const void *b)
{
    const char *first = *(char *const *)a, *second = *(char *const *)b;
    int order = compare_stems(first, second);
    order = order ? order
                  : photo_format_is_later(photo_format_of_name(first)) -
                        photo_format_is_later(photo_format_of_name(second));
    return order ? order : strcmp(first, second);
}

static bool lies_below(const char *path, const char *folder)
{
    char inner[PATH_MAX], outer[PATH_MAX];
    return realpath(path, inner) && realpath(folder, outer) &&
           strncmp(inner, outer, strlen(outer)) == 0 && inner[strlen(outer)] == '/';
}

/* ---- Two folders ---- */

typedef struct side {
    const char *folder;
    const file_list *files;
    bool *taken;
} side;

typedef struct pairing {
    side originals, edits;
    const char **partners; /* of each original, or NULL */
} pairing;

/* Edits are often exported to a subfolder, whose files are then in both lists. */
static side open_side(const char *folder, const file_list *files, const char *other)
{
    const side s = {folder, files, g_new0(bool, files->count)};
    for (int i = 0, nested = lies_below(other, folder); nested && i < files->count; i++)
        s.taken[i] = lies_below(files->paths[i], other);
    return s;
}

static void join(const pairing *p, int original, int edit)
{
    p->partners[original] = p->edits.files->paths[edit];
    p->originals.taken[original] = p->edits.taken[edit] = true;
}

static char *stem_of(const side *s, int index)
{
    const char *name = s->files->paths[index] + s->files->prefix;
    return g_strndup(name, extension_of(name) - name);
}

/* Cuts off what an editor may have added, as in "-Edit", "_edited", " copy" or " (2)". */
static bool cut_last_word(char *stem)
{
    char *name = stem + folder_length(stem), *end = name + strlen(name);
    while (end > name && !strchr("-_ .(~", *--end))
        continue;
    *end = '\0';
    return end > name;
}

/* Whole names go first, so that a_2.jpg is the edit of a_2.png, and not of a.png. */
static void pair_by_name(const pairing *p)
{
    GHashTable *stems = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (int i = p->originals.files->count - 1; i >= 0; i--) /* the first of a name wins */
        if (!p->originals.taken[i])
            g_hash_table_insert(stems, stem_of(&p->originals, i), &p->originals.taken[i]);
    for (int cuts = 0; cuts < 2; cuts++) {
        for (int i = 0; i < p->edits.files->count; i++) {
            char *stem = stem_of(&p->edits, i);
            const bool *taken = g_hash_table_lookup(stems, stem);
            while (!taken && cuts && cut_last_word(stem))
                taken = g_hash_table_lookup(stems, stem);
            if (taken && !*taken && !p->edits.taken[i])
                join(p, (int)(taken - p->originals.taken), i);
            g_free(stem);
        }
    }
    g_hash_table_unref(stems);
}

/* The files that are not taken yet. */
typedef struct remainder_list {
    int count;
    int *indices;
    const char **paths;
} remainder_list;

static remainder_list list_remainder(const side *s)
{
    remainder_list rest = {0, g_new(int, s->files->count), g_new(const char *, s->files->count)};
    for (int i = 0; i < s->files->count; i++) {
        if (!s->taken[i]) {
            rest.indices[rest.count] = i;
            rest.paths[rest.count++] = s->files->paths[i];
        }
    }
    return rest;
}

static void pair_by_content(const pairing *p, run *r)
{
    const remainder_list originals = list_remainder(&p->originals),
                         edits = list_remainder(&p->edits);
    if ((double)originals.count * edits.count > MOST_COMPARISONS) {
        report_warning(r->reporter,
                       "%d originals and %d edits are too many to pair by what they show; begin "
                       "each edit's name with its original's",
                       originals.count, edits.count);
    } else if (originals.count && edits.count) {
        int *partners = g_new(int, originals.count);
        recognize_edits(r, (path_list){originals.paths, originals.count},
                        (path_list){edits.paths, edits.count}, partners);
        for (int i = 0; i < originals.count; i++) {
            if (partners[i] < 0)
                continue;
            join(p, originals.indices[i], edits.indices[partners[i]]);
            report_detail(r->reporter, "%s is an edit of %s", edits.paths[partners[i]],
                          originals.paths[i]);
        }
        g_free(partners);
    }
    g_free(originals.indices);
    g_free(originals.paths);
    g_free(edits.indices);
    g_free(edits.paths);
}

/* Whether the first or the last pair shows one picture twice. */
static bool names_hold(const pairing *p, run *r)
{
    const int count = p->originals.files->count;
    for (int step = 1, found = -1; step >= -1; step -= 2) {
        int i = step > 0 ? 0 : count - 1;
        while (i >= 0 && i < count && !p->partners[i])
            i += step;
        if (i < 0 || i == count)
            return true;
        const char *original = p->originals.files->paths[i];
        recognize_edits(r, (path_list){&original, 1}, (path_list){&p->partners[i], 1}, &found);
        if (found >= 0)
            return true;
    }
    return false;
}

static pairing open_pairing(const pair_list *list, const char *before, const char *after)
{
    return (pairing){open_side(before, &list->found[0], after),
                     open_side(after, &list->found[1], before),
                     g_new0(const char *, list->found[0].count)};
}

static void close_pairing(const pairing *p)
{
    g_free(p->originals.taken);
    g_free(p->edits.taken);
    g_free(p->partners);
}

/* An export that numbers its files afresh gives them the names of other originals. */
static pairing pair_files(const pair_list *list, const char *before, const char *after, run *r)
{
    const pairing named = open_pairing(list, before, after);
    pair_by_name(&named);
    if (!names_hold(&named, r)) {
        const pairing seen = open_pairing(list, before, after);
        pair_by_content(&seen, r);
        int votes = 0;
        for (int i = 0; i < list->found[0].count; i++)
            if (seen.partners[i])
                votes += seen.partners[i] == named.partners[i] ? -1 : 1;
        close_pairing(votes > 0 ? &named : &seen);
        if (votes > 0)
            return seen;
    }
    pair_by_content(&named, r);
    return named;
}

static void report_unpaired(const pairing *p, cJSON *unpaired, const reporter *to)
{
    const side *sides[2] = {&p->originals, &p->edits};
    const char *last = NULL;
    int counts[2] = {0};
    for (int s = 0; s < 2; s++) {
        for (int i = 0; i < sides[s]->files->count; i++) {
            if (sides[s]->taken[i])
                continue;
            counts[s]++;
            last = sides[s]->files->paths[i];
            cJSON_AddItemToArray(unpaired, json_text(last));
        }
    }
    if (counts[0] + counts[1] == 1)
        report_warning(to, "%s has no partner in %s", last, sides[counts[0]]->folder);
    else if (last)
        report_warning(to, "%d pictures have no partner: %d in %s and %d in %s, such as %s",
                       counts[0] + counts[1], counts[0], sides[0]->folder, counts[1],
                       sides[1]->folder, last);
}

static void pair_folders(pair_list *list, const char *before, const char *after, cJSON *unpaired,
                         run *r)
{
    const file_list *originals = &list->found[0];
    const pairing p = pair_files(list, before, after, r);
    for (int i = 0; i < originals->count; i++)
        if (p.partners[i])
            list->pairs[list->count++] = (file_pair){originals->paths[i], p.partners[i]};
    if (list->count)
        report_unpaired(&p, unpaired, r->reporter);
    close_pairing(&p);
}

/* ---- Any inputs ---- */

static bool is_photo(const char *path)
{
    return identify_file(path).kind == KIND_PHOTO;
}

/* Takes the clips out of the list, and adds them to `unpaired`. Those below `other`, which may be
 * NULL, are that folder's to report. */
static void set_clips_aside(file_list *found, const char *folder, const char *other,
                            cJSON *unpaired, const reporter *warnings)
{
    const bool nested = other && lies_below(other, folder);
    int kept = 0, clips = 0;
    for (int i = 0; i < found->count; i++) {
        char *path = found->paths[i];
        if (is_photo(path)) {
            found->paths[kept++] = path;
            continue;
        }
        if (!nested || !lies_below(path, other)) {
            cJSON_AddItemToArray(unpaired, json_text(path));
            clips++;
        }
        free(path);
    }
    found->count = kept;
    if (clips)
        report_warning(warnings,
                       "left out %d clip%s in %s: a folder gives only its photos; to learn from a "
                       "clip, name it in the folder's place",
                       clips, plural(clips), folder);
}

static bool list_pictures(file_list *found, const char *folder, const char *other, cJSON *unpaired,
                          const reporter *warnings, lg_error *error)
{
    if (!list_files(found, folder, is_footage, compare_paths, warnings, error))
        return false;
    set_clips_aside(found, folder, other, unpaired, warnings);
    return found->count ||
           fail(error, "%s has no %s pictures", folder, list_photo_formats(LIST_NAMES, 0).text);
}

static bool check_kind(const char *path, bool *folder, lg_error *error)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return fail(error, "%s: %s", path, strerror(errno));
    *folder = S_ISDIR(status.st_mode);
    return true;
}

bool pairs_find(pair_list *list, const char *before, const char *after, cJSON *unpaired, run *r,
                lg_error *error)
{
    const reporter *warnings = r->reporter;
    *list = (pair_list){.count = 0};
    bool folders, both;
    if (!check_kind(before, &folders, error) || !check_kind(after ? after : before, &both, error))
        return false;
    if (folders != both)
        return fail(error, "%s is a folder and %s is not; give two pictures, clips or folders",
                    folders ? before : after, folders ? after : before);
    if (folders &&
        (!list_pictures(&list->found[0], before, after, unpaired, warnings, error) ||
         (after && !list_pictures(&list->found[1], after, before, unpaired, warnings, error))))
        return false;
    list->pairs = calloc(list->found[0].count + 1, sizeof *list->pairs);
    if (!list->pairs)
        return fail(error, "out of memory");

    if (!folders)
        list->pairs[list->count++] = (file_pair){before, after};
    else if (after)
        pair_folders(list, before, after, unpaired, r);
    else
        for (; list->count < list->found[0].count; list->count++)
            list->pairs[list->count].before = list->found[0].paths[list->count];
    return list->count ||
           fail(error, "no picture in %s is an edit of one in %s, by its name or by what it shows",
                after, before);
}

void pairs_free(pair_list *list)
{
    free(list->pairs);
    file_list_free(&list->found[0]);
    file_list_free(&list->found[1]);
}
