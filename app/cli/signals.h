#ifndef APP_CLI_SIGNALS_H
#define APP_CLI_SIGNALS_H

#include <stdbool.h>

#include <lutgrade/base.h>

/* From now on SIGINT, SIGTERM and SIGHUP remove unfinished outputs and exit with 128 plus the
 * signal's number, whatever the other threads are busy with. A closed pipe and a file size limit
 * become write errors. Call it before starting any thread. */
bool signals_watch(lg_error *error);

/* For work that can stop cleanly: the next of those signals is only recorded. A second one exits.
 */
void signals_defer(void);

/* The number of the signal that was recorded, or 0. */
int signals_pending(void);

#endif
