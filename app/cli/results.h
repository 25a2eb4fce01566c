/* Results on stdout. Each call frees `object`, and returns the exit status: a NULL object is taken
 * to mean that memory ran out. */
#ifndef APP_CLI_RESULTS_H
#define APP_CLI_RESULTS_H

#include "base/json.h"

/* On one line. */
int print_json(cJSON *object);

/* For people: a line for each member, with its key in the margin. */
int print_as_text(cJSON *object);

#endif
