/* Whole files through the codecs, and out again in each format. */
#include "photo/profile.h"

enum {
    MOST_PIXELS = 1 << 14
};

static void rewrite(span file, picture_type type)
{
    still s;
    lg_error error;
    buffer written = {0};
    if (still_decode(&s, file, (reading){.keeps_planes = type == PICTURE_JPEG}, &error)) {
        buffer profile = profile_of(&s);
        buffer_free(&profile);
        const lg_format format = storable_format(type, &s.picture.format);
        s.type = type;
        if (formats_match(&format, &s.picture.format))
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
    const bool small = still_decode(&header, file, (reading){.header_only = true}, &error) &&
                       header.picture.image.width * header.picture.image.height <= MOST_PIXELS;
    still_free(&header);
    for (picture_type type = PICTURE_JPEG; small && type <= PICTURE_TIFF; type++)
        rewrite(file, type);
    return 0;
}
