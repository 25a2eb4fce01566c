/* Everything that goes to stderr. Safe from any thread. */
#ifndef APP_CLI_REPORT_H
#define APP_CLI_REPORT_H

#include <stdbool.h>
#include <stdio.h>

#include <lutgrade/base.h>

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#define COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))

enum {
    EXIT_USAGE = 2
};

/* Quiet leaves only errors and warnings; verbose adds the details. */
void report_configure(bool quiet, bool verbose);
bool report_is_verbose(void);

PRINTF_LIKE(1) void report_error(const char *format, ...);
PRINTF_LIKE(1) void report_warning(const char *format, ...);
PRINTF_LIKE(1) void report_note(const char *format, ...);
PRINTF_LIKE(1) void report_detail(const char *format, ...);

/* Shows `line` on a terminal until the next one, or a message, replaces it. "" removes it. */
void report_status(const char *line);

/* Writes text that came from a user or a file, with control characters made harmless. */
void print_text(FILE *stream, const char *text);

/* The command's own failures travel in an lg_error too. `fail` fills one and yields false. */
PRINTF_LIKE(2) void set_error(lg_error *error, const char *format, ...);
#define fail(error, ...) (set_error(error, __VA_ARGS__), false)

#endif
