#include "learn/safetensors.h"

#include <string.h>

typedef struct parser {
    const char *at, *end;
    bool failed;
} parser;

bool lg_json_string_is(lg_json_string string, const char *text)
{
    return string.text && string.length == strlen(text) &&
           memcmp(string.text, text, string.length) == 0;
}

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

bool lg_json_string_number(lg_json_string string, uint64_t *number)
{
    *number = 0;
    for (size_t i = 0; i < string.length; i++) {
        if (!is_digit(string.text[i]) || i == 18)
            return false;
        *number = 10 * *number + (string.text[i] - '0');
    }
    return string.length > 0;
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

/* Whether a list or an object has an item `index`. Consumes the bracket or comma before the item,
 * or the closing bracket. */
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

static lg_json_string read_string(parser *p)
{
    expect(p, '"');
    const char *start = p->at;
    while (p->at < p->end && *p->at != '"')
        p->at += *p->at == '\\' && p->at + 1 < p->end ? 2 : 1;
    const lg_json_string string = {start, p->at - start};
    expect(p, '"');
    return string;
}

static lg_json_string read_key(parser *p)
{
    const lg_json_string key = read_string(p);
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
        p->failed |= !lg_json_string_number((lg_json_string){start, p->at - start}, &number);
        if (count < most)
            numbers[count] = number;
    }
    return count;
}

static lg_safetensors_entry read_tensor(parser *p, lg_json_string name)
{
    lg_safetensors_entry tensor = {.name = name};
    for (int i = 0; more(p, "{}", i); i++) {
        const lg_json_string key = read_key(p);
        if (lg_json_string_is(key, "dtype"))
            tensor.dtype = read_string(p);
        else if (lg_json_string_is(key, "shape"))
            tensor.rank = read_numbers(p, tensor.shape, LG_ARCHIVE_RANK);
        else if (!lg_json_string_is(key, "data_offsets") || read_numbers(p, tensor.span, 2) != 2)
            p->failed = true;
    }
    return tensor;
}

static void read_metadata(parser *p, lg_safetensors *a)
{
    for (int i = 0; more(p, "{}", i); i++) {
        const lg_json_string key = read_key(p), value = read_string(p);
        if (a->metadata_count < LG_SAFETENSORS_ENTRIES) {
            a->metadata[a->metadata_count][0] = key;
            a->metadata[a->metadata_count++][1] = value;
        }
    }
}

const char *lg_safetensors_open(lg_safetensors *a, const void *file, size_t size)
{
    const unsigned char *bytes = file;
    *a = (lg_safetensors){.data = NULL};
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
        const lg_json_string key = read_key(&p);
        if (lg_json_string_is(key, "__metadata__")) {
            read_metadata(&p, a);
            continue;
        }
        const lg_safetensors_entry tensor = read_tensor(&p, key);
        p.failed |= tensor.span[0] > tensor.span[1];
        end = tensor.span[1] > end ? tensor.span[1] : end;
        if (a->tensor_count < LG_SAFETENSORS_ENTRIES)
            a->tensors[a->tensor_count++] = tensor;
    }
    skip_space(&p);
    if (p.failed || p.at != p.end)
        return "its header is damaged";
    if (end > size - 8 - length)
        return "it is cut short";
    return end < size - 8 - length ? "it has bytes beyond its last tensor" : NULL;
}

const lg_safetensors_entry *lg_safetensors_tensor(const lg_safetensors *a, const char *name)
{
    for (int i = 0; i < a->tensor_count; i++)
        if (lg_json_string_is(a->tensors[i].name, name))
            return &a->tensors[i];
    return NULL;
}

lg_json_string lg_safetensors_metadata(const lg_safetensors *a, const char *key)
{
    for (int i = 0; i < a->metadata_count; i++)
        if (lg_json_string_is(a->metadata[i][0], key))
            return a->metadata[i][1];
    return (lg_json_string){NULL, 0};
}
