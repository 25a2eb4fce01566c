/* Failures travel up as values, in the library's lg_error. Only a command prints them. */
#ifndef APP_BASE_ERROR_H
#define APP_BASE_ERROR_H

#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>

#include <lutgrade/base.h>

#include "base/macros.h"

/* As vsnprintf, but text that is too long loses its middle, so that a long path leaves room for the
 * file's own name and the reason. */
__attribute__((format(printf, 3, 0))) void format_message(char *to, size_t size, const char *format,
                                                          va_list arguments);

PRINTF_LIKE(2) void set_error(lg_error *error, const char *format, ...);

/* Sets the error and yields false. */
#define fail(error, ...) (set_error(error, __VA_ARGS__), false)

#endif
