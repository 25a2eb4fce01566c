#include <string.h>

#include "photo/heif/items.h"

enum {
    MOST_PROPERTIES = 1024, /* that differ; tiles share theirs */
    MOST_SHORT_PROPERTIES = 127
};

static void add(buffer *out, uint64_t number, int bytes)
{
    buffer_add_number(out, number, bytes, BIG);
}

static size_t begin_full_box(buffer *out, const char *type, unsigned version, unsigned flags)
{
    const size_t start = box_begin(out, type);
    add(out, version << 24 | flags, 4);
    return start;
}

static size_t count_items(const item_list *list)
{
    return list->items.size / sizeof(item);
}

static void write_entries(const item_list *list, buffer *out)
{
    const size_t iinf = begin_full_box(out, "iinf", 0, 0);
    add(out, count_items(list), 2);
    const item *it;
    for (size_t i = 0; (it = item_at(list, i)); i++) {
        const size_t infe = begin_full_box(out, "infe", 2, it->is_hidden);
        add(out, it->id << 16, 4);                                           /* and no protection */
        buffer_add(out, (span){(const uint8_t *)it->type, sizeof it->type}); /* and no name */
        if (item_is(it, "mime")) {
            buffer_add(out, it->content_type);
            add(out, 0, 1);
        }
        box_end(out, infe);
    }
    box_end(out, iinf);
}

static void write_links(const item_list *list, buffer *out)
{
    if (!link_at(list, 0))
        return;
    const size_t iref = begin_full_box(out, "iref", 0, 0);
    const item_link *first, *next;
    for (size_t i = 0, count; (first = link_at(list, i)); i += count) {
        for (count = 1; count < UINT16_MAX && (next = link_at(list, i + count)) &&
                        next->from == first->from && strcmp(next->type, first->type) == 0;)
            count++;
        const size_t start = box_begin(out, first->type);
        add(out, first->from, 2);
        add(out, count, 2);
        for (size_t n = 0; n < count; n++)
            add(out, first[n].to, 2);
        box_end(out, start);
    }
    box_end(out, iref);
}

typedef struct property_table {
    int count;
    span boxes[MOST_PROPERTIES];
} property_table;

/* From 1. It is added if it is new; 0 if there is no room. */
static unsigned property_number(property_table *table, span whole)
{
    for (int i = table->count; i > 0; i--)
        if (table->boxes[i - 1].size == whole.size &&
            (table->boxes[i - 1].data == whole.data || span_equals(table->boxes[i - 1], whole)))
            return i;
    if (table->count == MOST_PROPERTIES)
        return 0;
    table->boxes[table->count] = whole;
    return ++table->count;
}

static void write_properties(const item_list *list, buffer *out)
{
    property_table table = {0};
    size_t entries = 0;
    const item *it;
    for (size_t i = 0; (it = item_at(list, i)); i++) {
        entries += it->property_count > 0;
        for (int p = 0; p < it->property_count; p++)
            out->failed |= !property_number(&table, it->properties[p].box.whole);
    }
    const size_t iprp = box_begin(out, "iprp"), ipco = box_begin(out, "ipco");
    for (int i = 0; i < table.count; i++)
        buffer_add(out, table.boxes[i]);
    box_end(out, ipco);

    const int bytes = table.count > MOST_SHORT_PROPERTIES ? 2 : 1;
    const size_t ipma = begin_full_box(out, "ipma", 0, bytes == 2);
    add(out, entries, 4);
    for (size_t i = 0; (it = item_at(list, i)); i++) {
        if (it->property_count)
            add(out, it->id << 8 | it->property_count, 3);
        for (const item_property *p = it->properties; p < it->properties + it->property_count; p++)
            add(out,
                (unsigned)p->is_essential << (8 * bytes - 1) |
                    property_number(&table, p->box.whole),
                bytes);
    }
    box_end(out, ipma);
    box_end(out, iprp);
}

static void write_groups(const item_list *list, buffer *out)
{
    const item *it;
    for (size_t i = 0; (it = item_at(list, i)) && !item_is(it, "tmap"); i++) {
    }
    if (!it)
        return;
    const size_t grpl = box_begin(out, "grpl"), altr = begin_full_box(out, "altr", 0, 0);
    add(out, count_items(list) + 1, 4); /* groups and items share one set of ids */
    add(out, 2, 4);
    add(out, it->id, 4);
    add(out, list->primary, 4);
    box_end(out, altr);
    box_end(out, grpl);
}

/* It is the last box of "meta", and "mdat" follows. Returns the size of the data. */
static uint64_t write_locations(const item_list *list, buffer *out)
{
    enum {
        ENTRY_BYTES = 14
    };
    const size_t iloc = begin_full_box(out, "iloc", 0, 0);
    add(out, 0x4400, 2); /* offsets and lengths have four bytes */
    add(out, count_items(list), 2);
    const uint64_t start = out->size + count_items(list) * ENTRY_BYTES + BOX_HEADER_BYTES;
    uint64_t size = 0;
    const item *it;
    for (size_t i = 0; (it = item_at(list, i)); size += it->data.size, i++) {
        add(out, (uint64_t)it->id << 32 | 1, 6); /* in this file, in one piece */
        add(out, start + size, 4);
        add(out, it->data.size, 4);
    }
    box_end(out, iloc);
    return size;
}

void items_write(const item_list *list, buffer *file)
{
    file->failed |= list->items.failed || list->links.failed || list->is_full;
    const size_t meta = begin_full_box(file, "meta", 0, 0),
                 hdlr = begin_full_box(file, "hdlr", 0, 0);
    buffer_add(file, LITERAL("\0\0\0\0pict\0\0\0\0\0\0\0\0\0\0\0\0\0"));
    box_end(file, hdlr);
    const size_t pitm = begin_full_box(file, "pitm", 0, 0);
    add(file, list->primary, 2);
    box_end(file, pitm);
    write_entries(list, file);
    write_links(list, file);
    write_properties(list, file);
    write_groups(list, file);
    const uint64_t size = write_locations(list, file);
    box_end(file, meta);

    file->failed |= file->size + BOX_HEADER_BYTES + size > UINT32_MAX;
    const size_t mdat = box_begin(file, "mdat");
    buffer_reserve(file, size);
    const item *it;
    for (size_t i = 0; (it = item_at(list, i)); i++)
        buffer_add(file, it->data);
    box_end(file, mdat);
}
