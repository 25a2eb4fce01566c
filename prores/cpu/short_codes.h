/* Most runs and levels are short enough to be read with one lookup, which suits a CPU better than
 * the formulas that fill the table. */
#ifndef PRORES_CPU_SHORT_CODES_H
#define PRORES_CPU_SHORT_CODES_H

#include "math/decoding.h"

enum {
    SHORT_CODE_BITS = 10,
    CONTEXTS = 6 * 6, /* the different VLCs for runs, times those for levels */
};

typedef struct short_code {
    uint8_t length; /* 0 if the code is longer than SHORT_CODE_BITS */
    uint8_t run;
    int8_t level;
    uint8_t context; /* for the next code */
} short_code;

typedef struct short_codes {
    short_code entries[CONTEXTS][1 << SHORT_CODE_BITS]; /* by the next bits */
    run_level examples[CONTEXTS];                       /* a pair that leads to each context */
    uint8_t contexts[16][10];                           /* by the previous run and level */
} short_codes;

void prores_fill_short_codes(short_codes *codes);

INLINE int context_after(const short_codes *codes, run_level pair)
{
    return codes->contexts[min_int(pair.run, 15)][min_int(abs_int(pair.level), 9)];
}

/* The same as read_ac, damage included. */
INLINE bool read_ac_by_table(const short_codes *codes, bit_reader *in, int stuffing, int blocks,
                             int16_t *levels)
{
    const short_code *row =
        codes->entries[context_after(codes, (run_level){FIRST_RUN, FIRST_LEVEL})];
    for (int position = blocks - 1; in->left > stuffing;) {
        /* Bits are left from the last refill, so the lookup need not wait for this one. */
        const short_code *entry = &row[in->window >> (64 - SHORT_CODE_BITS)];
        run_level pair = {entry->run, entry->level};
        refill(in);
        if (__builtin_expect(entry->length, 1)) {
            skip(in, entry->length);
            row = codes->entries[entry->context];
        } else {
            pair = codes->examples[(row - codes->entries[0]) >> SHORT_CODE_BITS];
            if (!read_run_level(in, &pair) || in->valid < 0 || in->left < 0)
                return false;
            refill(in);
            row = codes->entries[context_after(codes, pair)];
        }
        position += pair.run + 1;
        if (position >= 64 * blocks || in->left < 0)
            return false;
        levels[position] = (int16_t)pair.level;
    }
    return true;
}

#endif
