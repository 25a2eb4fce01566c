#include <string.h>

#include <glib.h>

#include "base/ifd.h"
#include "photo/jpeg/segments.h"
#include "photo/jpeg/trailer.h"
#include "photo/metadata/xmp.h"
#include "run/strip.h"

enum {
    MOST_SCANS = 500, /* each costs a pass over the picture; encoders write about ten */
    MOST_ICC_PARTS = 255,
    MOST_XMP_PACKETS = 8
};

typedef struct reader {
    metadata *metadata;
    losses *lost;
    span icc_parts[MOST_ICC_PARTS + 1];
    span picture_index;
    int packets;
    bool claims_gain_map;
    bool follows_exif, is_within_preview; /* of the next segment */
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

bool segment_is_of_gain_map(const segment *s)
{
    return (s->marker == MARKER_APP2 && span_starts(s->body, GAIN_MAP_SIGNATURE)) ||
           ((s->marker == MARKER_APP2 || s->marker == MARKER_APP10) &&
            span_starts(s->body, LITERAL("AROT\0")));
}

span find_segment(span jpeg, int marker, span signature)
{
    for (segment s; segment_next(&jpeg, &s) && s.marker != MARKER_SOS;)
        if (s.marker == marker && span_take(&s.body, signature))
            return s.body;
    return (span){0};
}

size_t find_jpeg(span s)
{
    const span start = LITERAL("\xff\xd8\xff"),
               first_markers = LITERAL("\xc0\xc4\xdb\xe0\xe1\xe2\xee\xfe");
    for (size_t at = 0; (at += span_find(span_from(s, at), start)) + start.size < s.size; at++)
        if (memchr(first_markers.data, s.data[at + start.size], first_markers.size))
            return at;
    return s.size;
}

size_t jpeg_length(span s)
{
    span rest = s;
    for (segment next; segment_next(&rest, &next);)
        if (next.marker == MARKER_EOI)
            return s.size - rest.size;
    return 0;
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
    if (!take_signature(&s, MARKER_APP11, LITERAL("JP")))
        return take_signature(&s, MARKER_APP14, LITERAL("Adobe")) ||
               take_signature(&s, MARKER_APP0, LITERAL("JFXX\0"));
    note_loss(r->lost, "its content credentials or JPEG XT layers hold only for the ungraded "
                       "picture, and are dropped");
    return true;
}

/* Some makers spread a preview over segments of their own, where it cannot be graded as one within
 * a segment is. */
static bool is_part_of_split_preview(reader *r, segment s)
{
    if (s.marker == MARKER_COM || span_starts(s.body, FLIR_SIGNATURE))
        return false;
    if (r->is_within_preview) {
        r->is_within_preview = span_find(s.body, LITERAL("\xff\xd9")) == s.body.size;
        return true;
    }
    for (span rest = s.body;
         !r->is_within_preview && (rest = span_from(rest, find_jpeg(rest))).size;) {
        const size_t length = jpeg_length(rest);
        r->is_within_preview = !length;
        rest = span_from(rest, length);
    }
    if (r->is_within_preview)
        note_loss(r->lost, LOSS_OF_PREVIEW);
    return r->is_within_preview;
}

/* A block that is too large for one segment runs on in the next, with no TIFF header. */
static bool take_exif(reader *r, segment s)
{
    r->follows_exif =
        take_signature(&s, MARKER_APP1, EXIF_SIGNATURE) &&
        (!r->metadata->exif.size || (r->follows_exif && !ifd_first(s.body).file.data));
    if (r->follows_exif)
        buffer_add(&r->metadata->exif, s.body);
    return r->follows_exif;
}

static bool take_picture_index(reader *r, segment s)
{
    if (!take_signature(&s, MARKER_APP2, MPF_SIGNATURE) || !lists_pictures(s.body))
        return false;
    r->picture_index = s.body;
    return true;
}

static void take_segment(reader *r, segment s)
{
    metadata *m = r->metadata;
    r->claims_gain_map |= s.marker == MARKER_APP2 && span_starts(s.body, GAIN_MAP_SIGNATURE);
    if (take_exif(r, s) || take_picture_index(r, s) ||
        take_signature(&s, MARKER_APP1, EXTENDED_XMP_SIGNATURE))
        return;
    if (take_signature(&s, MARKER_APP0, JFIF_SIGNATURE))
        take_jfif(r, s.body);
    else if (r->packets < MOST_XMP_PACKETS && take_signature(&s, MARKER_APP1, XMP_SIGNATURE))
        take_xmp(r, s.body);
    else if (take_signature(&s, MARKER_APP2, ICC_SIGNATURE))
        r->icc_parts[span_number(s.body, 0, 1, BIG)] = span_from(s.body, 2);
    else if (take_signature(&s, MARKER_APP13, PHOTOSHOP_SIGNATURE))
        buffer_add(&m->resources, s.body);
    else if (!is_stale_after_grading(r, s) && !is_part_of_split_preview(r, s))
        buffer_add(&m->native, s.whole);
    if (s.marker == MARKER_COM)
        take_comment(r, s.body);
}

/* The id that the main packet gives its extension, or nothing. */
static span extension_id(span xmp)
{
    const span name = LITERAL("HasExtendedXMP");
    span rest = span_from(xmp, span_find(xmp, name) + name.size);
    while (rest.size && !g_ascii_isalnum(*rest.data))
        rest = span_from(rest, 1);
    return span_part(rest, 0, GUID_BYTES);
}

/* Each part has the id, the full size and its own offset, and they may come in any order. Parts
 * with another id are stale: an editor left them when it replaced or removed the main packet. */
static void read_extended_xmp(span segments, metadata *m, losses *lost)
{
    const span id = extension_id(span_of(&m->xmp));
    const size_t most = segments.size < LARGEST_METADATA ? segments.size : LARGEST_METADATA;
    buffer *xmp = &m->extended_xmp;
    uint64_t filled = 0;
    for (segment s; id.data && segment_next(&segments, &s);) {
        if (!take_signature(&s, MARKER_APP1, EXTENDED_XMP_SIGNATURE) || !span_take(&s.body, id))
            continue;
        const span part = span_from(s.body, 8);
        const uint64_t size = span_number(s.body, 0, 4, BIG),
                       offset = span_number(s.body, 4, 4, BIG);
        if (!filled && size <= most && buffer_reserve(xmp, size))
            memset(xmp->data, ' ', xmp->size = size);
        if (part.size && offset + part.size <= xmp->size)
            memcpy(xmp->data + offset, part.data, part.size);
        filled += part.size;
    }
    if (filled && (filled < xmp->size || !xmp->size)) {
        note_loss(lost, LOSS_OF_DAMAGED_METADATA);
        xmp->size = 0;
        xmp_erase(&m->xmp, XMP_EXTENSION);
    }
}

bool segments_read(span file, metadata *m, losses *lost, size_t *size, lg_error *error)
{
    reader r = {.metadata = m, .lost = lost};
    *size = samsung_trailer_start(file);
    span rest = span_part(file, 0, *size);
    segment s = {0};
    size_t scans = 0, metadata_bytes = 0;
    while (s.marker != MARKER_EOI && segment_next(&rest, &s)) {
        if (s.marker == MARKER_SOS && ++scans > MOST_SCANS)
            return fail(error, "it has over %d scans, which is the limit", MOST_SCANS);
        if (!segment_is_metadata(&s))
            continue;
        if (!check_metadata_size(metadata_bytes += s.whole.size, error))
            return false;
        take_segment(&r, s);
    }
    if (s.marker == MARKER_EOI)
        *size -= rest.size;
    else if (*size == file.size)
        return fail(error, "it is cut short; copy it again from its source");
    for (int i = 0; i <= MOST_ICC_PARTS; i++)
        buffer_add(&m->icc, r.icc_parts[i]);
    read_extended_xmp(span_part(file, 0, *size), m, lost);
    trailer_read(file, *size, r.picture_index, m, lost);
    if (m->has_gain_map)
        return true;
    if (metadata_erase_xmp(m, XMP_GAIN_MAP) || r.claims_gain_map)
        note_loss(lost, LOSS_OF_DAMAGED_GAIN_MAP);
    segments_strip(&m->native, STRIP_GAIN_MAP);
    return true;
}
