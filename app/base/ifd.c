#include "base/ifd.h"

#include <string.h>

static int type_bytes(unsigned type)
{
    static const uint8_t sizes[] = {0, 1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8, 4, 0, 0, 8, 8, 8};
    enum {
        EXIF_UTF8 = 129
    };
    return type < sizeof sizes ? sizes[type] : type == EXIF_UTF8;
}

static int offset_bytes(const ifd *d)
{
    return d->big_tiff ? 8 : 4;
}

static uint64_t number_at(const ifd *d, uint64_t offset, int size)
{
    return span_number(d->file, offset, size, d->big_endian);
}

uint64_t ifd_entry_offset(const ifd *d, int index)
{
    return d->offset + (d->big_tiff ? 8 + 20 * index : 2 + 12 * index);
}

ifd ifd_at(const ifd *same_file, uint64_t offset)
{
    ifd d = *same_file;
    const uint64_t count = number_at(&d, offset, d.big_tiff ? 8 : 2);
    d.offset = offset;
    const bool fits = offset >= IFD_HEADER_BYTES && offset < d.file.size && count <= UINT16_MAX &&
                      ifd_entry_offset(&d, (int)count) <= d.file.size;
    d.is_damaged = offset && !fits;
    d.is_oversized = fits && count > IFD_MOST_ENTRIES;
    d.count = fits && !d.is_oversized ? (int)count : 0;
    return d;
}

ifd ifd_first(span file)
{
    ifd d = {file, .big_endian = span_starts(file, LITERAL("MM"))};
    const uint64_t version = number_at(&d, 2, 2);
    if ((!d.big_endian && !span_starts(file, LITERAL("II"))) || (version != 42 && version != 43))
        return (ifd){0};
    d.big_tiff = version == 43;
    return ifd_at(&d, number_at(&d, offset_bytes(&d), offset_bytes(&d)));
}

ifd ifd_next(const ifd *d)
{
    return ifd_at(d, d->count ? number_at(d, ifd_entry_offset(d, d->count), offset_bytes(d)) : 0);
}

ifd ifd_child(const ifd *d, unsigned tag)
{
    return ifd_at(d, ifd_integer(d, tag));
}

ifd_entry ifd_get(const ifd *d, int index)
{
    const uint64_t at = ifd_entry_offset(d, index), field = at + 4 + offset_bytes(d);
    ifd_entry e = {.tag = number_at(d, at, 2), .type = number_at(d, at + 2, 2)};
    const uint64_t count = number_at(d, at + 4, offset_bytes(d)), size = count * type_bytes(e.type);
    if (size && count <= d->file.size)
        e.value = span_part(
            d->file, size > (size_t)offset_bytes(d) ? number_at(d, field, offset_bytes(d)) : field,
            size);
    return e;
}

ifd_entry ifd_find(const ifd *d, unsigned tag)
{
    for (int i = 0; i < d->count; i++)
        if (number_at(d, ifd_entry_offset(d, i), 2) == tag)
            return ifd_get(d, i);
    return (ifd_entry){0};
}

size_t ifd_entry_count(ifd_entry e)
{
    const int size = type_bytes(e.type);
    return size ? e.value.size / size : 0;
}

uint64_t ifd_integer_at(const ifd *d, unsigned tag, int index)
{
    const ifd_entry e = ifd_find(d, tag);
    const int size = type_bytes(e.type);
    return span_number(e.value, (uint64_t)index * size, size, d->big_endian);
}

uint64_t ifd_integer(const ifd *d, unsigned tag)
{
    return ifd_integer_at(d, tag, 0);
}

double ifd_ratio(const ifd *d, unsigned tag, int index)
{
    const ifd_entry e = ifd_find(d, tag);
    const uint64_t above = span_number(e.value, 8 * index, 4, d->big_endian),
                   below = span_number(e.value, 8 * index + 4, 4, d->big_endian);
    return e.type == IFD_RATIONAL && below ? (double)above / (double)below : 0;
}

bool ifd_builder_add(ifd_builder *builder, ifd_entry entry)
{
    int at = 0;
    while (at < builder->count && builder->entries[at].tag < entry.tag)
        at++;
    if (!entry.value.size || !type_bytes(entry.type) || builder->count > IFD_MOST_ENTRIES ||
        (at < builder->count && builder->entries[at].tag == entry.tag))
        return false;
    memmove(builder->entries + at + 1, builder->entries + at,
            (builder->count++ - at) * sizeof entry);
    builder->entries[at] = entry;
    return true;
}

uint64_t ifd_builder_write(const ifd_builder *builder, buffer *out, uint64_t base)
{
    const bool order = builder->big_endian;
    buffer table = {0};
    buffer_add_number(&table, builder->count, 2, order);
    buffer_pad_to_even(out);
    for (const ifd_entry *e = builder->entries; e < builder->entries + builder->count; e++) {
        buffer_add_number(&table, e->tag, 2, order);
        buffer_add_number(&table, e->type, 2, order);
        buffer_add_number(&table, ifd_entry_count(*e), 4, order);
        if (e->value.size <= 4) {
            buffer_add(&table, e->value);
            buffer_add_number(&table, 0, 4 - (int)e->value.size, order);
        } else {
            buffer_add_number(&table, base + out->size, 4, order);
            buffer_add(out, e->value);
            buffer_pad_to_even(out);
        }
    }
    buffer_add_number(&table, 0, 4, order);
    const uint64_t offset = base + out->size;
    buffer_add(out, span_of(&table));
    out->failed |= table.failed;
    buffer_free(&table);
    return offset;
}
