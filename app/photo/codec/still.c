#include "photo/codec/still.h"

#include <stdlib.h>

#include "photo/codec/color.h"
#include "photo/metadata/exif.h"
#include "photo/metadata/xmp.h"

bool still_decode(still *s, const photo_format *format, span file, decode_options how,
                  lg_error *error)
{
    *s = (still){.run = how.run};
    if (!still_set_format(s, format, error) || !format->decode(s, file, how, error) ||
        !metadata_check_limits(&s->metadata, error))
        return false;
    s->storage.is_lossless |= format_stores(format, STORES_LOSSLESSLY);
    s->picture.orientation = exif_orientation(span_of(&s->metadata.exif));
    decide_color_space(s);
    return (!s->picture.profile.failed && !metadata_ran_out_of_memory(&s->metadata)) ||
           fail(error, "out of memory");
}

void still_free(still *s)
{
    picture_free(&s->picture);
    buffer_free(&s->extra_samples);
    buffer_free(&s->source);
    metadata_free(&s->metadata);
    free(s->storage.params);
    *s = (still){0};
}

bool still_create_picture(still *s, lg_format format, uint64_t width, uint64_t height,
                          decode_options how, lg_error *error)
{
    if (!check_picture_size(width, height, error))
        return false;
    s->picture = (picture){format, {.width = (int)width, .height = (int)height}, .orientation = 1};
    return how.header_only || picture_create(&s->picture, &format, (int)width, (int)height, error);
}

static void drop_maps_and_clip(still *s, const photo_format *next)
{
    metadata *m = &s->metadata;
    if (metadata_has_attachment(m, ATTACHED_CLIP))
        note_loss(&s->lost, "%s has no place for its motion clip, which is dropped", next->noun);
    if (m->has_gain_map)
        note_loss(&s->lost, "%s has no place for its HDR gain map, which is dropped", next->noun);
    if (m->has_native_maps || metadata_has_attachment(m, ATTACHED_MAP))
        note_loss(&s->lost, "%s has no place for its depth map or mattes, which are dropped",
                  next->noun);
    metadata_drop_attachments(m, true);
    metadata_drop_gain_map(m);
    metadata_erase_xmp(m, XMP_OF_CLIP);
    m->has_native_maps = false;
}

static bool drop_what_is_private(still *s, const photo_format *next, lg_error *error)
{
    metadata *m = &s->metadata;
    if (metadata_has_attachment(m, ATTACHED_PICTURE))
        note_loss(&s->lost, "%s has no place for its further pictures, which are dropped",
                  next->noun);
    if (s->storage.alpha_is_data || s->extra_channels > has_alpha(&s->picture.format))
        note_loss(&s->lost, "%s has no place for its extra channels, which are dropped",
                  next->noun);
    if (!format_stores(next, STORES_MAPS))
        drop_maps_and_clip(s, next);
    else if (s->format->attach_maps && !s->format->attach_maps(s, error))
        return false;
    metadata_remove_attachments(m, ATTACHED_PICTURE);
    metadata_remove_attachments(m, ATTACHED_PREVIEW);
    metadata_remove_attachments(m, ATTACHED_DATA);
    buffer_free(&m->native);
    buffer_free(&s->extra_samples);
    buffer_free(&s->source);
    s->extra_channels = 0;
    free(s->storage.params);
    return true;
}

bool format_is_built(const photo_format *format, lg_error *error)
{
    return !format || !format->missing_library ||
           fail(error, "this lutgrade was built without %s, which %s needs",
                format->missing_library, format->name);
}

bool still_set_format(still *s, const photo_format *format, lg_error *error)
{
    if (format == s->format)
        return true;
    if (!format_is_built(format, error) || (s->format && !drop_what_is_private(s, format, error)))
        return false;
    s->format = format;
    s->storage = (storage){.model = s->storage.model,
                           .depth = s->storage.depth,
                           .sampling = s->storage.sampling,
                           .is_lossless = s->storage.is_lossless && s->storage.depth <= 8,
                           .alpha_is_data = s->storage.alpha_is_data,
                           .params = calloc(1, format->params_size)};
    return s->storage.params || !format->params_size || fail(error, "out of memory");
}

int chosen_quality(const storage *how, int usual)
{
    return how->quality ? how->quality : how->is_lossless ? QUALITY_LOSSLESS : usual;
}

void note_loss_of_texts(still *s)
{
    if (resources_iptc(span_of(&s->metadata.resources)).size)
        note_loss(&s->lost, "%s has no place for its IPTC record, which is dropped",
                  s->format->noun);
    if (s->metadata.texts.size)
        note_loss(&s->lost, "%s has no place for its comments or texts, which are dropped",
                  s->format->noun);
}

lg_format storable_pixels(const photo_format *format, const lg_format *pixels)
{
    static const unsigned features[] = {[LG_SAMPLE_U8] = STORES_U8,
                                        [LG_SAMPLE_U16] = STORES_U16,
                                        [LG_SAMPLE_F16] = STORES_F16,
                                        [LG_SAMPLE_F32] = STORES_F32};
    static const lg_sample by_precision[] = {LG_SAMPLE_F32, LG_SAMPLE_U16, LG_SAMPLE_F16,
                                             LG_SAMPLE_U8};
    if (is_planar(pixels))
        return format_stores(format, STORES_JPEG_PLANES) ? jpeg_planes(pixels->chroma) : *pixels;
    lg_sample sample = pixels->sample;
    for (int i = 0; i < COUNT(by_precision) && !format_stores(format, features[sample]); i++)
        sample = by_precision[i];
    lg_format stored = rgb_format(sample, has_alpha(pixels) && format_stores(format, STORES_ALPHA));
    stored.premultiplied = pixels->premultiplied && format_stores(format, STORES_PREMULTIPLIED);
    return stored;
}

bool still_flatten(still *s, lg_error *error)
{
    const lg_format rgb = rgb_format(LG_SAMPLE_U8, false);
    picture flat;
    if (!picture_create(&flat, &rgb, s->picture.image.width, s->picture.image.height, error))
        return false;
    lay_on_white(&s->picture, &flat);

    picture_free(&s->picture);
    s->picture = flat;
    exif_replace_thumbnail(&s->metadata.exif, (span){0});
    note_loss(&s->lost, "%s has no transparency, so it is laid on white", s->format->noun);
    return true;
}

bool still_encode(still *s, buffer *file, lg_error *error)
{
    metadata *m = &s->metadata;
    if (m->extended_xmp.size && !format_stores(s->format, STORES_EXTENDED_XMP)) {
        xmp_erase(&m->xmp, XMP_EXTENSION);
        xmp_merge(&m->xmp, span_of(&m->extended_xmp));
        buffer_free(&m->extended_xmp);
    }
    return s->format->encode(s, file, error) &&
           ((!file->failed && !metadata_ran_out_of_memory(m)) || fail(error, "out of memory"));
}
