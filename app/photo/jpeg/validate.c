/* Where a code starts is known only once the one before has been looked up, so a single reader
 * leaves the core waiting for loads. Instead the scan is cut into chunks, and one loop advances
 * several readers, whose loads overlap.
 *
 * Nobody knows where a block starts in the middle of a scan, but a Huffman decoder that starts
 * anywhere soon synchronises. So each reader starts SYNC_BITS before its chunk. Its count is
 * accepted if it enters the chunk exactly where the previous chunk ended; if not, the chunk is
 * walked again from there. */
#include "photo/jpeg/validate.h"

#include <endian.h>
#include <stdlib.h>
#include <string.h>

#include "photo/jpeg/huffman.h"
#include "photo/jpeg/segments.h"

enum {
    WAYS = 5,               /* readers in one loop */
    CHUNK_BITS = 8 * 32768, /* small enough that its block count cannot overflow */
    SYNC_BITS = 8 * 1024,
    PADDING_BITS = 7, /* at most, in the last byte of an interval */
    OVERRUN_BYTES =
        BLOCK_COEFFICIENTS * LONGEST_SYMBOL / 8 + 16 /* what a block can read past the end */
};

/* A quarter of what a cursor's count of bits can reach. */
#define MOST_BYTES (1ULL << 32)

typedef struct cursor {
    uint64_t total; /* the sum of the deltas so far; the coefficients restart with each block */
    const scan_state *state;
    bool invalid; /* it has met an unknown code, or a block with too many coefficients */
} cursor;

/* From the first block that begins at or after bit `start`, to the first at or after `stop`. */
typedef struct chunk {
    uint64_t start, stop;
    bool is_first, is_last; /* in its restart interval */
    uint64_t interval_end, interval_blocks;
} chunk;

typedef struct validator {
    const scan_tables *tables;
    buffer unstuffed; /* the coded data so far, without markers and stuffing */
    chunk queued[WAYS];
    int queued_count;
    cursor reached;  /* the end of the last accepted chunk */
    uint64_t blocks; /* accepted so far in this restart interval */
} validator;

static uint64_t bit_of(cursor c)
{
    return c.total / DELTA_BIT;
}

static uint64_t blocks_of(cursor c)
{
    return c.total % DELTA_BIT / DELTA_BLOCK;
}

/* The same position, which must be the start of a block, with no blocks or errors counted. */
static cursor reset_counts(cursor c)
{
    return (cursor){bit_of(c) * DELTA_BIT, c.state, false};
}

/* The slow path, for a long code or a `multi` entry that would reach the block's last coefficient.
 * Returns the cursor's new total. */
static inline uint64_t decode_one_symbol(cursor *c, uint64_t word)
{
    const delta entry = c->state->single[word >> (64 - LONGEST_CODE)];
    const uint64_t total = c->total + entry;
    if (!entry || total % DELTA_END_OF_BLOCK > BLOCK_COEFFICIENTS) {
        c->invalid = true; /* but go on: errors are expected while synchronising */
        return c->total + DELTA_BIT + DELTA_END_OF_BLOCK;
    }
    return total & DELTA_BLOCK_FULL ? total + DELTA_END_OF_BLOCK + DELTA_BLOCK : total;
}

static inline void advance(cursor *c, const uint8_t *data)
{
    uint64_t word;
    memcpy(&word, data + bit_of(*c) / 8, sizeof word);
    word = be64toh(word) << bit_of(*c) % 8;
    uint64_t total = c->total + c->state->multi[word >> (64 - LOOKAHEAD_BITS)];
    if (__builtin_expect(total & DELTA_BLOCK_FULL, false))
        total = decode_one_symbol(c, word);
    const uint64_t ended = total & DELTA_END_OF_BLOCK;
    c->total = ended ? total - total % DELTA_BLOCK : total;
    c->state = c->state->next[ended / DELTA_END_OF_BLOCK];
}

/* Advances to the first block that begins at or after bit `stop`. */
static cursor walk(cursor c, uint64_t stop, const uint8_t *data)
{
    while (bit_of(c) < stop || c.total % DELTA_BLOCK)
        advance(&c, data);
    return c;
}

/* As `walk`, for all cursors. `safe` is how many look-ups cannot take any of them past its stop. */
static void walk_interleaved(cursor c[restrict WAYS], const uint64_t stops[WAYS],
                             const uint8_t *data)
{
    for (uint64_t safe = 1; safe;) {
        safe = UINT64_MAX;
        for (int i = 0; i < WAYS; i++) {
            const uint64_t room = (stops[i] - bit_of(c[i])) / LONGEST_SYMBOL;
            safe = room < safe ? room : safe;
        }
        for (uint64_t m = 0; m < safe; m++)
#pragma GCC unroll WAYS
            for (int i = 0; i < WAYS; i++)
                advance(&c[i], data);
    }
    for (int i = 0; i < WAYS; i++)
        c[i] = walk(c[i], stops[i], data);
}

/* Adds the blocks of a chunk that was walked from `entry` to `end`. False if it is damaged. */
static bool accept_chunk(validator *v, const chunk *part, cursor entry, cursor end)
{
    if (part->is_first)
        v->blocks = 0;
    else if (entry.total != v->reached.total || entry.state != v->reached.state)
        end = walk(v->reached, part->stop, v->unstuffed.data);
    /* The last bits may be padding, or very short blocks. */
    while (part->is_last && v->blocks + blocks_of(end) < part->interval_blocks &&
           bit_of(end) < part->interval_end)
        end = walk(end, bit_of(end) + 1, v->unstuffed.data);
    v->blocks += blocks_of(end);
    v->reached = reset_counts(end);
    return !end.invalid && bit_of(end) <= part->interval_end &&
           (!part->is_last || v->blocks == part->interval_blocks);
}

static bool walk_queued(validator *v)
{
    cursor entries[WAYS], ends[WAYS];
    uint64_t starts[WAYS], stops[WAYS];
    for (int i = 0; i < WAYS; i++) {
        const chunk part = i < v->queued_count ? v->queued[i] : (chunk){.is_first = true};
        starts[i] = part.start;
        stops[i] = part.stop;
        entries[i] = (cursor){(part.start - (part.is_first ? 0 : SYNC_BITS)) * DELTA_BIT,
                              &v->tables->states[0][0], false};
    }
    walk_interleaved(entries, starts, v->unstuffed.data);
    for (int i = 0; i < WAYS; i++)
        ends[i] = entries[i] = reset_counts(entries[i]);
    walk_interleaved(ends, stops, v->unstuffed.data);
    for (int i = 0; i < v->queued_count; i++)
        if (!accept_chunk(v, &v->queued[i], entries[i], ends[i]))
            return false;
    v->queued_count = 0;
    return true;
}

/* Queues the chunks of the restart interval from bit `first` to the end of v->unstuffed. */
static bool add_interval(validator *v, uint64_t first, uint64_t blocks)
{
    const uint64_t end = 8 * v->unstuffed.size;
    if (end == first)
        return false;
    for (uint64_t start = first;; start += CHUNK_BITS) {
        const bool is_last = end - start < CHUNK_BITS + CHUNK_BITS / 2;
        const uint64_t stop = is_last ? end - PADDING_BITS : start + CHUNK_BITS;
        v->queued[v->queued_count++] = (chunk){start, stop, start == first, is_last, end, blocks};
        if (v->queued_count == WAYS && !walk_queued(v))
            return false;
        if (is_last)
            return true;
    }
}

/* Adds the coded bytes up to the next marker to `unstuffed`. Returns that marker, or 0. */
static int take_interval(span *rest, buffer *unstuffed)
{
    while (rest->size) {
        const uint8_t *at = memchr(rest->data, 0xff, rest->size - 1);
        if (!at)
            break;
        const int marker = at[1];
        buffer_add(unstuffed, (span){rest->data, at - rest->data + (marker == 0)});
        *rest = span_from(*rest, at - rest->data + (marker == 0xff ? 1 : 2));
        if (marker != 0 && marker != 0xff)
            return marker;
    }
    return 0;
}

static bool validate_scan(validator *v, span rest)
{
    if (rest.size > MOST_BYTES || !buffer_reserve(&v->unstuffed, rest.size + OVERRUN_BYTES))
        return false;
    const scan_tables *tables = v->tables;
    for (uint64_t left = tables->blocks, index = 0; left; index++) {
        const uint64_t first = 8 * v->unstuffed.size,
                       blocks = tables->interval_blocks < left ? tables->interval_blocks : left;
        left -= blocks;
        if (take_interval(&rest, &v->unstuffed) !=
            (left ? MARKER_RST0 + (int)(index % 8) : MARKER_EOI))
            return false;
        memset(v->unstuffed.data + v->unstuffed.size, 0, OVERRUN_BYTES);
        if (!add_interval(v, first, blocks))
            return false;
    }
    return walk_queued(v);
}

bool jpeg_validate(span jpeg)
{
    scan_tables *tables = scan_tables_read(&jpeg);
    validator v = {.tables = tables};
    const bool whole = tables && validate_scan(&v, jpeg);
    buffer_free(&v.unstuffed);
    free(tables);
    return whole;
}
