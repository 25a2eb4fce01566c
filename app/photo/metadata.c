#include "photo/metadata.h"

#include <string.h>

void note_loss(losses *l, const char *message)
{
    for (int i = 0; i < l->count; i++)
        if (strcmp(l->messages[i], message) == 0)
            return;
    if (l->count < MOST_LOSSES)
        l->messages[l->count++] = message;
}

bool metadata_ran_out_of_memory(const metadata *m)
{
    return m->exif.failed || m->xmp.failed || m->extended_xmp.failed || m->resources.failed ||
           m->icc.failed || m->texts.failed || m->segments.failed || m->chunks.failed;
}

void metadata_free(metadata *m)
{
    buffer *const all[] = {&m->exif, &m->xmp,   &m->extended_xmp, &m->resources,
                           &m->icc,  &m->texts, &m->segments,     &m->chunks};
    for (size_t i = 0; i < sizeof all / sizeof(buffer *); i++)
        buffer_free(all[i]);
}

/* A text is a byte of flags and four strings. */
void text_add(buffer *texts, const text *t)
{
    const char *const strings[] = {t->key, t->value, t->language, t->translated_key};
    buffer_add_number(texts, t->utf8 | t->compressed << 1 | t->in_segments << 2, 1, BIG);
    for (int i = 0; i < 4; i++) {
        buffer_add(texts, span_of_text(strings[i] ? strings[i] : ""));
        buffer_add(texts, LITERAL("\0"));
    }
}

bool text_next(span *texts, text *t)
{
    const uint64_t flags = span_number(*texts, 0, 1, BIG);
    *t = (text){.utf8 = flags & 1, .compressed = flags & 2, .in_segments = flags & 4};
    *texts = span_from(*texts, 1);
    const char **const strings[] = {&t->key, &t->value, &t->language, &t->translated_key};
    for (int i = 0; i < 4; i++) {
        *strings[i] = (const char *)texts->data;
        *texts = span_from(*texts, span_find(*texts, LITERAL("\0")) + 1);
    }
    return texts->data != NULL;
}

void add_as_utf8(buffer *out, const char *string, bool is_utf8)
{
    for (const uint8_t *c = (const uint8_t *)string; *c; c++) {
        if (is_utf8 || *c < 0x80)
            buffer_add_number(out, *c, 1, BIG);
        else
            buffer_add_number(out, 0xc080 | (*c & 0xc0) << 2 | (*c & 0x3f), 2, BIG);
    }
}

/* Only tells UTF-8 from older encodings, in which its patterns all but never occur. */
bool is_utf8(const char *string)
{
    int expected = 0;
    for (const uint8_t *c = (const uint8_t *)string; *c; c++) {
        if (((*c & 0xc0) == 0x80) != (expected > 0))
            return false;
        expected = expected ? expected - 1 : (*c >= 0xc0) + (*c >= 0xe0) + (*c >= 0xf0);
    }
    return expected == 0;
}

bool chunk_next(span *chunks, span *type, span *data)
{
    *type = span_part(*chunks, 4, 4);
    *data = span_part(*chunks, 8, span_number(*chunks, 0, 4, BIG));
    *chunks = span_from(*chunks, 8 + data->size);
    return data->data != NULL;
}

span chunk_find(span chunks, const char *type)
{
    for (span name, data; chunk_next(&chunks, &name, &data);)
        if (span_equals(name, span_of_text(type)))
            return data;
    return (span){0};
}

enum {
    RESOURCE_IPTC = 0x404,
    RESOURCE_OLD_THUMBNAIL = 0x409,
    RESOURCE_THUMBNAIL = 0x40c
};

typedef struct resource {
    unsigned id;
    span whole, data;
} resource;

/* "8BIM", an id, a counted name, a size and the data. The name and the data are padded to even. */
static bool resource_next(span *list, resource *r)
{
    const uint64_t size_at = 6 + ((span_number(*list, 6, 1, BIG) + 2) & ~1U);
    r->id = span_number(*list, 4, 2, BIG);
    r->data = span_part(*list, size_at + 4, span_number(*list, size_at, 4, BIG));
    if (!span_starts(*list, LITERAL("8BIM")) || !r->data.data)
        return false;
    r->whole = span_part(*list, 0, size_at + 4 + r->data.size);
    *list = span_from(*list, r->whole.size + r->whole.size % 2);
    return true;
}

span resources_iptc(span resources)
{
    for (resource r; resource_next(&resources, &r);)
        if (r.id == RESOURCE_IPTC)
            return r.data;
    return (span){0};
}

void resources_add_iptc(buffer *resources, span iptc)
{
    if (!iptc.size || resources_iptc(span_of(resources)).size)
        return;
    buffer_pad_to_even(resources);
    buffer_add(resources, LITERAL("8BIM\4\4\0\0"));
    buffer_add_number(resources, iptc.size, 4, BIG);
    buffer_add(resources, iptc);
    buffer_pad_to_even(resources);
}

void resources_drop_thumbnails(buffer *resources)
{
    buffer kept = {.failed = resources->failed};
    span rest = span_of(resources);
    for (resource r; resource_next(&rest, &r);) {
        if (r.id != RESOURCE_THUMBNAIL && r.id != RESOURCE_OLD_THUMBNAIL)
            buffer_add(&kept, r.whole);
        buffer_pad_to_even(&kept);
    }
    buffer_add(&kept, rest);
    buffer_replace(resources, kept);
}
