#include "learn/safetensors.h"

#include <string.h>

typedef struct parser {
    const char *at, *end;
    bool failed;
} parser;

bool lg_quote_is(lg_quote quote, const char *text)
{
    return quote.text && quote.length == strlen(text) &&
           memcmp(quote.text, text, quote.length) == 0;
}

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

bool lg_quote_number(lg_quote quote, uint64_t *number)
{
    *number = 0;
    for (size_t i = 0; i < quote.length; i++) {
        if (!is_digit(quote.text[i]) || i == 18)
            return false;
        *number = 10 * *number + (quote.text[i] - '0');
    }
    return quote.length > 0;
}

static void skip_space(parser *p)
{
    while (p->at < p->end && *p->at && strchr(" \t\r\n", *p->at))
        p->at++;
}

static bool take(parser *p, char c)
{
    skip_space(p);
    if (p->failed || p->at == p->end || *p->at != c)
        return false;
    p->at++;
    return true;
}

static void expect(parser *p, char c)
{
    if (!take(p, c))
        p->failed = true;
}

/* Whether item `index` of a list or an object follows. Takes the punctuation before it or the end.
 */
static bool more(parser *p, const char *brackets, int index)
{
    if (index == 0)
        expect(p, brackets[0]);
    if (take(p, brackets[1]))
        return false;
    if (index > 0)
        expect(p, ',');
    return !p->failed;
}

static lg_quote read_string(parser *p)
{
    expect(p, '"');
    const char *start = p->at;
    while (p->at < p->end && *p->at != '"')
        p->at += *p->at == '\\' && p->at + 1 < p->end ? 2 : 1;
    const lg_quote quote = {start, p->at - start};
    expect(p, '"');
    return quote;
}

static lg_quote read_key(parser *p)
{
    const lg_quote key = read_string(p);
    expect(p, ':');
    return key;
}

/* Keeps the first `most`, and returns how many there were. */
static int read_numbers(parser *p, uint64_t *numbers, int most)
{
    int count = 0;
    for (; more(p, "[]", count); count++) {
        skip_space(p);
        const char *start = p->at;
        while (p->at < p->end && is_digit(*p->at))
            p->at++;
        uint64_t number;
        p->failed |= !lg_quote_number((lg_quote){start, p->at - start}, &number);
        if (count < most)
            numbers[count] = number;
    }
    return count;
}

static lg_archived_tensor read_tensor(parser *p, lg_quote name)
{
    lg_archived_tensor tensor = {.name = name};
    for (int i = 0; more(p, "{}", i); i++) {
        const lg_quote key = read_key(p);
        if (lg_quote_is(key, "dtype"))
            tensor.dtype = read_string(p);
        else if (lg_quote_is(key, "shape"))
            tensor.rank = read_numbers(p, tensor.shape, LG_ARCHIVE_RANK);
        else if (!lg_quote_is(key, "data_offsets") || read_numbers(p, tensor.span, 2) != 2)
            p->failed = true;
    }
    return tensor;
}

static void read_notes(parser *p, lg_archive *a)
{
    for (int i = 0; more(p, "{}", i); i++) {
        const lg_quote key = read_key(p), value = read_string(p);
        if (a->note_count < LG_ARCHIVE_ENTRIES) {
            a->notes[a->note_count][0] = key;
            a->notes[a->note_count++][1] = value;
        }
    }
}

const char *lg_archive_open(lg_archive *a, const void *file, size_t size)
{
    const unsigned char *bytes = file;
    *a = (lg_archive){.data = NULL};
    if (size < 10 || bytes[8] != '{')
        return "it is not a safetensors file";
    uint64_t length = 0, end = 0;
    for (int i = 7; i >= 0; i--)
        length = length << 8 | bytes[i];
    if (length > size - 8)
        return "it is cut short, or its header is damaged";

    a->data = bytes + 8 + length;
    parser p = {(const char *)bytes + 8, (const char *)a->data, false};
    for (int i = 0; more(&p, "{}", i); i++) {
        const lg_quote key = read_key(&p);
        if (lg_quote_is(key, "__metadata__")) {
            read_notes(&p, a);
            continue;
        }
        const lg_archived_tensor tensor = read_tensor(&p, key);
        p.failed |= tensor.span[0] > tensor.span[1];
        end = tensor.span[1] > end ? tensor.span[1] : end;
        if (a->tensor_count < LG_ARCHIVE_ENTRIES)
            a->tensors[a->tensor_count++] = tensor;
    }
    skip_space(&p);
    if (p.failed || p.at != p.end)
        return "its header is damaged";
    if (end > size - 8 - length)
        return "it is cut short";
    return end < size - 8 - length ? "it has bytes beyond its last tensor" : NULL;
}

const lg_archived_tensor *lg_archive_tensor(const lg_archive *a, const char *name)
{
    for (int i = 0; i < a->tensor_count; i++)
        if (lg_quote_is(a->tensors[i].name, name))
            return &a->tensors[i];
    return NULL;
}

lg_quote lg_archive_note(const lg_archive *a, const char *key)
{
    for (int i = 0; i < a->note_count; i++)
        if (lg_quote_is(a->notes[i][0], key))
            return a->notes[i][1];
    return (lg_quote){NULL, 0};
}
