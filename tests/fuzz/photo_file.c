/* Whole files through the codecs, and out again in each format. */
#include "photo/codec/still.h"
#include "photo/formats.h"

enum {
    MOST_PIXELS = 1 << 14
};

static void rewrite(span file, const photo_format *format)
{
    const decode_options how = {.keep_planes = format == photo_format_of_bytes(file)};
    still s;
    lg_error error;
    buffer written = {0};
    if (photo_decode(&s, file, how, &error) && still_set_format(&s, format, &error)) {
        const lg_format pixels = storable_pixels(format, &s.picture.format);
        if (formats_match(&pixels, &s.picture.format))
            still_encode(&s, &written, &error);
    }
    buffer_free(&written);
    still_free(&s);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const span file = {data, size};
    still header;
    lg_error error;
    const bool small = photo_decode(&header, file, (decode_options){.header_only = true}, &error) &&
                       header.picture.image.width * header.picture.image.height <= MOST_PIXELS;
    still_free(&header);
    for (int i = 0; small && photo_formats[i]; i++)
        if (!photo_formats[i]->codec || photo_formats[i]->recognize(file)) /* those are slow */
            rewrite(file, photo_formats[i]);
    return 0;
}
