/* The callbacks through which warnings and progress reach whoever started the work. */
#ifndef APP_BASE_REPORTER_H
#define APP_BASE_REPORTER_H

#include <stdbool.h>

#include "base/macros.h"

typedef enum severity {
    SEVERITY_ERROR, /* of one item, after which the work goes on */
    SEVERITY_WARNING,
    SEVERITY_NOTE,
    SEVERITY_DETAIL
} severity;

typedef struct progress {
    const char *unit; /* a plural, such as "frames" */
    double started;   /* by seconds_now */
    long done;
    double fraction; /* from 0 to 1, or negative if the total is unknown */
} progress;

/* Any thread may call the callbacks. */
typedef struct reporter {
    void (*message)(severity level, const char *text);
    void (*progress)(const progress *p); /* NULL marks the end */
    severity level;                      /* the least severe that is wanted */
} reporter;

PRINTF_LIKE(3) void report(const reporter *r, severity level, const char *format, ...);
#define report_error(r, ...) report(r, SEVERITY_ERROR, __VA_ARGS__)
#define report_warning(r, ...) report(r, SEVERITY_WARNING, __VA_ARGS__)
#define report_note(r, ...) report(r, SEVERITY_NOTE, __VA_ARGS__)
#define report_detail(r, ...) report(r, SEVERITY_DETAIL, __VA_ARGS__)

static inline const char *plural(long number)
{
    return number == 1 ? "" : "s";
}

progress progress_start(const char *unit);

/* Cheap enough to call for every item. */
void report_progress(const reporter *r, const progress *p, long done, double fraction);
void report_progress_end(const reporter *r);

/* Seconds on a clock that never jumps. */
double seconds_now(void);

#endif
