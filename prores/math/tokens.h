/* From coefficients and alpha samples to code.
 *
 * A component becomes a list of tokens, one for each thing that is coded. A token's code depends
 * on the two tokens before it and nothing else, so a whole list can be coded side by side. */
#ifndef PRORES_MATH_TOKENS_H
#define PRORES_MATH_TOKENS_H

#include "math/dct.h"
#include "math/vlc.h"

/* Up to 56 bits, most significant first. */
typedef struct code {
    uint64_t bits;
    int length;
} code;

INLINE code join(codeword first, codeword second)
{
    const code c = {(uint64_t)first.bits << second.length | second.bits,
                    first.length + second.length};
    return c;
}

/* A position in the component, and 16 bits about what is there. */
INLINE int32_t make_token(int position, int value)
{
    return position * 65536 + value;
}

INLINE int token_position(int32_t token)
{
    return token >> 16;
}

INLINE int token_value(int32_t token)
{
    return token & 0xffff;
}

/* ---- Quantisation ---- */

/* For one frequency. A coefficient is 16 times the specification's, which just fills an int16_t. */
typedef struct divisor {
    uint16_t dead_zone; /* magnitudes up to this become 0 */
    uint16_t bias, reciprocal, unused;
} __attribute__((aligned(8))) divisor;

/* One quantiser index applied to one matrix. */
typedef struct quantizer {
    divisor ac[64]; /* in coding order */
    float dc_reciprocal;
    int index;
} quantizer;

/* ---- DC: a token is a block's quantised DC ---- */

INLINE int32_t dc_token(const quantizer *q, int coefficient)
{
    return round_coefficient((float)coefficient * q->dc_reciprocal);
}

/* The even numbers for 0, 1, 2... and the odd ones for -1, -2... */
INLINE int fold_sign(int value)
{
    return value < 0 ? -2 * value - 1 : 2 * value;
}

INLINE codeword first_dc_code(int32_t token)
{
    return encode_value(first_dc_vlc(), fold_sign(token));
}

/* What stands before the first token. */
INLINE int32_t dc_seed(int32_t first)
{
    return first - FIRST_DC_CHANGE;
}

/* A change counts as positive if it goes the way of the one before. */
INLINE codeword dc_code(int32_t token, int32_t previous, int32_t earlier)
{
    const int change = token - previous, previous_change = previous - earlier;
    return encode_value(dc_vlc(previous_change), fold_sign(previous_change < 0 ? -change : change));
}

/* ---- AC: a token for each level that is not 0, with the sign as its value's low bit ---- */

INLINE bool ac_is_coded(divisor d, int coefficient)
{
    return abs_int(coefficient) > d.dead_zone;
}

INLINE int32_t ac_token(divisor d, int coefficient, int position)
{
    const int level = (int)((uint32_t)(abs_int(coefficient) + d.bias) * d.reciprocal >> 16);
    return make_token(position, 2 * level + (coefficient < 0));
}

/* What stands 1 or 2 places before the first token. */
INLINE int32_t ac_seed(int blocks, int places)
{
    return make_token(blocks - 1 - (places - 1) * (FIRST_RUN + 1), 2 * FIRST_LEVEL);
}

INLINE int run_between(int32_t previous, int32_t token)
{
    return token_position(token) - token_position(previous) - 1;
}

/* The zeros before the level, the level, and its sign. */
INLINE code ac_code(int32_t token, int32_t previous, int32_t earlier)
{
    const codeword run =
        encode_value(run_vlc(run_between(earlier, previous)), run_between(previous, token));
    const codeword level =
        encode_value(level_vlc(token_value(previous) >> 1), (token_value(token) >> 1) - 1);
    const codeword with_sign = {2 * level.bits + (token & 1), level.length + 1};
    return join(run, with_sign);
}

/* ---- Alpha: a token for the first sample, for each change, and for the end ---- */

enum {
    ALPHA_SEED = 0xffff, /* the token before the first */
    MAX_ALPHA_BITS = 18, /* for one sample */
};

/* Alpha is written with 16 bits. Repeating the top bits makes opaque exact. */
INLINE int widen_alpha(int sample, int depth)
{
    const int clamped = min_int(sample, (1 << depth) - 1);
    return clamped << (16 - depth) | clamped >> (2 * depth - 16);
}

/* The length of the run that the token ends, and the change that begins the next. */
INLINE code alpha_code(int32_t token, int32_t previous, int samples)
{
    const int repeats = run_between(previous, token);
    const int change = (int16_t)(token_value(token) - token_value(previous));
    codeword run = {(uint32_t)max_int(repeats, 1), repeats == 0 ? 1 : repeats < 16 ? 5 : 16};
    codeword step = {0x10000u | (uint16_t)change, 17};
    if (change != 0 && abs_int(change) <= 64) {
        step.bits = 2 * (abs_int(change) - 1) + (change < 0);
        step.length = 8;
    }
    const codeword none = {0, 0};
    return join(token_position(token) == 0 ? none : run,
                token_position(token) == samples ? none : step);
}

#endif
