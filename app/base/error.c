#include "base/error.h"

#include <stdarg.h>

void set_error(lg_error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    error->status = LG_ERROR_DATA;
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}
