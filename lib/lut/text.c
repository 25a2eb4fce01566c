#include "lut/text.h"

#include <float.h>
#include <math.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"

enum {
    MOST_WARNINGS = 8
};

/* Keywords and numbers are ASCII, so the rest of UTF-16 need not survive. */
static lg_status narrow_utf16(lg_text *text, const unsigned char *data, size_t size,
                              bool big_endian)
{
    char *to = text->converted = malloc(size / 2 + 1);
    if (!to)
        return lg_fail_memory(text->error);
    for (size_t i = 0; i + 1 < size; i += 2) {
        const unsigned unit = data[i + big_endian] | data[i + !big_endian] << 8;
        if (unit != 0xfeff)
            *to++ = (char)(unit < 0x80 ? unit : unit == 0xa0 ? ' ' : '?');
    }
    text->rest = (lg_span){text->converted, to};
    return LG_OK;
}

lg_status lg_text_open(lg_text *text, const void *data, size_t size, const char *name,
                       const lg_read_options *options, lg_error *error)
{
    const unsigned char *bytes = data;
    *text = (lg_text){name, options, error, .rest = {data, (const char *)data + size}};
    if (size >= 3 && memcmp(data, "\xef\xbb\xbf", 3) == 0)
        text->rest.at += 3;
    else if (size >= 2 && (memcmp(data, "\xff\xfe", 2) == 0 || (bytes[0] && !bytes[1])))
        return narrow_utf16(text, bytes, size, false);
    else if (size >= 2 && (memcmp(data, "\xfe\xff", 2) == 0 || (!bytes[0] && bytes[1])))
        return narrow_utf16(text, bytes, size, true);
    return LG_OK;
}

void lg_text_close(lg_text *text)
{
    free(text->converted);
}

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

/* The length of the blank at `at`, or 0. DOS ends a file with 0x1a; web pages add no-break spaces.
 */
static int blank_length(const char *at, const char *end)
{
    if (*at == ' ' || *at == '\t' || *at == 0x1a)
        return 1;
    return *at == '\xc2' && end - at > 1 && at[1] == '\xa0' ? 2 : 0;
}

static void skip_blanks(lg_span *span)
{
    for (int length; span->at < span->end && (length = blank_length(span->at, span->end));)
        span->at += length;
}

bool lg_text_next_line(lg_text *text)
{
    while (text->rest.at < text->rest.end) {
        const char *start = text->rest.at, *at = start, *end = text->rest.end;
        while (at < end && *at != '\n' && *at != '\r')
            at++;
        const char *comment = memchr(start, '#', at - start);
        text->line = (lg_span){start, comment ? comment : at};
        text->line_number++;
        text->rest.at = at + (end - at > 1 && at[0] == '\r' && at[1] == '\n' ? 2 : at < end);
        skip_blanks(&text->line);
        if (text->line.at < text->line.end)
            return true;
    }
    return false;
}

lg_span lg_text_word(lg_text *text)
{
    lg_span *line = &text->line, word = {line->at, line->at};
    while (word.end < line->end && !blank_length(word.end, line->end))
        word.end++;
    line->at = word.end;
    skip_blanks(line);
    return word;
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
    if (line.at == line.end)
        return false;
    if (is_digit(*line.at) || (*line.at && strchr("+-.,", *line.at)))
        return true;
    lg_text copy = *text;
    const lg_span word = lg_text_word(&copy);
    return lg_span_is(word, "NAN") || lg_span_is(word, "INF") || lg_span_is(word, "INFINITY");
}

static bool take_sign(lg_span *word)
{
    const bool negative = word->at < word->end && *word->at == '-';
    word->at += negative || (word->at < word->end && *word->at == '+');
    return negative;
}

static double times_power_of_ten(double x, long exponent)
{
    static const double exact[] = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                   1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
    if (x == 0)
        return 0;
    return exponent <= 0 && exponent > -16 ? x / exact[-exponent] : x * pow(10, (double)exponent);
}

/* strtod follows the locale and needs a terminator. Blanks alone separate numbers, so a comma
 * within a word can only be a decimal mark. */
static bool parse_number(lg_span word, float *number)
{
    const bool negative = take_sign(&word);
    uint64_t digits = 0;
    long exponent = 0;
    bool any_digit = false, in_fraction = false;
    for (; word.at < word.end; word.at++) {
        if (is_digit(*word.at)) {
            const bool fits = digits < UINT64_MAX / 16;
            digits = fits ? digits * 10 + (uint64_t)(*word.at - '0') : digits;
            exponent += !fits - in_fraction;
            any_digit = true;
        } else if (!in_fraction && (*word.at == '.' || *word.at == ',') &&
                   (*word.at == '.' || word.end - word.at > 1)) {
            in_fraction = true;
        } else {
            break;
        }
    }
    if (word.at < word.end && (*word.at == 'e' || *word.at == 'E')) {
        word.at++;
        const bool down = take_sign(&word);
        long power = 0;
        any_digit = any_digit && word.at < word.end;
        for (; word.at < word.end && is_digit(*word.at); word.at++)
            power = power < 100000 ? power * 10 + (*word.at - '0') : power;
        exponent += down ? -power : power;
    }
    const double size = times_power_of_ten((double)digits, exponent);
    if (!any_digit || word.at != word.end || size > FLT_MAX)
        return false;
    *number = (float)(negative ? -size : size);
    return true;
}

lg_status lg_text_numbers(lg_text *text, int count, float *numbers)
{
    int found = 0;
    for (; text->line.at < text->line.end; found++) {
        const lg_span word = lg_text_word(text);
        float number;
        if (!parse_number(word, &number))
            return lg_text_fail(text, LG_ERROR_DATA, "\"%s\" is not a finite number",
                                lg_span_excerpt(word).text);
        if (found < count)
            numbers[found] = number;
    }
    if (found != count)
        return lg_text_fail(text, LG_ERROR_DATA, "expected %d number%s, found %d", count,
                            count == 1 ? "" : "s", found);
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
