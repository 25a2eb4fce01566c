#include "photo/metadata/xmp.h"

#include <string.h>

/* The properties of a namespace whose names begin with `name_start`. */
static const struct property_set {
    xmp_topic topic;
    const char *uri, *name_start;
} property_sets[] = {
    {XMP_GAIN_MAP, "http://ns.adobe.com/hdr-gain-map/1.0/", ""},
    {XMP_GAIN_MAP, "http://ns.apple.com/HDRGainMap/1.0/", ""},
    {XMP_MOTION, "http://ns.google.com/photos/1.0/camera/", "MotionPhoto"},
    {XMP_MOTION, "http://ns.google.com/photos/1.0/camera/", "MicroVideo"},
    {XMP_APPENDED, "http://ns.google.com/photos/1.0/container/", ""},
    {XMP_APPENDED, "http://ns.google.com/photos/dd/1.0/device/", ""},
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

typedef struct eraser {
    buffer *xmp;
    span text;
    unsigned topics, found;
    int binding_count;
    struct binding {
        span prefix;
        const struct property_set *property_set;
    } bindings[MOST_BINDINGS];
} eraser;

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

static void bind_prefix(eraser *e, span prefix, span uri)
{
    for (const struct property_set *f = property_sets;
         f < property_sets + sizeof property_sets / sizeof *f; f++) {
        bool wanted = f->topic & e->topics && span_equals(uri, span_of_text(f->uri));
        for (int i = 0; i < e->binding_count; i++)
            wanted &=
                e->bindings[i].property_set != f || !span_equals(e->bindings[i].prefix, prefix);
        if (wanted && e->binding_count < MOST_BINDINGS)
            e->bindings[e->binding_count++] = (struct binding){prefix, f};
    }
}

/* Writers choose their own prefixes, and may declare one after its use in the same tag. */
static void find_prefixes(eraser *e)
{
    attribute a;
    for (size_t at = 0; next_tag(e->text, &at);)
        for (at += name_at(e->text, at).size; next_attribute(e->text, &at, &a);)
            if (span_take(&a.name, LITERAL("xmlns:")))
                bind_prefix(e, a.name, a.value);
}

static bool should_erase(eraser *e, span name)
{
    for (const struct binding *b = e->bindings; b < e->bindings + e->binding_count; b++) {
        span rest = name;
        if (span_take(&rest, b->prefix) && span_take(&rest, LITERAL(":")) &&
            span_starts(rest, span_of_text(b->property_set->name_start))) {
            e->found |= b->property_set->topic;
            return true;
        }
    }
    return false;
}

/* The declaration goes too: some readers expect a gain map wherever they see its namespace. */
static bool declares_erased_namespace(const eraser *e, attribute a)
{
    if (span_starts(a.name, LITERAL("xmlns:")))
        for (const struct binding *b = e->bindings; b < e->bindings + e->binding_count; b++)
            if (!*b->property_set->name_start &&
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

static void blank(const eraser *e, span part)
{
    memset(e->xmp->data + (part.data - e->text.data), ' ', part.size);
}

unsigned xmp_erase(buffer *xmp, unsigned topics)
{
    /* Parse a copy, since the bindings point at declarations that may be erased. */
    buffer copy = {0};
    buffer_add(&copy, span_of(xmp));
    xmp->failed |= copy.failed;
    eraser e = {.xmp = xmp, .text = span_of(&copy), .topics = topics};
    find_prefixes(&e);
    for (size_t at = 0; e.binding_count && next_tag(e.text, &at);) {
        const span name = name_at(e.text, at);
        if (should_erase(&e, name)) {
            const size_t start = at - 1;
            at = element_end(e.text, at);
            blank(&e, span_part(e.text, start, at - start));
            continue;
        }
        attribute a;
        for (at += name.size; next_attribute(e.text, &at, &a);)
            if (should_erase(&e, a.name) || declares_erased_namespace(&e, a))
                blank(&e, a.whole);
    }
    buffer_free(&copy);
    return e.found;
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

span xmp_unwrapped(span xmp)
{
    if (span_starts(xmp, LITERAL("<?xpacket")))
        xmp = span_from(xmp, span_find(xmp, LITERAL("?>")) + 2);
    xmp.size = span_find(xmp, LITERAL("<?xpacket end"));
    while (xmp.size && xmp.data[xmp.size - 1] <= ' ')
        xmp.size--;
    return xmp;
}
