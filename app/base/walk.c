#include "base/walk.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include <glib.h>

#include "base/error.h"
#include "base/path.h"

#define MOST_DEPTH 256

typedef struct pending {
    file_id id; /* first, for compare_file_ids */
    struct pending *next;
    int depth;
    char path[];
} pending;

typedef struct walk {
    pending *folders, *links; /* links wait until no real folder is left */
    void *entered;            /* a tree of `pending`, which owns them */
    int depth;                /* of the entries being read; the top folder has 0 */
    const walk_exclusions *excluded;
    char output[PATH_MAX]; /* the output folder, resolved; or empty */
    file_id output_id;
    file_visitor *visit;
    void *context;
    lg_error *error;
} walk;

int compare_file_ids(const void *a, const void *b)
{
    const file_id *x = a, *y = b;
    if (x->device != y->device)
        return x->device < y->device ? -1 : 1;
    return (x->inode > y->inode) - (x->inode < y->inode);
}

static bool push_folder(walk *w, pending **list, const char *path, const struct stat *status)
{
    const size_t size = strlen(path) + 1;
    pending *p = malloc(sizeof *p + size);
    if (!p)
        return fail(w->error, "out of memory");
    p->id = (file_id){status->st_dev, status->st_ino};
    p->next = *list;
    p->depth = w->depth;
    memcpy(p->path, path, size);
    *list = p;
    return true;
}

/* Both are resolved. */
static bool is_within(const char *path, const char *folder)
{
    const size_t length = length_without_slashes(folder);
    return *folder && strncmp(path, folder, length) == 0 && (!path[length] || path[length] == '/');
}

/* Why not to follow a link that lies in `folder`, or NULL. */
static const char *follow_link(const walk *w, const char *folder, found_file *link)
{
    char target[PATH_MAX], here[PATH_MAX];
    if (stat(link->path, &link->status) != 0 || !realpath(link->path, target))
        return "a link that leads nowhere";
    if (is_within(target, w->output) && !(realpath(folder, here) && is_within(here, w->output)))
        return "a link into the output folder";
    if (realpath(folder, here) && is_within(here, target))
        return "a link to a folder above it";
    return NULL;
}

static const char *reason_to_skip(const walk *w, const found_file *folder)
{
    const file_id id = {folder->status.st_dev, folder->status.st_ino};
    return compare_file_ids(&id, &w->output_id) == 0 ? NULL
                                                     : w->excluded->reason_to_skip(folder->path);
}

static bool take_entry(walk *w, const char *folder, const char *name)
{
    char path[PATH_MAX + NAME_MAX + 2];
    snprintf(path, sizeof path, "%.*s/%s", (int)length_without_slashes(folder), folder, name);
    found_file file = {.path = path};
    if (lstat(path, &file.status) != 0)
        file.problem = strerror(errno);
    const bool link = S_ISLNK(file.status.st_mode);
    if (name[0] == '.') {
        file = (found_file){path, file.status, .skipped = "hidden"};
    } else if (link) {
        file.skipped = follow_link(w, folder, &file);
        file.notable = file.skipped != NULL;
    }
    if (w->excluded && !file.skipped && S_ISDIR(file.status.st_mode)) {
        file.skipped = reason_to_skip(w, &file);
        file.notable = file.skipped != NULL;
    }
    if (!file.skipped && S_ISDIR(file.status.st_mode) && w->depth > MOST_DEPTH)
        file.problem = "it is over " G_STRINGIFY(MOST_DEPTH) " folders deep, which is the limit";
    if (!file.problem && !file.skipped) {
        if (S_ISDIR(file.status.st_mode))
            return push_folder(w, link ? &w->links : &w->folders, path, &file.status);
        if (!S_ISREG(file.status.st_mode))
            file.skipped = "a device or a pipe";
    }
    return w->visit(w->context, &file, w->error);
}

static int is_child(const struct dirent *entry)
{
    return strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
}

static bool read_folder(walk *w, const char *folder)
{
    struct dirent **entries;
    const int count = scandir(folder, &entries, is_child, alphasort);
    if (count < 0)
        return w->visit(w->context, &(found_file){folder, .problem = strerror(errno)}, w->error);
    bool ok = true;
    for (int i = 0; i < count; i++) {
        ok = ok && take_entry(w, folder, entries[i]->d_name);
        free(entries[i]);
    }
    free(entries);
    return ok;
}

/* Takes over `folder`. */
static bool enter(walk *w, pending *folder)
{
    if (w->output[0] && compare_file_ids(&folder->id, &w->output_id) == 0) {
        free(folder);
        return true;
    }
    pending **node = tsearch(folder, &w->entered, compare_file_ids);
    w->depth = folder->depth + 1;
    if (node && *node == folder)
        return read_folder(w, folder->path);
    const found_file again = {folder->path, .notable = true,
                              .skipped = "a link to a folder that is in the run already"};
    const bool ok = node ? w->visit(w->context, &again, w->error) : fail(w->error, "out of memory");
    free(folder);
    return ok;
}

bool walk_folder(const char *folder, const walk_exclusions *excluded, file_visitor *visit,
                 void *context, lg_error *error)
{
    walk w = {.excluded = excluded, .visit = visit, .context = context, .error = error};
    struct stat status;
    if (excluded && stat(excluded->output, &status) == 0 && realpath(excluded->output, w.output))
        w.output_id = (file_id){status.st_dev, status.st_ino};
    else
        w.output[0] = '\0';
    if (stat(folder, &status) != 0)
        return fail(error, "%s: %s", folder, strerror(errno));

    bool ok = push_folder(&w, &w.folders, folder, &status);
    while (w.folders || w.links) {
        pending **list = w.folders ? &w.folders : &w.links, *next = *list;
        *list = next->next;
        if (ok)
            ok = enter(&w, next);
        else
            free(next);
    }
    tdestroy(w.entered, free);
    return ok;
}
