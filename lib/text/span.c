#include "text/span.h"

#include <stdint.h>
#include <string.h>

lg_span lg_span_of(const char *string)
{
    string = string ? string : "";
    return (lg_span){string, strchr(string, '\0')};
}

lg_span lg_span_trim(lg_span span)
{
    while (span.at < span.end && lg_is_space(*span.at))
        span.at++;
    while (span.at < span.end && lg_is_space(span.end[-1]))
        span.end--;
    return span;
}

static int capital(char c)
{
    return c >= 'a' && c <= 'z' ? c - 'a' + 'A' : c;
}

bool lg_span_is(lg_span word, const char *keyword)
{
    for (; word.at < word.end && *keyword; word.at++, keyword++)
        if (capital(*word.at) != capital(*keyword))
            return false;
    return word.at == word.end && !*keyword;
}

bool lg_span_take(lg_span *span, const char *phrase)
{
    lg_span rest = *span;
    for (; *phrase; phrase++) {
        if (*phrase == ' ')
            rest = lg_span_trim(rest);
        else if (rest.at == rest.end || capital(*rest.at++) != capital(*phrase))
            return false;
    }
    *span = lg_span_trim(rest);
    return true;
}

/* Reads the character that begins a span, and returns its length; 0 if it is not UTF-8. */
static int decode(lg_span span, uint32_t *code)
{
    static const uint32_t least[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    const unsigned char *bytes = (const unsigned char *)span.at;
    *code = bytes[0];
    if (bytes[0] < 0x80)
        return 1;
    const int length = bytes[0] >= 0xf0 ? 4 : bytes[0] >= 0xe0 ? 3 : 2;
    if (bytes[0] < 0xc0 || bytes[0] > 0xf4 || span.end - span.at < length)
        return 0;
    uint32_t value = bytes[0] & (0x7f >> length);
    for (int i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        value = value << 6 | (bytes[i] & 0x3f);
    }
    if (value < least[length] || value > 0x10ffff || (value >= 0xd800 && value <= 0xdfff))
        return 0;
    *code = value;
    return length;
}

bool lg_span_is_utf8(lg_span span)
{
    uint32_t code;
    for (int length; span.at < span.end; span.at += length) {
        length = decode(span, &code);
        if (!length)
            return false;
    }
    return true;
}

size_t lg_span_copy(char *to, size_t size, lg_span span)
{
    size_t used = 0;
    while (span.at < span.end) {
        uint32_t code;
        const int length = decode(span, &code);
        const bool control = code < ' ' || (code >= 0x7f && code < 0xa0) || (code | 1) == 0xffff;
        const char latin[] = {(char)(0xc0 | code >> 6), (char)(0x80 | (code & 0x3f))};
        const size_t written = control ? 1 : length ? (size_t)length : sizeof latin;
        if (used + written >= size)
            break;
        memcpy(to + used, control ? " " : length ? span.at : latin, written);
        used += written;
        span.at += length ? length : 1;
    }
    to[used] = '\0';
    return used;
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
