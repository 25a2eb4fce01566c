#include "base/file_list.h"

#include <stdlib.h>
#include <string.h>

#include "base/bytes.h"
#include "base/error.h"
#include "base/walk.h"

typedef struct lister {
    bool (*wanted)(const char *path);
    const char *folder;
    const reporter *warnings;
    buffer paths;
    int unreadable;
} lister;

static bool take_file(void *context, const found_file *file, lg_error *error)
{
    lister *l = context;
    if (file->problem && strcmp(file->path, l->folder) == 0)
        return fail(error, "%s: %s", file->path, file->problem);
    if (file->problem) {
        report_warning(l->warnings, "%s: left out: %s", file->path, file->problem);
        l->unreadable++;
    }
    if (file->problem || file->skipped || !l->wanted(file->path))
        return true;
    char *path = strdup(file->path);
    if (path)
        buffer_add(&l->paths, (span){(const uint8_t *)&path, sizeof path});
    if (path && !l->paths.failed)
        return true;
    free(path);
    return fail(error, "out of memory");
}

bool list_files(file_list *list, const char *folder, bool wanted(const char *path),
                int order(const void *, const void *), const reporter *warnings, lg_error *error)
{
    lister l = {wanted, folder, .warnings = warnings};
    const bool ok = walk_folder(folder, NULL, take_file, &l, error);
    *list = (file_list){(int)(l.paths.size / sizeof(char *)), (void *)l.paths.data,
                        length_without_slashes(folder) + 1, l.unreadable};
    if (!ok)
        file_list_free(list);
    else if (list->count)
        qsort(list->paths, list->count, sizeof *list->paths, order);
    return ok;
}

void file_list_free(file_list *list)
{
    for (int i = 0; i < list->count; i++)
        free(list->paths[i]);
    free(list->paths);
    *list = (file_list){0};
}

path_list file_list_paths(const file_list *list)
{
    return (path_list){(const char *const *)list->paths, list->count};
}
