/* The files of one kind in a folder and below it, found as a folder run finds them. */
#ifndef APP_BASE_FILE_LIST_H
#define APP_BASE_FILE_LIST_H

#include "base/error.h"
#include "base/path.h"
#include "base/reporter.h"

typedef struct file_list {
    int count;
    char **paths;
    size_t prefix;  /* paths[i] + prefix is the name within the folder */
    int unreadable; /* entries, such as lost+found, that were left out with a warning */
} file_list;

/* `order` is for qsort of the paths. On failure there is nothing to free. */
bool list_files(file_list *list, const char *folder, bool wanted(const char *path),
                int order(const void *, const void *), const reporter *warnings, lg_error *error);
void file_list_free(file_list *list);

path_list file_list_paths(const file_list *list);

#endif
