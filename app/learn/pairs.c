#include "learn/pairs.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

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

static void match(pair_list *list, const char *const folders[2], cJSON *unpaired,
                  const reporter *warnings)
{
    const file_list *a = &list->found[0], *b = &list->found[1];
    for (int i = 0, j = 0; i < a->count || j < b->count;) {
        const int order = i == a->count ? 1
                          : j == b->count
                              ? -1
                              : compare_stems(a->paths[i] + a->prefix, b->paths[j] + b->prefix);
        if (order == 0) {
            list->pairs[list->count++] = (file_pair){a->paths[i++], b->paths[j++]};
            continue;
        }
        const char *alone = order < 0 ? a->paths[i++] : b->paths[j++];
        const char *own = folders[order > 0], *other = folders[order < 0];
        /* Edits are often exported to a subfolder, whose files are then in both lists. */
        if (lies_below(other, own) && lies_below(alone, other))
            continue;
        const file_pair *last = list->count ? &list->pairs[list->count - 1] : NULL;
        const char *twin = !last ? NULL : order < 0 ? last->before : last->after;
        if (twin && compare_stems(twin, alone) == 0)
            report_warning(warnings, "%s has the name of %s, which was paired in its place", alone,
                           twin);
        else
            report_warning(warnings, "%s has no partner in %s", alone, other);
        cJSON_AddItemToArray(unpaired, json_text(alone));
    }
}

static bool is_photo(const char *path)
{
    return identify_file(path).kind == KIND_PHOTO;
}

static bool list_pictures(file_list *found, const char *folder, const reporter *warnings,
                          lg_error *error)
{
    return list_files(found, folder, is_photo, compare_paths, warnings, error) &&
           (found->count ||
            fail(error, "%s has no %s pictures", folder, list_photo_formats(LIST_NAMES, 0).text));
}

static bool check_kind(const char *path, bool *folder, lg_error *error)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return fail(error, "%s: %s", path, strerror(errno));
    *folder = S_ISDIR(status.st_mode);
    return true;
}

bool pairs_find(pair_list *list, const char *before, const char *after, cJSON *unpaired,
                const reporter *warnings, lg_error *error)
{
    *list = (pair_list){.count = 0};
    bool folders, both;
    if (!check_kind(before, &folders, error) || !check_kind(after ? after : before, &both, error))
        return false;
    if (folders != both)
        return fail(error, "%s is a folder and %s is not; give two pictures, clips or folders",
                    folders ? before : after, folders ? after : before);
    if (folders && (!list_pictures(&list->found[0], before, warnings, error) ||
                    (after && !list_pictures(&list->found[1], after, warnings, error))))
        return false;
    list->pairs = calloc(list->found[0].count + 1, sizeof *list->pairs);
    if (!list->pairs)
        return fail(error, "out of memory");

    if (!folders)
        list->pairs[list->count++] = (file_pair){before, after};
    else if (after)
        match(list, (const char *[]){before, after}, unpaired, warnings);
    else
        for (; list->count < list->found[0].count; list->count++)
            list->pairs[list->count].before = list->found[0].paths[list->count];
    return list->count ||
           fail(error, "no picture in %s has the name of one in %s, extensions aside", before,
                after);
}

void pairs_free(pair_list *list)
{
    free(list->pairs);
    file_list_free(&list->found[0]);
    file_list_free(&list->found[1]);
}
