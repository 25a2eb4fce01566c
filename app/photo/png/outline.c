#include "photo/png/outline.h"

#define ZLIB_CONST
#include <zlib.h>

enum {
    SIGNATURE_BYTES = 8
};

static span after_string(span s)
{
    return span_from(s, span_find(s, LITERAL("\0")) + 1);
}

/* The deflated part of a chunk, or nothing. */
static span packed_part(span type, span data)
{
    const span rest = after_string(data);
    if (span_equals(type, LITERAL("zTXt")) || span_equals(type, LITERAL("iCCP")))
        return span_from(rest, 1);
    const bool is_packed = span_equals(type, LITERAL("iTXt")) && span_number(rest, 0, 1, BIG);
    return is_packed ? after_string(after_string(span_from(rest, 2))) : (span){0};
}

/* Stops counting once it is past the limit. */
static bool add_unpacked_size(span packed, size_t *total, lg_error *error)
{
    z_stream z = {packed.data, .avail_in = packed.size};
    uint8_t scratch[1 << 15];
    int status = inflateInit(&z);
    while (status == Z_OK && *total + z.total_out <= LARGEST_METADATA) {
        z.next_out = scratch;
        z.avail_out = sizeof scratch;
        status = inflate(&z, Z_NO_FLUSH);
    }
    *total += z.total_out;
    inflateEnd(&z);
    return status != Z_MEM_ERROR || fail(error, "out of memory");
}

bool check_png_outline(span file, losses *lost, lg_error *error)
{
    size_t total = 0, count = 0;
    for (span rest = span_from(file, SIGNATURE_BYTES); rest.size;) {
        const span type = span_part(rest, 4, 4),
                   data = span_part(rest, 8, span_number(rest, 0, 4, BIG));
        rest = data.data ? span_from(rest, 12 + data.size) : data;
        if (span_equals(type, LITERAL("IDAT")))
            continue;
        if (span_equals(type, LITERAL("IEND"))) {
            while (rest.size && span_number(rest, 0, 1, BIG) <= ' ')
                rest = span_from(rest, 1);
            if (rest.size)
                note_loss(lost, LOSS_OF_UNKNOWN_DATA);
            break;
        }
        if (span_equals(type, LITERAL("acTL")))
            return fail(error, "it is an animated PNG; convert it to a clip first");
        if (!span_equals(type, LITERAL("IHDR")) && ++count > PNG_MOST_CHUNKS)
            return fail(error, "it has over %d chunks of metadata, which is the limit",
                        PNG_MOST_CHUNKS);
        const span packed = packed_part(type, data);
        total += data.size - packed.size;
        if ((packed.size && !add_unpacked_size(packed, &total, error)) ||
            !check_metadata_size(total, error))
            return false;
    }
    return true;
}
