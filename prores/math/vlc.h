/* ProRes's codewords: Rice codes for small values and exp-Golomb codes above them, from a VLC
 * that the previous value chooses. Nothing here reads a table, so loops vectorise. */
#ifndef PRORES_MATH_VLC_H
#define PRORES_MATH_VLC_H

#include "math/base.h"

typedef struct vlc {
    int rice_zeros; /* codewords with fewer leading zeros than this are Rice codes */
    int rice_order, golomb_order;
} vlc;

/* Picks one of up to 16 constants from 0 to 3, by shifting a word that holds them all. */
#define PICK(index, ...) \
    ((int)(PACK_16(__VA_ARGS__, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0) >> 2 * (index)&3))
#define PACK_16(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, ...)           \
    (PACK_4(a, b, c, d) | PACK_4(e, f, g, h) << 8 | PACK_4(i, j, k, l) << 16 | \
     PACK_4(m, n, o, p) << 24)
#define PACK_4(a, b, c, d) ((uint32_t)((a) + 4 * (b) + 16 * (c) + 64 * (d)))

/* What stands for the previous value at the start of a component. */
enum {
    FIRST_DC_CHANGE = 3,
    FIRST_RUN = 4,
    FIRST_LEVEL = 2,
};

INLINE vlc first_dc_vlc(void)
{
    const vlc code = {0, 0, 5};
    return code;
}

INLINE vlc dc_vlc(int previous_change)
{
    const int i = min_int(abs_int(previous_change), 3);
    const vlc code = {PICK(i, 0, 0, 2, 0), PICK(i, 0, 0, 2, 0), PICK(i, 0, 1, 3, 3)};
    return code;
}

INLINE vlc run_vlc(int previous_run)
{
    const int i = min_int(previous_run, 15);
    const vlc code = {PICK(i, 3, 3, 2, 2, 0, 2, 2, 2, 2, 0, 0, 0, 0, 0, 0, 0),
                      PICK(i, 0, 0, 0, 0, 0, 1, 1, 1, 1, 0, 0, 0, 0, 0, 0, 0),
                      PICK(i, 1, 1, 1, 1, 0, 2, 2, 2, 2, 1, 1, 1, 1, 1, 1, 2)};
    return code;
}

/* A level is a magnitude from 1 up. Its codeword holds one less. */
INLINE vlc level_vlc(int previous_level)
{
    const int i = min_int(previous_level, 9);
    const vlc code = {PICK(i, 0, 3, 2, 3, 0, 0, 0, 0, 0, 0), 0,
                      PICK(i, 0, 2, 1, 1, 0, 1, 1, 1, 1, 2)};
    return code;
}

/* The low `length` bits of `bits`, most significant first. */
typedef struct codeword {
    uint32_t bits;
    int length;
} codeword;

INLINE codeword encode_value(vlc code, int value)
{
    const int rice_values = code.rice_zeros << code.rice_order, rice_one = 1 << code.rice_order;
    const int golomb = value - rice_values + (1 << code.golomb_order);
    const int rice = rice_one | (value & (rice_one - 1));
    const int rice_length = (value >> code.rice_order) + code.rice_order + 1;
    const int golomb_length = 2 * floor_log2(golomb) + 1 - code.golomb_order + code.rice_zeros;
    const codeword word = {(uint32_t)(value < rice_values ? rice : golomb),
                           value < rice_values ? rice_length : golomb_length};
    return word;
}

enum {
    MAX_CODEWORD = 31 /* bits. Only damage gives a longer one */
};

/* The codeword at the top of `window`, with its value in place of its bits. */
INLINE codeword decode_value(vlc code, uint32_t window)
{
    const int zeros = leading_zeros(window);
    const bool rice = zeros < code.rice_zeros;
    const int length =
        rice ? zeros + code.rice_order + 1 : 2 * zeros + code.golomb_order + 1 - code.rice_zeros;
    const int offset = (min_int(zeros, code.rice_zeros) << code.rice_order) -
                       (1 << (rice ? code.rice_order : code.golomb_order));
    const codeword word = {(window >> (-length & 31)) + (uint32_t)offset, length};
    return word;
}

#endif
