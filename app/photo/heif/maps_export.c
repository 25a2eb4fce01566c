/* Maps on their way to another format. Each becomes a JPEG that says what it is. */
#include <stdio.h>
#include <string.h>

#include "photo/heif/heif.h"
#include "photo/heif/maps.h"
#include "photo/jpeg/jpeg.h"
#include "photo/jpeg/segments.h"
#include "photo/metadata/gain_map.h"
#include "photo/metadata/xmp.h"

/* Apple's JPEGs name a map's type in its XMP, where its HEICs have a property. */
static void name_type(buffer *xmp, span type)
{
    char name[128], property[256];
    if (xmp_text(span_of(xmp), "AuxiliaryImageType").size || type.size >= sizeof name)
        return;
    for (size_t i = 0; i < type.size; i++)
        name[i] = (char)(type.data[i] > ' ' && type.data[i] < 0x7f && !strchr("<>&", type.data[i])
                             ? type.data[i]
                             : '_');
    snprintf(property, sizeof property, "<apdi:AuxiliaryImageType>%.*s</apdi:AuxiliaryImageType>",
             (int)type.size, name);
    xmp_add_properties(xmp, "xmlns:apdi=\"http://ns.apple.com/pixeldatainfo/1.0/\"", property);
}

/* A gain map that is applied in the colour space of its result carries that space's profile. */
static buffer profile_of_result(const item *tone_map)
{
    const span nclx = item_property_after(tone_map, "colr", LITERAL("nclx"));
    buffer icc = {0};
    buffer_add(&icc, item_property_after(tone_map, "colr", LITERAL("prof")));
    const color_space space = color_space_of_tags((int)span_number(nclx, 0, 2, BIG),
                                                  (int)span_number(nclx, 2, 2, BIG), "srgb");
    return icc.size ? icc : icc_from_formula(&space);
}

/* Fills in the JPEG's metadata, and tells the main picture's. False if there is no telling how a
 * gain map is applied. */
static bool describe_map(const map *m, metadata *own, metadata *main)
{
    const span type = item_auxiliary_type(m->picture);
    const bool is_apple = span_equals(type, LITERAL(APPLE_GAIN_MAP));
    buffer_add(&own->xmp, m->xmp && (is_apple || !m->is_gain_map) ? m->xmp->data : (span){0});
    if (is_apple || !m->is_gain_map)
        name_type(&own->xmp, type);
    /* Samsung's first ones have Ultra HDR's XMP in place of a tone map. */
    const span tone_map = m->tone_map ? m->tone_map->data : (span){0};
    gain_map_formula formula;
    if (!(span_starts(tone_map, LITERAL("\0")) &&
          gain_map_read_iso(span_from(tone_map, 1), &formula)) &&
        !(m->is_gain_map && m->xmp && gain_map_read_xmp(m->xmp->data, &formula)))
        return is_apple || !m->is_gain_map;

    buffer record = {0};
    gain_map_write_iso(&formula, &record);
    add_segments(&own->native, MARKER_APP2, GAIN_MAP_SIGNATURE, span_of(&record));
    own->native.failed |= record.failed;
    buffer_free(&record);
    if (m->tone_map && !formula.uses_base_space)
        own->icc = profile_of_result(m->tone_map);
    if (!is_apple)
        gain_map_write_xmp(&formula, &own->xmp, &main->xmp);
    return true;
}

static bool attach_map(still *s, const item_list *list, const map *m, lg_error *error)
{
    still jpeg = {0};
    decoded_item decoded = {0};
    buffer file = {0};
    bool ok = still_set_format(&jpeg, &jpeg_format, error);
    const bool is_described = ok && describe_map(m, &jpeg.metadata, &s->metadata);
    if (is_described) {
        const lg_format rgb = rgb_format(LG_SAMPLE_U8, false);
        const lg_image *size = &decoded.picture.image;
        ok = decode_item(s->format->codec, list, m->picture, (decode_options){.run = s->run},
                         &decoded, error) &&
             picture_create(&jpeg.picture, &rgb, size->width, size->height, error) &&
             picture_convert(&decoded.picture, &jpeg.picture, error);
        picture_free(&decoded.picture);
        const bool is_grey = ok && !jpeg.metadata.icc.size &&
                             (decoded.coding.is_grey || picture_is_neutral(&jpeg.picture));
        jpeg.storage.model = is_grey ? MODEL_GREY : MODEL_RGB;
        ok = ok && still_encode(&jpeg, &file, error);
    } else if (ok) {
        note_loss(
            &s->lost,
            "its HDR gain map is of a kind that only its own format can hold, and is dropped");
    }
    if (ok && is_described)
        metadata_attach(&s->metadata, m->is_gain_map ? ATTACHED_GAIN_MAP : ATTACHED_MAP, true,
                        span_of(&file));
    buffer_free(&file);
    still_free(&jpeg);
    return ok;
}

bool heif_attach_maps(still *s, lg_error *error)
{
    item_list list;
    bool ok = items_read(&list, span_of(&s->metadata.native), error);
    const map_list found = ok ? maps_find(&list, item_find(&list, list.primary)) : (map_list){0};
    s->metadata.has_gain_map = s->metadata.has_native_maps = false;
    /* The gain map comes first, where some readers expect it. */
    for (int i = 0; ok && i < 2 * found.count; i++) {
        const map *m = &found.maps[i % found.count];
        lg_error why;
        if (m->is_gain_map == (i < found.count) && !attach_map(s, &list, m, &why))
            ok = fail(error, "in its %s: %s", m->is_gain_map ? "gain map" : "depth map or matte",
                      why.message);
    }
    if (!s->metadata.has_gain_map)
        metadata_drop_gain_map(&s->metadata);
    items_free(&list);
    return ok;
}
