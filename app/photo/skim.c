#include "photo/skim.h"

#include <endian.h>
#include <stdlib.h>
#include <string.h>

#include "photo/jpeg_markers.h"

enum {
    LONGEST_CODE = 16,
    LEAP_BITS = 12,
    BLOCK_END = 64,
    MOST_BLOCKS = 10,                                      /* in a coded unit */
    OVERRUN_BYTES = MOST_BLOCKS * BLOCK_END * 32 / 8 + 16, /* the most that a unit can read */
    SPARE_BITS = 64 /* after the last unit; libjpeg does not notice as few */
};

/* Passing over one symbol or several, with their magnitudes. */
typedef struct move {
    _Alignas(4) uint8_t bits; /* 0 for no valid code */
    uint8_t coefficients;     /* BLOCK_END or more ends the block; a DC symbol also ends a leap */
    uint8_t before_last;      /* the coefficients of all symbols but the last */
} move;

/* Both are indexed by the next bits of the stream. */
typedef struct code_table {
    move leaps[1 << LEAP_BITS], steps[1 << LONGEST_CODE];
    uint8_t lengths[1 << LEAP_BITS]; /* of the code alone, if it is that short */
} code_table;

typedef struct skimmer {
    span codes[2][2]; /* DC and AC, as in the file; baseline has two of each */
    code_table tables[2][2];
    span frame;
    uint64_t units, restart_interval;
    int block_count;
    const code_table *blocks[MOST_BLOCKS][2];
} skimmer;

static move move_of(int length, int symbol, bool ac)
{
    const int run = symbol >> 4, magnitude = symbol & 15;
    if (!ac)
        return (move){run ? 0 : length + magnitude, .coefficients = BLOCK_END};
    return (move){length + magnitude, .coefficients = magnitude || run == 15 ? run + 1 : BLOCK_END};
}

static void add_leaps(code_table *t)
{
    for (unsigned index = 0; index < 1 << LEAP_BITS; index++) {
        move leap = {.before_last = BLOCK_END};
        while (leap.bits < LEAP_BITS && leap.coefficients < BLOCK_END) {
            const unsigned rest = index << leap.bits & ((1 << LEAP_BITS) - 1);
            if (!t->lengths[rest] || leap.bits + t->lengths[rest] > LEAP_BITS)
                break;
            const move step = t->steps[rest << (LONGEST_CODE - LEAP_BITS)];
            leap = (move){leap.bits + step.bits, leap.coefficients + step.coefficients,
                          .before_last = leap.coefficients};
        }
        t->leaps[index] = leap;
    }
}

/* `codes` is the count for each length, then the symbols. `t` starts as zeros. */
static bool build_table(code_table *t, span codes, bool ac)
{
    size_t next = 0, symbol = LONGEST_CODE;
    for (int length = 1; codes.size && length <= LONGEST_CODE; length++) {
        for (int i = 0; i < codes.data[length - 1]; i++) {
            const move step = move_of(length, codes.data[symbol++], ac);
            const size_t end = next + (1U << (LONGEST_CODE - length));
            if (end >= 1 << LONGEST_CODE)
                return false;
            for (; next < end; next++) {
                t->steps[next] = step;
                t->lengths[next >> (LONGEST_CODE - LEAP_BITS)] = length <= LEAP_BITS ? length : 0;
            }
        }
    }
    add_leaps(t);
    return true;
}

static bool take_codes(skimmer *s, span body)
{
    while (body.size) {
        size_t size = LONGEST_CODE;
        for (int length = 1; length <= LONGEST_CODE; length++)
            size += span_number(body, length, 1, BIG);
        if (*body.data & ~0x11 || size >= body.size)
            return false;
        s->codes[*body.data >> 4][*body.data & 1] = span_part(body, 1, size);
        body = span_from(body, 1 + size);
    }
    return true;
}

/* The frame is a depth, a height, a width, a count, and each component's id, sampling and
 * quantizer. The scan is a count, and each component's id and code tables. */
static bool plan_scan(skimmer *s, span scan)
{
    if (s->frame.size != 6 + 3 * 3 || scan.size != 1 + 3 * 2 + 3)
        return false;
    unsigned widest = 1, tallest = 1;
    for (int c = 0; c < 3; c++) {
        const uint8_t *component = s->frame.data + 6 + 3 * c, tables = scan.data[2 + 2 * c];
        const unsigned across = component[1] >> 4, down = component[1] & 15;
        if (component[0] != scan.data[1 + 2 * c] || tables & ~0x11 || !across || !down ||
            s->block_count + across * down > MOST_BLOCKS)
            return false;
        for (unsigned i = 0; i < across * down; i++, s->block_count++) {
            s->blocks[s->block_count][0] = &s->tables[0][tables >> 4];
            s->blocks[s->block_count][1] = &s->tables[1][tables & 1];
        }
        widest = across > widest ? across : widest;
        tallest = down > tallest ? down : tallest;
    }
    s->units = (span_number(s->frame, 1, 2, BIG) + 8 * tallest - 1) / (8 * tallest) *
               ((span_number(s->frame, 3, 2, BIG) + 8 * widest - 1) / (8 * widest));
    for (int i = 0; i < 4; i++)
        if (!build_table(&s->tables[i / 2][i % 2], s->codes[i / 2][i % 2], i / 2))
            return false;
    return s->units > 0;
}

typedef struct bit_reader {
    const uint8_t *next;
    uint64_t window; /* the first `count` bits are the stream's next */
    unsigned count;
} bit_reader;

static unsigned peek(bit_reader *r, int bits)
{
    uint64_t word;
    memcpy(&word, r->next, sizeof word);
    r->window |= be64toh(word) >> r->count;
    r->next += (63 - r->count) >> 3;
    r->count |= 56;
    return (unsigned)(r->window >> (64 - bits));
}

static bool pass(bit_reader *r, move m)
{
    r->window <<= m.bits;
    r->count -= m.bits;
    return m.bits;
}

/* A leap, unless it would run on into the next block from coefficient `k`. */
static inline move next_move(bit_reader *r, const code_table *t, int k)
{
    const move leap = t->leaps[peek(r, LEAP_BITS)];
    return k + leap.before_last < BLOCK_END ? leap : t->steps[peek(r, LONGEST_CODE)];
}

static bool skim_block(bit_reader *r, const code_table *dc, const code_table *ac)
{
    if (!pass(r, next_move(r, dc, 0)))
        return false;
    for (int k = 1; k < BLOCK_END;) {
        const move m = next_move(r, ac, k);
        if (!pass(r, m))
            return false;
        k += m.coefficients;
    }
    return true;
}

/* `data` has no stuffed bytes, and OVERRUN_BYTES of room after it. */
static bool skim_interval(const skimmer *s, span data, uint64_t units)
{
    bit_reader r = {.next = data.data};
    uint64_t used = 0;
    for (uint64_t unit = 0; unit < units; unit++) {
        for (int b = 0; b < s->block_count; b++)
            if (!skim_block(&r, s->blocks[b][0], s->blocks[b][1]))
                return false;
        used = 8 * (uint64_t)(r.next - data.data) - r.count;
        if (used > 8 * data.size)
            return false;
    }
    return 8 * data.size - used < SPARE_BITS;
}

/* Moves the coded bytes up to the next marker into `plain`. Returns that marker, or 0. */
static int take_interval(span *rest, buffer *plain)
{
    plain->size = 0;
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

static bool skim_scan(const skimmer *s, span rest)
{
    static const uint8_t zeros[OVERRUN_BYTES];
    buffer plain = {0};
    buffer_reserve(&plain, rest.size + sizeof zeros);
    bool ok = true;
    for (uint64_t left = s->units, index = 0; ok && left; index++) {
        const uint64_t units =
            s->restart_interval && s->restart_interval < left ? s->restart_interval : left;
        left -= units;
        ok = take_interval(&rest, &plain) == (left ? MARKER_RST0 + (int)(index % 8) : MARKER_EOI);
        const size_t size = plain.size;
        buffer_add(&plain, (span){zeros, sizeof zeros});
        ok = ok && !plain.failed && skim_interval(s, (span){plain.data, size}, units);
    }
    buffer_free(&plain);
    return ok;
}

bool skim_finds_whole(span jpeg)
{
    skimmer *s = calloc(1, sizeof *s);
    segment part = {0};
    bool ok = s != NULL;
    while (ok && part.marker != MARKER_SOS) {
        ok = segment_next(&jpeg, &part) && (part.marker != MARKER_DHT || take_codes(s, part.body));
        if (part.marker == MARKER_SOF0 || part.marker == MARKER_SOF1)
            s->frame = part.body;
        else if (part.marker == MARKER_DRI)
            s->restart_interval = span_number(part.body, 0, 2, BIG);
    }
    ok = ok && plan_scan(s, part.body) && skim_scan(s, jpeg);
    free(s);
    return ok;
}
