#include "base/error.h"

#include <stdlib.h>
#include <string.h>

static bool continues_character(char byte)
{
    return (byte & 0xc0) == 0x80;
}

void format_message(char *to, size_t size, const char *format, va_list arguments)
{
    char *whole;
    const int length = vasprintf(&whole, format, arguments);
    if (length < 0) {
        snprintf(to, size, "out of memory");
        return;
    }
    const bool fits = (size_t)length < size;
    size_t head = fits ? (size_t)length : size / 4;
    size_t tail = fits ? head : length - (size - head - sizeof "...");
    while (head && continues_character(whole[head]))
        head--;
    while (continues_character(whole[tail]))
        tail++;
    snprintf(to, size, "%.*s%s%s", (int)head, whole, fits ? "" : "...", whole + tail);
    free(whole);
}

void set_error(lg_error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    error->status = LG_ERROR_DATA;
    format_message(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}
