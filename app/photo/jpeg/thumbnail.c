#include "photo/jpeg/thumbnail.h"

#include "photo/jpeg/jpeg.h"
#include "photo/jpeg/segments.h"
#include "photo/metadata/exif.h"

enum {
    MOST_THUMBNAIL_PIXELS = 1 << 22,
    QUALITY_STEP = 15
};

static bool decode_if_small(still *thumbnail, span jpeg)
{
    const decode_options header_only = {.header_only = true};
    const lg_image *size = &thumbnail->picture.image;
    lg_error ignored;
    const bool small = jpeg_format.recognize(jpeg) &&
                       still_decode(thumbnail, &jpeg_format, jpeg, header_only, &ignored) &&
                       (long)size->width * size->height <= MOST_THUMBNAIL_PIXELS;
    still_free(thumbnail);
    return small && still_decode(thumbnail, &jpeg_format, jpeg, (decode_options){0}, &ignored);
}

/* EXIF forbids a JFIF segment in a thumbnail, and libjpeg writes one first. This copies the start
 * marker to the last two bytes of that segment, where the result then begins. */
static span without_jfif(buffer *jpeg)
{
    const size_t start = 2 + span_number(span_of(jpeg), 4, 2, BIG);
    store_number(jpeg->data + start, 0xff00 | MARKER_SOI, 2, BIG);
    return span_from(span_of(jpeg), start);
}

/* Lowers the quality until the EXIF block fits a JPEG segment, or is no larger than it was. */
static bool replace_thumbnail(buffer *exif, still *thumbnail)
{
    jpeg_params *params = thumbnail->storage.params;
    const size_t room = exif->size > LARGEST_JPEG_EXIF ? exif->size : LARGEST_JPEG_EXIF;
    thumbnail->storage.model = MODEL_RGB;
    for (int quality = jpeg_estimate_quality(params); quality > 0;) {
        buffer jpeg = {0}, trial = {0};
        buffer_add(&trial, span_of(exif));
        const bool made =
            jpeg_compress(&thumbnail->picture, &thumbnail->storage, &jpeg, &(lg_error){0});
        if (made)
            exif_replace_thumbnail(&trial, without_jfif(&jpeg));
        buffer_free(&jpeg);
        if (made && !trial.failed && trial.size <= room) {
            buffer_replace(exif, trial);
            return true;
        }
        buffer_free(&trial);
        params->quality = quality -= QUALITY_STEP;
    }
    return false;
}

bool grade_exif_thumbnail(buffer *exif, run *r, const resolved_look *look)
{
    still thumbnail = {0};
    const bool ok = decode_if_small(&thumbnail, exif_thumbnail(span_of(exif))) &&
                    render_once(r, look, &thumbnail.picture, &thumbnail.picture, &(lg_error){0}) &&
                    replace_thumbnail(exif, &thumbnail);
    still_free(&thumbnail);
    return ok;
}
