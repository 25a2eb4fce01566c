#include "photo/heif/geometry.h"
#include "photo/heif/heif.h"
#include "photo/heif/maps.h"
#include "photo/heif/pictures.h"
#include "photo/metadata/directory.h"
#include "photo/metadata/exif.h"
#include "photo/metadata/xmp.h"

void heif_apply_settings(storage *how, const photo_settings *settings)
{
    if (!settings->sampling)
        return;
    ((heif_params *)how->params)->sampling = settings->sampling;
    how->is_lossless = false;
}

void heif_describe(const storage *how, cJSON *info)
{
    static const char *const names[] = {
        [SAMPLING_444] = "4:4:4", [SAMPLING_422] = "4:2:2", [SAMPLING_420] = "4:2:0"};
    const int sampling = ((const heif_params *)how->params)->sampling;
    if (how->quality || how->is_lossless)
        cJSON_AddNumberToObject(info, "quality", chosen_quality(how, 0));
    if (sampling)
        json_add_text(info, "sampling", names[sampling]);
}

/* Code points that are only near a profile's colours would mislead a reader that prefers them. */
static code_points choose_code_points(const metadata *m, bool is_lossless)
{
    const color_tags *tags = &m->color;
    const bool is_stated = tags->primaries && (tags->has_code_points || !m->icc.size);
    const int primaries = is_stated ? tags->primaries : CODE_UNSPECIFIED;
    return (code_points){primaries, is_stated ? tags->transfer : CODE_UNSPECIFIED,
                         is_lossless                     ? MATRIX_IDENTITY
                         : primaries == PRIMARIES_BT2020 ? MATRIX_BT2020
                                                         : MATRIX_BT601,
                         true};
}

static coding choose_coding(const heif_codec *codec, const still *s, int quality)
{
    static const lg_chroma chromas[] = {[SAMPLING_444] = LG_CHROMA_444,
                                        [SAMPLING_422] = LG_CHROMA_422,
                                        [SAMPLING_420] = LG_CHROMA_420};
    const int sampling = ((const heif_params *)s->storage.params)->sampling;
    const bool is_grey = s->storage.model == MODEL_GREY,
               is_rgb = quality == QUALITY_LOSSLESS && !is_grey;
    return (coding){heif_depth(&s->picture.format, s->storage.depth), is_grey,
                    is_grey || is_rgb ? LG_CHROMA_444
                    : sampling        ? chromas[sampling]
                                      : codec->default_chroma,
                    .color = choose_code_points(&s->metadata, is_rgb)};
}

int heif_depth(const lg_format *pixels, int source_depth)
{
    return pixels->sample == LG_SAMPLE_U8 ? 8 : source_depth == 12 ? 12 : 10;
}

double heif_encoding_bytes(const photo_format *format, const still *source, int quality)
{
    (void)quality;
    return encoding_bytes(format->codec, &source->picture.image,
                          source->run ? source->run->settings.threads : 1);
}

static void add_exif(item_list *list, span exif)
{
    if (!exif.size)
        return;
    buffer data = {0};
    buffer_add(&data, LITERAL("\0\0\0\6Exif\0\0"));
    buffer_add(&data, exif);
    const item it = {.type = "Exif", .is_hidden = true, .data = items_keep(list, data)};
    items_link(list, "cdsc", items_add(list, &it), list->primary);
}

static void write_box(buffer *file, const char *type, span content)
{
    if (!content.size)
        return;
    const size_t start = box_begin(file, type);
    buffer_add(file, content);
    box_end(file, start);
}

/* One of Samsung's records has the clip's offset in the file, and its size. */
static void write_clip_and_records(buffer *file, span clip, span records)
{
    const span pointer = LITERAL("MotionPhoto_Datampv2");
    const size_t clip_at = file->size + BOX_HEADER_BYTES,
                 after = span_find(records, pointer) + pointer.size;
    write_box(file, "mpvd", clip);
    write_box(file, "sefd", records);
    if (after + 8 <= records.size && !file->failed)
        store_number(file->data + file->size - records.size + after,
                     (uint64_t)clip_at << 32 | clip.size, 8, BIG);
}

static bool write_file(still *s, item_list *list, const coding *c, buffer *file, lg_error *error)
{
    const heif_codec *codec = s->format->codec;
    metadata *m = &s->metadata;
    const span clip = metadata_attached(m, ATTACHED_CLIP),
               records = metadata_attached(m, ATTACHED_DATA);
    const size_t to_end =
        clip.size + (clip.size && records.size ? BOX_HEADER_BYTES + records.size : 0);
    metadata_erase_xmp(m, XMP_ULTRA_HDR | (clip.size ? 0 : XMP_CONTAINER)); /* which is for JPEG */
    directory_update(&m->xmp, s->format->media_type, (extent){0},
                     (extent){BOX_HEADER_BYTES, to_end});
    add_exif(list, span_of(&m->exif));
    items_add_xmp(list, span_of(&m->xmp), list->primary);
    if (list->is_full)
        return fail(error, "it would have over %d items, which is the limit", MOST_ITEMS);

    bool has_tone_map = false;
    item *it;
    for (size_t i = 0; (it = item_at(list, i)); i++) {
        if (!item_is(it, "tmap"))
            continue;
        has_tone_map = true;
        item_resize(list, it, s->picture.image.width, s->picture.image.height);
    }
    const lg_chroma chroma = is_planar(&s->picture.format) ? s->picture.format.chroma : c->chroma;
    write_brands(c->depth == 8 && chroma == LG_CHROMA_420 ? codec->brand : codec->extended_brand,
                 has_tone_map, file);
    items_write(list, file);
    write_clip_and_records(file, clip, records);
    return true;
}

bool heif_encode(still *s, buffer *file, lg_error *error)
{
    const heif_codec *codec = s->format->codec;
    const metadata *m = &s->metadata;
    note_loss_of_texts(s);
    item_list list = {0}, native = {0};
    item_settings how = {.quality = chosen_quality(&s->storage, codec->default_quality),
                         .orientation = exif_orientation(span_of(&m->exif)),
                         .icc = span_of(&m->icc),
                         .run = s->run};
    how.coding = choose_coding(codec, s, how.quality);
    /* Readers know HDR by its code points, and some would take a profile over them. */
    const code_points *color = &how.coding.color;
    if (m->color.is_replaced && m->color.has_code_points && color->primaries != CODE_UNSPECIFIED)
        how.icc = (span){0};
    item extras = {0};
    how.extras = &extras;
    bool ok = !m->native.size || items_read(&native, span_of(&m->native), error);
    if (ok && m->native.size)
        maps_main_properties(item_find(&native, native.primary), !m->color.is_replaced, &extras);
    ok = ok && encode_item(codec, &s->picture, &how, &list, &list.primary, error);
    if (ok && m->native.size)
        maps_copy(&native, item_find(&native, native.primary), true, &list);
    ok = ok && maps_add_attached(s, &how, &list, error) &&
         write_file(s, &list, &how.coding, file, error);
    items_free(&list);
    items_free(&native);
    return ok;
}
