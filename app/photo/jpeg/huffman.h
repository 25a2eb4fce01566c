/* A JPEG's Huffman codes, as look-up tables that skip several symbols at once. A symbol here
 * includes the magnitude bits that follow its code. */
#ifndef APP_PHOTO_JPEG_HUFFMAN_H
#define APP_PHOTO_JPEG_HUFFMAN_H

#include "base/bytes.h"

enum {
    LONGEST_CODE = 16,
    LONGEST_SYMBOL = LONGEST_CODE + 15,
    LOOKAHEAD_BITS = 12,
    BLOCK_COEFFICIENTS = 64,
    MOST_BLOCKS = 10 /* in an MCU */
};

/* A table entry: what skipping some symbols of one block adds to a reader's counters. The counters
 * are bit fields of one integer, so that a single addition updates them all. */
typedef uint32_t delta;
enum {
    DELTA_COEFFICIENT = 1,                 /* bits 0 to 5 count the block's coefficients */
    DELTA_BLOCK_FULL = BLOCK_COEFFICIENTS, /* their carry */
    DELTA_END_OF_BLOCK = 1 << 7,           /* a flag */
    DELTA_BLOCK = 1 << 8,                  /* bits 8 to 26 count finished blocks */
    DELTA_BIT = 1 << 27                    /* the rest count bits of input */
};

/* The tables that apply at the start of one of an MCU's blocks, or after its DC symbol. */
typedef struct scan_state {
    /* Skips one symbol. Indexed by the next LONGEST_CODE bits; 0 for an invalid code. */
    const delta *single;
    /* Skips every symbol whose code is within the next LOOKAHEAD_BITS. If none is, the entry is
     * DELTA_BLOCK_FULL, which sends the reader to `single`. */
    const delta *multi;
    const struct scan_state *next[2]; /* indexed by whether the block has ended */
} scan_state;

typedef struct scan_tables {
    uint64_t blocks, interval_blocks;       /* in the picture, and between restart markers */
    scan_state states[MOST_BLOCKS][2];      /* [block][past its DC symbol] */
    delta single[2][2][1 << LONGEST_CODE];  /* [DC or AC][table id] */
    delta multi[3][2][1 << LOOKAHEAD_BITS]; /* [DC table id, or 2 for none][AC table id] */
} scan_tables;

/* Advances `jpeg` to the coded data. NULL unless it has three components in one baseline scan, and
 * valid tables for them. The caller frees the result. */
scan_tables *scan_tables_read(span *jpeg);

#endif
