#include "base/reporter.h"

#include <time.h>

#include "base/error.h"

void report(const reporter *r, severity level, const char *format, ...)
{
    if (level > r->level)
        return;
    char text[2048];
    va_list arguments;
    va_start(arguments, format);
    format_message(text, sizeof text, format, arguments);
    va_end(arguments);
    r->message(level, text);
}

progress progress_start(const char *unit)
{
    return (progress){unit, .started = seconds_now()};
}

void report_progress(const reporter *r, const progress *p, long done, double fraction)
{
    if (r->progress)
        r->progress(&(progress){p->unit, p->started, done, fraction});
}

void report_progress_end(const reporter *r)
{
    if (r->progress)
        r->progress(NULL);
}

double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}
