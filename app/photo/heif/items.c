#include "photo/heif/items.h"

#include <stdlib.h>
#include <string.h>

void items_free(item_list *list)
{
    for (size_t i = 0; i < list->owned.size / sizeof(buffer); i++)
        buffer_free((buffer *)(void *)list->owned.data + i);
    buffer_free(&list->owned);
    buffer_free(&list->items);
    buffer_free(&list->links);
    *list = (item_list){0};
}

item *item_at(const item_list *list, size_t index)
{
    item *all = (void *)list->items.data;
    return index < list->items.size / sizeof *all ? &all[index] : NULL;
}

item_link *link_at(const item_list *list, size_t index)
{
    item_link *all = (void *)list->links.data;
    return index < list->links.size / sizeof *all ? &all[index] : NULL;
}

static int compare_with_id(const void *id, const void *it)
{
    const uint32_t a = *(const uint32_t *)id, b = ((const item *)it)->id;
    return (a > b) - (a < b);
}

item *item_find(const item_list *list, uint32_t id)
{
    const size_t count = list->items.size / sizeof(item);
    return count ? bsearch(&id, list->items.data, count, sizeof(item), compare_with_id) : NULL;
}

const item_link *item_links(const item_list *list, uint32_t from, const char *type, size_t *count)
{
    size_t first = 0;
    for (size_t end = list->links.size / sizeof(item_link); first < end;) {
        const size_t middle = (first + end) / 2;
        const item_link *link = link_at(list, middle);
        if (link->from < from || (link->from == from && strcmp(link->type, type) < 0))
            first = middle + 1;
        else
            end = middle;
    }
    *count = 0;
    for (const item_link *link; (link = link_at(list, first + *count)) && link->from == from &&
                                strcmp(link->type, type) == 0;)
        ++*count;
    return *count ? link_at(list, first) : NULL;
}

bool item_links_to(const item_list *list, uint32_t from, const char *type, uint32_t to)
{
    size_t count;
    const item_link *links = item_links(list, from, type, &count);
    for (size_t i = 0; i < count; i++)
        if (links[i].to == to)
            return true;
    return false;
}

bool item_is(const item *it, const char *type)
{
    return strcmp(it->type, type) == 0;
}

bool item_is_xmp(const item *it)
{
    return item_is(it, "mime") && span_equals(it->content_type, LITERAL(XMP_ITEM_TYPE));
}

span item_property_after(const item *it, const char *type, span start)
{
    for (int i = 0; i < it->property_count; i++) {
        span content = it->properties[i].box.content;
        if (box_is(&it->properties[i].box, type) && span_take(&content, start))
            return content;
    }
    return (span){0};
}

span items_keep(item_list *list, buffer bytes)
{
    buffer_add(&list->owned, (span){(const uint8_t *)&bytes, sizeof bytes});
    if (list->owned.failed)
        buffer_free(&bytes);
    list->items.failed |= list->owned.failed || bytes.failed;
    return span_of(&bytes);
}

uint32_t items_add(item_list *list, const item *it)
{
    item copy = *it;
    copy.id = (uint32_t)(list->items.size / sizeof copy) + 1;
    list->is_full |= copy.id > MOST_ITEMS;
    if (!list->is_full)
        buffer_add(&list->items, (span){(const uint8_t *)&copy, sizeof copy});
    return copy.id;
}

void items_link(item_list *list, const char *type, uint32_t from, uint32_t to)
{
    item_link link = {.from = from, .to = to, .number = list->links.size / sizeof link};
    memcpy(link.type, type, 4);
    list->is_full |= link.number >= MOST_LINKS;
    if (!list->is_full)
        buffer_add(&list->links, (span){(const uint8_t *)&link, sizeof link});
}

void items_add_xmp(item_list *list, span xmp, uint32_t of)
{
    if (!xmp.size)
        return;
    buffer copy = {0};
    buffer_add(&copy, xmp);
    const item it = {.type = "mime",
                     .content_type = LITERAL(XMP_ITEM_TYPE),
                     .is_hidden = true,
                     .data = items_keep(list, copy)};
    items_link(list, "cdsc", items_add(list, &it), of);
}

void item_share_property(item *it, const item_property *property)
{
    if (it->property_count < MOST_ITEM_PROPERTIES)
        it->properties[it->property_count++] = *property;
}

void item_add_property(item_list *list, item *it, const char *type, span content, bool is_essential)
{
    buffer bytes = {0};
    const size_t start = box_begin(&bytes, type);
    buffer_add(&bytes, content);
    box_end(&bytes, start);
    span kept = items_keep(list, bytes);
    item_property property = {.is_essential = is_essential};
    if (box_next(&kept, &property.box))
        item_share_property(it, &property);
}
