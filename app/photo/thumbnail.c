#include "photo/exif.h"
#include "photo/photo_grader.h"
#include "photo/segments.h"
#include "photo/xmp.h"

enum {
    MOST_THUMBNAIL_PIXELS = 1 << 22,
    QUALITY_STEP = 15
};

static bool decode_and_grade(still *thumbnail, span jpeg, run *r, const resolved_look *look)
{
    lg_error ignored;
    bool ok = picture_type_of_bytes(jpeg.data, jpeg.size) == PICTURE_JPEG &&
              still_decode(thumbnail, jpeg, (reading){.header_only = true}, &ignored);
    const lg_image *size = &thumbnail->picture.image;
    ok = ok && (long)size->width * size->height <= MOST_THUMBNAIL_PIXELS;
    still_free(thumbnail);
    return ok && still_decode(thumbnail, jpeg, (reading){0}, &ignored) &&
           render_once(r, look, &thumbnail->picture, &thumbnail->picture, &ignored);
}

/* Lowers the quality for as long as the block would outgrow a JPEG segment. */
static bool put_back(buffer *exif, still *thumbnail)
{
    storage *how = &thumbnail->storage;
    const size_t room = exif->size > LARGEST_JPEG_EXIF ? exif->size : LARGEST_JPEG_EXIF;
    how->model = MODEL_RGB;
    for (int quality = estimate_jpeg_quality(how); quality > 0;) {
        buffer jpeg = {0}, trial = {0};
        lg_error ignored;
        buffer_add(&trial, span_of(exif));
        const bool made = compress_jpeg(&thumbnail->picture, how, &jpeg, &ignored);
        /* EXIF allows its thumbnail no JFIF segment, which is the first that libjpeg writes. */
        const size_t skipped = made ? 2 + span_number(span_of(&jpeg), 4, 2, BIG) : 0;
        if (made) {
            store_number(jpeg.data + skipped, span_number(span_of(&jpeg), 0, 2, BIG), 2, BIG);
            exif_replace_thumbnail(&trial, span_from(span_of(&jpeg), skipped));
        }
        buffer_free(&jpeg);
        if (made && !trial.failed && trial.size <= room) {
            buffer_replace(exif, trial);
            return true;
        }
        buffer_free(&trial);
        how->jpeg.quality = quality -= QUALITY_STEP;
    }
    return false;
}

void grade_thumbnails(still *s, run *r, const resolved_look *look)
{
    metadata *m = &s->metadata;
    xmp_erase(&m->xmp, XMP_THUMBNAIL);
    xmp_erase(&m->extended_xmp, XMP_THUMBNAIL);
    resources_drop_thumbnails(&m->resources);

    /* In a TIFF a thumbnail would be a second page. */
    const span jpeg = s->type == PICTURE_TIFF ? (span){0} : exif_thumbnail(span_of(&m->exif));
    still thumbnail = {0};
    if (!decode_and_grade(&thumbnail, jpeg, r, look) || !put_back(&m->exif, &thumbnail)) {
        exif_replace_thumbnail(&m->exif, (span){0});
        if (jpeg.size)
            note_loss(&s->lost, "its thumbnail could not be graded, and is dropped");
    }
    still_free(&thumbnail);
}
