#include "photo/codebook.h"

#include <stdlib.h>

#include "photo/jpeg_markers.h"

enum {
    DC,
    AC,
    INSIDE = 2,                                    /* the leaps that begin with no DC symbol */
    STEPS_A_LEAP = 1 << (LONGEST_CODE - LEAP_BITS) /* in their tables */
};

typedef struct header {
    span codes[2][2]; /* the count for each length, then the symbols */
    span frame, scan;
    uint64_t restart_units;
    bool has_quantizers[UINT8_MAX + 1]; /* by their id */
} header;

/* One of the header's tables. */
typedef struct code_table {
    move *steps;
    uint8_t lengths[1 << LEAP_BITS]; /* of the code alone, if it is that short */
} code_table;

static bool take_codes(header *h, span body)
{
    while (body.size) {
        size_t size = LONGEST_CODE;
        for (int length = 1; length <= LONGEST_CODE; length++)
            size += span_number(body, length, 1, BIG);
        if (*body.data & ~0x11 || size >= body.size)
            return false;
        h->codes[*body.data >> 4][*body.data & 1] = span_part(body, 1, size);
        body = span_from(body, 1 + size);
    }
    return true;
}

/* Each table is an id, then 64 numbers of the width that the id's upper half gives. */
static void note_quantizers(header *h, span body)
{
    for (; body.size; body = span_from(body, 1 + BLOCK_END * (1 + (*body.data >> 4))))
        h->has_quantizers[*body.data & 15] = true;
}

static bool read_header(span *jpeg, header *h)
{
    segment part = {0};
    while (part.marker != MARKER_SOS) {
        if (!segment_next(jpeg, &part) || (part.marker == MARKER_DHT && !take_codes(h, part.body)))
            return false;
        if (part.marker == MARKER_SOF0 || part.marker == MARKER_SOF1)
            h->frame = part.body;
        else if (part.marker == MARKER_DQT)
            note_quantizers(h, part.body);
        else if (part.marker == MARKER_DRI)
            h->restart_units = span_number(part.body, 0, 2, BIG);
    }
    h->scan = part.body;
    return true;
}

static move step_of(int length, int symbol, int kind)
{
    const int run = symbol >> 4, magnitude = symbol & 15;
    const move bits = (move)(length + magnitude) * MOVE_BIT;
    if (kind == DC)
        return run ? 0 : bits + MOVE_COEFFICIENT;
    return bits +
           (magnitude || run == 15 ? (run + 1) * MOVE_COEFFICIENT : MOVE_ENDS_BLOCK + MOVE_BLOCK);
}

static bool fill_steps(code_table *t, span codes, int kind)
{
    size_t next = 0, symbol = LONGEST_CODE;
    for (int length = 1; codes.size && length <= LONGEST_CODE; length++) {
        for (int i = 0; i < codes.data[length - 1]; i++) {
            const move step = step_of(length, codes.data[symbol++], kind);
            const size_t end = next + (1U << (LONGEST_CODE - length));
            if (!step || end >= 1 << LONGEST_CODE)
                return false;
            for (size_t at = next; length <= LEAP_BITS && at < end; at += STEPS_A_LEAP)
                t->lengths[at / STEPS_A_LEAP] = length;
            for (; next < end; next++)
                t->steps[next] = step;
        }
    }
    return true;
}

static move leap_of(unsigned bits, const code_table *first, const code_table *others)
{
    move leap = 0;
    for (const code_table *t = first; !(leap & MOVE_ENDS_BLOCK); t = others) {
        const unsigned used = leap / MOVE_BIT, rest = bits << used & ((1 << LEAP_BITS) - 1);
        const move further = leap + t->steps[rest * STEPS_A_LEAP];
        if (!t->lengths[rest] || used + t->lengths[rest] > LEAP_BITS || further & MOVE_FILLS_BLOCK)
            break;
        leap = further;
    }
    return leap ? leap : MOVE_FILLS_BLOCK;
}

static bool fill_moves(codebook *book, const header *h)
{
    code_table tables[2][2];
    for (int kind = DC; kind <= AC; kind++) {
        for (int id = 0; id < 2; id++) {
            tables[kind][id] = (code_table){.steps = book->steps[kind][id]};
            if (!fill_steps(&tables[kind][id], h->codes[kind][id], kind))
                return false;
        }
    }
    for (int dc = 0; dc <= INSIDE; dc++)
        for (int ac = 0; ac < 2; ac++)
            for (unsigned bits = 0; bits < 1 << LEAP_BITS; bits++)
                book->leaps[dc][ac][bits] = leap_of(
                    bits, dc == INSIDE ? &tables[AC][ac] : &tables[DC][dc], &tables[AC][ac]);
    return true;
}

static uint64_t units_along(span frame, int offset, unsigned blocks)
{
    return (span_number(frame, offset, 2, BIG) + 8 * blocks - 1) / (8 * blocks);
}

/* The frame is a depth, a height, a width, a count, and each component's id, sampling and
 * quantizer. The scan is a count, and each component's id and code tables. */
static bool plan_scan(codebook *book, const header *h)
{
    if (h->frame.size != 6 + 3 * 3 || h->scan.size != 1 + 3 * 2 + 3)
        return false;
    unsigned count = 0, widest = 1, tallest = 1;
    for (int c = 0; c < 3; c++) {
        const uint8_t *component = h->frame.data + 6 + 3 * c, *coding = h->scan.data + 1 + 2 * c;
        const unsigned across = component[1] >> 4, down = component[1] & 15;
        const unsigned dc = coding[1] >> 4, ac = coding[1] & 15;
        if (component[0] != coding[0] || !h->has_quantizers[component[2]] || dc > 1 || ac > 1 ||
            !across || !down || count + across * down > MOST_BLOCKS)
            return false;
        for (unsigned i = 0; i < across * down; i++) {
            place *block = book->places[count++];
            block[0] = (place){.steps = book->steps[DC][dc], book->leaps[dc][ac]};
            block[1] = (place){.steps = book->steps[AC][ac], book->leaps[INSIDE][ac]};
        }
        widest = across > widest ? across : widest;
        tallest = down > tallest ? down : tallest;
    }
    for (unsigned b = 0; b < count; b++) {
        for (place *p = book->places[b]; p < book->places[b] + 2; p++) {
            p->then[false] = &book->places[b][1];
            p->then[true] = &book->places[(b + 1) % count][0];
        }
    }
    book->blocks = count * units_along(h->frame, 1, tallest) * units_along(h->frame, 3, widest);
    book->interval_blocks = h->restart_units ? count * h->restart_units : book->blocks;
    return book->blocks > 0;
}

codebook *codebook_read(span *jpeg)
{
    header h = {0};
    codebook *book = calloc(1, sizeof *book);
    if (book && read_header(jpeg, &h) && plan_scan(book, &h) && fill_moves(book, &h))
        return book;
    free(book);
    return NULL;
}
