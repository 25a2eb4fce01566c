#include "base/bytes.h"

#include <stdlib.h>
#include <string.h>

span span_of_text(const char *text)
{
    return (span){(const uint8_t *)text, strlen(text)};
}

span span_part(span s, uint64_t offset, uint64_t size)
{
    if (!s.data || offset > s.size || size > s.size - offset)
        return (span){0};
    return (span){s.data + offset, size};
}

span span_from(span s, uint64_t offset)
{
    return span_part(s, offset, s.size - offset);
}

bool span_equals(span a, span b)
{
    return a.size == b.size && span_starts(a, b);
}

bool span_starts(span s, span prefix)
{
    return !prefix.size ||
           (s.data && s.size >= prefix.size && memcmp(s.data, prefix.data, prefix.size) == 0);
}

bool span_take(span *s, span prefix)
{
    if (!span_starts(*s, prefix))
        return false;
    *s = span_from(*s, prefix.size);
    return true;
}

size_t span_find(span s, span wanted)
{
    const uint8_t *found = s.size ? memmem(s.data, s.size, wanted.data, wanted.size) : NULL;
    return found ? (size_t)(found - s.data) : s.size;
}

uint64_t span_number(span s, uint64_t offset, int size, bool big_endian)
{
    const span digits = span_part(s, offset, size);
    uint64_t number = 0;
    for (size_t i = 0; i < digits.size; i++)
        number = number << 8 | digits.data[big_endian ? i : digits.size - 1 - i];
    return number;
}

uint64_t span_take_varint(span *s)
{
    uint64_t value = 0;
    for (int shift = 0; s->size && shift < 64; shift += 7) {
        const uint8_t byte = *s->data;
        *s = span_from(*s, 1);
        value |= (uint64_t)(byte & 0x7f) << shift;
        if (!(byte & 0x80))
            break;
    }
    return value;
}

void store_number(uint8_t *at, uint64_t number, int size, bool big_endian)
{
    for (int i = 0; i < size; i++, number >>= 8)
        at[big_endian ? size - 1 - i : i] = (uint8_t)number;
}

span span_of(const buffer *b)
{
    return (span){b->data, b->size};
}

uint8_t *buffer_reserve(buffer *b, size_t size)
{
    b->failed |= size > SIZE_MAX / 4 - b->size;
    if (!b->failed && (!b->data || size > b->capacity - b->size)) {
        const size_t capacity = b->size + size + b->size / 2 + 64;
        uint8_t *data = realloc(b->data, capacity);
        if (data)
            *b = (buffer){data, b->size, capacity, false};
        b->failed = !data;
    }
    return b->failed ? NULL : b->data + b->size;
}

void buffer_add(buffer *b, span bytes)
{
    uint8_t *end = bytes.size ? buffer_reserve(b, bytes.size) : NULL;
    if (end) {
        memcpy(end, bytes.data, bytes.size);
        b->size += bytes.size;
    }
}

void buffer_add_number(buffer *b, uint64_t number, int size, bool big_endian)
{
    uint8_t digits[8];
    store_number(digits, number, size, big_endian);
    buffer_add(b, (span){digits, size});
}

void buffer_pad_to_even(buffer *b)
{
    buffer_add_number(b, 0, (int)(b->size % 2), BIG);
}

void buffer_replace(buffer *b, buffer with)
{
    free(b->data);
    *b = with;
}

void buffer_free(buffer *b)
{
    buffer_replace(b, (buffer){0});
}
