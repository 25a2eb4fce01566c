#include "text/xml.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "text/number.h"

bool lg_text_is_xml(const lg_text *text)
{
    lg_span rest = text->rest;
    return lg_span_take(&rest, " <");
}

static const char *after(const char *string)
{
    return strchr(string, '\0') + 1;
}

#if LG_HAVE_EXPAT
#include <expat.h>

typedef struct parser {
    XML_Parser expat;
    lg_text *text;
    lg_status status; /* expat may call a handler once more after it is told to stop */
    long lines_before;
    int count, depth;
    lg_element *root, *latest, *open, *closed;
} parser;

static lg_text *here(const parser *p)
{
    p->text->line_number = p->lines_before + (long)XML_GetCurrentLineNumber(p->expat);
    return p->text;
}

static void stop(parser *p, lg_status status)
{
    p->status = status;
    XML_StopParser(p->expat, XML_FALSE);
}

static lg_element *create_element(const char *name, const char **attributes)
{
    size_t bytes = strlen(name) + 2;
    for (const char **string = attributes; *string; string++)
        bytes += strlen(*string) + 1;
    lg_element *element = calloc(1, sizeof *element + bytes);
    if (!element)
        return NULL;
    char *to = stpcpy(element->strings, name) + 1;
    for (const char **string = attributes; *string; string++)
        to = stpcpy(to, *string) + 1;
    const char *colon = strchr(element->strings, ':');
    element->name = colon ? colon + 1 : element->strings;
    return element;
}

static void on_start(void *opaque, const char *name, const char **attributes)
{
    parser *p = opaque;
    if (p->status != LG_OK)
        return;
    if (++p->count > LG_XML_MOST_ELEMENTS || ++p->depth > LG_XML_MOST_DEPTH) {
        stop(p, lg_text_fail(here(p), LG_ERROR_LIMIT, "XML may have %d elements, %d deep",
                             LG_XML_MOST_ELEMENTS, LG_XML_MOST_DEPTH));
        return;
    }
    lg_element *element = create_element(name, attributes);
    if (!element) {
        stop(p, lg_fail_memory(p->text->error));
        return;
    }
    element->line_number = here(p)->line_number;
    element->parent = p->open;
    *(p->latest ? &p->latest->next : &p->root) = element;
    if (p->open)
        *(p->open->first_child ? &p->closed->next_sibling : &p->open->first_child) = element;
    p->open = p->latest = element;
}

static void on_end(void *opaque, const char *name)
{
    parser *p = opaque;
    (void)name;
    if (p->status != LG_OK)
        return;
    p->closed = p->open;
    p->open = p->open->parent;
    p->depth--;
}

static void on_text(void *opaque, const char *text, int length)
{
    parser *p = opaque;
    lg_element *element = p->open;
    if (p->status != LG_OK || !length)
        return;
    if (element->length + length > element->capacity) {
        const size_t capacity = element->capacity + element->capacity / 2 + length;
        char *content = realloc(element->content, capacity);
        if (!content) {
            stop(p, lg_fail_memory(p->text->error));
            return;
        }
        element->content = content;
        element->capacity = capacity;
    }
    memcpy(element->content + element->length, text, length);
    element->length += length;
}

/* Only a document type can declare entities, so with none no text is fetched or multiplied. */
static void on_doctype(void *opaque, const char *name, const char *system_id, const char *public_id,
                       int has_declarations)
{
    parser *p = opaque;
    (void)name, (void)public_id;
    if (system_id || has_declarations)
        stop(p, lg_text_fail(here(p), LG_ERROR_DATA,
                             "a DOCTYPE may bring in entities, which are not read; remove it"));
}

lg_status lg_xml_read(lg_text *text, lg_element **root)
{
    *root = NULL;
    lg_span xml = text->rest;
    if (xml.end - xml.at > LG_MAX_XML_BYTES)
        return lg_fail(text->error, LG_ERROR_LIMIT, "%s: XML may have at most %d MiB", text->name,
                       LG_MAX_XML_BYTES >> 20);
    /* Editors change a file's encoding and leave its declaration, so the bytes decide. */
    parser p = {XML_ParserCreate(lg_span_is_utf8(xml) ? "UTF-8" : "ISO-8859-1"), .text = text};
    if (!p.expat)
        return lg_fail_memory(text->error);
    for (; xml.at < xml.end && lg_is_space(*xml.at); xml.at++)
        p.lines_before += *xml.at == '\n';
    while (xml.at < xml.end && (!xml.end[-1] || xml.end[-1] == LG_DOS_END))
        xml.end--;
    XML_SetUserData(p.expat, &p);
    XML_SetElementHandler(p.expat, on_start, on_end);
    XML_SetCharacterDataHandler(p.expat, on_text);
    XML_SetStartDoctypeDeclHandler(p.expat, on_doctype);
    if (!XML_Parse(p.expat, xml.at, (int)(xml.end - xml.at), XML_TRUE) && p.status == LG_OK) {
        const enum XML_Error why = XML_GetErrorCode(p.expat);
        p.status = why == XML_ERROR_NO_MEMORY
                       ? lg_fail_memory(text->error)
                       : lg_text_fail(here(&p), LG_ERROR_DATA, "the XML is broken: %s",
                                      why == XML_ERROR_NO_ELEMENTS ? "it ends too soon"
                                                                   : XML_ErrorString(why));
    }
    XML_ParserFree(p.expat);
    *root = p.root;
    return p.status;
}
#else
lg_status lg_xml_read(lg_text *text, lg_element **root)
{
    *root = NULL;
    return lg_fail(text->error, LG_ERROR_UNAVAILABLE,
                   "%s: it is XML, and this lutgrade was built without expat", text->name);
}
#endif

void lg_xml_free(lg_element *root)
{
    for (lg_element *next; root; root = next) {
        next = root->next;
        free(root->content);
        free(root);
    }
}

bool lg_element_is(const lg_element *element, const char *name)
{
    return lg_span_is(lg_span_of(element->name), name);
}

lg_span lg_element_text(const lg_element *element)
{
    return element->content
               ? lg_span_trim((lg_span){element->content, element->content + element->length})
               : lg_span_of("");
}

const lg_element *lg_element_child(const lg_element *element, const char *name)
{
    EACH_CHILD (child, element)
        if (lg_element_is(child, name))
            return child;
    return NULL;
}

const char *lg_element_next_attribute(const lg_element *element, const char *previous)
{
    const char *name = after(previous ? after(previous) : element->strings);
    return *name ? name : NULL;
}

const char *lg_element_attribute(const lg_element *element, const char *name)
{
    for (const char *key = NULL; (key = lg_element_next_attribute(element, key));)
        if (lg_span_is(lg_span_of(key), name))
            return after(key);
    return NULL;
}

const char *lg_element_namespace(const lg_element *root)
{
    if (root->name == root->strings)
        return lg_element_attribute(root, "xmlns");
    const size_t prefix = root->name - root->strings - 1;
    for (const char *key = NULL; (key = lg_element_next_attribute(root, key));)
        if (strncmp(key, "xmlns:", 6) == 0 && strlen(key + 6) == prefix &&
            memcmp(key + 6, root->strings, prefix) == 0)
            return after(key);
    return NULL;
}

lg_status lg_element_numbers(lg_text *text, const lg_element *element, int count, float *numbers)
{
    const lg_span content = lg_element_text(element);
    if (lg_scan_numbers(content, count, numbers))
        return LG_OK;
    return lg_text_fail(lg_text_at(text, element), LG_ERROR_DATA,
                        "%s must be %d number%s, not \"%s\"", element->name, count,
                        count == 1 ? "" : "s", lg_span_excerpt(content).text);
}
