/* The ProcessList, and what all of its nodes have in common. */
#include "clf/read.h"

#include <string.h>

#include "base/error.h"
#include "color/stage.h"
#include "text/notes.h"
#include "text/number.h"

#define SMPTE_NAMESPACE "http://www.smpte-ra.org/ns/2136-1/"
#define EVERY_NODE "id name inBitDepth outBitDepth "

typedef struct node_kind {
    const char *name;
    lg_clf_reader *read;
    const char *attributes, *children; /* NULL if its reader checks them */
    int version;                       /* the first that has it */
} node_kind;

static const node_kind node_kinds[] = {
    {"Matrix", lg_clf_read_matrix, EVERY_NODE, "Description Array", 2},
    {"LUT1D", lg_clf_read_lut1d, EVERY_NODE "interpolation halfDomain rawHalfs",
     "Description Array", 2},
    {"LUT3D", lg_clf_read_lut3d, EVERY_NODE "interpolation", "Description Array", 2},
    {"Range", lg_clf_read_range, EVERY_NODE "style",
     "Description minInValue maxInValue minOutValue maxOutValue", 2},
    {"ASC_CDL", lg_clf_read_cdl, EVERY_NODE "style", NULL, 2},
    {"Log", lg_clf_read_log, EVERY_NODE "style", "Description LogParams", 3},
    {"Exponent", lg_clf_read_exponent, EVERY_NODE "style", "Description ExponentParams", 3},
};

static const char *const depths[] = {"8i", "10i", "12i", "16i", "16f", "32f", NULL};
static const double depth_scales[] = {255, 1023, 4095, 65535, 1, 1};

typedef struct reading {
    lg_text *text;
    lg_look_notes *notes;
    float version;
    int node_count, depth; /* at the output of the latest node */
    lg_sequence sequence;
} reading;

static lg_excerpt excerpt(const char *string)
{
    return lg_span_excerpt(lg_span_of(string));
}

static bool is_among(const char *name, const char *names)
{
    for (size_t length; *names; names += length + (names[length] == ' ')) {
        length = strcspn(names, " ");
        if (lg_span_is((lg_span){names, names + length}, name))
            return true;
    }
    return false;
}

void lg_clf_check_attributes(lg_text *text, const lg_element *element, const char *known)
{
    for (const char *name = NULL; (name = lg_element_next_attribute(element, name));)
        if (!is_among(name, known) && !strchr(name, ':') && strcmp(name, "xmlns") != 0)
            lg_text_warn(lg_text_at(text, element), "ignored the unknown attribute %s of %s",
                         excerpt(name).text, element->name);
}

lg_status lg_clf_choose(lg_text *text, const lg_element *element, const char *attribute,
                        const char *const *choices, int *choice)
{
    const char *value = lg_element_attribute(element, attribute);
    if (!value)
        return *choice >= 0 ? LG_OK
                            : lg_text_fail(lg_text_at(text, element), LG_ERROR_DATA,
                                           "the %s has no %s", element->name, attribute);
    for (*choice = 0; choices[*choice]; ++*choice)
        if (lg_span_is(lg_span_trim(lg_span_of(value)), choices[*choice]))
            return LG_OK;
    return lg_text_fail(lg_text_at(text, element), LG_ERROR_DATA, "\"%s\" is no %s of a %s",
                        excerpt(value).text, attribute, element->name);
}

lg_status lg_clf_add_formula(const lg_clf_node *node, lg_stage stage, bool inverted)
{
    if (!lg_stage_is_finite(&stage) || (inverted && !lg_stage_invert(&stage, &stage)))
        return lg_clf_fail(node, "the numbers of this %s leave it undefined", node->element->name);
    return lg_sequence_add_formula(node->sequence, stage, node->text->error);
}

static void ignore(lg_text *text, const lg_element *element)
{
    lg_text_warn(lg_text_at(text, element), "ignored the unknown element %s",
                 excerpt(element->name).text);
}

/* What changes a node's result cannot be ignored. The attributes are those of Autodesk's CTF. */
static lg_status check_node(const lg_clf_node *node, const node_kind *kind)
{
    if (lg_element_child(node->element, "IndexMap"))
        return lg_clf_fail(node, "IndexMap was removed in CLF 3; use a Range before the table");
    if (lg_element_attribute(node->element, "hueAdjust") ||
        lg_span_is(lg_span_of(lg_element_attribute(node->element, "bypass")), "true"))
        return lg_clf_fail(node, "hueAdjust and bypass are not part of CLF");
    lg_clf_check_attributes(node->text, node->element, kind->attributes);
    EACH_CHILD (child, node->element)
        if (kind->children && !is_among(child->name, kind->children))
            ignore(node->text, child);
    return LG_OK;
}

static lg_status read_node(reading *r, const lg_element *element, const node_kind *kind)
{
    if (++r->node_count > LG_MAX_CLF_NODES)
        return lg_text_fail(lg_text_at(r->text, element), LG_ERROR_LIMIT,
                            "a CLF may have at most %d nodes", LG_MAX_CLF_NODES);
    int in = -1, out = -1;
    LG_TRY(lg_clf_choose(r->text, element, "inBitDepth", depths, &in));
    LG_TRY(lg_clf_choose(r->text, element, "outBitDepth", depths, &out));
    const lg_clf_node node = {r->text, element, depth_scales[in], depth_scales[out], &r->sequence};
    if (r->node_count > 1 && in != r->depth) {
        if (depth_scales[in] != depth_scales[r->depth])
            return lg_clf_fail(&node, "the %s takes %s, but the node before it gives %s",
                               kind->name, depths[in], depths[r->depth]);
        lg_text_warn(lg_text_at(r->text, element),
                     "the %s takes %s, but the node before it gives %s", kind->name, depths[in],
                     depths[r->depth]);
    }
    r->depth = out;
    if (r->version < (float)kind->version)
        lg_text_warn(lg_text_at(r->text, element), "%s is newer than the file's version of CLF",
                     kind->name);
    LG_TRY(check_node(&node, kind));
    return kind->read(&node);
}

static lg_status read_version(reading *r, const lg_element *root)
{
    const char *stated = lg_element_attribute(root, "compCLFversion");
    lg_span year = lg_span_of(lg_element_namespace(root)), version = lg_span_of(stated);
    const bool smpte = lg_span_take(&year, SMPTE_NAMESPACE);
    r->version = 3;
    if (smpte && !lg_span_is(year, "2024"))
        return lg_text_fail(r->text, LG_ERROR_DATA,
                            "it follows ST 2136-1 of %s, and lutgrade reads that of 2024",
                            lg_span_excerpt(year).text);
    if (stated && !lg_span_is(version, "ST2136-1:2024") &&
        (!lg_scan_numbers(version, 1, &r->version) || r->version > 3))
        return lg_text_fail(r->text, LG_ERROR_DATA,
                            "its version is \"%s\", and lutgrade reads CLF up to 3.0",
                            excerpt(stated).text);
    if (!smpte && !stated)
        lg_text_warn(r->text, "it states no compCLFversion; read it as 3.0");
    if (!smpte && lg_span_is_empty(lg_span_of(lg_element_attribute(root, "id"))))
        lg_text_warn(r->text, "the ProcessList should have an id");
    return LG_OK;
}

static bool is_uuid_urn(lg_span id)
{
    if (!lg_span_take(&id, "urn:uuid:") || id.end - id.at != 36)
        return false;
    for (int i = 0; i < 36; i++)
        if (!strchr(i == 8 || i == 13 || i == 18 || i == 23 ? "-" : "0123456789abcdefABCDEF",
                    id.at[i]))
            return false;
    return true;
}

/* A descriptor that names no space of ours is kept for people to read. */
static void read_descriptor(lg_look_notes *notes, const lg_element *element)
{
    const bool input = lg_element_is(element, "InputDescriptor");
    const lg_span text = lg_element_text(element);
    if (lg_span_is_empty(text) ||
        lg_notes_set_space(input ? notes->input_space : notes->output_space, text))
        return;
    char line[256];
    const char *end = stpcpy(line, input ? "Input: " : "Output: ");
    lg_span_copy(line + (end - line), sizeof line - (end - line), text);
    lg_notes_add_comment(notes, lg_span_of(line));
}

static lg_status read_child(reading *r, const lg_element *child)
{
    for (size_t i = 0; i < sizeof node_kinds / sizeof *node_kinds; i++)
        if (lg_element_is(child, node_kinds[i].name))
            return read_node(r, child, &node_kinds[i]);
    if (lg_element_attribute(child, "inBitDepth") || lg_element_attribute(child, "outBitDepth"))
        return lg_text_fail(lg_text_at(r->text, child), LG_ERROR_DATA, "%s is not a node of CLF",
                            excerpt(child->name).text);
    if (lg_element_is(child, "Description"))
        lg_notes_add_comment(r->notes, lg_element_text(child));
    else if (is_among(child->name, "InputDescriptor OutputDescriptor"))
        read_descriptor(r->notes, child);
    else if (!is_among(child->name, "Id Info Signature"))
        ignore(r->text, child);
    else if (lg_element_is(child, "Id") && !is_uuid_urn(lg_element_text(child)))
        lg_text_warn(lg_text_at(r->text, child), "an Id should be urn:uuid: and a UUID");
    return LG_OK;
}

static lg_status read_list(reading *r, const lg_element *root)
{
    lg_text_at(r->text, root);
    LG_TRY(read_version(r, root));
    r->notes->kind = LG_FILE_CLF;
    lg_notes_set_title(r->notes, lg_span_of(lg_element_attribute(root, "name")));
    EACH_CHILD (child, root)
        LG_TRY(read_child(r, child));
    if (!r->node_count)
        return lg_text_fail(lg_text_at(r->text, root), LG_ERROR_DATA,
                            "the ProcessList has no nodes");
    return LG_OK;
}

lg_status lg_look_add_clf(lg_look *look, lg_text *text, const lg_element *root, float strength,
                          lg_look_notes *notes)
{
    reading r = {text, .notes = notes};
    lg_status status = read_list(&r, root);
    if (status == LG_OK)
        status = lg_look_add_sequence(look, &r.sequence, strength, text->error);
    lg_sequence_free(&r.sequence);
    return status;
}
