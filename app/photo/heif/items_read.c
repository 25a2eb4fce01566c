#include <stdlib.h>
#include <string.h>

#include "photo/heif/items.h"

enum {
    MOST_SHARED_BYTES = 64 << 20, /* by which the items together may outgrow the file */
    MOST_EXTENTS = 1 << 20,
    IN_FILE = 0, /* where an item's offsets count from */
    IN_IDAT = 1
};

#define DAMAGED "its list of pictures is damaged"
#define CUT_SHORT "it is cut short; copy it again from its source"

/* Once it has run past the end it gives zeros, so one check of is_overrun is enough. */
typedef struct cursor {
    span rest;
    bool is_overrun;
} cursor;

static uint64_t take(cursor *c, int bytes)
{
    c->is_overrun |= c->rest.size < (size_t)bytes;
    const uint64_t number = bytes ? span_number(c->rest, 0, bytes, BIG) : 0;
    c->rest = span_from(c->rest, bytes);
    return number;
}

/* Takes the flags too, which have 24 bits. */
static int take_version(cursor *c)
{
    return (int)(take(c, 4) >> 24);
}

static span take_text(cursor *c)
{
    const span text = span_part(c->rest, 0, span_find(c->rest, LITERAL("\0")));
    c->rest = span_from(c->rest, text.size + 1);
    return text;
}

static int compare_items(const void *a, const void *b)
{
    const item *x = a, *y = b;
    return (x->id > y->id) - (x->id < y->id);
}

static int compare_links(const void *a, const void *b)
{
    const item_link *x = a, *y = b;
    int order = (x->from > y->from) - (x->from < y->from);
    order = order ? order : strcmp(x->type, y->type);
    return order ? order : (x->number > y->number) - (x->number < y->number);
}

static bool read_entries(item_list *list, span iinf)
{
    span entries = span_from(iinf, span_number(iinf, 0, 1, BIG) ? 8 : 6);
    size_t count = 0;
    for (box entry; !list->is_full && box_next(&entries, &entry);) {
        cursor c = {.rest = entry.content};
        const int version = take_version(&c);
        item it = {.id = take(&c, version > 2 ? 4 : 2),
                   .is_hidden = span_number(entry.content, 3, 1, BIG) & 1};
        it.is_unreadable = take(&c, 2) != 0;
        store_number((uint8_t *)it.type, take(&c, 4), 4, BIG);
        if (c.is_overrun || version < 2 || !box_is(&entry, "infe"))
            return false;
        take_text(&c); /* its name */
        if (item_is(&it, "mime")) {
            it.content_type = take_text(&c);
            it.is_unreadable |= take_text(&c).size > 0;
        }
        list->is_full = ++count > MOST_ITEMS;
        buffer_add(&list->items, (span){(const uint8_t *)&it, sizeof it});
    }
    if (!item_at(list, 0))
        return false;
    qsort(list->items.data, list->items.size / sizeof(item), sizeof(item), compare_items);
    for (size_t i = 1; item_at(list, i); i++)
        if (item_at(list, i)->id == item_at(list, i - 1)->id)
            return false;
    return true;
}

static bool read_links(item_list *list, span iref)
{
    const int id_bytes = span_number(iref, 0, 1, BIG) ? 4 : 2;
    span rest = span_from(iref, 4);
    for (box b; box_next(&rest, &b);) {
        cursor c = {.rest = b.content};
        const uint32_t from = take(&c, id_bytes);
        for (uint64_t count = take(&c, 2); count > 0 && !c.is_overrun; count--)
            items_link(list, (const char *)b.type.data, from, take(&c, id_bytes));
        if (c.is_overrun)
            return false;
    }
    if (link_at(list, 0))
        qsort(list->links.data, list->links.size / sizeof(item_link), sizeof(item_link),
              compare_links);
    const item_link *link;
    for (size_t i = 0; (link = link_at(list, i)); i++) {
        item *it = item_find(list, link->to);
        if (it && strcmp(link->type, "dimg") == 0)
            it->is_input = true;
    }
    return !rest.size;
}

/* Each is a flag and the property's number, from 1, in one byte or two. */
static bool read_associations(item_list *list, span ipma, const box *properties, size_t count)
{
    cursor c = {.rest = ipma};
    const int id_bytes = take_version(&c) ? 4 : 2, bytes = span_number(ipma, 3, 1, BIG) & 1 ? 2 : 1;
    const uint64_t essential = 1U << (8 * bytes - 1);
    for (uint64_t entries = take(&c, 4); entries > 0 && !c.is_overrun; entries--) {
        item *it = item_find(list, take(&c, id_bytes));
        for (uint64_t left = take(&c, 1); left > 0; left--) {
            const uint64_t word = take(&c, bytes), number = word & ~essential;
            if (number > count)
                return false;
            if (!it || !number)
                continue;
            list->is_full |= it->property_count == MOST_ITEM_PROPERTIES;
            item_share_property(it, &(item_property){properties[number - 1], word & essential});
        }
    }
    return !c.is_overrun;
}

static bool read_properties(item_list *list, span iprp)
{
    buffer all = {0};
    span rest = box_find(iprp, "ipco");
    for (box b; all.size / sizeof b < INT16_MAX && box_next(&rest, &b);)
        buffer_add(&all, (span){(const uint8_t *)&b, sizeof b});
    list->items.failed |= all.failed;
    bool ok = true;
    for (box b; ok && box_next(&iprp, &b);)
        if (box_is(&b, "ipma"))
            ok = read_associations(list, b.content, (const void *)all.data, all.size / sizeof b);
    buffer_free(&all);
    return ok;
}

typedef struct locator {
    cursor cursor;
    int version, offset_bytes, length_bytes, base_bytes, index_bytes;
    span file, idat;
    size_t total, extents;
} locator;

/* An item's data may be in several pieces, which are joined. */
static bool locate_item(item_list *list, locator *l, lg_error *error)
{
    cursor *c = &l->cursor;
    item unlisted = {0}, *it = item_find(list, take(c, l->version < 2 ? 2 : 4));
    const uint64_t method = l->version ? take(c, 2) & 15 : IN_FILE;
    const bool is_here = take(c, 2) == 0 && method <= IN_IDAT && it;
    const span base = span_from(method == IN_IDAT ? l->idat : l->file, take(c, l->base_bytes));
    const uint64_t count = take(c, 2);
    it = it ? it : &unlisted;
    it->is_unreadable |= !is_here;
    buffer joined = {0};
    const char *fault = (l->extents += count) > MOST_EXTENTS ? DAMAGED : NULL;
    for (uint64_t i = 0; i < count && !fault; i++) {
        take(c, l->index_bytes);
        const span rest = span_from(base, take(c, l->offset_bytes));
        const uint64_t length = take(c, l->length_bytes);
        it->data = !is_here ? (span){0} : length ? span_part(rest, 0, length) : rest;
        l->total += it->data.size;
        if (c->is_overrun || l->total > l->file.size + MOST_SHARED_BYTES)
            fault = DAMAGED;
        else if (is_here && !it->data.data)
            fault = method == IN_FILE ? CUT_SHORT : DAMAGED;
        else if (count > 1)
            buffer_add(&joined, it->data);
    }
    if (count > 1)
        it->data = items_keep(list, joined);
    return (!fault && !c->is_overrun) || fail(error, "%s", fault ? fault : DAMAGED);
}

static bool read_locations(item_list *list, span file, span meta, lg_error *error)
{
    locator l = {{.rest = box_find(meta, "iloc")}, .file = file, .idat = box_find(meta, "idat")};
    l.version = take_version(&l.cursor);
    const uint64_t sizes = take(&l.cursor, 2);
    l.offset_bytes = (int)(sizes >> 12);
    l.length_bytes = (int)(sizes >> 8 & 15);
    l.base_bytes = (int)(sizes >> 4 & 15);
    l.index_bytes = l.version ? (int)(sizes & 15) : 0;
    if (l.offset_bytes > 8 || l.length_bytes > 8 || l.base_bytes > 8 || l.index_bytes > 8)
        return fail(error, DAMAGED);
    for (uint64_t count = take(&l.cursor, l.version < 2 ? 2 : 4); count > 0; count--)
        if (!locate_item(list, &l, error))
            return false;
    return true;
}

bool items_read(item_list *list, span file, lg_error *error)
{
    *list = (item_list){0};
    const span meta = span_from(box_find(file, "meta"), 4), pitm = box_find(meta, "pitm");
    if (!meta.data)
        return fail(error, CUT_SHORT);
    list->primary = span_number(pitm, 4, span_number(pitm, 0, 1, BIG) ? 4 : 2, BIG);
    list->groups = box_find(meta, "grpl");
    const bool is_whole =
        read_entries(list, box_find(meta, "iinf")) && read_links(list, box_find(meta, "iref")) &&
        read_properties(list, box_find(meta, "iprp")) && item_find(list, list->primary);
    if (list->is_full)
        return fail(
            error,
            "it has over %d items, %d links or %d properties of one item, which is the limit",
            MOST_ITEMS, MOST_LINKS, MOST_ITEM_PROPERTIES);
    const bool ok = is_whole ? read_locations(list, file, meta, error) : fail(error, DAMAGED);
    return list->items.failed || list->links.failed ? fail(error, "out of memory") : ok;
}
