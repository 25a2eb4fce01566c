#include "photo/jpeg/trailer.h"

#include "base/ifd.h"
#include "photo/jpeg/segments.h"
#include "photo/metadata/directory.h"
#include "photo/metadata/xmp.h"

enum {
    TAG_PICTURES = 0xb002,
    PICTURE_ENTRY_BYTES = 16, /* its type, size and offset, and two links */
    TYPE_PRIMARY = 0x030000,
    CLASS_PREVIEW = 1, /* the second byte of a type */
    SAMSUNG_HEADER_BYTES = 12,
    SAMSUNG_ENTRY_BYTES = 12, /* its type, how far before the directory it lies, and its size */
    MOST_SAMSUNG_RECORDS = 4096
};

#define JPEG_SIGNATURE LITERAL("\xff\xd8\xff")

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
        attachment *a = metadata_attach(m,
                                        span_starts(content, JPEG_SIGNATURE) ? ATTACHED_PICTURE
                                        : leading_clip(content).size         ? ATTACHED_CLIP
                                                                             : ATTACHED_DATA,
                                        false, content);
        if (a)
            buffer_add(&a->label, label);
    }
}

bool lists_pictures(span mpf)
{
    const ifd index = ifd_first(mpf);
    return !index.count || ifd_find(&index, TAG_PICTURES).value.data;
}

/* A map says what it is in its own metadata. */
static enum attachment_kind kind_of_picture(span jpeg)
{
    const span xmp = find_segment(jpeg, MARKER_APP1, XMP_SIGNATURE);
    if (contains(xmp, LITERAL("GainMapMax")) || contains(xmp, LITERAL("aux:hdrgainmap")) ||
        find_segment(jpeg, MARKER_APP2, GAIN_MAP_SIGNATURE).size > 4)
        return ATTACHED_GAIN_MAP;
    return contains(xmp, LITERAL("AuxiliaryImageType")) ? ATTACHED_MAP : ATTACHED_PICTURE;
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
        const bool is_preview = (type >> 16 & 0xff) == CLASS_PREVIEW;
        attachment *a =
            metadata_attach(m, is_preview ? ATTACHED_PREVIEW : kind_of_picture(jpeg), true, jpeg);
        if (a)
            a->index_type = type;
    }
    if (entries.size >= PICTURE_ENTRY_BYTES)
        buffer_add(&m->picture_index, mpf);
    return skipped;
}

/* Looks at only a few of the places where one might begin, since each look can be long. */
span find_clip(span s)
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

/* Programs that edit the metadata often drop the index, or leave its offsets wrong. */
static void take_unlisted_gain_map(span *rest, metadata *m)
{
    const size_t start = find_jpeg(*rest);
    const span next = span_from(*rest, start),
               jpeg = span_part(next, 0, start <= count_padding(*rest) ? jpeg_length(next) : 0);
    if (kind_of_picture(jpeg) != ATTACHED_GAIN_MAP)
        return;
    buffer_free(&m->picture_index);
    metadata_attach(m, ATTACHED_GAIN_MAP, true, jpeg);
    *rest = span_from(next, jpeg.size);
}

void trailer_read(span file, size_t end, span index, metadata *m, losses *lost)
{
    const span trailer = span_from(file, end);
    span rest = span_part(trailer, 0, samsung_trailer_start(trailer));
    const bool has_records = rest.size < trailer.size;
    metadata_erase_xmp(m, XMP_DEVICE);
    const span whole = rest;
    long skipped = index.data ? read_indexed_pictures(index, &rest, m) : 0;
    if (skipped < 0) {
        metadata_drop_attachments(m, false);
        rest = whole;
    }
    if (!m->has_gain_map)
        take_unlisted_gain_map(&rest, m);
    if (skipped < 0 && m->has_gain_map)
        skipped = 0; /* any other picture is now among the unknown data */

    const span clip = find_clip(rest);
    bool has_unknown = count_padding(rest) < rest.size;
    if (clip.size) {
        metadata_attach(m, ATTACHED_CLIP, false, clip);
        const size_t start = clip.data - rest.data;
        const span after = span_from(rest, start + clip.size);
        has_unknown = count_padding(rest) < start || count_padding(after) < after.size;
    }
    if (has_records)
        read_samsung_records(trailer, m);
    if (!metadata_has_attachment(m, ATTACHED_CLIP))
        metadata_erase_xmp(m, m->has_gain_map ? XMP_OF_CLIP & ~XMP_CONTAINER : XMP_OF_CLIP);

    if (skipped < 0)
        note_loss(lost, LOSS_OF_DAMAGED_PICTURES);
    else if (skipped > 0 || has_unknown)
        note_loss(lost, LOSS_OF_UNKNOWN_DATA);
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
    extent gain_map = {0}, clip = {0};
    const attachment *a;
    for (size_t i = 0; (a = metadata_attachment(m, i)); i++) {
        buffer_add(trailer, span_of(&a->label));
        extent *place = a->kind == ATTACHED_GAIN_MAP ? &gain_map
                        : a->kind == ATTACHED_CLIP   ? &clip
                                                     : NULL;
        if (place && !place->size)
            *place = (extent){trailer->size, a->content.size};
        buffer_add(trailer, span_of(&a->content));
    }
    write_samsung_directory(m, trailer);
    if (clip.size) /* readers count back from the end of the file */
        clip.size = trailer->size - clip.offset;
    directory_update(xmp, "image/jpeg", gain_map, clip);
}

buffer trailer_index(const metadata *m)
{
    buffer index = {0};
    size_t count = 0;
    const attachment *a;
    while ((a = metadata_attachment(m, count)) && a->is_indexed)
        count++;
    buffer_add(&index, span_of(&m->picture_index));
    if (index.size || !count)
        return index;
    /* A directory of three tags: the version, the count, and the entries, which follow it at 50. */
    buffer_add(&index, LITERAL("MM\0*\0\0\0\x08\0\3\xb0\0\0\7\0\0\0\4"
                               "0100\xb0\1\0\4\0\0\0\1"));
    buffer_add_number(&index, count + 1, 4, BIG);
    buffer_add(&index, LITERAL("\xb0\2\0\7"));
    buffer_add_number(&index, (count + 1) * PICTURE_ENTRY_BYTES, 4, BIG);
    buffer_add(&index, LITERAL("\0\0\0\x32\0\0\0\0"));
    for (size_t i = 0; i <= count; i++) {
        buffer_add_number(&index, i ? metadata_attachment(m, i - 1)->index_type : TYPE_PRIMARY, 4,
                          BIG);
        buffer_add(&index,
                   (span){(const uint8_t[PICTURE_ENTRY_BYTES - 4]){0}, PICTURE_ENTRY_BYTES - 4});
    }
    return index;
}

void trailer_update_index(const metadata *m, span mpf, uint8_t *picture, size_t size,
                          size_t index_offset)
{
    const ifd index = ifd_first(mpf);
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
