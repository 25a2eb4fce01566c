#include "cli/option.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli/report.h"

const char *scan_number(const char *text, double *number)
{
    char copy[64], *end;
    const size_t length = strspn(text, "+-0123456789.,eE");
    if (length >= sizeof copy)
        return NULL;
    *(char *)mempcpy(copy, text, length) = '\0';
    char *comma = strchr(copy, ',');
    /* "8,000" could be eight or eight thousand. */
    if (comma && (strspn(comma + 1, "0123456789") != 3 || copy[0] == '0'))
        *comma = '.';
    *number = strtod(copy, &end);
    return end > copy && isfinite(*number) ? text + (end - copy) : NULL;
}

bool parse_switch(const option *o, const char *text, void *field, lg_error *error)
{
    (void)o, (void)text, (void)error;
    *(bool *)field = true;
    return true;
}

bool parse_text(const option *o, const char *text, void *field, lg_error *error)
{
    (void)o;
    *(const char **)field = text;
    return *text || fail(error, "a name");
}

bool parse_real(const option *o, const char *text, void *field, lg_error *error)
{
    double *number = field;
    const char *rest = scan_number(text, number);
    if (!rest || *rest || *number < o->low || *number > o->high)
        return fail(error, "a number from %.10g to %.10g", o->low, o->high);
    return true;
}

bool parse_int(const option *o, const char *text, void *field, lg_error *error)
{
    double number;
    if (!parse_real(o, text, &number, error) || number != floor(number))
        return fail(error, "a whole number from %.10g to %.10g", o->low, o->high);
    *(int *)field = (int)number;
    return true;
}

bool parse_time(const option *o, const char *text, void *field, lg_error *error)
{
    double seconds = 0, part;
    for (int parts = 1; parts <= 3 && *text != '-'; parts++, text++) {
        text = scan_number(text, &part);
        if (!text || (parts > 1 && part >= 60))
            break;
        seconds = 60 * seconds + part;
        if (!*text && seconds >= o->low && seconds <= o->high) {
            *(double *)field = seconds;
            return true;
        }
        if (*text != ':')
            break;
    }
    return fail(error, "a time%s, such as 12.5, 1:30 or 1:02:03.5", o->low > 0 ? " above 0" : "");
}

bool parse_choice(const option *o, const char *text, void *field, lg_error *error)
{
    const char *choice = o->value;
    for (int number = 1; *choice; number++) {
        const size_t length = strcspn(choice, "|");
        if (strlen(text) == length && strncasecmp(text, choice, length) == 0) {
            *(int *)field = number;
            return true;
        }
        choice += length + (choice[length] == '|');
    }
    return fail(error, "one of %s", o->value);
}
