/* Finds the files below a folder. Links are followed, but each folder is entered only once, and
 * under its own name if it has one there. */
#ifndef APP_FOLDER_WALK_H
#define APP_FOLDER_WALK_H

#include <stdbool.h>
#include <sys/stat.h>

#include <lutgrade/base.h>

typedef struct found_file {
    const char *path;
    struct stat facts;
    const char *passed_over; /* why it is not a file to look into, in static words; or NULL */
    bool notable;            /* a user would want to hear that */
    const char *problem;     /* why it cannot be read, or NULL */
} found_file;

/* False stops the walk. */
typedef bool file_visitor(void *context, const found_file *file, lg_error *error);

/* Stays out of the folder `avoided`, which may be NULL or missing. The order is the same each time.
 */
bool walk_folder(const char *folder, const char *avoided, file_visitor *visit, void *context,
                 lg_error *error);

/* How much of each path that the walk finds is `folder` and its slash. */
size_t walk_prefix_length(const char *folder);

/* Orders files by device and inode. */
typedef struct file_id {
    dev_t device;
    ino_t inode;
} file_id;
int compare_file_ids(const void *a, const void *b);

#endif
