/* Bytes: a span borrows them, and a buffer owns them. */
#ifndef APP_BASE_BYTES_H
#define APP_BASE_BYTES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct span {
    const uint8_t *data;
    size_t size;
} span;

/* The bytes of a string literal, which may include zeros, without its terminator. */
#define LITERAL(text) ((span){(const uint8_t *)(text), sizeof(text) - 1})

span span_of_text(const char *text);

/* Both yield {NULL, 0} for a part that does not lie within `s`. */
span span_part(span s, uint64_t offset, uint64_t size);
span span_from(span s, uint64_t offset);

bool span_equals(span a, span b);
bool span_starts(span s, span prefix);

/* Removes `prefix` from `s` if it is there. */
bool span_take(span *s, span prefix);

/* The offset of the first match, or s.size. */
size_t span_find(span s, span wanted);

/* Unsigned numbers of 1 to 8 bytes. One that does not lie within `s` reads as 0. */
uint64_t span_number(span s, uint64_t offset, int size, bool big_endian);
void store_number(uint8_t *at, uint64_t number, int size, bool big_endian);
#define BIG true

/* Removes a number of 7 bits a byte, lowest first, as in LEB128 and protocol buffers. */
uint64_t span_take_varint(span *s);

/* Starts as {0}. Once memory has run out it stays `failed`, so one check at the end is enough. */
typedef struct buffer {
    uint8_t *data;
    size_t size, capacity;
    bool failed;
} buffer;

span span_of(const buffer *b);

/* Makes room for `size` more bytes and returns their address, or NULL. b->size does not change. */
uint8_t *buffer_reserve(buffer *b, size_t size);

/* `bytes` must not lie within `b`. */
void buffer_add(buffer *b, span bytes);
void buffer_add_number(buffer *b, uint64_t number, int size, bool big_endian);
void buffer_pad_to_even(buffer *b);

/* Frees `b` and gives it the content of `with`. */
void buffer_replace(buffer *b, buffer with);
void buffer_free(buffer *b);

#endif
