#include "photo/metadata/metadata.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include <glib.h>

#include "base/ifd.h"
#include "photo/metadata/xmp.h"

void note_loss(losses *l, const char *format, ...)
{
    if (l->count == MOST_LOSSES)
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(l->messages[l->count], sizeof *l->messages, format, arguments);
    va_end(arguments);
    for (int i = 0; i < l->count; i++)
        if (strcmp(l->messages[i], l->messages[l->count]) == 0)
            return;
    l->count++;
}

bool metadata_ran_out_of_memory(const metadata *m)
{
    const attachment *a;
    for (size_t i = 0; (a = metadata_attachment(m, i)); i++)
        if (a->label.failed || a->content.failed)
            return true;
    return m->exif.failed || m->xmp.failed || m->extended_xmp.failed || m->resources.failed ||
           m->icc.failed || m->texts.failed || m->native.failed || m->picture_index.failed ||
           m->attachments.failed;
}

void metadata_free(metadata *m)
{
    metadata_drop_attachments(m, true);
    buffer *const all[] = {&m->exif, &m->xmp,   &m->extended_xmp, &m->resources,
                           &m->icc,  &m->texts, &m->native,       &m->attachments};
    for (size_t i = 0; i < sizeof all / sizeof(buffer *); i++)
        buffer_free(all[i]);
}

bool check_metadata_size(size_t size, lg_error *error)
{
    return size <= LARGEST_METADATA ||
           fail(error, "it has over %d MiB of metadata, which is the limit",
                LARGEST_METADATA >> 20);
}

bool metadata_check_limits(const metadata *m, lg_error *error)
{
    if (ifd_first(span_of(&m->exif)).is_oversized)
        return fail(error, "its EXIF has over %d tags in a directory, which is the limit",
                    IFD_MOST_ENTRIES);
    return check_metadata_size(m->exif.size + m->xmp.size + m->resources.size + m->icc.size, error);
}

unsigned metadata_erase_xmp(metadata *m, unsigned topics)
{
    return xmp_erase(&m->xmp, topics) | xmp_erase(&m->extended_xmp, topics);
}

attachment *metadata_attach(metadata *m, enum attachment_kind kind, bool is_indexed, span content)
{
    attachment *a = (void *)buffer_reserve(&m->attachments, sizeof *a);
    if (!a)
        return NULL;
    m->attachments.size += sizeof *a;
    for (; is_indexed && a > metadata_attachment(m, 0) && !a[-1].is_indexed; a--)
        *a = a[-1];
    *a = (attachment){kind, .is_indexed = is_indexed};
    buffer_add(&a->content, content);
    m->has_gain_map |= kind == ATTACHED_GAIN_MAP;
    return a;
}

attachment *metadata_attachment(const metadata *m, size_t index)
{
    attachment *all = (void *)m->attachments.data;
    return index < m->attachments.size / sizeof *all ? &all[index] : NULL;
}

bool metadata_has_attachment(const metadata *m, enum attachment_kind kind)
{
    const attachment *a;
    for (size_t i = 0; (a = metadata_attachment(m, i)); i++)
        if (a->kind == kind)
            return true;
    return false;
}

span metadata_attached(const metadata *m, enum attachment_kind kind)
{
    const attachment *a;
    for (size_t i = 0; (a = metadata_attachment(m, i)); i++)
        if (a->kind == kind)
            return span_of(&a->content);
    return (span){0};
}

/* Removes those that are of one of the kinds, which are bits, and with `indexed` those too. */
static void remove_attachments(metadata *m, unsigned kinds, bool indexed)
{
    size_t kept = 0;
    attachment *list = metadata_attachment(m, 0), *a;
    for (size_t i = 0; (a = metadata_attachment(m, i)); i++) {
        if (!(kinds >> a->kind & 1) && !(indexed && a->is_indexed)) {
            list[kept++] = *a;
            continue;
        }
        if (a->is_indexed)
            buffer_free(&m->picture_index);
        m->has_gain_map &= a->kind != ATTACHED_GAIN_MAP;
        buffer_free(&a->label);
        buffer_free(&a->content);
    }
    m->attachments.size = kept * sizeof *a;
}

void metadata_drop_attachments(metadata *m, bool all)
{
    remove_attachments(m, all ? ~0U : 0, true);
    buffer_free(&m->picture_index);
}

void metadata_remove_attachments(metadata *m, enum attachment_kind kind)
{
    remove_attachments(m, 1U << kind, false);
}

void metadata_drop_gain_map(metadata *m)
{
    metadata_remove_attachments(m, ATTACHED_GAIN_MAP);
    m->has_gain_map = false;
    metadata_erase_xmp(m, metadata_has_attachment(m, ATTACHED_CLIP) ? XMP_GAIN_MAP
                                                                    : XMP_GAIN_MAP | XMP_CONTAINER);
}

/* Each text in the list is a byte of flags, then four terminated strings. */
void text_add(buffer *texts, const text *t)
{
    const char *const strings[] = {t->key, t->value, t->language, t->translated_key};
    buffer_add_number(texts, t->utf8 | t->compressed << 1 | t->in_native << 2, 1, BIG);
    for (int i = 0; i < 4; i++) {
        buffer_add(texts, span_of_text(strings[i] ? strings[i] : ""));
        buffer_add(texts, LITERAL("\0"));
    }
}

bool text_next(span *texts, text *t)
{
    const uint64_t flags = span_number(*texts, 0, 1, BIG);
    *t = (text){.utf8 = flags & 1, .compressed = flags & 2, .in_native = flags & 4};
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
    if (is_utf8) {
        buffer_add(out, span_of_text(string));
        return;
    }
    /* A Latin-1 byte is its own code point. g_convert would need glibc's loadable modules. */
    for (char utf8[6]; *string; string++)
        buffer_add(out, (span){(uint8_t *)utf8, g_unichar_to_utf8((uint8_t)*string, utf8)});
}

enum {
    RESOURCE_IPTC = 0x404,
    RESOURCE_OLD_THUMBNAIL = 0x409,
    RESOURCE_THUMBNAIL = 0x40c,
    RESOURCE_FIRST_COPY = 0x422, /* EXIF twice, XMP, and a digest of the IPTC record */
    RESOURCE_LAST_COPY = 0x425
};

typedef struct resource {
    unsigned id;
    span whole, data;
} resource;

/* A resource is "8BIM", an id, a Pascal string, a size and the data. The string and the data are
 * padded to an even length. */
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

/* A data set is 0x1c, its record, its number, a size and the data. What follows one that cannot be
 * read is left out. */
static buffer iptc_without_location(span iptc)
{
    /* In record 2: the content's location as a code and a name, the city, the place within it, the
     * province, and the country as a code and a name. */
    static const uint8_t places[] = {26, 27, 90, 92, 95, 100, 101};
    buffer kept = {0};
    for (span set; (set = span_part(iptc, 0, 5 + span_number(iptc, 3, 2, BIG))).data &&
                   set.data[0] == 0x1c && set.data[3] < 0x80;
         iptc = span_from(iptc, set.size))
        if (set.data[1] != 2 || !memchr(places, set.data[2], sizeof places))
            buffer_add(&kept, set);
    return kept;
}

void resources_erase_location(buffer *resources)
{
    span rest = span_of(resources);
    buffer iptc = iptc_without_location(resources_iptc(rest));
    buffer kept = {.failed = resources->failed || iptc.failed};
    for (resource r; resource_next(&rest, &r);) {
        if (r.id == RESOURCE_IPTC)
            resources_add_iptc(&kept, span_of(&iptc));
        else if (r.id < RESOURCE_FIRST_COPY || r.id > RESOURCE_LAST_COPY)
            buffer_add(&kept, r.whole);
        buffer_pad_to_even(&kept);
    }
    buffer_free(&iptc);
    buffer_replace(resources, kept);
}
