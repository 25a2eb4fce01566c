/* Whole files to and from memory. An error gives the reason alone, without the file's name. */
#ifndef APP_BASE_FILE_H
#define APP_BASE_FILE_H

#include <sys/stat.h>

#include <lutgrade/base.h>

#include "base/bytes.h"

#define LARGEST_LOADED_FILE (16LL << 30)

/* `most` bytes of a regular file, or all of it if that is less. */
bool load_file(const char *path, size_t most, buffer *content, lg_error *error);

/* All of a file or a pipe, which is refused beyond `limit` bytes. `status` is of what was read. */
bool load_file_or_pipe(const char *path, size_t limit, buffer *content, struct stat *status,
                       lg_error *error);

bool save_bytes(int descriptor, span bytes, lg_error *error);

#endif
