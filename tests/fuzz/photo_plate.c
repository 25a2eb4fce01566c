/* DPX in and out again, which must give the same pixels; and the walk over an EXR's headers. */
#include <stdlib.h>
#include <string.h>

#include "photo/codec/still.h"
#include "photo/exr/measure.h"
#include "photo/formats.h"

static bool have_same_pixels(const picture *a, const picture *b)
{
    bool same = a->image.width == b->image.width && a->image.height == b->image.height &&
                formats_match(&a->format, &b->format);
    for (int y = 0; same && y < a->image.height; y++)
        same = memcmp(image_row(&a->image, 0, y), image_row(&b->image, 0, y),
                      plane_row_bytes(&a->format, a->image.width, 0)) == 0;
    return same;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const span file = {data, size};
    lg_error error;
    if (photo_format_of_bytes(file) != photo_format_of_name(".dpx")) {
        exr_size measured;
        if (exr_measure(file, &measured, &error) && !span_starts(file, measured.headers))
            abort();
        return 0;
    }
    still first, second = {0};
    buffer written = {0};
    if (photo_decode(&first, file, (decode_options){0}, &error) &&
        !(still_encode(&first, &written, &error) &&
          photo_decode(&second, span_of(&written), (decode_options){0}, &error) &&
          have_same_pixels(&first.picture, &second.picture)))
        abort();
    buffer_free(&written);
    still_free(&first);
    still_free(&second);
    return 0;
}
