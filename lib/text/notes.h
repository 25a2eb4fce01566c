/* Gathering what a file says of itself. Text that does not fit is cut short. */
#ifndef LG_TEXT_NOTES_H
#define LG_TEXT_NOTES_H

#include <lutgrade/lut.h>

#include "text/span.h"

/* Each of these keeps the first that it is given. */
void lg_notes_set_title(lg_look_notes *notes, lg_span title);

/* False, and nothing changes, unless `name` is a built-in colour space's. */
bool lg_notes_set_space(char space[LG_SPACE_NAME_BYTES], lg_span name);

/* The same for a name from a caller, which may be empty. An unknown one is an error. */
lg_status lg_notes_import_space(char space[LG_SPACE_NAME_BYTES], lg_span name, lg_error *error);

/* Adds each line of `text` that is not blank. */
void lg_notes_add_comment(lg_look_notes *notes, lg_span text);

/* Takes a comment of a text format, which may state the title or a space. */
void lg_notes_read_comment(lg_look_notes *notes, lg_span comment);

/* Copies a caller's notes, which may be NULL, making their text safe to write. */
lg_status lg_notes_import(lg_look_notes *ours, const lg_look_notes *theirs, lg_error *error);

/* Fills a caller's notes, unless they are NULL. */
lg_status lg_notes_export(lg_look_notes *theirs, const lg_look_notes *ours, lg_error *error);

#endif
