#include "photo/jpeg/previews.h"

#include <string.h>

#include "photo/jpeg/jpeg.h"
#include "photo/jpeg/segments.h"
#include "photo/metadata/exif.h"
#include "photo/metadata/xmp.h"

enum {
    MOST_PREVIEW_PIXELS = 1 << 22,
    MOST_PREVIEWS = 64,
    MOST_HEADER_SEGMENTS = 64,
    QUALITY_STEP = 10
};

typedef struct preview_grader {
    still *photo;
    run *run;
    const resolved_look *look;
    int count;
} preview_grader;

static bool decode_if_small(still *thumbnail, span jpeg)
{
    const decode_options header_only = {.header_only = true};
    const lg_image *size = &thumbnail->picture.image;
    lg_error ignored;
    const bool small = jpeg_format.recognize(jpeg) &&
                       still_decode(thumbnail, &jpeg_format, jpeg, header_only, &ignored) &&
                       (long)size->width * size->height <= MOST_PREVIEW_PIXELS;
    still_free(thumbnail);
    return small && still_decode(thumbnail, &jpeg_format, jpeg, (decode_options){0}, &ignored);
}

/* Free the preview even after a failure. */
static bool decode_and_grade(const preview_grader *g, span jpeg, still *preview)
{
    return decode_if_small(preview, jpeg) &&
           render_once(g->run, g->look, &preview->picture, &preview->picture, &(lg_error){0});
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

static void grade_exif_thumbnail(const preview_grader *g)
{
    buffer *exif = &g->photo->metadata.exif;
    const span jpeg = exif_thumbnail(span_of(exif));
    const bool wanted = jpeg.size && format_stores(g->photo->format, STORES_EXIF_THUMBNAIL);
    still thumbnail = {0};
    if (!wanted || !decode_and_grade(g, jpeg, &thumbnail) || !replace_thumbnail(exif, &thumbnail)) {
        exif_replace_thumbnail(exif, (span){0});
        if (wanted)
            note_loss(&g->photo->lost, "its thumbnail could not be graded, and is dropped");
    }
    still_free(&thumbnail);
}

/* Lowers the quality until it fits, and pads it with zeros. */
static bool overwrite_preview(uint8_t *to, size_t room, still *preview)
{
    jpeg_params *params = preview->storage.params;
    preview->storage.model = MODEL_RGB;
    bool fits = false;
    for (int quality = jpeg_estimate_quality(params); !fits && quality > 0;) {
        buffer jpeg = {0};
        const span made = jpeg_compress(&preview->picture, &preview->storage, &jpeg, &(lg_error){0})
                              ? without_jfif(&jpeg)
                              : (span){0};
        fits = made.size && made.size <= room;
        if (fits)
            memset(mempcpy(to, made.data, made.size), 0, room - made.size);
        buffer_free(&jpeg);
        params->quality = quality -= QUALITY_STEP;
    }
    return fits;
}

/* Of the JPEG with which `s` begins, up to its coded data; 0 if it only looked like one. */
static size_t header_length(span s)
{
    size_t at = 2;
    for (int i = 0; i < MOST_HEADER_SEGMENTS && span_number(s, at, 1, BIG) == 0xff; i++) {
        const bool is_last = span_number(s, at + 1, 1, BIG) == MARKER_SOS;
        at += 2 + span_number(s, at + 2, 2, BIG);
        if (is_last)
            return at <= s.size ? at : 0;
    }
    return 0;
}

/* Returns how much of `rest`, which is at `to`, it has dealt with. Where a damaged preview ends is
 * not known, so only its tables are erased. A grey one in a colour photo is a depth map or a mask.
 */
static size_t grade_in_place(preview_grader *g, span rest, uint8_t *to)
{
    const size_t header = header_length(rest);
    if (!header)
        return 1;
    const span jpeg = span_part(rest, 0, g->count++ < MOST_PREVIEWS ? jpeg_length(rest) : 0);
    still preview = {0};
    const bool is_whole = decode_and_grade(g, jpeg, &preview);
    const bool is_data =
        preview.storage.model == MODEL_GREY && g->photo->storage.model != MODEL_GREY;
    const size_t length = is_whole ? jpeg.size : header;
    if (!is_whole || (!is_data && !overwrite_preview(to, length, &preview))) {
        memset(to, 0, length);
        note_loss(&g->photo->lost, LOSS_OF_PREVIEW);
    }
    still_free(&preview);
    return length;
}

/* Each maker points to its previews in its own way, so they are found by their bytes, and replaced
 * without moving anything. `part` lies within `block`. */
static void grade_all_within(preview_grader *g, buffer *block, span part)
{
    while ((part = span_from(part, find_jpeg(part))).size)
        part = span_from(part, grade_in_place(g, part, block->data + (part.data - block->data)));
}

static void grade_within_exif(preview_grader *g, buffer *exif)
{
    const span all = span_of(exif), thumbnail = exif_thumbnail(all);
    const size_t start = thumbnail.size ? (size_t)(thumbnail.data - all.data) : 0;
    grade_all_within(g, exif, span_part(all, 0, start));
    grade_all_within(g, exif, span_from(all, start + thumbnail.size));
}

/* A JPEG's segments are taken singly, so that no change reaches from one into the next. */
static void grade_within_native(preview_grader *g, buffer *native)
{
    span rest = span_of(native);
    if (g->photo->format->attach_maps) /* it holds only those */
        return;
    if (g->photo->format != &jpeg_format) {
        grade_all_within(g, native, rest);
        return;
    }
    for (segment s; segment_next(&rest, &s);)
        if (!span_starts(s.body, FLIR_SIGNATURE))
            grade_all_within(g, native, s.body);
}

void grade_previews(still *s, run *r, const resolved_look *look)
{
    preview_grader g = {s, r, .look = look};
    metadata *m = &s->metadata;
    const unsigned topics = XMP_THUMBNAIL | XMP_PICTURE;
    if (metadata_erase_xmp(m, topics) & XMP_PICTURE)
        note_loss(&s->lost, "the ungraded picture in its XMP is dropped");
    resources_drop_thumbnails(&m->resources);
    grade_exif_thumbnail(&g);

    grade_within_exif(&g, &m->exif);
    grade_within_native(&g, &m->native);
    grade_all_within(&g, &m->resources, span_of(&m->resources));
    attachment *a;
    for (size_t i = 0; (a = metadata_attachment(m, i)); i++)
        if (a->kind == ATTACHED_DATA)
            grade_all_within(&g, &a->content, span_of(&a->content));
}
