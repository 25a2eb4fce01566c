/* Finds the files below a folder. Links are followed, but each folder is entered only once, and
 * under its own name if it has one there. */
#ifndef APP_BASE_WALK_H
#define APP_BASE_WALK_H

#include <stdbool.h>
#include <sys/stat.h>

#include <lutgrade/base.h>

typedef struct found_file {
    const char *path;
    struct stat status;
    const char *skipped; /* why it is to be skipped, as a static string; or NULL */
    bool notable;        /* skipping it deserves a warning */
    const char *problem; /* why it cannot be read, or NULL */
} found_file;

/* False stops the walk. */
typedef bool file_visitor(void *context, const found_file *file, lg_error *error);

/* Folders that a walk stays out of. */
typedef struct walk_exclusions {
    const char *output; /* the run's output folder, which may not exist yet */
    /* Why to skip another folder, as a static string; or NULL to enter it. */
    const char *(*reason_to_skip)(const char *folder);
} walk_exclusions;

/* `excluded` may be NULL. The order is the same each time. Each path that is found begins with
 * `folder` and exactly one slash. */
bool walk_folder(const char *folder, const walk_exclusions *excluded, file_visitor *visit,
                 void *context, lg_error *error);

/* Orders files by device and inode. */
typedef struct file_id {
    dev_t device;
    ino_t inode;
} file_id;
int compare_file_ids(const void *a, const void *b);

#endif
