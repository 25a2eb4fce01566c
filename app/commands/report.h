/* --report: a CSV file with a row for each photo and clip of a run. */
#ifndef APP_COMMANDS_REPORT_H
#define APP_COMMANDS_REPORT_H

#include <glib.h>

#include "cli/options.h"

typedef struct csv_report {
    destination to; /* has no name if no report is to be written */
    char *look;
    GPtrArray *rows;
} csv_report;

/* False is wrong usage. */
bool csv_report_check_usage(const options *o, lg_error *error);

/* Finds out before any work whether it can be written. Destroy it even after a failure; one
 * that is all zeros may be destroyed too. */
bool csv_report_init(csv_report *r, const options *o, lg_error *error);
void csv_report_destroy(csv_report *r);

/* These do nothing if there is to be no report. A run that never came to a file leaves an earlier
 * report as it was. */
void csv_report_add(csv_report *r, const file_result *result);
bool csv_report_save(csv_report *r, lg_error *error);

#endif
