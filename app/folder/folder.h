/* Many files in one run: folders, or several inputs, into a folder. */
#ifndef APP_FOLDER_FOLDER_H
#define APP_FOLDER_FOLDER_H

#include "cli/options.h"

/* Whether the inputs and the output ask for such a run. */
bool is_folder_run(const options *o);

/* False is wrong usage. */
bool folder_check_usage(const options *o, lg_error *error);

/* Reports as it goes. True if nothing failed. */
bool folder_grade(const options *o, const lg_look *look);

#endif
