#include "folder/walk.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "cli/report.h"
#include "folder/ledger.h"

typedef struct pending {
    file_id id; /* first, for compare_file_ids */
    struct pending *next;
    char path[];
} pending;

typedef struct walk {
    pending *folders, *links; /* links wait until no real folder is left */
    void *entered;            /* a tree of `pending`, which owns them */
    char avoided[PATH_MAX];   /* resolved, or empty */
    file_id avoided_id;
    bool grading; /* there is an output folder, made yet or not */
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

size_t walk_prefix_length(const char *folder)
{
    size_t length = strlen(folder);
    while (length && folder[length - 1] == '/')
        length--;
    return length + 1;
}

static bool postpone(walk *w, pending **list, const char *path, const struct stat *facts)
{
    const size_t size = strlen(path) + 1;
    pending *p = malloc(sizeof *p + size);
    if (!p)
        return fail(w->error, "out of memory");
    p->id = (file_id){facts->st_dev, facts->st_ino};
    p->next = *list;
    memcpy(p->path, path, size);
    *list = p;
    return true;
}

/* Both are resolved. */
static bool is_within(const char *path, const char *folder)
{
    const size_t length = walk_prefix_length(folder) - 1;
    return *folder && strncmp(path, folder, length) == 0 && (!path[length] || path[length] == '/');
}

/* Why not to follow a link that lies in `folder`, or NULL. */
static const char *follow_link(const walk *w, const char *folder, found_file *link)
{
    char target[PATH_MAX], here[PATH_MAX];
    if (stat(link->path, &link->facts) != 0 || !realpath(link->path, target))
        return "a link that leads nowhere";
    if (is_within(target, w->avoided) && !(realpath(folder, here) && is_within(here, w->avoided)))
        return "a link into the output folder";
    if (realpath(folder, here) && is_within(here, target))
        return "a link to a folder above it";
    return NULL;
}

static bool is_earlier_output(const walk *w, const found_file *folder)
{
    const file_id id = {folder->facts.st_dev, folder->facts.st_ino};
    return compare_file_ids(&id, &w->avoided_id) != 0 && has_ledger(folder->path);
}

static bool take_entry(walk *w, const char *folder, const char *name)
{
    char path[PATH_MAX + NAME_MAX + 2];
    snprintf(path, sizeof path, "%.*s/%s", (int)walk_prefix_length(folder) - 1, folder, name);
    found_file file = {.path = path};
    if (lstat(path, &file.facts) != 0)
        file.problem = strerror(errno);
    const bool link = S_ISLNK(file.facts.st_mode);
    if (name[0] == '.') {
        file = (found_file){path, file.facts, .passed_over = "hidden"};
    } else if (link) {
        file.passed_over = follow_link(w, folder, &file);
        file.notable = file.passed_over != NULL;
    }
    if (w->grading && !file.passed_over && S_ISDIR(file.facts.st_mode) &&
        is_earlier_output(w, &file)) {
        file.passed_over = "the output of an earlier run; name it as an input to grade it again";
        file.notable = true;
    }
    if (!file.problem && !file.passed_over) {
        if (S_ISDIR(file.facts.st_mode))
            return postpone(w, link ? &w->links : &w->folders, path, &file.facts);
        if (!S_ISREG(file.facts.st_mode))
            file.passed_over = "a device or a pipe";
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
    if (w->avoided[0] && compare_file_ids(&folder->id, &w->avoided_id) == 0) {
        free(folder);
        return true;
    }
    pending **node = tsearch(folder, &w->entered, compare_file_ids);
    if (node && *node == folder)
        return read_folder(w, folder->path);
    const found_file again = {folder->path, .notable = true,
                              .passed_over = "a link to a folder that is in the run already"};
    const bool ok = node ? w->visit(w->context, &again, w->error) : fail(w->error, "out of memory");
    free(folder);
    return ok;
}

bool walk_folder(const char *folder, const char *avoided, file_visitor *visit, void *context,
                 lg_error *error)
{
    walk w = {.grading = avoided != NULL, .visit = visit, .context = context, .error = error};
    struct stat facts;
    if (avoided && stat(avoided, &facts) == 0 && realpath(avoided, w.avoided))
        w.avoided_id = (file_id){facts.st_dev, facts.st_ino};
    else
        w.avoided[0] = '\0';
    if (stat(folder, &facts) != 0)
        return fail(error, "%s: %s", folder, strerror(errno));

    bool ok = postpone(&w, &w.folders, folder, &facts);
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
