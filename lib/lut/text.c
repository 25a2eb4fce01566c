#include "lut/text.h"

#include <iconv.h>
#include <math.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "lut/number.h"

enum {
    MOST_WARNINGS = 8
};

/* `encoding` is UCS-2, which glibc has built in, so that a statically linked program can use it. */
static lg_status convert_to_utf8(lg_text *text, const char *encoding)
{
    char *from = (char *)text->rest.at + 2;
    size_t left = text->rest.end - from, room = left / 2 * 3 + 1;
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return lg_fail(text->error, LG_ERROR_UNAVAILABLE, "%s: this system cannot convert UTF-16",
                       text->name);
    char *to = text->converted = malloc(room);
    /* UCS-2 has no surrogates. They can only be in a title or a comment, so each becomes '?'. */
    while (to && iconv(converter, &from, &left, &to, &room) == (size_t)-1 && left >= 2) {
        *to++ = '?';
        room--;
        from += 2;
        left -= 2;
    }
    iconv_close(converter);
    text->rest = (lg_span){text->converted, to};
    return to ? LG_OK : lg_fail_memory(text->error);
}

/* NULs at the end do not count: a caller may pass a C string with its terminator. */
static bool has_nul(const char *bytes, size_t size)
{
    while (size && !bytes[size - 1])
        size--;
    return memchr(bytes, '\0', size) != NULL;
}

lg_status lg_text_open(lg_text *text, const void *data, size_t size, const char *name,
                       const lg_read_options *options, lg_error *error)
{
    *text = (lg_text){name, options, error, .rest = {data, (const char *)data + size}};
    if (size >= 3 && memcmp(data, "\xef\xbb\xbf", 3) == 0)
        text->rest.at += 3;
    else if (size >= 2 && memcmp(data, "\xff\xfe", 2) == 0)
        LG_TRY(convert_to_utf8(text, "UCS-2LE"));
    else if (size >= 2 && memcmp(data, "\xfe\xff", 2) == 0)
        LG_TRY(convert_to_utf8(text, "UCS-2BE"));
    else if (has_nul(data, size))
        return lg_fail(error, LG_ERROR_DATA,
                       "%s: it has NUL bytes, so it is not a LUT, or is UTF-16 with no byte order "
                       "mark and must be saved as UTF-8",
                       name);
    text->loose = text->rest.at != data;
    return LG_OK;
}

void lg_text_close(lg_text *text)
{
    free(text->converted);
}

/* The length of the blank at `at`, or 0. Spreadsheets add quotes and semicolons, DOS ends a file
 * with 0x1a, and text copied from the web has no-break and zero-width spaces. */
static int blank_length(const char *at, const char *end)
{
    if (*at == ' ' || *at == '\t' || *at == '"' || *at == ';' || *at == 0x1a)
        return 1;
    if ((unsigned char)*at < 0x80)
        return 0;
    if (*at == '\xa0') /* in Windows' own code pages */
        return 1;
    if (end - at > 1 && memcmp(at, "\xc2\xa0", 2) == 0)
        return 2;
    return end - at > 2 &&
                   (memcmp(at, "\xe2\x80\x8b", 3) == 0 || memcmp(at, "\xef\xbb\xbf", 3) == 0)
               ? 3
               : 0;
}

static bool is_digit_at(const char *at, const char *end)
{
    return at < end && lg_is_digit(*at);
}

/* Commas count as blanks too, except one that begins a number such as ",5". */
static void skip_blanks(lg_text *text, bool may_begin_number)
{
    lg_span *line = &text->line;
    while (line->at < line->end) {
        const char c = *line->at;
        const int length = c == ',' ? !(may_begin_number && is_digit_at(line->at + 1, line->end))
                                    : blank_length(line->at, line->end);
        if (!length)
            return;
        may_begin_number = c == ' ' || c == '\t' || c == ';';
        text->loose |= c != ' ' && c != '\t';
        line->at += length;
    }
}

static const char *find_line_end(lg_text *text)
{
    const lg_span rest = text->rest;
    /* Cached, or a file with only carriage returns would be searched to its end for each line. */
    if (!text->line_feed || text->line_feed < rest.at) {
        const char *found = memchr(rest.at, '\n', rest.end - rest.at);
        text->line_feed = found ? found : rest.end;
    }
    const char *carriage_return = memchr(rest.at, '\r', text->line_feed - rest.at);
    return carriage_return ? carriage_return : text->line_feed;
}

bool lg_text_next_line(lg_text *text)
{
    while (text->rest.at < text->rest.end) {
        const char *start = text->rest.at, *end = find_line_end(text);
        const char *comment = memchr(start, '#', end - start);
        text->line = (lg_span){start, comment ? comment : end};
        text->line_number++;
        text->loose |= text->line_feed - end > 1;
        text->rest.at = text->line_feed - end == 1 ? end + 1 : end;
        text->rest.at += text->rest.at < text->rest.end;
        skip_blanks(text, true);
        text->indented = text->line.at != start;
        if (text->line.at < text->line.end)
            return true;
    }
    return false;
}

lg_status lg_text_expect_line(lg_text *text, const char *what)
{
    return lg_text_next_line(text)
               ? LG_OK
               : lg_text_fail(text, LG_ERROR_DATA, "the file ends before %s", what);
}

lg_span lg_text_word(lg_text *text)
{
    lg_span *line = &text->line, word = {line->at, line->at};
    for (; word.end < line->end && !blank_length(word.end, line->end); word.end++) {
        const bool in_number =
            (word.end == word.at || lg_is_digit(word.end[-1]) || word.end[-1] == '-') &&
            is_digit_at(word.end + 1, line->end);
        if (*word.end == ',' && !in_number)
            break;
    }
    line->at = word.end;
    skip_blanks(text, false);
    return word;
}

int lg_text_count_words(const lg_text *text)
{
    int count = 0;
    for (lg_text copy = *text; copy.line.at < copy.line.end; lg_text_word(&copy))
        count++;
    return count;
}

bool lg_span_is(lg_span word, const char *keyword)
{
    for (; word.at < word.end && *keyword; word.at++, keyword++)
        if ((*word.at >= 'a' && *word.at <= 'z' ? *word.at - 'a' + 'A' : *word.at) != *keyword)
            return false;
    return word.at == word.end && !*keyword;
}

bool lg_text_at_number(const lg_text *text)
{
    const lg_span line = text->line;
    if (line.at == line.end || (line.end - line.at > 1 && (line.at[1] == 'D' || line.at[1] == 'd')))
        return false; /* as in "3DMESH" */
    if (lg_is_digit(*line.at) || (*line.at && strchr("+-.,", *line.at)))
        return true;
    lg_text copy = *text;
    const lg_span word = lg_text_word(&copy);
    return lg_span_is(word, "NAN") || lg_span_is(word, "INF") || lg_span_is(word, "INFINITY");
}

/* Numbers between blanks, where a comma can only be a decimal mark. Returns how many there are, or
 * stops at a word that is no number and returns -1. */
static int take_spaced(lg_text *text, int count, float *numbers)
{
    int found = 0;
    for (lg_span *line = &text->line; line->at < line->end; found++) {
        float number;
        const char *end = lg_scan_number(line->at, line->end, true, &number, &text->loose);
        if (!end || (end < line->end && !blank_length(end, line->end) &&
                     (*end != ',' || is_digit_at(end + 1, line->end))))
            return -1;
        if (found < count)
            numbers[found] = number;
        line->at = end;
        skip_blanks(text, false);
    }
    return found;
}

/* Numbers with nothing but a comma between them, as in CSV. */
static bool take_comma_separated(lg_text *text, int count, float *numbers)
{
    lg_span *line = &text->line;
    for (int i = 0; i < count; i++) {
        if (i && (line->at == line->end || *line->at++ != ','))
            return false;
        line->at = lg_scan_number(line->at, line->end, false, &numbers[i], &text->loose);
        if (!line->at)
            return false;
    }
    skip_blanks(text, false);
    text->loose = true;
    return line->at == line->end;
}

lg_status lg_text_numbers(lg_text *text, int count, float *numbers)
{
    const lg_span whole = text->line;
    const int found = take_spaced(text, count, numbers);
    if (found == count)
        return LG_OK;
    const lg_span stopped = text->line;
    text->line = whole;
    if (take_comma_separated(text, count, numbers))
        return LG_OK;
    text->line = stopped;
    if (found < 0)
        return lg_text_fail(text, LG_ERROR_DATA, "\"%s\" is not a finite number",
                            lg_span_excerpt(lg_text_word(text)).text);
    return lg_text_fail(text, LG_ERROR_DATA, "expected %d number%s, found %d", count,
                        count == 1 ? "" : "s", found);
}

lg_status lg_text_sizes(lg_text *text, const char *what, int count, int least, int most, int *sizes)
{
    const lg_excerpt written = lg_span_excerpt(text->line);
    float numbers[3] = {0};
    LG_TRY(lg_text_numbers(text, count, numbers));
    for (int i = 0; i < count; i++) {
        if (numbers[i] < (float)least || numbers[i] > (float)most ||
            numbers[i] != floorf(numbers[i]))
            return lg_text_fail(text, numbers[i] > (float)most ? LG_ERROR_LIMIT : LG_ERROR_DATA,
                                "%s is %s; it must be a whole number from %d to %d", what,
                                written.text, least, most);
        sizes[i] = (int)numbers[i];
    }
    return LG_OK;
}

lg_excerpt lg_span_excerpt(lg_span span)
{
    lg_excerpt excerpt = {{0}};
    size_t length = 0;
    for (; span.at < span.end && length < sizeof excerpt.text - sizeof "..."; span.at++)
        excerpt.text[length++] = (char)(*span.at >= ' ' && *span.at <= '~' ? *span.at : '?');
    if (span.at < span.end)
        memcpy(excerpt.text + length, "...", sizeof "...");
    return excerpt;
}

__attribute__((format(printf, 4, 0))) static void
describe(const lg_text *text, lg_error *to, lg_status status, const char *format, va_list arguments)
{
    char detail[256];
    vsnprintf(detail, sizeof detail, format, arguments);
    lg_error_set(to, status, "%s: line %ld: %s", text->name, text->line_number, detail);
}

void lg_text_set_error(const lg_text *text, lg_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    describe(text, text->error, status, format, arguments);
    va_end(arguments);
}

void lg_text_warn(lg_text *text, const char *format, ...)
{
    if (!text->options->warn || text->warnings == MOST_WARNINGS)
        return;
    text->warnings++;
    lg_error warning;
    va_list arguments;
    va_start(arguments, format);
    describe(text, &warning, LG_OK, format, arguments);
    va_end(arguments);
    text->options->warn(text->options->opaque, warning.message);
}
