#ifndef APP_BASE_PATH_H
#define APP_BASE_PATH_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/stat.h>

/* Borrowed names of files. */
typedef struct path_list {
    const char *const *paths;
    int count;
} path_list;

/* "-", which stands for stdin or stdout. */
bool is_stream(const char *path);

/* stat, with "-" for stdin. */
bool stat_input(const char *path, struct stat *status);

/* Both follow links. */
bool is_folder(const char *path);
bool is_regular_file(const char *path);

/* The dot that begins the file name's extension, or the end of the string if there is none. */
const char *extension_of(const char *path);

/* The length of `path` up to and including its last slash. */
size_t folder_length(const char *path);

/* The length of `folder` without any slashes at its end. */
size_t length_without_slashes(const char *folder);

#endif
