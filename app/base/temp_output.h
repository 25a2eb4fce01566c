/* Output files that are complete or absent. The data goes to a temporary file, which gets its name
 * once it is all written. Until then it has no name, or a hidden one if the file system insists. */
#ifndef APP_BASE_TEMP_OUTPUT_H
#define APP_BASE_TEMP_OUTPUT_H

#include <limits.h>

#include "base/bytes.h"
#include "base/error.h"
#include "base/path.h"

/* Where a result goes, and what it may replace. */
typedef struct destination {
    const char *name;
    bool overwrite;
    path_list inputs, look_files; /* never replaced, even with `overwrite` */
    bool skip_sync;               /* name a new file without waiting for the disk */
    const char *source;           /* if set, a new file is no more readable than this one */
} destination;

typedef struct temp_output {
    const destination *to;
    char target[PATH_MAX]; /* to->name, past any symbolic link */
    char path[PATH_MAX];   /* may be opened any number of times, besides `descriptor` */
    int descriptor;
    mode_t mode;
    bool replaces, has_name;
    struct temp_output *next;
} temp_output;

/* After success, `out` and `to` must stay where they are until it is committed or abandoned. */
bool temp_output_open(temp_output *out, const destination *to, lg_error *error);

/* Close any other handle on the file first. A failure abandons the output. */
bool temp_output_commit(temp_output *out, lg_error *error);
void temp_output_abandon(temp_output *out);

/* Removes the hidden files in `folder` that a dead process of this host left, and other hosts' that
 * nothing has touched for a day. */
void temp_output_sweep(const char *folder);

/* For a process about to exit: removes every temporary file, and blocks any thread that would make
 * another. */
void temp_output_abandon_all(void);

/* Finds out before long work whether the result could be written, and that it would replace none of
 * `inputs`, which stand in for to->inputs. */
bool destination_check(const destination *to, path_list inputs, lg_error *error);

/* Writes a whole file. */
bool destination_save(const destination *to, span content, lg_error *error);

#endif
