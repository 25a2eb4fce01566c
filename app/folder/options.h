#ifndef APP_FOLDER_OPTIONS_H
#define APP_FOLDER_OPTIONS_H

#include "cli/option.h"

typedef struct shard {
    int number, count; /* the number is from 1 */
} shard;

typedef struct folder_options {
    shard shard;
    double memory; /* bytes */
    bool dry_run, sync;
} folder_options;

extern const option folder_option_table[];

#endif
