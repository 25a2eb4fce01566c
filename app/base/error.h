/* Failures travel up as values, in the library's lg_error. Only a command prints them. */
#ifndef APP_BASE_ERROR_H
#define APP_BASE_ERROR_H

#include <stdbool.h>
#include <stdio.h>

#include <lutgrade/base.h>

#include "base/macros.h"

PRINTF_LIKE(2) void set_error(lg_error *error, const char *format, ...);

/* Sets the error and yields false. */
#define fail(error, ...) (set_error(error, __VA_ARGS__), false)

#endif
