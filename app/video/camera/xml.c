#include <limits.h>
#include <string.h>

#include <expat.h>

#include "video/camera/statement.h"

typedef struct xml_reader {
    XML_Parser parser;
    camera_statement *statement;
    char text[WORD_BYTES]; /* of the innermost element so far */
} xml_reader;

static span attribute(const char **attributes, const char *name)
{
    for (; *attributes; attributes += 2)
        if (strcmp(*attributes, name) == 0)
            return span_of_text(attributes[1]);
    return (span){0};
}

/* Sony has its facts in attributes. */
static void on_start(void *opaque, const char *element, const char **attributes)
{
    xml_reader *r = opaque;
    *r->text = '\0';
    if (strcmp(element, "Device") == 0) {
        set_word(r->statement->make, attribute(attributes, "manufacturer"));
        set_word(r->statement->model, attribute(attributes, "modelName"));
    }
    const span name = attribute(attributes, "name");
    if (span_equals(name, LITERAL("CaptureGammaEquation")))
        set_word(r->statement->curve, attribute(attributes, "value"));
    else if (span_equals(name, LITERAL("CaptureColorPrimaries")))
        set_word(r->statement->gamut, attribute(attributes, "value"));
}

static void on_text(void *opaque, const char *text, int length)
{
    xml_reader *r = opaque;
    av_strlcatf(r->text, sizeof r->text, "%.*s", length, text);
}

/* Panasonic has them as text. */
static void on_end(void *opaque, const char *element)
{
    xml_reader *r = opaque;
    camera_statement *s = r->statement;
    char *word = strcmp(element, "Manufacturer") == 0   ? s->make
                 : strcmp(element, "ModelName") == 0    ? s->model
                 : strcmp(element, "CaptureGamma") == 0 ? s->curve
                 : strcmp(element, "CaptureGamut") == 0 ? s->gamut
                                                        : NULL;
    if (word)
        set_word(word, span_of_text(r->text));
}

/* No camera declares entities, so they can only be a trap. */
static void on_doctype(void *opaque, const char *name, const char *system, const char *public,
                       int has_subset)
{
    (void)name, (void)system, (void)public, (void)has_subset;
    XML_StopParser(((xml_reader *)opaque)->parser, XML_FALSE);
}

void read_camera_xml(span xml, camera_statement *s)
{
    xml_reader r = {xml.size && xml.size <= INT_MAX ? XML_ParserCreate(NULL) : NULL,
                    .statement = s};
    if (!r.parser)
        return;
    XML_SetUserData(r.parser, &r);
    XML_SetElementHandler(r.parser, on_start, on_end);
    XML_SetCharacterDataHandler(r.parser, on_text);
    XML_SetStartDoctypeDeclHandler(r.parser, on_doctype);
    XML_Parse(r.parser, (const char *)xml.data, (int)xml.size, XML_TRUE);
    XML_ParserFree(r.parser);
}
