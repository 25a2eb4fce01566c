/* A JPEG's Huffman codes, arranged for passing over several of them at a step. */
#ifndef APP_PHOTO_CODEBOOK_H
#define APP_PHOTO_CODEBOOK_H

#include "base/bytes.h"

enum {
    LONGEST_CODE = 16,
    LONGEST_MOVE = LONGEST_CODE + 15,
    LEAP_BITS = 12,
    BLOCK_END = 64,
    MOST_BLOCKS = 10 /* in a coded unit */
};

/* Passing over one symbol or several of one block, with their magnitudes. A move is a sum of these
 * fields, so that one addition both takes a reader on and counts for it. */
typedef uint32_t move;
enum {
    MOVE_COEFFICIENT = 1,
    MOVE_FILLS_BLOCK = BLOCK_END, /* coefficients carry into it */
    MOVE_ENDS_BLOCK = 1 << 7,
    MOVE_BLOCK = 1 << 8,
    MOVE_BIT = 1 << 27
};

/* The start or the inside of one of a unit's blocks. */
typedef struct place {
    /* One symbol, by the next LONGEST_CODE bits; 0 for no valid code. */
    const move *steps;
    /* All whose codes lie within the next LEAP_BITS; MOVE_FILLS_BLOCK if there are none. */
    const move *leaps;
    const struct place *then[2]; /* by whether the move has ended the block */
} place;

typedef struct codebook {
    uint64_t blocks, interval_blocks; /* in the picture, and between restart markers */
    place places[MOST_BLOCKS][2];
    move steps[2][2][1 << LONGEST_CODE]; /* DC and AC; baseline has two tables of each */
    move leaps[3][2][1 << LEAP_BITS];    /* from either DC table or from none, into each AC table */
} codebook;

/* Leaves `jpeg` at the coded data. NULL unless it has three components in one baseline scan, and
 * sound tables for them. The result is for free(). */
codebook *codebook_read(span *jpeg);

#endif
