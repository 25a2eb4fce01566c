#include "cli/lines.h"

#include <errno.h>
#include <string.h>

#include <glib.h>

enum {
    BYTE_ORDER_MARK = 0xfeff,
    HALF_A_UNIT = EOF - 1
};

/* A byte or a unit of UTF-16, or EOF. No UTF-8 begins with either byte of UTF-16's mark. */
static int read_unit(line_reader *r)
{
    const int first = getc(r->stream);
    if (r->encoding == ENCODING_UNKNOWN)
        r->encoding = first == 0xff   ? ENCODING_UTF16_LITTLE
                      : first == 0xfe ? ENCODING_UTF16_BIG
                                      : ENCODING_BYTES;
    if (r->encoding == ENCODING_BYTES || first == EOF)
        return first;
    const int second = getc(r->stream);
    if (second == EOF)
        return HALF_A_UNIT;
    return r->encoding == ENCODING_UTF16_BIG ? first << 8 | second : second << 8 | first;
}

bool read_line(line_reader *r, lg_error *error)
{
    r->number++;
    int unit = read_unit(r), length = 0;
    if (unit == '\n' && r->follows_return)
        unit = read_unit(r);
    for (; unit > 0 && unit != '\n' && unit != '\r'; unit = read_unit(r)) {
        if (r->encoding == ENCODING_BYTES)
            r->line[length++] = (char)unit;
        else if (unit != BYTE_ORDER_MARK)
            length += g_unichar_to_utf8(g_unichar_validate(unit) ? unit : '?', r->line + length);
        if (length > LONGEST_LINE)
            return fail(error, "it is over %d bytes long, which is the limit", LONGEST_LINE);
    }
    r->line[length] = '\0';
    r->follows_return = unit == '\r';
    r->has_ended = unit == EOF;
    if (ferror(r->stream))
        return fail(error, "cannot read it: %s", strerror(errno));
    if (unit == 0)
        return fail(error, "it has NUL bytes, so it is not text, or is UTF-16 with no byte order "
                           "mark and must be saved as UTF-8");
    return unit != HALF_A_UNIT || fail(error, "it is cut short");
}
