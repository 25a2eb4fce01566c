#include "cli/console.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <glib.h>

#define REDRAW_SECONDS 0.2

/* Guarded by the lock of stderr. */
static bool bar_is_shown;
static double bar_drawn_at;

void print_text(FILE *stream, const char *text)
{
    while (*text) {
        /* A byte that is not UTF-8 counts as Latin-1, as it does on a terminal of 8 bits. */
        const gunichar code = g_utf8_get_char_validated(text, -1);
        const bool is_utf8 = g_unichar_validate(code);
        const int length = is_utf8 ? g_unichar_to_utf8(code, NULL) : 1;
        if (g_unichar_iscntrl(is_utf8 ? code : (unsigned char)*text))
            fputc('?', stream);
        else
            fwrite(text, 1, length, stream);
        text += length;
    }
}

/* Replaces the bar on the terminal's last line; "" erases it. */
static void show_bar(const char *line)
{
    if (*line || bar_is_shown) {
        fprintf(stderr, "\r%s\033[K", line);
        fflush(stderr);
    }
    bar_is_shown = *line;
}

static void print_message(severity level, const char *text)
{
    flockfile(stderr);
    show_bar("");
    fprintf(stderr, "lutgrade: %s",
            level == SEVERITY_ERROR     ? "error: "
            : level == SEVERITY_WARNING ? "warning: "
                                        : "");
    print_text(stderr, text);
    fputc('\n', stderr);
    funlockfile(stderr);
}

static void draw_bar(const progress *p, double elapsed)
{
    static const char full[] = "########################", empty[] = "........................";
    char line[128];
    const double rate = (double)p->done / elapsed, fraction = fmin(p->fraction, 1);
    if (fraction > 0) {
        const int filled = (int)(fraction * (sizeof full - 1));
        const int left = (int)fmin(ceil(elapsed * (1 - fraction) / fraction), 359999);
        snprintf(line, sizeof line, "[%.*s%s] %3d%%  %ld %s  %.1f/s  %d:%02d left", filled, full,
                 empty + filled, (int)(100 * fraction), p->done, p->unit, rate, left / 60,
                 left % 60);
    } else {
        snprintf(line, sizeof line, "%ld %s  %.1f/s", p->done, p->unit, rate);
    }
    /* A line that wraps cannot be redrawn. */
    struct winsize window;
    if (ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 0 &&
        window.ws_col < sizeof line)
        line[window.ws_col - 1] = '\0';
    show_bar(line);
}

static void print_progress(const progress *p)
{
    const double now = seconds_now();
    flockfile(stderr);
    if (!p) {
        show_bar("");
    } else if (now - fmax(bar_drawn_at, p->started) >= REDRAW_SECONDS) {
        bar_drawn_at = now;
        draw_bar(p, now - p->started);
    }
    funlockfile(stderr);
}

reporter console = {print_message, NULL, SEVERITY_NOTE};

void console_configure(bool quiet, bool verbose)
{
    console.level = quiet ? SEVERITY_WARNING : verbose ? SEVERITY_DETAIL : SEVERITY_NOTE;
    console.progress = !quiet && isatty(STDERR_FILENO) ? print_progress : NULL;
}

int usage_error(const char *format, ...)
{
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    format_message(message, sizeof message, format, arguments);
    va_end(arguments);
    report_error(&console, "%s (see lutgrade --help)", message);
    return EXIT_USAGE;
}

int failure(const lg_error *error)
{
    report_error(&console, "%s", error->message);
    return EXIT_FAILURE;
}
