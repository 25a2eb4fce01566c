#include "photo/heif/maps.h"

#include <string.h>

#include "photo/heif/geometry.h"
#include "photo/heif/heif.h"
#include "photo/metadata/xmp.h"
#include "run/strip.h"

static bool mentions(span type, const char *word)
{
    return span_find(type, span_of_text(word)) < type.size;
}

static const item *find_xmp(const item_list *list, const item *of)
{
    const item *it;
    for (size_t i = 0; (it = item_at(list, i)); i++)
        if (item_is_xmp(it) && !it->is_unreadable && item_links_to(list, it->id, "cdsc", of->id))
            break;
    return it;
}

/* An iPhone's gain map is both an auxiliary picture and the input of a tone map. */
static map *add_map(const item_list *list, map_list *found, const item *candidate)
{
    for (int i = 0; i < found->count; i++)
        if (found->maps[i].picture == candidate)
            return &found->maps[i];
    found->has_others |= found->count == MOST_MAPS;
    if (found->count == MOST_MAPS)
        return NULL;
    found->maps[found->count] = (map){candidate, .xmp = find_xmp(list, candidate)};
    return &found->maps[found->count++];
}

map_list maps_find(const item_list *list, const item *main)
{
    map_list found = {0};
    const item *it;
    for (size_t i = 0; (it = item_at(list, i)); i++) {
        size_t count;
        const item_link *inputs = item_links(list, it->id, "dimg", &count);
        const bool is_tone_map = item_is(it, "tmap") && count == 2 && inputs[0].to == main->id;
        const item *candidate = is_tone_map ? item_find(list, inputs[1].to) : it;
        if (!candidate || candidate == main || item_is_alpha(it) ||
            !(is_tone_map || item_links_to(list, it->id, "auxl", main->id)))
            continue;
        const span type = item_auxiliary_type(it);
        const bool is_gain_map = is_tone_map || mentions(type, "gainmap"),
                   is_known = is_gain_map || mentions(type, "matte") || mentions(type, ":depth") ||
                              mentions(type, "auxid:2");
        map *m = is_known ? add_map(list, &found, candidate) : NULL;
        found.has_others |= !m;
        if (m) {
            m->is_gain_map |= is_gain_map;
            m->tone_map = is_tone_map ? it : m->tone_map;
        }
    }
    return found;
}

/* A tile may appear several times in a grid. */
static uint32_t copy_once(const item_list *from, uint32_t id, item_list *to)
{
    item *it = item_find(from, id);
    if (it && !it->copied_as) {
        item copy = *it;
        geometry_restate(to, &copy);
        it->copied_as = items_add(to, &copy);
    }
    return it ? it->copied_as : 0;
}

static void copy_map(const item_list *from, const item *main, const map *m, item_list *to)
{
    size_t count;
    const item_link *tiles = item_links(from, m->picture->id, "dimg", &count);
    const uint32_t id = copy_once(from, m->picture->id, to);
    for (size_t i = 0; i < count; i++)
        items_link(to, "dimg", id, copy_once(from, tiles[i].to, to));
    const uint32_t tone_map = m->tone_map ? copy_once(from, m->tone_map->id, to) : 0;
    if (tone_map) {
        items_link(to, "dimg", tone_map, to->primary);
        items_link(to, "dimg", tone_map, id);
    }
    if (item_links_to(from, m->picture->id, "auxl", main->id))
        items_link(to, "auxl", id, to->primary);
    if (m->xmp)
        items_add_xmp(to, m->xmp->data, id);
}

void maps_copy(const item_list *from, const item *main, bool with_gain_map, item_list *to)
{
    const map_list found = maps_find(from, main);
    for (const map *m = found.maps; m < found.maps + found.count; m++)
        if (with_gain_map || !m->is_gain_map)
            copy_map(from, main, m, to);
}

void maps_main_properties(const item *main, bool keeps_color, item *to)
{
    enum {
        MOST_KEPT = 8
    };
    /* The shape of its pixels and the camera's geometry; then the display and room it was made for.
     */
    const span kept = keeps_color ? LITERAL("pasp cmin cmex mdcv amve") : LITERAL("pasp cmin cmex");
    for (int i = 0; i < main->property_count && to->property_count < MOST_KEPT; i++)
        if (span_find(kept, main->properties[i].box.type) < kept.size)
            item_share_property(to, &main->properties[i]);
}

static void erase_location(item_list *list)
{
    item *it;
    for (size_t i = 0; (it = item_at(list, i)); i++) {
        if (!item_is_xmp(it))
            continue;
        buffer xmp = {0};
        buffer_add(&xmp, it->data);
        xmp_erase(&xmp, XMP_LOCATION);
        it->data = items_keep(list, xmp);
    }
}

static buffer make_native(const item_list *from, const item *main, unsigned strip)
{
    item_list list = {0};
    item stand_in = {.type = "none", .data = LITERAL("-")};
    maps_main_properties(main, true, &stand_in);
    list.primary = items_add(&list, &stand_in);
    if (!(strip & STRIP_OTHER))
        maps_copy(from, main, !(strip & STRIP_GAIN_MAP), &list);
    if (strip & STRIP_LOCATION)
        erase_location(&list);
    buffer native = {0};
    items_write(&list, &native);
    items_free(&list);
    return native;
}

void heif_strip(buffer *native, unsigned what)
{
    item_list list;
    if (!native->size)
        return;
    if (items_read(&list, span_of(native), &(lg_error){0}))
        buffer_replace(native, make_native(&list, item_find(&list, list.primary), what));
    else
        native->failed = true;
    items_free(&list);
}

void maps_take(const item_list *list, const item *main, still *s)
{
    const map_list found = maps_find(list, main);
    metadata *m = &s->metadata;
    for (int i = 0; i < found.count; i++)
        *(found.maps[i].is_gain_map ? &m->has_gain_map : &m->has_native_maps) = true;
    if (found.has_others)
        note_loss(&s->lost, "its editing data, such as a Photographic Style's, shows the ungraded "
                            "picture, and is dropped");
    m->native = make_native(list, main, 0);
}
