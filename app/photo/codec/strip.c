#include "photo/codec/strip.h"

#include <string.h>

#include "photo/metadata/exif.h"
#include "photo/metadata/xmp.h"

/* ImageMagick copies each EXIF tag to a text, such as "exif:GPSLatitude". */
static void strip_location_texts(buffer *texts)
{
    buffer kept = {.failed = texts->failed};
    span rest = span_of(texts);
    for (text t; text_next(&rest, &t);)
        if (!names_a_place(span_of_text(t.key)) && !strcasestr(t.key, "MakerNote") &&
            !strstr(t.key, "Raw profile"))
            text_add(&kept, &t);
    buffer_replace(texts, kept);
}

static void strip_location(metadata *m)
{
    exif_erase_location(&m->exif);
    metadata_erase_xmp(m, XMP_LOCATION);
    resources_erase_location(&m->resources);
    strip_location_texts(&m->texts);
    metadata_remove_attachments(m, ATTACHED_DATA); /* Samsung's records name the country */
}

static void strip_other(still *s)
{
    metadata *m = &s->metadata;
    const exif_space space = exif_color_space(span_of(&m->exif));
    if (space == EXIF_ADOBE_RGB && !m->icc.size && s->storage.model == MODEL_RGB)
        buffer_add(&m->icc, s->picture.space.icc);
    buffer_replace(&m->exif, exif_minimal(exif_orientation(span_of(&m->exif)), space == EXIF_SRGB));
    m->has_native_maps = false;
    m->xmp.size = m->extended_xmp.size = m->resources.size = m->texts.size = 0;
    m->timecode.is_set = false;
    metadata_drop_attachments(m, true);
}

void still_strip(still *s, unsigned what)
{
    metadata *m = &s->metadata;
    if (what & STRIP_GAIN_MAP)
        metadata_drop_gain_map(m);
    if (what & STRIP_LOCATION)
        strip_location(m);
    if (what & STRIP_OTHER)
        strip_other(s);
    if (what && s->format->strip_native)
        s->format->strip_native(&m->native, what);
}

void still_drop_attachments(still *s)
{
    metadata *m = &s->metadata;
    metadata_drop_attachments(m, true);
    metadata_erase_xmp(m, XMP_OF_CLIP);
    still_strip(s, STRIP_GAIN_MAP);
    if (m->has_native_maps)
        s->format->strip_native(&m->native, STRIP_OTHER);
    m->has_native_maps = false;
}
