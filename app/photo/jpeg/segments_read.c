#include <string.h>

#include <glib.h>

#include "base/error.h"
#include "photo/jpeg/segments.h"
#include "photo/metadata/xmp.h"

enum {
    MOST_SCANS = 500, /* each costs a pass over the picture; encoders write about ten */
    MOST_ICC_PARTS = 255,
    MOST_XMP_PACKETS = 8
};

typedef struct reader {
    metadata *metadata;
    losses *lost;
    span icc_parts[MOST_ICC_PARTS + 1];
    span extension_id;
    size_t file_size;
    int packets;
    bool has_mpf_index;  /* of further pictures in the file */
    unsigned xmp_topics; /* the xmp_topic bits of what the file says it holds */
} reader;

bool segment_next(span *rest, segment *s)
{
    for (;;) {
        const uint8_t *at = rest->size ? memchr(rest->data, 0xff, rest->size - 1) : NULL;
        if (!at)
            return false;
        const span here = span_from(*rest, at - rest->data);
        s->marker = at[1];
        if (s->marker <= MARKER_TEM || s->marker == 0xff ||
            (s->marker >= MARKER_RST0 && s->marker <= MARKER_SOI)) {
            *rest = span_from(here, 1);
            continue;
        }
        const uint64_t length = s->marker == MARKER_EOI ? 0 : span_number(here, 2, 2, BIG);
        s->whole = span_part(here, 0, 2 + length);
        s->body = span_from(s->whole, 4);
        *rest = span_from(here, s->whole.size);
        return s->whole.data != NULL;
    }
}

bool segment_is_metadata(const segment *s)
{
    return s->body.data && /* none if its length does not even cover itself */
           (s->marker == MARKER_COM || (s->marker >= MARKER_APP0 && s->marker <= MARKER_APP15));
}

/* Keeps the version and the density, and leaves out the thumbnail. */
static void take_jfif(reader *r, span body)
{
    const uint64_t unit = span_number(body, 2, 1, BIG);
    for (int axis = 0; axis < 2 && (unit == 1 || unit == 2); axis++)
        r->metadata->dpi[axis] =
            (double)span_number(body, 3 + 2 * axis, 2, BIG) * (unit == 2 ? 2.54 : 1);
    if (body.size >= 7) {
        buffer_add(&r->metadata->native, LITERAL("\xff\xe0\0\x10JFIF\0"));
        buffer_add(&r->metadata->native, span_part(body, 0, 7));
        buffer_add(&r->metadata->native, LITERAL("\0\0"));
    }
}

/* There should be one packet, but libraries that add a gain map leave a second. */
static void take_xmp(reader *r, span body)
{
    if (r->packets++)
        xmp_merge(&r->metadata->xmp, body);
    else
        buffer_add(&r->metadata->xmp, body);
}

/* The body is an id, the full size, this part's offset, and the part. Parts may come in any order.
 */
static void take_extended_xmp(reader *r, span body)
{
    buffer *xmp = &r->metadata->extended_xmp;
    const span id = span_part(body, 0, GUID_BYTES), part = span_from(body, GUID_BYTES + 8);
    const uint64_t size = span_number(body, GUID_BYTES, 4, BIG),
                   offset = span_number(body, GUID_BYTES + 4, 4, BIG);
    if (!xmp->size && part.size && size <= r->file_size && buffer_reserve(xmp, size)) {
        memset(xmp->data, ' ', xmp->size = size);
        r->extension_id = id;
    }
    if (part.size && span_equals(id, r->extension_id) && offset + part.size <= xmp->size)
        memcpy(xmp->data + offset, part.data, part.size);
}

static void take_comment(reader *r, span body)
{
    buffer string = {0};
    buffer_add(&string, body);
    buffer_add(&string, LITERAL("\0"));
    const char *value = (const char *)string.data;
    if (!string.failed && *value)
        text_add(
            &r->metadata->texts,
            &(text){"Comment", value, .utf8 = g_utf8_validate(value, -1, NULL), .in_native = true});
    buffer_free(&string);
}

/* Whether the segment is of this kind. If so, removes the signature from its body. */
static bool take_signature(segment *s, int marker, span signature)
{
    return s->marker == marker && span_take(&s->body, signature);
}

/* Whether to drop a segment, because it describes the ungraded picture or its encoding. */
static bool is_stale_after_grading(reader *r, segment s)
{
    if (take_signature(&s, MARKER_APP2, LITERAL("MPF\0")))
        r->has_mpf_index = true;
    else if (take_signature(&s, MARKER_APP2, LITERAL("urn:iso:std:iso:ts:21496")) ||
             take_signature(&s, MARKER_APP2, LITERAL("AROT\0")) ||
             take_signature(&s, MARKER_APP10, LITERAL("AROT\0")))
        r->xmp_topics |= XMP_GAIN_MAP;
    else if (take_signature(&s, MARKER_APP11, LITERAL("JP")))
        note_loss(r->lost, "its content credentials or JPEG XT layers hold only for the ungraded "
                           "picture, and are dropped");
    else
        return take_signature(&s, MARKER_APP14, LITERAL("Adobe")) ||
               take_signature(&s, MARKER_APP0, LITERAL("JFXX\0"));
    return true;
}

static void take_segment(reader *r, segment s)
{
    metadata *m = r->metadata;
    if (take_signature(&s, MARKER_APP0, JFIF_SIGNATURE))
        take_jfif(r, s.body);
    else if (!m->exif.size && take_signature(&s, MARKER_APP1, EXIF_SIGNATURE))
        buffer_add(&m->exif, s.body);
    else if (r->packets < MOST_XMP_PACKETS && take_signature(&s, MARKER_APP1, XMP_SIGNATURE))
        take_xmp(r, s.body);
    else if (take_signature(&s, MARKER_APP1, EXTENDED_XMP_SIGNATURE))
        take_extended_xmp(r, s.body);
    else if (take_signature(&s, MARKER_APP2, ICC_SIGNATURE))
        r->icc_parts[span_number(s.body, 0, 1, BIG)] = span_from(s.body, 2);
    else if (take_signature(&s, MARKER_APP13, PHOTOSHOP_SIGNATURE))
        buffer_add(&m->resources, s.body);
    else if (!is_stale_after_grading(r, s))
        buffer_add(&m->native, s.whole);
    if (s.marker == MARKER_COM)
        take_comment(r, s.body);
}

static bool contains(span s, span wanted)
{
    return span_find(s, wanted) < s.size;
}

/* Data after the main picture matches its ungraded colours, so it is dropped, along with the XMP
 * that refers to it. */
static void drop_appended(reader *r, span appended)
{
    const unsigned topics = XMP_GAIN_MAP | XMP_MOTION | XMP_APPENDED;
    r->xmp_topics |= xmp_erase(&r->metadata->xmp, topics);
    r->xmp_topics |= xmp_erase(&r->metadata->extended_xmp, topics);
    while (appended.size && (*appended.data == 0 || *appended.data == 0xff))
        appended = span_from(appended, 1);

    const bool gain_map = r->xmp_topics & XMP_GAIN_MAP ||
                          contains(appended, LITERAL("hdrgainmap")) ||
                          contains(appended, LITERAL("hdr-gain-map"));
    const bool motion = contains(appended, LITERAL("ftyp")) && contains(appended, LITERAL("moov"));
    if (gain_map)
        note_loss(r->lost, "its HDR gain map fits only the ungraded picture, and is dropped");
    if (motion)
        note_loss(r->lost, "its motion clip would stay ungraded, and is dropped");
    if (!gain_map && r->has_mpf_index)
        note_loss(r->lost,
                  "the extra pictures in it, such as a preview or a depth map, are dropped");
    else if (!gain_map && !motion && appended.size)
        note_loss(r->lost, "the data that follows the picture is dropped");
}

bool segments_read(span file, metadata *m, losses *lost, size_t *size, lg_error *error)
{
    reader r = {.metadata = m, .lost = lost, .file_size = file.size};
    span rest = file;
    segment s = {0};
    size_t scans = 0, metadata_bytes = 0;
    while (s.marker != MARKER_EOI) {
        if (!segment_next(&rest, &s))
            return fail(error, "it is cut short; copy it again from its source");
        if (s.marker == MARKER_SOS && ++scans > MOST_SCANS)
            return fail(error, "it has over %d scans, which is the limit", MOST_SCANS);
        if (!segment_is_metadata(&s))
            continue;
        metadata_bytes += s.whole.size;
        if (metadata_bytes > LARGEST_METADATA)
            return fail(error, "it has over %d MiB of metadata, which is the limit",
                        LARGEST_METADATA >> 20);
        take_segment(&r, s);
    }
    for (int i = 0; i <= MOST_ICC_PARTS; i++)
        buffer_add(&m->icc, r.icc_parts[i]);
    drop_appended(&r, rest);
    *size = file.size - rest.size;
    return true;
}
