#include "photo/metadata/exif.h"
#include "base/camera_name.h"

#include <math.h>
#include <string.h>

#include "photo/metadata/metadata.h"

enum {
    TAG_WIDTH = 256,
    TAG_HEIGHT = 257,
    TAG_MAKE = 271,
    TAG_MODEL = 272,
    TAG_STRIP_OFFSETS = 273,
    TAG_ORIENTATION = 274,
    TAG_STRIP_BYTES = 279,
    TAG_WHITE_POINT = 318,
    TAG_PRIMARIES = 319,
    TAG_THUMBNAIL_OFFSET = 513,
    TAG_THUMBNAIL_BYTES = 514,
    TAG_EXIF = 34665,
    TAG_GPS = 34853,
    TAG_MAKER_NOTE = 37500,
    TAG_COLOR_SPACE = 40961,
    TAG_PIXELS_ACROSS = 40962,
    TAG_PIXELS_DOWN = 40963,
    TAG_INTEROP = 40965,
    TAG_GAMMA = 42240,
    TAG_INTEROP_INDEX = 1,
    COLOR_SPACE_SRGB = 1,
    COLOR_SPACE_ADOBE_RGB = 2, /* not in the standard, but some cameras write it */
    COLOR_SPACE_UNCALIBRATED = 0xffff,
    LONG_VALUE = 1024 /* bytes */
};

int exif_orientation(span exif)
{
    const ifd first = ifd_first(exif);
    const uint64_t orientation = ifd_integer(&first, TAG_ORIENTATION);
    return orientation >= 1 && orientation <= 8 ? (int)orientation : 1;
}

static bool has_adobe_primaries(const ifd *first)
{
    static const double adobe[6] = {.64, .33, .21, .71, .15, .06};
    bool same = true;
    for (int i = 0; i < 6; i++)
        same &= fabs(ifd_ratio(first, TAG_PRIMARIES, i) - adobe[i]) < 0.002;
    return same;
}

exif_space exif_color_space(span exif)
{
    const ifd first = ifd_first(exif), photo = ifd_child(&first, TAG_EXIF),
              interop = ifd_child(&photo, TAG_INTEROP);
    const uint64_t stated = ifd_integer(&photo, TAG_COLOR_SPACE);
    if (stated == COLOR_SPACE_SRGB)
        return EXIF_SRGB;
    return stated == COLOR_SPACE_ADOBE_RGB || has_adobe_primaries(&first) ||
                   span_starts(ifd_find(&interop, TAG_INTEROP_INDEX).value, LITERAL("R03"))
               ? EXIF_ADOBE_RGB
               : EXIF_OTHER_SPACE;
}

/* Moves the later entries up, and the link to the next directory with them. */
static void remove_tag(buffer *exif, ifd *d, unsigned tag)
{
    const uint64_t end = ifd_entry_offset(d, d->count) + 4;
    for (int i = 0; i < d->count && end <= exif->size; i++) {
        if (ifd_get(d, i).tag != tag)
            continue;
        const uint64_t next = ifd_entry_offset(d, i + 1);
        memmove(exif->data + ifd_entry_offset(d, i), exif->data + next, end - next);
        store_number(exif->data + d->offset, --d->count, 2, d->big_endian);
        return;
    }
}

static uint8_t *writable(buffer *exif, span part)
{
    return exif->data + (part.data - exif->data);
}

void exif_reset_color_space(buffer *exif, bool is_srgb)
{
    ifd first = ifd_first(span_of(exif)), photo = ifd_child(&first, TAG_EXIF);
    const ifd interop = ifd_child(&photo, TAG_INTEROP);
    if (first.big_tiff)
        return;
    const span space = ifd_find(&photo, TAG_COLOR_SPACE).value,
               index = ifd_find(&interop, TAG_INTEROP_INDEX).value;
    if (space.size && space.size <= 4)
        store_number(writable(exif, space), is_srgb ? COLOR_SPACE_SRGB : COLOR_SPACE_UNCALIBRATED,
                     (int)space.size, first.big_endian);
    if (span_starts(index, LITERAL("R03")))
        store_number(writable(exif, index) + 1, '9' << 8 | '8', 2, BIG);
    remove_tag(exif, &photo, TAG_GAMMA);
    remove_tag(exif, &first, TAG_WHITE_POINT);
    remove_tag(exif, &first, TAG_PRIMARIES);
}

/* A directory cannot grow where it lies, so a longer copy goes at the end of the block. */
static void add_orientation(buffer *exif, const ifd *first, int orientation)
{
    int before = 0;
    while (before < first->count && ifd_get(first, before).tag < TAG_ORIENTATION)
        before++;
    const uint64_t start = ifd_entry_offset(first, 0), split = ifd_entry_offset(first, before),
                   end = ifd_entry_offset(first, first->count);
    const bool order = first->big_endian;
    buffer copy = {0};
    buffer_add_number(&copy, first->count + 1, 2, order);
    buffer_add(&copy, span_part(first->file, start, split - start));
    buffer_add_number(&copy, TAG_ORIENTATION, 2, order);
    buffer_add_number(&copy, IFD_SHORT, 2, order);
    buffer_add_number(&copy, 1, 4, order);
    buffer_add_number(&copy, orientation, 2, order);
    buffer_add_number(&copy, 0, 2, order);
    buffer_add(&copy, span_part(first->file, split, end - split));
    buffer_add_number(&copy, span_number(first->file, end, 4, order), 4, order);
    memset(exif->data + first->offset, 0, end - first->offset);
    buffer_pad_to_even(exif);
    store_number(exif->data + 4, exif->size, 4, order);
    buffer_add(exif, span_of(&copy));
    exif->failed |= copy.failed;
    buffer_free(&copy);
}

void exif_set_orientation(buffer *exif, int orientation)
{
    if (exif_orientation(span_of(exif)) == orientation)
        return;
    ifd first = ifd_first(span_of(exif));
    const span value = ifd_find(&first, TAG_ORIENTATION).value;
    if (!first.count || first.big_tiff) {
        buffer_replace(exif, exif_minimal(orientation, false));
    } else if (value.size == 2) {
        store_number(writable(exif, value), orientation, 2, first.big_endian);
    } else {
        remove_tag(exif, &first, TAG_ORIENTATION);
        add_orientation(exif, &first, orientation);
    }
}

static void set_number(buffer *exif, const ifd *d, unsigned tag, int number)
{
    const span value = ifd_find(d, tag).value;
    if (value.size == 2 || value.size == 4)
        store_number(writable(exif, value), number, (int)value.size, d->big_endian);
}

void exif_set_size(buffer *exif, int width, int height)
{
    const ifd first = ifd_first(span_of(exif)), photo = ifd_child(&first, TAG_EXIF);
    set_number(exif, &first, TAG_WIDTH, width);
    set_number(exif, &first, TAG_HEIGHT, height);
    set_number(exif, &photo, TAG_PIXELS_ACROSS, width);
    set_number(exif, &photo, TAG_PIXELS_DOWN, height);
}

buffer exif_minimal(int orientation, bool is_srgb)
{
    buffer exif = {0};
    if (is_srgb) /* a link to a directory at 26, which has the one tag */
        buffer_add(&exif, LITERAL("MM\0*\0\0\0\x08\0\1\x87\x69\0\4\0\0\0\1\0\0\0\x1a\0\0\0\0"
                                  "\0\1\xa0\1\0\3\0\0\0\1\0\1\0\0\0\0\0\0"));
    else if (orientation > 1) /* an empty directory */
        buffer_add(&exif, LITERAL("MM\0*\0\0\0\x08\0\0\0\0\0\0"));
    const ifd first = ifd_first(span_of(&exif));
    if (orientation > 1 && exif.size)
        add_orientation(&exif, &first, orientation);
    return exif;
}

/* Zeroes the values of the directory's tags from `first` to `last`, and removes the tags. */
static void erase_tags(buffer *exif, ifd *d, unsigned first, unsigned last)
{
    for (int i = d->count - 1; i >= 0; i--) {
        const ifd_entry e = ifd_get(d, i);
        if (e.tag < first || e.tag > last)
            continue;
        if (e.value.size)
            memset(writable(exif, e.value), 0, e.value.size);
        remove_tag(exif, d, e.tag);
    }
}

void exif_erase_location(buffer *exif)
{
    static const unsigned ranges[][2] = {{700, 700},     {33550, 33550},    {33723, 33723},
                                         {33922, 33922}, {34264, 34264},    {34377, 34377},
                                         {34735, 34737}, {TAG_GPS, TAG_GPS}};
    const ifd first = ifd_first(span_of(exif));
    if (!first.count || first.big_tiff) { /* nothing can be said of what it holds */
        exif->size = 0;
        return;
    }
    ifd directories[] = {first, ifd_child(&first, TAG_EXIF), ifd_next(&first)};
    for (ifd *d = directories; d < directories + COUNT(directories); d++) {
        ifd gps = ifd_child(d, TAG_GPS);
        erase_tags(exif, &gps, 0, UINT16_MAX);
        for (int i = 0; i < COUNT(ranges); i++)
            erase_tags(exif, d, ranges[i][0], ranges[i][1]);
        if (!span_starts(ifd_find(d, TAG_MAKER_NOTE).value, APPLE_NOTE_SIGNATURE))
            erase_tags(exif, d, TAG_MAKER_NOTE, TAG_MAKER_NOTE);
    }
}

span exif_maker_note(span exif)
{
    const ifd first = ifd_first(exif), photo = ifd_child(&first, TAG_EXIF);
    return ifd_find(&photo, TAG_MAKER_NOTE).value;
}

void exif_camera(span exif, char *name, size_t size)
{
    const ifd first = ifd_first(exif);
    join_camera_name(ifd_find(&first, TAG_MAKE).value, ifd_find(&first, TAG_MODEL).value, name,
                     size);
}

/* The bytes that an offset tag and a size tag refer to, or none if they overlap the header or the
 * directory. They are cut at the end of the block, since thumbnails often overstate their size. */
static span referenced_bytes(const ifd *d, unsigned offset_tag, unsigned size_tag)
{
    const uint64_t offset = ifd_integer(d, offset_tag), size = ifd_integer(d, size_tag);
    const span rest = span_from(d->file, offset),
               part = span_part(rest, 0, size < rest.size ? size : rest.size);
    const bool apart = offset >= ifd_entry_offset(d, d->count) || offset + part.size <= d->offset;
    return offset >= IFD_HEADER_BYTES && apart ? part : (span){0};
}

span exif_thumbnail(span exif)
{
    const ifd first = ifd_first(exif), second = ifd_next(&first);
    return referenced_bytes(&second, TAG_THUMBNAIL_OFFSET, TAG_THUMBNAIL_BYTES);
}

static void set_long(buffer *exif, const ifd *d, unsigned tag, uint64_t value)
{
    for (int i = 0; i < d->count; i++) {
        if (ifd_get(d, i).tag != tag)
            continue;
        uint8_t *entry = exif->data + ifd_entry_offset(d, i);
        store_number(entry + 2, IFD_LONG, 2, d->big_endian);
        store_number(entry + 4, 1, 4, d->big_endian);
        store_number(entry + 8, value, 4, d->big_endian);
    }
}

/* Zeroes `part`. Returns the size that the block needs, which is smaller if `part` was its end. */
static size_t erase(buffer *exif, span part)
{
    if (!part.size)
        return exif->size;
    const size_t offset = part.data - exif->data;
    memset(exif->data + offset, 0, part.size);
    size_t end = offset + part.size;
    while (end < exif->size && (exif->data[end] == 0 || exif->data[end] == 0xff))
        end++;
    return end == exif->size ? offset : exif->size;
}

void exif_replace_thumbnail(buffer *exif, span jpeg)
{
    const ifd first = ifd_first(span_of(exif)), second = ifd_next(&first);
    if (!second.count || first.big_tiff)
        return;
    const span old = exif_thumbnail(span_of(exif));
    if (!jpeg.size || !old.size) {
        const span strip = referenced_bytes(&second, TAG_STRIP_OFFSETS, TAG_STRIP_BYTES);
        store_number(exif->data + ifd_entry_offset(&first, first.count), 0, 4, BIG);
        erase(exif, old.size ? old : strip);
        return;
    }
    const size_t used = erase(exif, old);
    const bool in_place = jpeg.size <= old.size;
    const size_t offset = in_place ? (size_t)(old.data - exif->data) : used;
    set_long(exif, &second, TAG_THUMBNAIL_OFFSET, offset);
    set_long(exif, &second, TAG_THUMBNAIL_BYTES, jpeg.size);
    if (in_place) {
        memcpy(exif->data + offset, jpeg.data, jpeg.size);
    } else {
        exif->size = used;
        buffer_add(exif, jpeg);
    }
}

bool exif_tag_describes_photo(unsigned tag)
{
    static const struct {
        unsigned first, last;
    } storage[] = {
        {0, 266},       {273, 273},     {277, 281},     {284, 284}, {288, 293},
        {297, 297},     {317, 317},     {320, 532},     {700, 700}, /* XMP */
        {32995, 32998}, {33421, 33422},                 /* SGI's layouts; sensor patterns */
        {33723, 33723}, {34377, 34377}, {34675, 34675}, /* IPTC, Photoshop, ICC */
        {37724, 37724},                                 /* layers */
    };
    for (size_t i = 0; i < sizeof storage / sizeof *storage; i++)
        if (tag >= storage[i].first && tag <= storage[i].last)
            return false;
    return true;
}

/* Whether the offsets in a maker note's directory count from the start of the file, and so must
 * change when the note moves. They do if, read that way, all values lie in the note after `d`. */
static bool has_absolute_offsets(const ifd *d, span note)
{
    const uint8_t *values = d->file.data + ifd_entry_offset(d, d->count),
                  *end = note.data + note.size;
    for (int i = 0; i < d->count; i++) {
        const span value = ifd_get(d, i).value;
        if (value.size > 4 && (value.data < values || value.data + value.size > end))
            return false;
    }
    return d->count && values <= end && ifd_get(d, 0).value.data;
}

static void rebase_maker_note(const ifd *from, span note, uint8_t *copy, uint64_t new_offset)
{
    static const int signature_lengths[] = {0, 8, 12}; /* Canon; Olympus; Sony and Panasonic */
    const uint64_t old_offset = note.data - from->file.data;
    ifd classic = *from;
    classic.big_tiff = false;
    for (size_t s = 0; s < sizeof signature_lengths / sizeof *signature_lengths; s++) {
        const ifd d = ifd_at(&classic, old_offset + signature_lengths[s]);
        if (!has_absolute_offsets(&d, note))
            continue;
        for (int i = 0; i < d.count; i++) {
            const span value = ifd_get(&d, i).value;
            if (value.size > 4)
                store_number(copy + ifd_entry_offset(&d, i) - old_offset + 8,
                             new_offset + (value.data - note.data), 4, d.big_endian);
        }
        /* Canon's notes end with a TIFF header that says where they lie. */
        const span footer = span_from(note, note.size - 8);
        if (span_starts(footer, span_part(from->file, 0, 2)) &&
            span_number(footer, 4, 4, d.big_endian) == old_offset)
            store_number(copy + note.size - 4, new_offset, 4, d.big_endian);
        return;
    }
}

static bool is_link(unsigned tag)
{
    return tag == TAG_EXIF || tag == TAG_GPS || tag == TAG_INTEROP;
}

typedef struct extractor {
    buffer out;
    buffer postponed; /* of long_value */
    size_t total;     /* bytes of values */
    bool is_whole;
} extractor;

/* These follow all the directories, since many readers of a JPEG see only the first 64 KiB. */
typedef struct long_value {
    ifd_entry entry;
    uint64_t place; /* of the entry in the copy */
} long_value;

static bool is_postponed(ifd_entry e)
{
    return e.value.size > (e.tag == TAG_MAKER_NOTE ? 8 : LONG_VALUE);
}

/* Writes the directory with only four bytes of each long value. */
static uint64_t write_directory(extractor *x, ifd_builder *builder)
{
    const size_t first = x->postponed.size / sizeof(long_value);
    for (int i = 0; i < builder->count; i++) {
        ifd_entry *e = &builder->entries[i];
        if (!is_postponed(*e))
            continue;
        buffer_add(&x->postponed,
                   (span){(const uint8_t *)&(long_value){*e, i}, sizeof(long_value)});
        *e = (ifd_entry){e->tag, IFD_LONG, span_part(e->value, 0, 4)};
    }
    const ifd copy = {.offset = ifd_builder_write(builder, &x->out, 0)};
    long_value *values = (void *)x->postponed.data;
    for (size_t i = first; i < x->postponed.size / sizeof *values; i++)
        values[i].place = ifd_entry_offset(&copy, (int)values[i].place);
    return copy.offset;
}

/* Copies a directory and those it links to. Returns its new offset, or 0 if nothing is left. */
/* NOLINTNEXTLINE(misc-no-recursion): three levels deep */
static uint64_t copy_directory(extractor *x, const ifd *d, int depth)
{
    ifd_builder builder = {.big_endian = d->big_endian};
    uint8_t links[3][4];
    int link_count = 0;
    x->is_whole &= !d->is_damaged && !d->is_oversized;
    for (int i = 0; i < d->count && x->total <= LARGEST_METADATA; i++) {
        ifd_entry e = ifd_get(d, i);
        if (is_link(e.tag) && depth < 2 && link_count < 3) {
            const ifd child = ifd_child(d, e.tag);
            const uint64_t offset = copy_directory(x, &child, depth + 1);
            store_number(links[link_count], offset, 4, d->big_endian);
            e = (ifd_entry){e.tag, IFD_LONG, {links[link_count++], offset ? 4 : 0}};
        } else if (is_link(e.tag) || e.type == IFD_POINTER ||
                   (depth == 0 && !exif_tag_describes_photo(e.tag))) {
            continue;
        }
        if (ifd_builder_add(&builder, e))
            x->total += e.value.size;
    }
    return builder.count ? write_directory(x, &builder) : 0;
}

static void add_long_value(buffer *out, const ifd *source, const long_value *v)
{
    const span value = v->entry.value;
    const size_t offset = out->size;
    buffer_add(out, value);
    buffer_pad_to_even(out);
    if (out->failed)
        return;
    uint8_t *entry = out->data + v->place;
    store_number(entry + 2, v->entry.type, 2, source->big_endian);
    store_number(entry + 4, ifd_entry_count(v->entry), 4, source->big_endian);
    store_number(entry + 8, offset, 4, source->big_endian);
    if (v->entry.tag == TAG_MAKER_NOTE)
        rebase_maker_note(source, value, out->data + offset, offset);
}

buffer exif_extract(span tiff, bool *is_whole)
{
    const ifd first = ifd_first(tiff);
    extractor x = {.is_whole = true};
    buffer_add(&x.out, first.big_endian ? LITERAL("MM\0*\0\0\0\0") : LITERAL("II*\0\0\0\0\0"));
    const uint64_t offset = copy_directory(&x, &first, 0);
    const long_value *values = (const void *)x.postponed.data;
    x.out.failed |= x.postponed.failed;
    for (size_t i = 0; i < x.postponed.size / sizeof *values; i++)
        add_long_value(&x.out, &first, &values[i]);
    buffer_free(&x.postponed);
    if (offset && !x.out.failed)
        store_number(x.out.data + 4, offset, 4, first.big_endian);
    else
        x.out.size = 0;
    *is_whole = x.is_whole;
    return x.out;
}
