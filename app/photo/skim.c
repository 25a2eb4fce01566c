/* Each code must be read to find the next, which leaves a core waiting for its loads. So the stream
 * is cut into stretches, and several are followed side by side. Huffman codes fall into step
 * wherever one starts: a stretch is entered from a little before it, and counts if the one before
 * it ends at that very block. */
#include "photo/skim.h"

#include <endian.h>
#include <stdlib.h>
#include <string.h>

#include "photo/codebook.h"
#include "photo/jpeg_markers.h"

enum {
    ABREAST = 5,
    STRETCH_BITS = 8 * 32768, /* few enough that its blocks do not carry into MOVE_BIT */
    RUN_UP_BITS = 8 * 1024,
    SPARE_BITS = 7,                                   /* that fill the last byte of an interval */
    OVERRUN_BYTES = BLOCK_END * LONGEST_MOVE / 8 + 16 /* what a block can read past the end */
};

/* A cursor has room for four times as many. */
#define MOST_BYTES (1ULL << 32)

typedef struct cursor {
    uint64_t moves; /* their sum, less the coefficients of the blocks that have ended */
    const place *place;
    bool flawed; /* it has met a code that is not in the table, or overfills its block */
} cursor;

/* From the first block that begins at or after bit `start`, to the first at or after `stop`. */
typedef struct stretch {
    uint64_t start, stop;
    bool opens, closes; /* its restart interval */
    uint64_t interval_end, interval_blocks;
} stretch;

typedef struct skimmer {
    const codebook *book;
    buffer plain; /* the coded data so far, without markers and stuffing */
    stretch waiting[ABREAST];
    int waiting_count;
    cursor reached;  /* by the stretches before those */
    uint64_t blocks; /* that they have found in this interval */
} skimmer;

static uint64_t bit_of(cursor c)
{
    return c.moves / MOVE_BIT;
}

static uint64_t blocks_of(cursor c)
{
    return c.moves % MOVE_BIT / MOVE_BLOCK;
}

/* At the same start of a block, with nothing counted yet. */
static cursor afresh(cursor c)
{
    return (cursor){bit_of(c) * MOVE_BIT, c.place, false};
}

/* For a leap that might run on into the next block, or a code that is too long for one. */
static inline uint64_t after_step(cursor *c, uint64_t word)
{
    const move step = c->place->steps[word >> (64 - LONGEST_CODE)];
    const uint64_t moves = c->moves + step;
    if (!step || moves % MOVE_ENDS_BLOCK > BLOCK_END) {
        c->flawed = true; /* yet it goes on, since a run-up starts out of step */
        return c->moves + MOVE_BIT + MOVE_ENDS_BLOCK;
    }
    return moves & MOVE_FILLS_BLOCK ? moves + MOVE_ENDS_BLOCK + MOVE_BLOCK : moves;
}

static inline void advance(cursor *c, const uint8_t *data)
{
    uint64_t word;
    memcpy(&word, data + bit_of(*c) / 8, sizeof word);
    word = be64toh(word) << bit_of(*c) % 8;
    uint64_t moves = c->moves + c->place->leaps[word >> (64 - LEAP_BITS)];
    if (__builtin_expect(moves & MOVE_FILLS_BLOCK, false))
        moves = after_step(c, word);
    const uint64_t ended = moves & MOVE_ENDS_BLOCK;
    c->moves = ended ? moves - moves % MOVE_BLOCK : moves;
    c->place = c->place->then[ended / MOVE_ENDS_BLOCK];
}

/* To the first block that begins at or after `stop`. */
static cursor follow(cursor c, uint64_t stop, const uint8_t *data)
{
    while (bit_of(c) < stop || c.moves % MOVE_BLOCK)
        advance(&c, data);
    return c;
}

static void follow_abreast(cursor c[restrict ABREAST], const uint64_t stops[ABREAST],
                           const uint8_t *data)
{
    for (uint64_t safe = 1; safe;) {
        safe = UINT64_MAX;
        for (int i = 0; i < ABREAST; i++) {
            const uint64_t room = (stops[i] - bit_of(c[i])) / LONGEST_MOVE;
            safe = room < safe ? room : safe;
        }
        for (uint64_t m = 0; m < safe; m++)
#pragma GCC unroll ABREAST
            for (int i = 0; i < ABREAST; i++)
                advance(&c[i], data);
    }
    for (int i = 0; i < ABREAST; i++)
        c[i] = follow(c[i], stops[i], data);
}

/* Counts a stretch that was followed from `entry` to `end`, or again if that was out of step. */
static bool settle(skimmer *s, const stretch *part, cursor entry, cursor end)
{
    if (part->opens)
        s->blocks = 0;
    else if (entry.moves != s->reached.moves || entry.place != s->reached.place)
        end = follow(s->reached, part->stop, s->plain.data);
    while (part->closes && s->blocks + blocks_of(end) < part->interval_blocks &&
           bit_of(end) < part->interval_end)
        end = follow(end, bit_of(end) + 1, s->plain.data);
    s->blocks += blocks_of(end);
    s->reached = afresh(end);
    return !end.flawed && bit_of(end) <= part->interval_end &&
           (!part->closes || s->blocks == part->interval_blocks);
}

static bool follow_waiting(skimmer *s)
{
    cursor entries[ABREAST], ends[ABREAST];
    uint64_t starts[ABREAST], stops[ABREAST];
    for (int i = 0; i < ABREAST; i++) {
        const stretch part = i < s->waiting_count ? s->waiting[i] : (stretch){.opens = true};
        starts[i] = part.start;
        stops[i] = part.stop;
        entries[i] = (cursor){(part.start - (part.opens ? 0 : RUN_UP_BITS)) * MOVE_BIT,
                              &s->book->places[0][0], false};
    }
    follow_abreast(entries, starts, s->plain.data);
    for (int i = 0; i < ABREAST; i++)
        ends[i] = entries[i] = afresh(entries[i]);
    follow_abreast(ends, stops, s->plain.data);
    for (int i = 0; i < s->waiting_count; i++)
        if (!settle(s, &s->waiting[i], entries[i], ends[i]))
            return false;
    s->waiting_count = 0;
    return true;
}

/* Takes the interval that runs from bit `first` to the end of s->plain. */
static bool add_interval(skimmer *s, uint64_t first, uint64_t blocks)
{
    const uint64_t end = 8 * s->plain.size;
    if (end == first)
        return false;
    for (uint64_t start = first;; start += STRETCH_BITS) {
        const bool closes = end - start < STRETCH_BITS + STRETCH_BITS / 2;
        const uint64_t stop = closes ? end - SPARE_BITS : start + STRETCH_BITS;
        s->waiting[s->waiting_count++] =
            (stretch){start, stop, start == first, closes, end, blocks};
        if (s->waiting_count == ABREAST && !follow_waiting(s))
            return false;
        if (closes)
            return true;
    }
}

/* Adds the coded bytes up to the next marker to `plain`. Returns that marker, or 0. */
static int take_interval(span *rest, buffer *plain)
{
    while (rest->size) {
        const uint8_t *at = memchr(rest->data, 0xff, rest->size - 1);
        if (!at)
            break;
        const int marker = at[1];
        buffer_add(plain, (span){rest->data, at - rest->data + (marker == 0)});
        *rest = span_from(*rest, at - rest->data + (marker == 0xff ? 1 : 2));
        if (marker != 0 && marker != 0xff)
            return marker;
    }
    return 0;
}

static bool skim_scan(skimmer *s, span rest)
{
    if (rest.size > MOST_BYTES || !buffer_reserve(&s->plain, rest.size + OVERRUN_BYTES))
        return false;
    const codebook *book = s->book;
    for (uint64_t left = book->blocks, index = 0; left; index++) {
        const uint64_t first = 8 * s->plain.size,
                       blocks = book->interval_blocks < left ? book->interval_blocks : left;
        left -= blocks;
        if (take_interval(&rest, &s->plain) != (left ? MARKER_RST0 + (int)(index % 8) : MARKER_EOI))
            return false;
        memset(s->plain.data + s->plain.size, 0, OVERRUN_BYTES);
        if (!add_interval(s, first, blocks))
            return false;
    }
    return follow_waiting(s);
}

bool skim_finds_whole(span jpeg)
{
    codebook *book = codebook_read(&jpeg);
    skimmer s = {.book = book};
    const bool whole = book && skim_scan(&s, jpeg);
    buffer_free(&s.plain);
    free(book);
    return whole;
}
