#include "photo/metadata/apple.h"

#include <math.h>

#include "photo/metadata/exif.h"
#include "photo/metadata/xmp.h"

enum {
    TAG_CONTENT_IDENTIFIER = 17,
    TAG_HDR_HEADROOM = 33,
    TAG_HDR_GAIN = 48,
    DIRECTORY_AT = 14 /* after the signature, a version and the byte order */
};

/* Offsets count from the start of the note. */
static span find_value(span exif, unsigned tag)
{
    const span note = exif_maker_note(exif);
    if (!span_starts(note, APPLE_NOTE_SIGNATURE))
        return (span){0};
    const ifd directory = ifd_at(&(ifd){note, .big_endian = true}, DIRECTORY_AT);
    return ifd_find(&directory, tag).value;
}

span apple_content_identifier(span exif)
{
    const span text = find_value(exif, TAG_CONTENT_IDENTIFIER);
    return span_part(text, 0, span_find(text, LITERAL("\0")));
}

static double signed_ratio(span value)
{
    const int32_t below = (int32_t)span_number(value, 4, 4, BIG);
    return below ? (double)(int32_t)span_number(value, 0, 4, BIG) / below : NAN;
}

/* Before the XMP gave it, Apple's documentation derived it from two tags of the note. */
double apple_headroom(span exif, span gain_map_xmp)
{
    double stated;
    if (xmp_numbers(gain_map_xmp, "HDRGainMapHeadroom", &stated, 1))
        return stated;
    const double level = signed_ratio(find_value(exif, TAG_HDR_HEADROOM)),
                 gain = signed_ratio(find_value(exif, TAG_HDR_GAIN));
    if (isnan(level) || isnan(gain))
        return 0;
    const double stops = level < 1      ? gain <= 0.01 ? 1.8 - 20 * gain : 1.601 - 0.101 * gain
                         : gain <= 0.01 ? 3 - 70 * gain
                                        : 2.303 - 0.303 * gain;
    return exp2(fmax(stops, 0));
}
