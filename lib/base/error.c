#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

/* Replaces the middle of a message that was cut short, so that a long path leaves room for the
 * reason. */
static void keep_ending(lg_error *error, const char *whole, size_t length)
{
    size_t head = sizeof error->message / 4;
    const char *tail = whole + length - (sizeof error->message - head - sizeof "...");
    while (head && (whole[head] & 0xc0) == 0x80)
        head--;
    while ((*tail & 0xc0) == 0x80)
        tail++;
    snprintf(error->message + head, sizeof error->message - head, "...%s", tail);
}

void lg_error_set(lg_error *error, lg_status status, const char *format, ...)
{
    if (!error)
        return;
    va_list arguments;
    va_start(arguments, format);
    error->status = status;
    const int length = vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);

    char *whole = length >= (int)sizeof error->message ? malloc((size_t)length + 1) : NULL;
    if (!whole)
        return;
    va_start(arguments, format);
    vsnprintf(whole, (size_t)length + 1, format, arguments);
    va_end(arguments);
    keep_ending(error, whole, length);
    free(whole);
}

lg_status lg_first_failure(const lg_error *failures, int count, lg_error *error)
{
    for (int i = 0; i < count; i++)
        if (failures[i].status != LG_OK)
            return lg_fail(error, failures[i].status, "%s", failures[i].message);
    return LG_OK;
}
