#include "batch/work_list.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include <glib.h>

#include "base/hash.h"
#include "batch/ledger.h"
#include "media/identify.h"

enum {
    MOST_FILES = 10000000,
    LONGEST_NAME = 2 * PATH_MAX
};

typedef struct lister {
    const batch *batch;
    work_list *list;
    buffer items;
    long files;
    size_t prefix;    /* how much of a path is left out of its output's name */
    const char *root; /* the folder that goes there instead, or "" */
} lister;

/* By the name without extensions or case, so that inputs whose outputs clash are in one shard. */
static bool is_in_shard(const char *name, shard part)
{
    if (part.count < 2)
        return true;
    char stem[LONGEST_NAME];
    const size_t length = strlen(name);
    for (size_t i = 0; i <= length; i++)
        stem[i] = (char)tolower((unsigned char)name[i]);
    /* An extension has a letter; the number in "shot.0001.tif" tells files apart. */
    for (char *dot; *(dot = (char *)extension_of(stem)) && strlen(dot) <= sizeof ".m2ts" &&
                    strpbrk(dot, "abcdefghijklmnopqrstuvwxyz");)
        *dot = '\0';
    return (int)(hash_of_name(stem) % part.count) == part.number - 1;
}

/* True if the name has changed. */
static bool name_output(char *name, file_identity file, const batch *b)
{
    const photo_format *format = b->photo->format;
    const char *extension = NULL;
    if (file.kind == KIND_CLIP)
        extension = video_new_extension(name, b->video);
    else if (file.kind == KIND_PHOTO && format && photo_format_of_name(name) != format)
        extension = format->extensions[0];
    if (!extension)
        return false;
    const bool replaced = file.kind == KIND_CLIP || photo_format_of_name(name);
    const size_t kept = replaced ? (size_t)(extension_of(name) - name) : strlen(name);
    snprintf(name + kept, LONGEST_NAME - kept, ".%s", extension);
    return true;
}

static bool add_item(lister *l, const found_file *file, file_identity identity, char *name,
                     lg_error *error)
{
    const bool is_renamed = name_output(name, identity, l->batch);
    const size_t input_size = strlen(file->path) + 1, name_size = strlen(name) + 1;
    work_item *item = malloc(sizeof *item + input_size + name_size);
    if (item) {
        *item = (work_item){.id = {file->status.st_dev, file->status.st_ino},
                            .prefix = l->prefix,
                            .format = identity.format,
                            .bytes = (double)file->status.st_size,
                            .is_clip = identity.kind == KIND_CLIP,
                            .is_renamed = is_renamed};
        memcpy(item->input, file->path, input_size);
        item->name = memcpy(item->input + input_size, name, name_size);
        buffer_add(&l->items, (span){(const uint8_t *)&item, sizeof(work_item *)});
    }
    if (item && !l->items.failed && !l->list->inputs.failed)
        return true; /* NOLINT(clang-analyzer-unix.Malloc): the list has it */
    if (l->items.failed)
        free(item);
    return fail(error, "out of memory");
}

static void remember_input(buffer *inputs, const struct stat *file)
{
    const file_id id = {file->st_dev, file->st_ino};
    buffer_add(inputs, (span){(const uint8_t *)&id, sizeof id});
}

static void report_skipped(const lister *l, const char *path, const char *reason, bool notable)
{
    l->batch->on_result(l->batch->opaque,
                        &(file_result){path, OUTCOME_SKIPPED, reason, .notable = notable});
}

static void report_missing_library(const lister *l, const char *path, const photo_format *format)
{
    char reason[128];
    snprintf(reason, sizeof reason, "%s, and this lutgrade was built without %s", format->name,
             format->missing_library);
    report_skipped(l, path, reason, true);
}

static void report_unreadable(const lister *l, const found_file *file)
{
    lg_error error;
    set_error(&error, "%s: %s", file->path, file->problem);
    l->list->unreadable++;
    l->batch->on_result(l->batch->opaque,
                        &(file_result){file->path, OUTCOME_FAILED, .reason = error.message});
}

/* `named` is for a file on the command line, which is never skipped in silence. */
static bool add_file(lister *l, const found_file *file, bool named, lg_error *error)
{
    if (++l->files > MOST_FILES)
        return fail(error, "there are over %d files, which is the limit; grade a folder at a time",
                    MOST_FILES);
    if (!file->problem && !file->skipped)
        remember_input(&l->list->inputs, &file->status);
    char name[LONGEST_NAME];
    const size_t length = strlen(file->path);
    snprintf(name, sizeof name - 8, "%s%s%s", l->root, *l->root ? "/" : "",
             file->path + (l->prefix < length ? l->prefix : length));
    /* A folder that cannot be read may hold any shard's files. */
    if (file->problem)
        report_unreadable(l, file);
    if (file->problem || !is_in_shard(name, l->batch->settings->shard))
        return true;
    if (file->skipped) {
        report_skipped(l, file->path, file->skipped, named || file->notable);
        return true;
    }
    const file_identity identity = identify_file(file->path);

    if (identity.kind == KIND_CLIP && !named && is_camera_proxy(file->path))
        report_skipped(l, file->path, "a camera's small copy of another clip", false);
    else if (identity.kind == KIND_PHOTO && !named && l->batch->settings->skips_photos)
        report_skipped(l, file->path, "a photo, which this --for leaves out", false);
    else if (identity.kind == KIND_PHOTO || identity.kind == KIND_CLIP)
        return add_item(l, file, identity, name, error);
    else if (identity.format)
        report_missing_library(l, file->path, identity.format);
    else if (identity.problem)
        report_unreadable(l, &(found_file){file->path, .problem = identity.problem});
    else
        report_skipped(l, file->path,
                       identity.description ? identity.description : "neither a photo nor a clip",
                       named || identity.kind == KIND_UNSUPPORTED);
    return true;
}

static bool visit(void *context, const found_file *file, lg_error *error)
{
    return add_file(context, file, false, error);
}

/* The last part of a folder's path, or of what "." and ".." stand for. */
static void name_folder(const char *folder, char name[PATH_MAX])
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%.*s", (int)length_without_slashes(folder), folder);
    const char *last = path + folder_length(path);
    if ((strcmp(last, ".") == 0 || strcmp(last, "..") == 0) && !realpath(folder, path))
        path[0] = '\0';
    snprintf(name, PATH_MAX, "%s", path + folder_length(path));
}

static const char *skip_earlier_output(const char *folder)
{
    return has_ledger(folder)
               ? "the output of an earlier run; name it as an input to grade it again"
               : NULL;
}

/* A folder that is the only input is mirrored into the output; one of several keeps its name. */
static bool add_named_input(lister *l, const char *input, lg_error *error)
{
    char root[PATH_MAX] = "";
    found_file file = {.path = input};
    if (stat(input, &file.status) != 0)
        file.problem = strerror(errno);
    l->root = root;
    bool ok;
    if (!file.problem && S_ISDIR(file.status.st_mode)) {
        if (l->batch->inputs.count > 1)
            name_folder(input, root);
        l->prefix = length_without_slashes(input) + 1;
        const walk_exclusions outputs = {l->batch->folder.name, skip_earlier_output};
        ok = walk_folder(input, &outputs, visit, l, error);
    } else {
        file.skipped = S_ISREG(file.status.st_mode) ? NULL : "a device or a pipe";
        l->prefix = folder_length(input);
        ok = add_file(l, &file, true, error);
    }
    l->root = "";
    return ok;
}

/* Where outputs clash, the input in an earlier format comes first, then the one that keeps its
 * name. */
static int compare_items(const void *a, const void *b)
{
    const work_item *x = *(work_item *const *)a, *y = *(work_item *const *)b;
    const size_t m = folder_length(x->name), n = folder_length(y->name);
    int order = strncmp(x->name, y->name, m < n ? m : n);
    order = order ? order : (m > n) - (m < n);
    order = order ? order : strcmp(x->name, y->name);
    order = order ? order : photo_format_is_later(x->format) - photo_format_is_later(y->format);
    order = order ? order : x->is_renamed - y->is_renamed;
    return order ? order : strcmp(x->input, y->input);
}

/* A file that was named twice is graded once. */
static void find_clashes(work_list *list)
{
    int kept = 0;
    const work_item *first = NULL;
    for (int i = 0; i < list->count; i++) {
        work_item *item = list->items[i];
        item->clash = first && strcmp(first->name, item->name) == 0 ? first : NULL;
        first = item->clash ? first : item;
        if (item->clash && compare_file_ids(&item->id, &first->id) == 0)
            free(item);
        else
            list->items[kept++] = item;
    }
    list->count = kept;
}

/* A hash that ignores case, and whether an accent is a character of its own. */
static uint64_t hash_loosely(const work_item *item)
{
    char *valid = g_utf8_make_valid(item->name, -1),
         *decomposed = g_utf8_normalize(valid, -1, G_NORMALIZE_NFD),
         *folded = g_utf8_casefold(decomposed, -1);
    const uint64_t hash = hash_of_name(folded) + item->is_clip;
    g_free(valid);
    g_free(decomposed);
    g_free(folded);
    return hash;
}

static void link_namesakes(work_list *list)
{
    GHashTable *latest = g_hash_table_new(NULL, NULL);
    for (int i = 0; i < list->count; i++) {
        work_item *item = list->items[i];
        void *key = GSIZE_TO_POINTER(hash_loosely(item)); /* NOLINT(performance-no-int-to-ptr) */
        item->previous_namesake = g_hash_table_lookup(latest, key);
        if (item->previous_namesake)
            item->previous_namesake->next_namesake = item;
        g_hash_table_insert(latest, key, item);
    }
    g_hash_table_destroy(latest);
}

bool work_list_build(work_list *list, const batch *b, lg_error *error)
{
    *list = (work_list){0};
    lister walker = {b, .list = list};
    bool ok = true;
    for (int i = 0; ok && i < b->inputs.count; i++)
        ok = add_named_input(&walker, b->inputs.paths[i], error);
    list->items = (void *)walker.items.data;
    list->count = (int)(walker.items.size / sizeof(work_item *));
    if (!ok || !list->count)
        return ok;
    qsort(list->items, list->count, sizeof(work_item *), compare_items);
    qsort(list->inputs.data, list->inputs.size / sizeof(file_id), sizeof(file_id),
          compare_file_ids);
    find_clashes(list);
    link_namesakes(list);
    return true;
}

void work_list_free(work_list *list)
{
    for (int i = 0; i < list->count; i++)
        free(list->items[i]);
    free(list->items);
    buffer_free(&list->inputs);
}

bool work_list_has_input(const work_list *list, const struct stat *file)
{
    const file_id id = {file->st_dev, file->st_ino};
    return bsearch(&id, list->inputs.data, list->inputs.size / sizeof id, sizeof id,
                   compare_file_ids);
}
