#include "photo/metadata/xmp.h"

#include <stdio.h>
#include <string.h>

#include <glib.h>

#include "base/macros.h"

/* The properties of a namespace whose names begin with `name_start`. */
static const struct property_set {
    xmp_topic topic;
    const char *uri, *name_start;
} property_sets[] = {
    {XMP_ULTRA_HDR, "http://ns.adobe.com/hdr-gain-map/1.0/", ""},
    {XMP_APPLE_HDR, "http://ns.apple.com/HDRGainMap/1.0/", ""},
    {XMP_MOTION, "http://ns.google.com/photos/1.0/camera/", "MotionPhoto"},
    {XMP_MOTION, "http://ns.google.com/photos/1.0/camera/", "MicroVideo"},
    {XMP_CLIP_LENGTH, "http://ns.google.com/photos/1.0/camera/", "MicroVideoOffset"},
    {XMP_CLIP_LENGTH, "http://ns.oplus.com/photos/1.0/camera/", "VideoLength"},
    {XMP_CONTAINER, "http://ns.google.com/photos/1.0/container/", ""},
    {XMP_DEVICE, "http://ns.google.com/photos/dd/1.0/device/", ""},
    {XMP_DEPTH, "http://ns.google.com/photos/1.0/depthmap/", ""},
    {XMP_PICTURE, "http://ns.google.com/photos/1.0/image/", ""},
    {XMP_THUMBNAIL, "http://ns.adobe.com/xap/1.0/", "PageInfo"},
    {XMP_THUMBNAIL, "http://ns.adobe.com/xap/1.0/", "Thumbnails"},
    {XMP_EXTENSION, "http://ns.adobe.com/xmp/note/", "HasExtendedXMP"},
    {XMP_COLOR_SPACE, "http://ns.adobe.com/photoshop/1.0/", "ColorMode"},
    {XMP_COLOR_SPACE, "http://ns.adobe.com/photoshop/1.0/", "ICCProfile"},
    {XMP_COLOR_SPACE, "http://ns.adobe.com/exif/1.0/", "ColorSpace"},
    {XMP_COLOR_SPACE, "http://ns.adobe.com/tiff/1.0/", "WhitePoint"},
    {XMP_COLOR_SPACE, "http://ns.adobe.com/tiff/1.0/", "PrimaryChromaticities"},
};

enum {
    MOST_BINDINGS = 64
};

typedef struct editor {
    span text;
    unsigned topics, found;
    const char *new_value; /* NULL erases the properties */
    buffer result;
    size_t copied; /* how much of the text the result accounts for */
    int binding_count;
    struct binding {
        span prefix;
        const struct property_set *property_set;
    } bindings[MOST_BINDINGS];
} editor;

typedef struct attribute {
    span whole, name, value;
} attribute;

static size_t skip(span text, size_t at, const char *set, bool members)
{
    while (at < text.size && (text.data[at] && strchr(set, text.data[at])) == members)
        at++;
    return at;
}

#define SPACE " \t\r\n"

static span name_at(span text, size_t at)
{
    return span_part(text, at, skip(text, at, SPACE "=/<>", false) - at);
}

/* Reads the attribute at *at and steps over it. False at the end of the tag. */
static bool next_attribute(span text, size_t *at, attribute *a)
{
    const size_t start = *at = skip(text, *at, SPACE, true);
    a->name = name_at(text, start);
    const size_t quote = skip(text, start + a->name.size, SPACE "=", true);
    if (!a->name.size || quote >= text.size || !text.data[quote] ||
        !strchr("'\"", text.data[quote]))
        return false;
    const size_t end = skip(text, quote + 1, text.data[quote] == '"' ? "\"" : "'", false);
    *at = end < text.size ? end + 1 : end;
    a->value = span_part(text, quote + 1, end - quote - 1);
    a->whole = span_part(text, start, *at - start);
    return true;
}

/* Steps past the next "<" that opens a tag, over comments and character data. */
static bool next_tag(span text, size_t *at)
{
    for (;;) {
        *at += span_find(span_from(text, *at), LITERAL("<")) + 1;
        if (*at >= text.size)
            return false;
        const span rest = span_from(text, *at);
        if (span_starts(rest, LITERAL("!--")))
            *at += span_find(rest, LITERAL("-->"));
        else if (span_starts(rest, LITERAL("![CDATA[")))
            *at += span_find(rest, LITERAL("]]>"));
        else if (*rest.data != '?' && *rest.data != '!')
            return true;
    }
}

static void bind_prefix(editor *e, span prefix, span uri)
{
    for (const struct property_set *f = property_sets;
         f < property_sets + sizeof property_sets / sizeof *f; f++) {
        bool wanted = f->topic & (e->topics | XMP_DEPTH) && span_equals(uri, span_of_text(f->uri));
        for (int i = 0; i < e->binding_count; i++)
            wanted &=
                e->bindings[i].property_set != f || !span_equals(e->bindings[i].prefix, prefix);
        if (wanted && e->binding_count < MOST_BINDINGS)
            e->bindings[e->binding_count++] = (struct binding){prefix, f};
    }
}

/* Writers choose their own prefixes, and may declare one after its use in the same tag. */
static void find_prefixes(editor *e)
{
    attribute a;
    for (size_t at = 0; next_tag(e->text, &at);)
        for (at += name_at(e->text, at).size; next_attribute(e->text, &at, &a);)
            if (span_take(&a.name, LITERAL("xmlns:")))
                bind_prefix(e, a.name, a.value);
}

bool names_a_place(span name)
{
    /* A word matches anywhere, unless it is held between the prefix's colon and a closing one. */
    static const char *const words[] = {
        ":GPS",       "Latitude",        "Longitude",     "Longtitude" /* DJI's */,
        "Altitude",   "Location",        ":City:",        ":State:",
        ":Country",   ":ProvinceState:", ":WorldRegion:", ":coverage:",
        "TargetLat:", "TargetLon:"};
    char text[128];
    snprintf(text, sizeof text, ":%.*s:", name.size < 100 ? (int)name.size : 100,
             (const char *)name.data);
    bool found = false;
    for (int i = 0; i < COUNT(words); i++)
        found |= strcasestr(text, words[i]) != NULL;
    return found && !span_starts(name, LITERAL("xmlns:"));
}

/* Whether the property is of one of the topics. `value` may run on past its end. */
static bool is_wanted(editor *e, span name, span value)
{
    unsigned topics = 0;
    for (const struct binding *b = e->bindings; b < e->bindings + e->binding_count; b++) {
        span rest = name;
        if (span_take(&rest, b->prefix) && span_take(&rest, LITERAL(":")) &&
            span_starts(rest, span_of_text(b->property_set->name_start)))
            topics |= b->property_set->topic;
    }
    const span jpeg_in_base64 = LITERAL("/9j/");
    if (!topics && span_starts(span_from(value, skip(value, 0, SPACE, true)), jpeg_in_base64))
        topics = XMP_PICTURE;
    if (e->topics & XMP_LOCATION && names_a_place(name))
        topics |= XMP_LOCATION;
    e->found |= topics & e->topics;
    return topics & e->topics;
}

/* The declaration goes too: some readers expect a gain map wherever they see its namespace. */
static bool declares_erased_namespace(const editor *e, attribute a)
{
    if (!e->new_value && span_starts(a.name, LITERAL("xmlns:")))
        for (const struct binding *b = e->bindings; b < e->bindings + e->binding_count; b++)
            if (b->property_set->topic & e->topics && !*b->property_set->name_start &&
                span_equals(a.value, span_of_text(b->property_set->uri)))
                return true;
    return false;
}

/* From just inside an element's "<" to just past its last ">", or to the end of a damaged text. */
static size_t element_end(span text, size_t at)
{
    attribute a;
    long depth = 0;
    do {
        const bool closes = text.data[at] == '/';
        at += closes + name_at(text, at + closes).size;
        while (next_attribute(text, &at, &a)) {
        }
        at = skip(text, at, ">", false);
        if (at == text.size)
            break;
        depth += closes ? -1 : text.data[at - 1] != '/';
        if (depth <= 0)
            return at + 1;
    } while (next_tag(text, &at));
    return text.size;
}

/* Erases the property, or replaces its value if it has one. */
static void change(editor *e, span property, span value)
{
    const span part = e->new_value ? value : property;
    if (!part.data)
        return;
    const size_t start = part.data - e->text.data;
    buffer_add(&e->result, span_part(e->text, e->copied, start - e->copied));
    buffer_add(&e->result, span_of_text(e->new_value ? e->new_value : ""));
    e->copied = start + part.size;
}

/* From just inside a tag's "<" to just past its attributes. */
static size_t attributes_end(span text, size_t at)
{
    attribute a;
    for (at += name_at(text, at).size; next_attribute(text, &at, &a);) {
    }
    return at;
}

static unsigned edit(buffer *xmp, unsigned topics, const char *new_value)
{
    editor e = {span_of(xmp), topics, .new_value = new_value, .result.failed = xmp->failed};
    find_prefixes(&e);
    const bool may_match = e.binding_count || topics & (XMP_PICTURE | XMP_LOCATION);
    for (size_t at = 0; may_match && next_tag(e.text, &at);) {
        const span name = name_at(e.text, at);
        const size_t content = attributes_end(e.text, at) + 1;
        if (name.size && is_wanted(&e, name, span_from(e.text, content))) {
            const size_t start = at - 1;
            at = element_end(e.text, at);
            const uint8_t *closing = memrchr(e.text.data + start, '<', at - start);
            change(&e, span_part(e.text, start, at - start),
                   span_part(e.text, content, closing - e.text.data - content));
            continue;
        }
        attribute a;
        for (at += name.size; next_attribute(e.text, &at, &a);)
            if (is_wanted(&e, a.name, a.value) || declares_erased_namespace(&e, a))
                change(&e, a.whole, a.value);
    }
    if (e.copied) {
        buffer_add(&e.result, span_from(e.text, e.copied));
        buffer_replace(xmp, e.result);
    }
    return e.found;
}

unsigned xmp_erase(buffer *xmp, unsigned topics)
{
    return edit(xmp, topics, NULL);
}

void xmp_set(buffer *xmp, xmp_topic topic, const char *value)
{
    edit(xmp, topic, value);
}

void xmp_merge(buffer *xmp, span extended)
{
    const span closing = LITERAL("</rdf:RDF>");
    extended = span_part(extended, 0, span_find(extended, closing));
    extended = span_from(extended, span_find(extended, LITERAL("<rdf:RDF")));
    size_t at = name_at(extended, 1).size + 1;
    const size_t declarations = at;
    for (attribute a; next_attribute(extended, &at, &a);) {
    }
    const span rest = span_from(extended, at + 1), text = span_of(xmp);
    const size_t split = span_find(text, closing);
    if (!rest.size || split == text.size)
        return;

    /* Namespaces that the extension declares on its rdf:RDF move to the main packet's. */
    const size_t root = span_find(text, LITERAL("<rdf:RDF")) + strlen("<rdf:RDF");
    if (root > split)
        return;
    const span own = span_part(text, root, skip(text, root, ">", false) - root);
    buffer merged = {0};
    buffer_add(&merged, span_part(text, 0, root));
    at = declarations;
    attribute a;
    for (int i = 0; i < MOST_BINDINGS && next_attribute(extended, &at, &a); i++) {
        if (span_find(own, span_part(a.whole, 0, a.name.size + 1)) == own.size) {
            buffer_add(&merged, LITERAL(" "));
            buffer_add(&merged, a.whole);
        }
    }
    buffer_add(&merged, span_part(text, root, split - root));
    buffer_add(&merged, rest);
    buffer_add(&merged, span_from(text, split));
    buffer_replace(xmp, merged);
}

void xmp_add(buffer *xmp, span packet)
{
    (xmp->size ? xmp_merge : buffer_add)(xmp, packet);
}

void xmp_add_properties(buffer *xmp, const char *attributes, const char *elements)
{
    char *packet = g_strdup_printf(
        "<x:xmpmeta xmlns:x=\"adobe:ns:meta/\"><rdf:RDF "
        "xmlns:rdf=\"http://www.w3.org/1999/02/22-rdf-syntax-ns#\">"
        "<rdf:Description rdf:about=\"\" %s>%s</rdf:Description></rdf:RDF></x:xmpmeta>",
        attributes, elements);
    xmp_add(xmp, span_of_text(packet));
    g_free(packet);
}

static bool is_named(span qualified, const char *name)
{
    return span_equals(span_from(qualified, span_find(qualified, LITERAL(":")) + 1),
                       span_of_text(name));
}

span xmp_text(span xmp, const char *name)
{
    attribute a;
    for (size_t at = 0; next_tag(xmp, &at);) {
        const span tag = name_at(xmp, at);
        if (is_named(tag, name)) {
            const span rest =
                span_from(span_part(xmp, 0, element_end(xmp, at)), attributes_end(xmp, at) + 1);
            const uint8_t *closing = rest.size ? memrchr(rest.data, '<', rest.size) : NULL;
            return span_part(rest, 0, closing ? closing - rest.data : 0);
        }
        for (at += tag.size; next_attribute(xmp, &at, &a);)
            if (is_named(a.name, name))
                return a.value;
    }
    return (span){0};
}

int xmp_numbers(span xmp, const char *name, double *numbers, int most)
{
    const span value = xmp_text(xmp, name);
    int count = 0;
    for (size_t at = 0; at < value.size && count < most; at = skip(value, at, ">", false) + 1) {
        char text[64], *end;
        snprintf(text, sizeof text, "%.*s", value.size - at < 63 ? (int)(value.size - at) : 63,
                 (const char *)value.data + at);
        const double number = g_ascii_strtod(text, &end);
        if (end > text)
            numbers[count++] = number;
    }
    return count;
}

span xmp_unwrapped(span xmp)
{
    if (span_starts(xmp, LITERAL("<?xpacket")))
        xmp = span_from(xmp, span_find(xmp, LITERAL("?>")) + 2);
    xmp.size = span_find(xmp, LITERAL("<?xpacket end"));
    while (xmp.size && xmp.data[xmp.size - 1] <= ' ')
        xmp.size--;
    return xmp;
}
