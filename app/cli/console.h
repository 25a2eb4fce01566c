/* Everything that goes to stderr: messages and the progress bar. Any thread may use it. */
#ifndef APP_CLI_CONSOLE_H
#define APP_CLI_CONSOLE_H

#include <stdio.h>

#include "base/error.h"
#include "base/reporter.h"

enum {
    EXIT_USAGE = 2
};

extern reporter console;

/* Quiet leaves only errors and warnings; verbose adds the details. */
void console_configure(bool quiet, bool verbose);

/* Writes text that came from a user or a file, with control characters made harmless. */
void print_text(FILE *stream, const char *text);

/* Prints an error that points to the help, and returns EXIT_USAGE. */
PRINTF_LIKE(1) int usage_error(const char *format, ...);

/* Prints the error, and returns EXIT_FAILURE. */
int failure(const lg_error *error);

#endif
