#ifndef APP_COMMANDS_INFO_TABLE_H
#define APP_COMMANDS_INFO_TABLE_H

#include "cli/options.h"

/* `info` for folders or several files: a line for each photo and clip. Returns the exit status. */
int print_info_table(const options *o, run *r, const loaded_look *look);

#endif
