/* Copies structs that begin with their size, from and to callers built against any version. An
 * older caller's tail padding can hold anything, so a new field must begin past the old size. */
#ifndef LG_BASE_SIZED_H
#define LG_BASE_SIZED_H

#include <lutgrade/base.h>

/* Copies the caller's struct into `ours`. Fields that the caller does not know, and all of them
 * if `theirs` is NULL, become zero. A set field that this version does not know is an error. */
lg_status lg_sized_read(void *ours, size_t size, const void *theirs, const char *type,
                        lg_error *error);

/* Fills the fields that the caller's struct has, and leaves its struct_size alone. */
lg_status lg_sized_write(void *theirs, const void *ours, size_t size, const char *type,
                         lg_error *error);

/* Fails if lg_sized_write would, for a call that must know before it changes anything. NULL passes.
 */
lg_status lg_sized_check(const void *theirs, const char *type, lg_error *error);

#endif
