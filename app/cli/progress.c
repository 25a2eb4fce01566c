#include "cli/progress.h"

#include <math.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

#include "cli/report.h"

#define REDRAW_SECONDS 0.2

double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

progress progress_start(const char *unit)
{
    const double now = seconds_now();
    return (progress){unit, now, now};
}

void progress_update(progress *p, long done, double fraction)
{
    static const char full[] = "########################", empty[] = "........................";
    const double now = seconds_now(), elapsed = now - p->started;
    if (now - p->drawn < REDRAW_SECONDS)
        return;
    p->drawn = now;

    char line[128];
    const double rate = (double)done / elapsed;
    if (fraction > 0) {
        fraction = fmin(fraction, 1);
        const int filled = (int)(fraction * (sizeof full - 1));
        const int left = (int)fmin(ceil(elapsed * (1 - fraction) / fraction), 359999);
        snprintf(line, sizeof line, "[%.*s%s] %3d%%  %ld %s  %.1f/s  %d:%02d left", filled, full,
                 empty + filled, (int)(100 * fraction), done, p->unit, rate, left / 60, left % 60);
    } else {
        snprintf(line, sizeof line, "%ld %s  %.1f/s", done, p->unit, rate);
    }
    /* A line that wraps cannot be redrawn. */
    struct winsize window;
    if (ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 0 &&
        window.ws_col < sizeof line)
        line[window.ws_col - 1] = '\0';
    report_status(line);
}

void progress_finish(void)
{
    report_status("");
}
