/* Stretches of text, which are not terminated. */
#ifndef LG_TEXT_SPAN_H
#define LG_TEXT_SPAN_H

#include <stdbool.h>
#include <stddef.h>

typedef struct lg_span {
    const char *at, *end;
} lg_span;

/* NULL gives an empty span. */
lg_span lg_span_of(const char *string);

static inline bool lg_span_is_empty(lg_span span)
{
    return span.at == span.end;
}

static inline bool lg_is_space(char c)
{
    return c == ' ' || c == '\t' || c == '\n' || c == '\r';
}

lg_span lg_span_trim(lg_span span);

/* Ignores letter case. */
bool lg_span_is(lg_span word, const char *keyword);

/* If the span begins with `phrase`, in any letter case, drops that and the blanks after it. A
 * space in the phrase stands for any number of blanks, or none. */
bool lg_span_take(lg_span *span, const char *phrase);

bool lg_span_is_utf8(lg_span span);

/* Copies as much as fits in `size` bytes, as terminated UTF-8 that is safe to print and to put in
 * XML. Bytes that are not UTF-8 are read as Latin-1, so the copy can be twice as long. Control
 * characters become spaces. Returns the copy's length. */
size_t lg_span_copy(char *to, size_t size, lg_span span);

/* A short copy for a message. */
typedef struct lg_excerpt {
    char text[44];
} lg_excerpt;
lg_excerpt lg_span_excerpt(lg_span span);

#endif
