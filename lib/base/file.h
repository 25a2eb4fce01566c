#ifndef LG_BASE_FILE_H
#define LG_BASE_FILE_H

#include <lutgrade/base.h>

/* Reads a whole file or pipe of at most `limit` bytes into memory that the caller frees. */
lg_status lg_file_read(const char *path, size_t limit, void **data, size_t *size, lg_error *error);

#endif
