/* A node in 8 bytes, for CUDA, where the bytes fetched from a table set the speed.
 *
 * The word holds the leading 21 bits of red's float, 21 of green's and 22 of blue's. A channel is
 * read as the 32 bits that begin where it does, with no masking. Packing knows which bits will
 * trail each channel and rounds accordingly, so the relative error is at most 2^-13. */
#ifndef LG_MATH_COMPACT_H
#define LG_MATH_COMPACT_H

#include "math/half.h"
#include "math/lattice.h"

typedef uint64_t lg_compact_node;

/* Within these limits the error stays under an eighth of a code. */
#define LG_COMPACT_LARGEST_VALUE 2.0f
#define LG_COMPACT_LARGEST_CODE 1023

/* The bits of the float nearest to `value` among those whose last `count` bits are `trailing`. */
LG_INLINE uint32_t lg_round_to_trailing(float value, uint32_t trailing, int count)
{
    const uint32_t bits = lg_float_to_bits(value), sign = bits & 0x80000000;
    const uint32_t size = (bits ^ sign) + (1u << count) / 2;
    return sign | (size < trailing ? 0 : (size - trailing) >> count << count) | trailing;
}

LG_INLINE lg_compact_node lg_compact_pack(lg_rgb x)
{
    const uint32_t blue = lg_round_to_trailing(x.b, 0, 10);
    const uint32_t green = lg_round_to_trailing(x.g, blue >> 21, 11);
    const uint32_t red = lg_round_to_trailing(x.r, green >> 21, 11);
    return (uint64_t)red << 32 | (uint64_t)green << 11 | blue >> 10;
}

LG_INLINE lg_rgb lg_compact_unpack(lg_compact_node node)
{
    const lg_rgb x = {lg_float_from_bits((uint32_t)(node >> 32)),
                      lg_float_from_bits((uint32_t)(node >> 11)),
                      lg_float_from_bits((uint32_t)node << 10)};
    return x;
}

#endif
