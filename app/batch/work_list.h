/* Turns the inputs of a batch into the list of this shard's files. */
#ifndef APP_BATCH_WORK_LIST_H
#define APP_BATCH_WORK_LIST_H

#include "base/walk.h"
#include "batch/batch.h"

typedef struct work_item {
    const char *name;              /* of the output, within its folder */
    const struct work_item *clash; /* an earlier item that has the same output */
    /* Items of one kind whose outputs are one on a disk that ignores case, as SMB and exFAT do. */
    struct work_item *previous_namesake, *next_namesake;
    size_t prefix; /* input + prefix is its name within the folder that was given */
    file_id id;
    const photo_format *format; /* of a photo, by its content */
    double bytes;
    bool is_clip, is_renamed;
    char input[];
} work_item;

typedef struct work_list {
    work_item **items; /* by output, so that the files of a folder are together */
    int count;
    long unreadable;
    buffer inputs; /* the file_id of every shard's inputs, sorted */
} work_list;

/* Reports what is skipped or unreadable to b->on_result. Free the list even after a failure. */
bool work_list_build(work_list *list, const batch *b, lg_error *error);
void work_list_free(work_list *list);

bool work_list_has_input(const work_list *list, const struct stat *file);

#endif
