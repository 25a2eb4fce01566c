#include "photo/jpeg/trailer.h"

#include "base/ifd.h"
#include "photo/metadata/xmp.h"

enum {
    TAG_PICTURES = 0xb002,
    PICTURE_ENTRY_BYTES = 16, /* its type, size and offset, and two links */
    CLASS_PREVIEW = 1,        /* the second byte of a type */
    SAMSUNG_HEADER_BYTES = 12,
    SAMSUNG_ENTRY_BYTES = 12, /* its type, how far before the directory it lies, and its size */
    MOST_SAMSUNG_RECORDS = 4096
};

#define JPEG_SIGNATURE LITERAL("\xff\xd8\xff")

static void attach(metadata *m, enum attachment_kind kind, bool is_indexed, span label,
                   span content)
{
    attachment *a = (void *)buffer_reserve(&m->attachments, sizeof *a);
    if (!a)
        return;
    m->attachments.size += sizeof *a;
    *a = (attachment){kind, .is_indexed = is_indexed};
    buffer_add(&a->label, label);
    buffer_add(&a->content, content);
}

static size_t count_padding(span s)
{
    size_t count = 0;
    while (count < s.size && (s.data[count] == 0 || s.data[count] == 0xff))
        count++;
    return count;
}

static bool contains(span s, span wanted)
{
    return span_find(s, wanted) < s.size;
}

/* The MP4 or QuickTime file with which `s` begins, as far as its boxes go; or nothing. */
static span leading_clip(span s)
{
    size_t end = 0;
    bool has_movie = false;
    while (span_starts(span_from(s, 4), LITERAL("ftyp")) && s.size - end >= 8) {
        const uint64_t stated = span_number(s, end, 4, BIG),
                       size = stated == 1   ? span_number(s, end + 8, 8, BIG)
                              : stated == 0 ? s.size - end
                                            : stated;
        if (size < 8 || size > s.size - end || s.data[end + 4] < ' ')
            break;
        has_movie |= span_starts(span_from(s, end + 4), LITERAL("moov"));
        end += size;
    }
    return has_movie ? span_part(s, 0, end) : (span){0};
}

/* The directory is "SEFH", a version, a count and the entries. Its size and "SEFT" end the file. */
static span samsung_directory(span file)
{
    const uint64_t size = span_number(file, file.size - 8, 4, !BIG);
    const span directory = span_part(file, file.size - 8 - size, size);
    const uint64_t count = span_number(directory, 8, 4, !BIG);
    return span_starts(span_from(file, file.size - 4), LITERAL("SEFT")) &&
                   span_starts(directory, LITERAL("SEFH")) && count <= MOST_SAMSUNG_RECORDS
               ? span_part(directory, 0, SAMSUNG_HEADER_BYTES + count * SAMSUNG_ENTRY_BYTES)
               : (span){0};
}

/* Nothing past the last, or if it is damaged. */
static span samsung_record(span file, span directory, size_t index)
{
    const span entry = span_part(directory, SAMSUNG_HEADER_BYTES + index * SAMSUNG_ENTRY_BYTES,
                                 SAMSUNG_ENTRY_BYTES);
    if (!entry.data)
        return entry;
    const span before = {file.data, directory.data - file.data};
    return span_part(before, before.size - span_number(entry, 4, 4, !BIG),
                     span_number(entry, 8, 4, !BIG));
}

size_t samsung_trailer_start(span file)
{
    const span directory = samsung_directory(file);
    if (!directory.data)
        return file.size;
    const uint8_t *start = directory.data;
    size_t total = 0;
    for (size_t i = 0; i < span_number(directory, 8, 4, !BIG); i++) {
        const span record = samsung_record(file, directory, i);
        if (record.size < 8 || span_number(record, 4, 4, !BIG) > record.size - 8)
            return file.size;
        start = record.data < start ? record.data : start;
        total += record.size;
    }
    return total <= (size_t)(directory.data - start) ? (size_t)(start - file.data) : file.size;
}

/* A record is its type, the length of its name, the name and the content. */
static void read_samsung_records(span file, metadata *m)
{
    const span directory = samsung_directory(file);
    m->samsung_version = span_number(directory, 4, 4, !BIG);
    span record;
    for (size_t i = 0; (record = samsung_record(file, directory, i)).data; i++) {
        const span label = span_part(record, 0, 8 + span_number(record, 4, 4, !BIG)),
                   content = span_from(record, label.size);
        attach(m,
               span_starts(content, JPEG_SIGNATURE) ? ATTACHED_PICTURE
               : leading_clip(content).size         ? ATTACHED_CLIP
                                                    : ATTACHED_DATA,
               false, label, content);
    }
}

bool lists_pictures(span mpf)
{
    const ifd index = ifd_first(mpf);
    return !index.count || ifd_find(&index, TAG_PICTURES).value.data;
}

/* Takes the listed pictures from the start of `rest`. Their offsets count from the index. Returns
 * how many bytes lie between them, other than padding, or -1 if one is not there. */
static long read_indexed_pictures(span mpf, span *rest, metadata *m)
{
    const ifd index = ifd_first(mpf);
    const span entries = ifd_find(&index, TAG_PICTURES).value;
    const span whole = {mpf.data, rest->data + rest->size - mpf.data};
    long skipped = 0;
    for (size_t at = PICTURE_ENTRY_BYTES; at + PICTURE_ENTRY_BYTES <= entries.size;
         at += PICTURE_ENTRY_BYTES) {
        const uint64_t type = span_number(entries, at, 4, index.big_endian);
        const span jpeg = span_part(whole, span_number(entries, at + 8, 4, index.big_endian),
                                    span_number(entries, at + 4, 4, index.big_endian));
        if (!span_starts(jpeg, JPEG_SIGNATURE) || jpeg.data < rest->data)
            return -1;
        const span gap = {rest->data, jpeg.data - rest->data};
        skipped += (long)(gap.size - count_padding(gap));
        *rest = span_from(*rest, gap.size + jpeg.size);
        attach(m, (type >> 16 & 0xff) == CLASS_PREVIEW ? ATTACHED_PREVIEW : ATTACHED_PICTURE, true,
               (span){0}, jpeg);
    }
    if (entries.size >= PICTURE_ENTRY_BYTES)
        buffer_add(&m->picture_index, mpf);
    return skipped;
}

/* Looks at only a few of the places where one might begin, since each look can be long. */
static span find_clip(span s)
{
    enum {
        MOST_LOOKS = 16
    };
    size_t at = 0;
    for (int i = 0; i < MOST_LOOKS && at + 4 < s.size; i++, at++) {
        at += span_find(span_from(s, at + 4), LITERAL("ftyp"));
        const span clip = leading_clip(span_from(s, at));
        if (clip.size)
            return clip;
    }
    return (span){0};
}

static unsigned erase_from_xmp(metadata *m, unsigned topics)
{
    return xmp_erase(&m->xmp, topics) | xmp_erase(&m->extended_xmp, topics);
}

void trailer_read(span file, size_t end, span index, bool has_gain_map, metadata *m, losses *lost)
{
    const span trailer = span_from(file, end);
    span rest = span_part(trailer, 0, samsung_trailer_start(trailer));
    const bool has_records = rest.size < trailer.size;
    has_gain_map |= (erase_from_xmp(m, XMP_GAIN_MAP | XMP_DEVICE) & XMP_GAIN_MAP) != 0 ||
                    contains(rest, LITERAL("hdrgainmap")) ||
                    contains(rest, LITERAL("hdr-gain-map"));
    const long skipped = index.data && !has_gain_map ? read_indexed_pictures(index, &rest, m) : 0;
    if (skipped < 0)
        metadata_drop_attachments(m, false);

    const span clip = find_clip(rest);
    bool has_unknown = count_padding(rest) < rest.size;
    if (clip.size) {
        attach(m, ATTACHED_CLIP, false, (span){0}, clip);
        const size_t start = clip.data - rest.data;
        const span after = span_from(rest, start + clip.size);
        has_unknown = count_padding(rest) < start || count_padding(after) < after.size;
    }
    if (has_records)
        read_samsung_records(trailer, m);
    if (!metadata_has_attachment(m, ATTACHED_CLIP))
        erase_from_xmp(m, XMP_OF_CLIP);

    if (has_gain_map)
        note_loss(lost, "its HDR gain map fits only the ungraded picture, and is dropped");
    else if (skipped < 0)
        note_loss(lost, LOSS_OF_DAMAGED_PICTURES);
    else if (skipped > 0 || has_unknown)
        note_loss(lost, LOSS_OF_UNKNOWN_DATA);
}

/* Android's Motion Photo format, and the offset that came before it. */
static void describe_clip(buffer *xmp, size_t offset, size_t length)
{
    char value[1024];
    snprintf(value, sizeof value, "%zu", length);
    xmp_set(xmp, XMP_CLIP_LENGTH, value);
    snprintf(value, sizeof value,
             "<rdf:Seq xmlns:Container=\"http://ns.google.com/photos/1.0/container/\" "
             "xmlns:Item=\"http://ns.google.com/photos/1.0/container/item/\">"
             "<rdf:li rdf:parseType=\"Resource\"><Container:Item Item:Mime=\"image/jpeg\" "
             "Item:Semantic=\"Primary\" Item:Length=\"0\" Item:Padding=\"%zu\"/></rdf:li>"
             "<rdf:li rdf:parseType=\"Resource\"><Container:Item Item:Mime=\"video/mp4\" "
             "Item:Semantic=\"MotionPhoto\" Item:Length=\"%zu\" Item:Padding=\"0\"/></rdf:li>"
             "</rdf:Seq>",
             offset, length);
    xmp_set(xmp, XMP_CONTAINER, value);
}

/* The records are the last of the attachments, and have just been written. */
static void write_samsung_directory(const metadata *m, buffer *out)
{
    size_t count = 0, distance = 0;
    const attachment *a;
    for (size_t i = 0; (a = metadata_attachment(m, i)); i++) {
        count += a->label.size > 0;
        distance += a->label.size ? a->label.size + a->content.size : 0;
    }
    if (!count)
        return;
    buffer_add(out, LITERAL("SEFH"));
    buffer_add_number(out, m->samsung_version, 4, !BIG);
    buffer_add_number(out, count, 4, !BIG);
    for (size_t i = 0; (a = metadata_attachment(m, i)); i++) {
        if (!a->label.size)
            continue;
        buffer_add(out, span_part(span_of(&a->label), 0, 4));
        buffer_add_number(out, distance, 4, !BIG);
        buffer_add_number(out, a->label.size + a->content.size, 4, !BIG);
        distance -= a->label.size + a->content.size;
    }
    buffer_add_number(out, SAMSUNG_HEADER_BYTES + count * SAMSUNG_ENTRY_BYTES, 4, !BIG);
    buffer_add(out, LITERAL("SEFT"));
}

void trailer_write(const metadata *m, buffer *trailer, buffer *xmp)
{
    size_t clip_offset = SIZE_MAX;
    const attachment *a;
    for (size_t i = 0; (a = metadata_attachment(m, i)); i++) {
        buffer_add(trailer, span_of(&a->label));
        if (a->kind == ATTACHED_CLIP && clip_offset == SIZE_MAX)
            clip_offset = trailer->size;
        buffer_add(trailer, span_of(&a->content));
    }
    write_samsung_directory(m, trailer);
    if (clip_offset != SIZE_MAX)
        describe_clip(xmp, clip_offset, trailer->size - clip_offset);
}

void trailer_update_index(const metadata *m, uint8_t *picture, size_t size, size_t index_offset)
{
    const ifd index = ifd_first(span_of(&m->picture_index));
    uint8_t *entry =
        picture + index_offset + (ifd_find(&index, TAG_PICTURES).value.data - index.file.data);
    store_number(entry + 4, size, 4, index.big_endian);
    const attachment *a;
    for (size_t i = 0; (a = metadata_attachment(m, i)) && a->is_indexed; i++) {
        entry += PICTURE_ENTRY_BYTES;
        store_number(entry + 4, a->content.size, 4, index.big_endian);
        store_number(entry + 8, size - index_offset, 4, index.big_endian);
        size += a->content.size;
    }
}
