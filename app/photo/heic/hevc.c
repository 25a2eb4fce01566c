/* What an "hvcC" property (ISO/IEC 14496-15) and HEVC's units say without being decoded. */
#include "photo/heic/hevc.h"

enum {
    CHROMA_AT = 16,
    LUMA_DEPTH_AT = 17,
    LENGTH_BYTES_AT = 21,
    ARRAYS_AT = 22,
    UNIT_PPS = 34,
    UNIT_HEADER_BYTES = 2
};

/* The first unit of a type. Each array is a type and a count, and then units with their lengths. */
static span find_unit(span configuration, unsigned type)
{
    span rest = span_from(configuration, ARRAYS_AT + 1);
    for (uint64_t arrays = span_number(configuration, ARRAYS_AT, 1, BIG); arrays > 0; arrays--) {
        const bool is_wanted = (span_number(rest, 0, 1, BIG) & 63) == type;
        uint64_t count = span_number(rest, 1, 2, BIG);
        for (rest = span_from(rest, 3); count > 0 && rest.size; count--) {
            const span unit = span_part(rest, 2, span_number(rest, 0, 2, BIG));
            if (is_wanted)
                return unit;
            rest = span_from(rest, 2 + unit.size);
        }
    }
    return (span){0};
}

/* The fields that are read here have too few zeros in a row to be escaped. */
typedef struct bits {
    span bytes;
    size_t at;
} bits;

static bool take_flag(bits *b)
{
    const size_t at = b->at++;
    return span_number(b->bytes, at / 8, 1, BIG) >> (7 - at % 8) & 1;
}

static void skip_exp_golomb(bits *b, int count)
{
    for (; count > 0; count--) {
        size_t zeros = 0;
        while (zeros < 32 && !take_flag(b))
            zeros++;
        b->at += zeros;
    }
}

/* transquant_bypass_enabled_flag, by section 7.3.2.3.1 of ITU-T H.265. */
static bool is_lossless(span pps)
{
    bits b = {span_from(pps, UNIT_HEADER_BYTES), 0};
    skip_exp_golomb(&b, 2); /* ids */
    b.at += 7;
    skip_exp_golomb(&b, 3); /* references, and the first quantizer */
    b.at += 2;
    skip_exp_golomb(&b, take_flag(&b) + 2); /* offsets to the quantizer */
    b.at += 3;
    return take_flag(&b);
}

bool hevc_read_coding(span configuration, coding *c)
{
    static const lg_chroma chromas[] = {LG_CHROMA_420, LG_CHROMA_420, LG_CHROMA_422, LG_CHROMA_444};
    const uint64_t chroma = span_number(configuration, CHROMA_AT, 1, BIG) & 3;
    *c = (coding){8 + (int)(span_number(configuration, LUMA_DEPTH_AT, 1, BIG) & 7), chroma == 0,
                  chromas[chroma], .is_lossless = is_lossless(find_unit(configuration, UNIT_PPS))};
    return configuration.size > ARRAYS_AT;
}

/* The units must fill the data, and none can hold three zeros in a row. That shows a blank sector
 * or an unfinished copy, of which the decoder would make a picture in silence. */
bool hevc_is_whole(span configuration, span data)
{
    const int length_bytes = 1 + (int)(span_number(configuration, LENGTH_BYTES_AT, 1, BIG) & 3);
    while (data.size) {
        span unit = span_part(data, length_bytes, span_number(data, 0, length_bytes, BIG));
        data = span_from(data, length_bytes + unit.size);
        for (int i = 0; i < 4 && unit.size && !unit.data[unit.size - 1]; i++)
            unit.size--; /* padding from a byte stream, which some phones leave in */
        if (unit.size < UNIT_HEADER_BYTES || span_find(unit, LITERAL("\0\0\0")) < unit.size)
            return false;
    }
    return true;
}
