#include "text/text.h"

#include <math.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/sized.h"
#include "text/notes.h"
#include "text/number.h"

enum {
    MOST_WARNINGS = 8
};

static uint32_t utf16_unit(const char *at, bool big_endian)
{
    return (uint32_t)(unsigned char)at[!big_endian] << 8 | (unsigned char)at[big_endian];
}

static char *put_utf8(char *to, uint32_t code)
{
    const int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *to++ = (char)(more ? 0xff80 >> more | code >> 6 * more : code);
    for (int i = more - 1; i >= 0; i--)
        *to++ = (char)(0x80 | (code >> 6 * i & 0x3f));
    return to;
}

/* Not by iconv, which a statically linked program cannot use for UTF-16. */
static lg_status convert_from_utf16(lg_text *text, bool big_endian)
{
    const char *from = text->rest.at + 2, *end = text->rest.end;
    char *to = text->converted = malloc((end - from) / 2 * 3 + 1);
    if (!to)
        return lg_fail_memory(text->error);
    for (; end - from >= 2; from += 2) {
        uint32_t code = utf16_unit(from, big_endian);
        if (code >> 10 == 0x36 && end - from >= 4 &&
            utf16_unit(from + 2, big_endian) >> 10 == 0x37) {
            from += 2;
            code = 0x10000 + ((code & 0x3ff) << 10 | (utf16_unit(from, big_endian) & 0x3ff));
        }
        to = put_utf8(to, code >> 11 == 0x1b ? '?' : code); /* half of a surrogate pair */
    }
    text->rest = (lg_span){text->converted, to};
    return LG_OK;
}

/* NULs at the end do not count: a caller may pass a C string with its terminator. */
static bool has_nul(const char *bytes, size_t size)
{
    while (size && !bytes[size - 1])
        size--;
    return memchr(bytes, '\0', size) != NULL;
}

lg_status lg_text_open(lg_text *text, const void *data, size_t size, size_t limit, const char *name,
                       const lg_read_options *options, lg_error *error)
{
    *text =
        (lg_text){name, .error = error, .size = size, .rest = {data, (const char *)data + size}};
    if (size > limit)
        return lg_fail(error, LG_ERROR_LIMIT, "%s: larger than the limit of %zu MiB", name,
                       limit >> 20);
    LG_TRY(lg_sized_read(&text->options, sizeof text->options, options, "lg_read_options", error));
    const int bits = text->options.bits;
    if (bits && (bits < 8 || bits > 16))
        return lg_fail(error, LG_ERROR_ARGUMENT, "a .3dl has 8 to 16 bits, not %d", bits);
    if (size >= 3 && memcmp(data, "\xef\xbb\xbf", 3) == 0)
        text->rest.at += 3;
    else if (size >= 2 && memcmp(data, "\xff\xfe", 2) == 0)
        LG_TRY(convert_from_utf16(text, false));
    else if (size >= 2 && memcmp(data, "\xfe\xff", 2) == 0)
        LG_TRY(convert_from_utf16(text, true));
    else if (has_nul(data, size))
        return lg_fail(
            error, LG_ERROR_DATA,
            "%s: it has NUL bytes, so it is not a LUT or a CDL, or is UTF-16 with no byte order "
            "mark and must be saved as UTF-8",
            name);
    text->loose = text->rest.at != data;
    return LG_OK;
}

void lg_text_close(lg_text *text)
{
    free(text->converted);
}

bool lg_text_has_extension(const lg_text *text, const char *extension)
{
    return lg_span_is(lg_span_of(strrchr(text->name, '.')), extension);
}

/* The length of the blank at `at`, or 0. Spreadsheets add quotes and semicolons, DOS ends a file
 * with 0x1a, and text copied from the web has no-break and zero-width spaces. */
static int blank_length(const char *at, const char *end)
{
    if (*at == ' ' || *at == '\t' || *at == '"' || *at == ';' || *at == LG_DOS_END)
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

static inline bool take_line(lg_text *text)
{
    if (text->rest.at == text->rest.end)
        return false;
    const char *end = find_line_end(text);
    text->line = (lg_span){text->rest.at, end};
    text->line_number++;
    text->loose |= text->line_feed - end > 1;
    text->rest.at = text->line_feed - end == 1 ? end + 1 : end;
    text->rest.at += text->rest.at < text->rest.end;
    return true;
}

bool lg_text_next_whole_line(lg_text *text)
{
    if (!take_line(text))
        return false;
    lg_span *line = &text->line;
    while (line->at < line->end && (!line->end[-1] || line->end[-1] == LG_DOS_END))
        line->end--;
    /* Files that were joined end to end keep their byte order marks. */
    if (line->end - line->at >= 3 && memcmp(line->at, "\xef\xbb\xbf", 3) == 0)
        line->at += 3;
    return true;
}

static void note_comment(const lg_text *text, lg_span comment)
{
    while (comment.at < comment.end && *comment.at == '#')
        comment.at++;
    lg_notes_read_comment(text->notes, comment);
}

bool lg_text_next_line(lg_text *text)
{
    while (take_line(text)) {
        const lg_span whole = text->line;
        const char *comment = memchr(whole.at, '#', whole.end - whole.at);
        text->line.end = comment ? comment : whole.end;
        text->line_end = whole.end;
        skip_blanks(text, true);
        text->indented = text->line.at != whole.at;
        if (text->line.at < text->line.end)
            return true;
        if (comment && text->notes)
            note_comment(text, (lg_span){comment, whole.end});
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
    int count = 0, commas = 0;
    for (lg_text copy = *text; copy.line.at < copy.line.end; count++)
        for (lg_span word = lg_text_word(&copy); word.at < word.end; word.at++)
            commas += *word.at == ',';
    return count == 1 ? 1 + commas : count;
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

__attribute__((format(printf, 4, 0))) static void
describe(const lg_text *text, lg_error *to, lg_status status, const char *format, va_list arguments)
{
    char detail[256];
    vsnprintf(detail, sizeof detail, format, arguments);
    if (text->name)
        lg_error_set(to, status, "%s: line %ld: %s", text->name, text->line_number, detail);
    else
        lg_error_set(to, status, "%s", detail);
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
    if (!text->options.warn || text->warnings == MOST_WARNINGS)
        return;
    text->warnings++;
    lg_error warning;
    va_list arguments;
    va_start(arguments, format);
    describe(text, &warning, LG_OK, format, arguments);
    va_end(arguments);
    text->options.warn(text->options.opaque, warning.message);
}
