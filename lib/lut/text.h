/* Lines, words and numbers of a LUT file, however an editor saved it and whatever the locale. */
#ifndef LG_LUT_TEXT_H
#define LG_LUT_TEXT_H

#include <stdbool.h>

#include <lutgrade/lut.h>

/* A stretch of the text. Not terminated. */
typedef struct lg_span {
    const char *at, *end;
} lg_span;

typedef struct lg_text {
    const char *name;
    const lg_read_options *options;
    lg_error *error;
    lg_span rest; /* the lines not yet taken */
    lg_span line; /* what is left of the current line */
    long line_number;
    int warnings;
    bool indented;         /* the current line is indented */
    bool loose;            /* something so far needed LG_LUT_LOOSE_TEXT */
    const char *line_feed; /* the next one, or the end */
    char *converted;       /* owns the text if the file was UTF-16 */
} lg_text;

/* `text` borrows all the arguments until lg_text_close, which is needed only after success. */
lg_status lg_text_open(lg_text *text, const void *data, size_t size, const char *name,
                       const lg_read_options *options, lg_error *error);
void lg_text_close(lg_text *text);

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

/* How many words the rest of the line has. */
int lg_text_count_words(const lg_text *text);

/* Ignores letter case. `keyword` is in capitals. */
bool lg_span_is(lg_span word, const char *keyword);

/* A short copy that is safe to print. */
typedef struct lg_excerpt {
    char text[44];
} lg_excerpt;
lg_excerpt lg_span_excerpt(lg_span span);

/* Both put the file's name and the line's number before the message. */
__attribute__((format(printf, 3, 4))) void lg_text_set_error(const lg_text *text, lg_status status,
                                                             const char *format, ...);
__attribute__((format(printf, 2, 3))) void lg_text_warn(lg_text *text, const char *format, ...);

#define lg_text_fail(text, status, ...) (lg_text_set_error(text, status, __VA_ARGS__), (status))

#endif
