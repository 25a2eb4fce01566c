#include "photo/jpeg/huffman.h"

#include <stdlib.h>

#include "photo/jpeg/segments.h"

enum {
    DC,
    AC,
    NO_DC = 2, /* the `multi` tables for the middle of a block */
    LOOKAHEAD_STRIDE =
        1 << (LONGEST_CODE - LOOKAHEAD_BITS) /* `single` entries for each of `multi` */
};

typedef struct header {
    span codes[2][2]; /* the count for each length, then the symbols */
    span frame, scan;
    uint64_t restart_mcus;
    bool has_quantizers[UINT8_MAX + 1]; /* by their id */
} header;

/* One Huffman table, while `multi` is being built. */
typedef struct code_table {
    delta *single;
    uint8_t lengths[1 << LOOKAHEAD_BITS]; /* of each code; 0 if it is longer than the index */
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
static void take_quantizers(header *h, span body)
{
    for (; body.size; body = span_from(body, 1 + BLOCK_COEFFICIENTS * (1 + (*body.data >> 4))))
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
            take_quantizers(h, part.body);
        else if (part.marker == MARKER_DRI)
            h->restart_mcus = span_number(part.body, 0, 2, BIG);
    }
    h->scan = part.body;
    return true;
}

static delta single_entry(int length, int symbol, int kind)
{
    const int run = symbol >> 4, magnitude = symbol & 15;
    const delta bits = (delta)(length + magnitude) * DELTA_BIT;
    if (kind == DC)
        return run ? 0 : bits + DELTA_COEFFICIENT;
    return bits + (magnitude || run == 15 ? (run + 1) * DELTA_COEFFICIENT
                                          : DELTA_END_OF_BLOCK + DELTA_BLOCK);
}

static bool fill_single(code_table *t, span codes, int kind)
{
    size_t next = 0, symbol = LONGEST_CODE;
    for (int length = 1; codes.size && length <= LONGEST_CODE; length++) {
        for (int i = 0; i < codes.data[length - 1]; i++) {
            const delta entry = single_entry(length, codes.data[symbol++], kind);
            const size_t end = next + (1U << (LONGEST_CODE - length));
            if (!entry || end >= 1 << LONGEST_CODE)
                return false;
            for (size_t at = next; length <= LOOKAHEAD_BITS && at < end; at += LOOKAHEAD_STRIDE)
                t->lengths[at / LOOKAHEAD_STRIDE] = length;
            for (; next < end; next++)
                t->single[next] = entry;
        }
    }
    return true;
}

static delta multi_entry(unsigned bits, const code_table *first, const code_table *others)
{
    delta sum = 0;
    for (const code_table *t = first; !(sum & DELTA_END_OF_BLOCK); t = others) {
        const unsigned used = sum / DELTA_BIT, rest = bits << used & ((1 << LOOKAHEAD_BITS) - 1);
        const delta longer = sum + t->single[rest * LOOKAHEAD_STRIDE];
        if (!t->lengths[rest] || used + t->lengths[rest] > LOOKAHEAD_BITS ||
            longer & DELTA_BLOCK_FULL)
            break;
        sum = longer;
    }
    return sum ? sum : DELTA_BLOCK_FULL;
}

static bool fill_tables(scan_tables *tables, const header *h)
{
    code_table codes[2][2];
    for (int kind = DC; kind <= AC; kind++) {
        for (int id = 0; id < 2; id++) {
            codes[kind][id] = (code_table){.single = tables->single[kind][id]};
            if (!fill_single(&codes[kind][id], h->codes[kind][id], kind))
                return false;
        }
    }
    for (int dc = 0; dc <= NO_DC; dc++)
        for (int ac = 0; ac < 2; ac++)
            for (unsigned bits = 0; bits < 1 << LOOKAHEAD_BITS; bits++)
                tables->multi[dc][ac][bits] = multi_entry(
                    bits, dc == NO_DC ? &codes[AC][ac] : &codes[DC][dc], &codes[AC][ac]);
    return true;
}

static uint64_t mcus_along(span frame, int offset, unsigned blocks)
{
    return (span_number(frame, offset, 2, BIG) + 8 * blocks - 1) / (8 * blocks);
}

/* Chains the states of an MCU's blocks in a loop, and counts the picture's blocks. The frame header
 * is a depth, a height, a width, a count, and each component's id, sampling and quantizer. The scan
 * header is a count, and each component's id and Huffman tables. */
static bool link_states(scan_tables *tables, const header *h)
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
            scan_state *block = tables->states[count++];
            block[0] = (scan_state){.single = tables->single[DC][dc], tables->multi[dc][ac]};
            block[1] = (scan_state){.single = tables->single[AC][ac], tables->multi[NO_DC][ac]};
        }
        widest = across > widest ? across : widest;
        tallest = down > tallest ? down : tallest;
    }
    for (unsigned b = 0; b < count; b++) {
        for (scan_state *p = tables->states[b]; p < tables->states[b] + 2; p++) {
            p->next[false] = &tables->states[b][1];
            p->next[true] = &tables->states[(b + 1) % count][0];
        }
    }
    tables->blocks = count * mcus_along(h->frame, 1, tallest) * mcus_along(h->frame, 3, widest);
    tables->interval_blocks = h->restart_mcus ? count * h->restart_mcus : tables->blocks;
    return tables->blocks > 0;
}

scan_tables *scan_tables_read(span *jpeg)
{
    header h = {0};
    scan_tables *tables = calloc(1, sizeof *tables);
    if (tables && read_header(jpeg, &h) && link_states(tables, &h) && fill_tables(tables, &h))
        return tables;
    free(tables);
    return NULL;
}
