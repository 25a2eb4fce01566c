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
    TAIL_BYTES = 1 << 15,
    SPARE_BITS = 64 /* after the last unit; libjpeg does not notice as few */
};

/* Passing over one symbol or several, with their magnitudes. */
typedef struct move {
    _Alignas(4) uint8_t bits; /* 0 for no valid code */
    uint8_t coefficients;     /* BLOCK_END or more ends the block; a DC symbol also ends a leap */
    uint8_t before_last;      /* the coefficients of all symbols but the last */
    uint8_t magnitude;        /* the bits of a single AC value */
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
    unsigned unit_width, unit_height;
    int block_count;
    const code_table *blocks[MOST_BLOCKS][2];
} skimmer;

static move move_of(int length, int symbol, bool ac)
{
    const int run = symbol >> 4, magnitude = symbol & 15;
    if (!ac)
        return (move){run ? 0 : length + magnitude, .coefficients = BLOCK_END};
    return (move){length + magnitude, .coefficients = magnitude || run == 15 ? run + 1 : BLOCK_END,
                  .magnitude = magnitude};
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
    s->unit_width = 8 * widest;
    s->unit_height = 8 * tallest;
    s->units = (span_number(s->frame, 1, 2, BIG) + s->unit_height - 1) / s->unit_height *
               ((span_number(s->frame, 3, 2, BIG) + s->unit_width - 1) / s->unit_width);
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

static inline bool skim_block(bit_reader *r, const code_table *dc, const code_table *ac)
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

static inline bool skim_unit(const skimmer *s, bit_reader *r)
{
    for (int b = 0; b < s->block_count; b++)
        if (!skim_block(r, s->blocks[b][0], s->blocks[b][1]))
            return false;
    return true;
}

/* Negative once the reader has run past the end. */
static int64_t bits_left(const bit_reader *r, span data)
{
    return 8 * (data.data + data.size - r->next) + r->count;
}

static bool skim_interval(const skimmer *s, span data, uint64_t units)
{
    bit_reader r = {.next = data.data};
    for (uint64_t unit = 0; unit < units; unit++)
        if (!skim_unit(s, &r) || bits_left(&r, data) < 0)
            return false;
    return bits_left(&r, data) < SPARE_BITS;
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

/* Gives a reader room to overrun what `plain` holds. */
static span padded(buffer *plain)
{
    static const uint8_t zeros[OVERRUN_BYTES];
    const size_t size = plain->size;
    buffer_add(plain, (span){zeros, sizeof zeros});
    return (span){plain->data, size};
}

static bool skim_scan(const skimmer *s, span rest)
{
    buffer plain = {0};
    buffer_reserve(&plain, rest.size + OVERRUN_BYTES);
    bool ok = true;
    for (uint64_t left = s->units, index = 0; ok && left; index++) {
        const uint64_t units =
            s->restart_interval && s->restart_interval < left ? s->restart_interval : left;
        left -= units;
        ok = take_interval(&rest, &plain) == (left ? MARKER_RST0 + (int)(index % 8) : MARKER_EOI);
        const span data = padded(&plain);
        ok = ok && !plain.failed && skim_interval(s, data, units);
    }
    buffer_free(&plain);
    return ok;
}

/* Leaves `jpeg` at the coded data. NULL for a kind that is not taken. */
static skimmer *read_header(span *jpeg)
{
    skimmer *s = calloc(1, sizeof *s);
    segment part = {0};
    bool ok = s != NULL;
    while (ok && part.marker != MARKER_SOS) {
        ok = segment_next(jpeg, &part) && (part.marker != MARKER_DHT || take_codes(s, part.body));
        if (part.marker == MARKER_SOF0 || part.marker == MARKER_SOF1)
            s->frame = part.body;
        else if (part.marker == MARKER_DRI)
            s->restart_interval = span_number(part.body, 0, 2, BIG);
    }
    if (ok && plan_scan(s, part.body))
        return s;
    free(s);
    return NULL;
}

bool skim_finds_whole(span jpeg)
{
    skimmer *s = read_header(&jpeg);
    const bool whole = s && skim_scan(s, jpeg);
    free(s);
    return whole;
}

static bool find_last_unit(const skimmer *s, span data, bit_reader *unit)
{
    bit_reader r = {.next = data.data};
    bool valid = false;
    while (bits_left(&r, data) >= 8) {
        *unit = r;
        valid = skim_unit(s, &r);
        if (!valid) /* not in step yet */
            pass(&r, (move){.bits = 1});
    }
    return valid && bits_left(&r, data) >= 0;
}

/* The block is known to be valid. */
static void read_block(bit_reader r, const code_table *const tables[2], int coefficients[64])
{
    pass(&r, tables[0]->steps[peek(&r, LONGEST_CODE)]);
    for (int k = 1; k < BLOCK_END;) {
        const move m = tables[1]->steps[peek(&r, LONGEST_CODE)];
        const int top = (1 << m.magnitude) - 1, digits = (int)peek(&r, m.bits) & top;
        pass(&r, m);
        k += m.coefficients;
        if (k <= BLOCK_END)
            coefficients[k - 1] = digits > top / 2 ? digits : digits - top;
    }
}

static void place_block(const skimmer *s, last_block *b)
{
    const int height = (int)span_number(s->frame, 1, 2, BIG),
              width = (int)span_number(s->frame, 3, 2, BIG);
    *b = (last_block){.x = width - 1 - (width - 1) % (int)s->unit_width,
                      .y = height - 1 - (height - 1) % (int)s->unit_height};
    b->width = width - b->x < 8 ? width - b->x : 8;
    b->height = height - b->y < 8 ? height - b->y : 8;
}

bool skim_last_block(span jpeg, last_block *b)
{
    skimmer *s = read_header(&jpeg);
    /* Restart markers hide a gap: the decoder finds its place again after one. */
    bool found = s && !s->restart_interval;
    span tail = span_from(jpeg, jpeg.size > TAIL_BYTES ? jpeg.size - TAIL_BYTES : 0);
    buffer plain = {0};
    bit_reader unit = {0};
    found = found && take_interval(&tail, &plain) == MARKER_EOI;
    const span data = padded(&plain);
    found = found && !plain.failed && find_last_unit(s, data, &unit);
    if (found) {
        place_block(s, b);
        read_block(unit, s->blocks[0], b->coefficients);
    }
    buffer_free(&plain);
    free(s);
    return found;
}
