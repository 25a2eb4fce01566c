/* The lines of a stream, as they arrive. It may be UTF-8, or UTF-16 with a byte order mark, and its
 * lines may end with LF, CRLF or CR. */
#ifndef APP_CLI_LINES_H
#define APP_CLI_LINES_H

#include "base/error.h"

enum {
    LONGEST_LINE = 4096 /* bytes of UTF-8 */
};

/* Set `stream`, and leave the rest zero. */
typedef struct line_reader {
    FILE *stream;
    enum {
        ENCODING_UNKNOWN,
        ENCODING_BYTES,
        ENCODING_UTF16_LITTLE,
        ENCODING_UTF16_BIG
    } encoding;
    bool follows_return, has_ended;
    long number;
    char line[LONGEST_LINE + 8]; /* in UTF-8, without its ending */
} line_reader;

/* Sets `has_ended` with the last line, which may be empty. Errors do not say where. */
bool read_line(line_reader *r, lg_error *error);

#endif
