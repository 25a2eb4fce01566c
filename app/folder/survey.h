/* Turns the inputs of a folder run into the list of this shard's work. */
#ifndef APP_FOLDER_SURVEY_H
#define APP_FOLDER_SURVEY_H

#include "folder/tally.h"
#include "folder/walk.h"
#include "system/bytes.h"

typedef struct item {
    const char *name;         /* of the output, within its folder */
    const struct item *rival; /* an input that has the same output, and comes first */
    file_id id;
    double jpeg_bytes; /* its size, if it is a JPEG and will stay one */
    bool is_clip, is_renamed;
    char input[];
} item;

typedef struct survey {
    item **items; /* by output, so that the files of a folder are together */
    int count;
    buffer inputs; /* the file_id of every shard's inputs, sorted */
} survey;

/* What is skipped or unreadable goes to the tally. Free the survey even after a failure. */
bool survey_inputs(survey *s, const options *o, tally *t, lg_error *error);
void survey_free(survey *s);

bool survey_has_input(const survey *s, const struct stat *file);

/* How much of an item's name is folders. */
size_t folder_length(const char *name);

#endif
