/* XML as a tree of elements, read by expat. */
#ifndef LG_TEXT_XML_H
#define LG_TEXT_XML_H

#include "text/text.h"

enum {
    LG_XML_MOST_ELEMENTS = 1000000,
    LG_XML_MOST_DEPTH = 64
};

typedef struct lg_element {
    struct lg_element *parent, *first_child, *next_sibling;
    struct lg_element *next; /* in the order of the file */
    const char *name;        /* without its namespace's prefix */
    long line_number;
    char *content; /* the text directly within it; see lg_element_text */
    size_t length, capacity;
    char strings[]; /* its full name, each attribute's name and value, and then "" */
} lg_element;

/* Whether the rest of the text begins as XML does. */
bool lg_text_is_xml(const lg_text *text);

/* Reads the rest of the text. A document type with entities, its own or another file's, is
 * refused. Free the tree even after a failure. */
lg_status lg_xml_read(lg_text *text, lg_element **root);
void lg_xml_free(lg_element *root);

/* Ignores letter case. */
bool lg_element_is(const lg_element *element, const char *name);

/* Without the blanks around it. */
lg_span lg_element_text(const lg_element *element);

/* These give NULL if there is none. */
const lg_element *lg_element_child(const lg_element *element, const char *name);
const char *lg_element_attribute(const lg_element *element, const char *name);
const char *lg_element_namespace(const lg_element *root);

/* The name of the attribute after `previous`, or of the first if that is NULL. */
const char *lg_element_next_attribute(const lg_element *element, const char *previous);

/* Makes the text's next message name the element's line. */
static inline lg_text *lg_text_at(lg_text *text, const lg_element *element)
{
    text->line_number = element->line_number;
    return text;
}

/* The element's text must be exactly `count` numbers. */
lg_status lg_element_numbers(lg_text *text, const lg_element *element, int count, float *numbers);

/* NOLINTBEGIN(bugprone-macro-parentheses): `child` is the name of a new variable */
#define EACH_CHILD(child, element) \
    for (const lg_element *child = (element)->first_child; child; child = child->next_sibling)
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
