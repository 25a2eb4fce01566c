/* Hashes that stay the same from run to run and from machine to machine. */
#ifndef APP_FOLDER_FINGERPRINT_H
#define APP_FOLDER_FINGERPRINT_H

#include <stdint.h>

#include "folder/kind.h"

uint64_t fingerprint_text(const char *text);

/* Of a regular file's content. Above 256 MiB, of its size, its date and 64 MiB from all over it. */
bool fingerprint_file(const char *path, uint64_t *print, lg_error *error);

/* Of the look, and of every option that shapes a photo's or a clip's output. */
bool fingerprint_recipes(const options *o, const lg_look *look, uint64_t *photos, uint64_t *clips,
                         lg_error *error);

#endif
