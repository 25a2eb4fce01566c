/* Output files that are complete or absent. The data goes to a file with no name, or a hidden one
 * where the file system has no such thing, and gets its name once it is all written. */
#ifndef APP_SYSTEM_OUTPUT_H
#define APP_SYSTEM_OUTPUT_H

#include <limits.h>

#include "cli/options.h"

typedef struct output {
    const char *name;      /* as the user gave it */
    char target[PATH_MAX]; /* the same, past any symbolic link */
    char draft[PATH_MAX];  /* write here, or to `descriptor` */
    int descriptor;
    bool overwrite, replaces, draft_has_name;
    bool hurried; /* set it to commit a new file without waiting for the disk */
    struct output *next;
} output;

/* Refuses to replace an input or a step of `o`, and anything else without --overwrite.
 * After success, `out` must stay where it is until it is committed or abandoned. */
bool output_begin(output *out, const char *name, const options *o, lg_error *error);

/* Tries o->output before long work, with these inputs in place of the command line's: a Hald image
 * could have the name of a picture that is read. */
bool output_check(const options *o, char **inputs, int count, lg_error *error);

/* Close any other handle on the draft first. A failure abandons the output. */
bool output_commit(output *out, lg_error *error);
void output_abandon(output *out);

/* Removes the hidden drafts that a killed process left in `folder`. */
void output_sweep(const char *folder);

/* For a process about to exit: removes every draft, and blocks any thread that would make one. */
void output_abandon_all(void);

#endif
