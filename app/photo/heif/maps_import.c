/* Maps that came from another format, as JPEGs. */
#include "color/icc.h"
#include "photo/heif/geometry.h"
#include "photo/heif/maps.h"
#include "photo/jpeg/jpeg.h"
#include "photo/jpeg/segments.h"
#include "photo/metadata/apple.h"
#include "photo/metadata/gain_map.h"
#include "photo/metadata/xmp.h"

enum {
    MAP_QUALITY = 85
};

typedef struct importer {
    still *photo;
    const item_settings *main;
    item_list *list;
    lg_error *error;
} importer;

static bool add_map(const importer *to, const still *decoded, span auxiliary_type, uint32_t *id)
{
    const heif_codec *codec = to->photo->format->codec;
    const bool is_grey = picture_is_neutral(&decoded->picture);
    const item_settings how = {{8, is_grey, is_grey ? LG_CHROMA_444 : codec->default_chroma,
                                .color = {CODE_UNSPECIFIED, CODE_UNSPECIFIED, MATRIX_BT601, true}},
                               MAP_QUALITY,
                               to->main->orientation,
                               .auxiliary_type = auxiliary_type,
                               .is_hidden = true,
                               .run = to->main->run};
    if (!encode_item(codec, &decoded->picture, &how, to->list, id, to->error))
        return false;
    if (auxiliary_type.size) {
        items_link(to->list, "auxl", *id, to->list->primary);
        items_add_xmp(to->list, span_of(&decoded->metadata.xmp), *id);
    }
    return true;
}

/* Its colour is that of the HDR result. */
static void add_tone_map(const importer *to, const gain_map_formula *formula, span icc,
                         uint32_t gain_map)
{
    item_list *list = to->list;
    const lg_image *size = &to->photo->picture.image;
    buffer data = {0};
    buffer_add_number(&data, 0, 1, BIG); /* the version */
    gain_map_write_iso(formula, &data);
    item it = {.type = "tmap", .data = items_keep(list, data)};
    item_add_size(list, &it, size->width, size->height);
    const color_space own = icc_color_space(icc);
    const int primaries =
        color_space_info(formula->uses_base_space ? &to->photo->picture.space : &own).primaries;
    item_add_code_points(list, &it, &(code_points){primaries, TRANSFER_PQ, MATRIX_BT601, true});
    const uint32_t id = items_add(list, &it);
    items_link(list, "dimg", id, list->primary);
    items_link(list, "dimg", id, gain_map);
}

static bool add_gain_map(const importer *to, still *decoded, span jpeg)
{
    const heif_codec *codec = to->photo->format->codec;
    const span xmp = span_of(&decoded->metadata.xmp);
    const bool is_apple = span_equals(xmp_text(xmp, "AuxiliaryImageType"), LITERAL(APPLE_GAIN_MAP)),
               stays_apple = is_apple && codec->reads_apple_gain_maps;
    gain_map_formula formula;
    const bool has_formula =
        gain_map_read_iso(find_segment(jpeg, MARKER_APP2, GAIN_MAP_SIGNATURE), &formula) ||
        gain_map_read_xmp(xmp, &formula) ||
        (is_apple && !stays_apple &&
         gain_map_from_apple(&decoded->picture,
                             apple_headroom(span_of(&to->photo->metadata.exif), xmp), &formula));
    if (!has_formula && !stays_apple) {
        note_loss(&to->photo->lost,
                  "its HDR gain map does not say how it is applied, and is dropped");
        return true;
    }
    uint32_t id;
    if (!add_map(to, decoded, stays_apple ? LITERAL(APPLE_GAIN_MAP) : (span){0}, &id))
        return false;
    if (has_formula)
        add_tone_map(to, &formula, span_of(&decoded->metadata.icc), id);
    return true;
}

/* Apple's JPEGs give a matte its HEIF type, except that a portrait's goes by a subtype. */
static span auxiliary_type(const heif_codec *codec, span xmp)
{
    const span type = xmp_text(xmp, "AuxiliaryImageType");
    if (span_equals(xmp_text(xmp, "AuxiliaryImageSubType"), LITERAL("portraiteffectsmatte")))
        return LITERAL("urn:com:apple:photo:2018:aux:portraiteffectsmatte");
    return span_starts(type, LITERAL("urn:com:")) ? type : span_of_text(codec->depth_type);
}

bool maps_add_attached(still *s, const item_settings *main, item_list *list, lg_error *error)
{
    const importer to = {s, main, list, error};
    bool ok = true;
    const attachment *a;
    for (size_t i = 0; ok && (a = metadata_attachment(&s->metadata, i)); i++) {
        if (a->kind != ATTACHED_GAIN_MAP && a->kind != ATTACHED_MAP)
            continue;
        const span jpeg = span_of(&a->content);
        still decoded;
        uint32_t id;
        ok = still_decode(&decoded, &jpeg_format, jpeg, (decode_options){0}, error);
        /* Reading a JPEG takes out the XMP of a gain map that it does not have. */
        decoded.metadata.xmp.size = 0;
        buffer_add(&decoded.metadata.xmp, find_segment(jpeg, MARKER_APP1, XMP_SIGNATURE));
        ok = ok &&
             (a->kind == ATTACHED_GAIN_MAP
                  ? add_gain_map(&to, &decoded, jpeg)
                  : add_map(&to, &decoded,
                            auxiliary_type(s->format->codec, span_of(&decoded.metadata.xmp)), &id));
        still_free(&decoded);
    }
    return ok;
}
