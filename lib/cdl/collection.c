/* The ASC's XML: one ColorCorrection, a collection of them, or a list of decisions. */
#include "base/error.h"
#include "cdl/list.h"
#include "text/notes.h"

static bool is_description(const lg_element *element)
{
    return lg_element_is(element, "Description") || lg_element_is(element, "InputDescription") ||
           lg_element_is(element, "ViewingDescription");
}

static void ignore(lg_text *text, const lg_element *element)
{
    if (!is_description(element))
        lg_text_warn(lg_text_at(text, element), "ignored the unknown element %s",
                     lg_span_excerpt(lg_span_of(element->name)).text);
}

/* Reads the values that a SOPNode or a SatNode must have, each `width` numbers. */
static lg_status read_node(lg_text *text, const lg_element *node, int count,
                           const char *const names[], int width, float *const values[])
{
    bool found[3] = {false};
    EACH_CHILD (child, node) {
        int i = 0;
        while (i < count && !lg_element_is(child, names[i]))
            i++;
        if (i == count) {
            ignore(text, child);
            continue;
        }
        if (found[i])
            return lg_text_fail(lg_text_at(text, child), LG_ERROR_DATA, "a second %s", names[i]);
        found[i] = true;
        LG_TRY(lg_element_numbers(text, child, width, values[i]));
    }
    for (int i = 0; i < count; i++)
        if (!found[i])
            return lg_text_fail(lg_text_at(text, node), LG_ERROR_DATA, "the %s has no %s",
                                node->name, names[i]);
    return LG_OK;
}

lg_status lg_cdl_read_element(lg_text *text, const lg_element *element, lg_cdl *cdl)
{
    static const char *const sop[] = {"Slope", "Offset", "Power"}, *const sat[] = {"Saturation"};
    int sop_nodes = 0, sat_nodes = 0;
    *cdl = LG_CDL_IDENTITY;
    EACH_CHILD (child, element) {
        if (lg_element_is(child, "SOPNode") || lg_element_is(child, "ASC_SOP")) {
            sop_nodes++;
            LG_TRY(read_node(text, child, 3, sop, 3,
                             (float *const[]){cdl->slope, cdl->offset, cdl->power}));
        } else if (lg_element_is(child, "SatNode") || lg_element_is(child, "ASC_SAT")) {
            sat_nodes++;
            LG_TRY(read_node(text, child, 1, sat, 1, (float *const[]){&cdl->saturation}));
        } else {
            ignore(text, child);
        }
    }
    const char *fault = sop_nodes > 1 || sat_nodes > 1
                            ? "a correction has at most one SOPNode and one SatNode"
                            : lg_cdl_fault(cdl);
    return fault ? lg_text_fail(lg_text_at(text, element), LG_ERROR_DATA, "%s", fault) : LG_OK;
}

static lg_span last_part(lg_span path)
{
    const char *at = path.end;
    while (at > path.at && at[-1] != '/' && at[-1] != '\\')
        at--;
    return (lg_span){at, path.end};
}

/* A correction with no id goes by the name of the file that its decision is about. */
static lg_status add_correction(lg_text *text, const lg_element *correction, lg_span media,
                                lg_cdl_list *list)
{
    lg_cdl cdl;
    LG_TRY(lg_cdl_read_element(text, correction, &cdl));
    const lg_span id = lg_span_trim(lg_span_of(lg_element_attribute(correction, "id")));
    return lg_cdl_list_add(list, lg_text_at(text, correction), lg_span_is_empty(id) ? media : id,
                           lg_span_of(""), &cdl);
}

static lg_status read_decision(lg_text *text, const lg_element *decision, lg_cdl_list *list)
{
    const lg_element *correction = lg_element_child(decision, "ColorCorrection"),
                     *media = lg_element_child(decision, "MediaRef");
    if (!correction) {
        lg_text_warn(lg_text_at(text, decision),
                     "ignored a ColorDecision that holds no ColorCorrection of its own");
        return LG_OK;
    }
    for (const lg_element *other = correction->next_sibling; other; other = other->next_sibling)
        if (lg_element_is(other, "ColorCorrection"))
            return lg_text_fail(lg_text_at(text, other), LG_ERROR_DATA,
                                "a ColorDecision has only one ColorCorrection");
    const lg_span path = lg_span_of(media ? lg_element_attribute(media, "ref") : NULL);
    return add_correction(text, correction, last_part(path), list);
}

lg_status lg_cdl_xml_read(lg_text *text, const lg_element *root, lg_cdl_list *list)
{
    if (lg_element_is(root, "ColorCorrection")) {
        LG_TRY(add_correction(text, root, lg_span_of(""), list));
    } else if (lg_element_is(root, "ColorDecision")) {
        LG_TRY(read_decision(text, root, list));
    } else if (lg_element_is(root, "ColorCorrectionCollection") ||
               lg_element_is(root, "ColorDecisionList")) {
        EACH_CHILD (child, root) {
            if (lg_element_is(child, "ColorCorrection"))
                LG_TRY(add_correction(text, child, lg_span_of(""), list));
            else if (lg_element_is(child, "ColorDecision"))
                LG_TRY(read_decision(text, child, list));
        }
    } else {
        return lg_text_fail(lg_text_at(text, root), LG_ERROR_DATA,
                            "XML that begins with %s is no CDL%s",
                            lg_span_excerpt(lg_span_of(root->name)).text,
                            lg_element_is(root, "ProcessList") ? ", but a CLF" : " and no CLF");
    }
    /* With several corrections, only the descriptions of the whole file are its notes. */
    for (const lg_element *element = root; element; element = element->next)
        if (is_description(element) && (list->count == 1 || element->parent == root))
            lg_notes_add_comment(&list->notes, lg_element_text(element));
    if (list->count == 1)
        lg_notes_set_title(&list->notes, lg_span_of(list->entries[0].name));
    return LG_OK;
}
