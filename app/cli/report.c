#include "cli/report.h"

#include <stdarg.h>
#include <unistd.h>

static struct {
    bool quiet, verbose, terminal;
    bool status_shown; /* guarded by the lock of stderr */
} state;

void report_configure(bool quiet, bool verbose)
{
    state.quiet = quiet;
    state.verbose = verbose && !quiet;
    state.terminal = isatty(STDERR_FILENO);
}

bool report_is_verbose(void)
{
    return state.verbose;
}

void print_text(FILE *stream, const char *text)
{
    for (; *text; text++)
        fputc((unsigned char)*text < ' ' || *text == 0x7f ? '?' : *text, stream);
}

void report_status(const char *line)
{
    flockfile(stderr);
    if (state.terminal && !state.quiet && (*line || state.status_shown)) {
        fprintf(stderr, "\r%s\033[K", line);
        fflush(stderr);
        state.status_shown = *line;
    }
    funlockfile(stderr);
}

__attribute__((format(printf, 2, 0))) static void
print_message(const char *kind, const char *format, va_list arguments)
{
    char message[2048];
    vsnprintf(message, sizeof message, format, arguments);
    flockfile(stderr);
    report_status("");
    fprintf(stderr, "lutgrade: %s", kind);
    print_text(stderr, message);
    fputc('\n', stderr);
    funlockfile(stderr);
}

#define DEFINE_REPORT(name, kind, wanted)           \
    void name(const char *format, ...)              \
    {                                               \
        va_list arguments;                          \
        va_start(arguments, format);                \
        if (wanted)                                 \
            print_message(kind, format, arguments); \
        va_end(arguments);                          \
    }

DEFINE_REPORT(report_error, "error: ", true)
DEFINE_REPORT(report_warning, "warning: ", true)
DEFINE_REPORT(report_note, "", !state.quiet)
DEFINE_REPORT(report_detail, "", state.verbose)

void set_error(lg_error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    error->status = LG_ERROR_DATA;
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}
