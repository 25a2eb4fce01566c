/* Lines, words and numbers of a file, however an editor saved it and whatever the locale. */
#ifndef LG_TEXT_TEXT_H
#define LG_TEXT_TEXT_H

#include <stdbool.h>

#include <lutgrade/lut.h>

#include "text/span.h"

enum {
    LG_DOS_END = 0x1a /* old programs end a file with this */
};

typedef struct lg_text {
    const char *name; /* NULL for a line on its own, whose messages give no place */
    lg_read_options options;
    lg_error *error;
    size_t size;          /* of the file */
    lg_look_notes *notes; /* if set, it takes the comments that have lines to themselves */
    lg_span rest;         /* the lines not yet taken */
    lg_span line;         /* what is left of the current line */
    const char *line_end; /* of the current line, with its comment */
    long line_number;
    int warnings;
    bool indented;         /* the current line is indented */
    bool loose;            /* something so far needed LG_LUT_LOOSE_TEXT */
    const char *line_feed; /* the next one, or the end */
    char *converted;       /* owns the text if the file was UTF-16 */
} lg_text;

/* Checks the caller's options, and that `size` is within `limit`. `text` borrows the data, the name
 * and the error until lg_text_close, which is needed only after success. */
lg_status lg_text_open(lg_text *text, const void *data, size_t size, size_t limit, const char *name,
                       const lg_read_options *options, lg_error *error);
void lg_text_close(lg_text *text);

/* Whether the file's name ends so, such as ".cube", in any letter case. */
bool lg_text_has_extension(const lg_text *text, const char *extension);

/* Moves to the next line, as it is. False at the end. */
bool lg_text_next_whole_line(lg_text *text);

/* Moves to the next line that holds more than a comment. False at the end. */
bool lg_text_next_line(lg_text *text);

/* Takes the line's next word, which is empty at the end of the line. */
lg_span lg_text_word(lg_text *text);

/* Whether the line goes on with a digit, a sign, a decimal mark, "nan" or "inf". */
bool lg_text_at_number(const lg_text *text);

/* Takes the rest of the line, which must be exactly `count` finite numbers. */
lg_status lg_text_numbers(lg_text *text, int count, float *numbers);

/* The same for whole numbers from `least` to `most`. `what` names them; `count` is at most 3. */
lg_status lg_text_sizes(lg_text *text, const char *what, int count, int least, int most,
                        int *sizes);

/* lg_text_next_line, but the end is an error that says `what` is missing. */
lg_status lg_text_expect_line(lg_text *text, const char *what);

/* How many words the rest of the line has. If nothing else parts them, commas do. */
int lg_text_count_words(const lg_text *text);

/* Both put the file's name and the line's number before the message. */
__attribute__((format(printf, 3, 4))) void lg_text_set_error(const lg_text *text, lg_status status,
                                                             const char *format, ...);
__attribute__((format(printf, 2, 3))) void lg_text_warn(lg_text *text, const char *format, ...);

#define lg_text_fail(text, status, ...) (lg_text_set_error(text, status, __VA_ARGS__), (status))

#endif
